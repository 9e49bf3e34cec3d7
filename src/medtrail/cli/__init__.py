"""The `medtrail` command: one module for each subcommand, each with `add_arguments` and `run`."""
