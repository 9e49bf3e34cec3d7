"""The recipe that builds the shipped model. Run it as `python -m recipe CORPUS`."""
