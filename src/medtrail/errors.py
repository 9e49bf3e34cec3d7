"""The one error that medtrail raises on purpose."""


class MedtrailError(ValueError):
    """Bad input, options or model files. The message is one line, and never quotes a note."""
