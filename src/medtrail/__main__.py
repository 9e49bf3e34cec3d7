"""`python -m medtrail`."""

import sys

from medtrail.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
