"""The one error that medtrail raises on purpose."""

from importlib.util import find_spec


class MedtrailError(ValueError):
    """Bad input, options or model files. The message is one line, and never quotes a note."""


def require_extra(extra: str, *modules: str) -> None:
    """Say how to install an optional part if one of its modules is missing."""
    if missing := next((module for module in modules if find_spec(module) is None), None):
        raise MedtrailError(f"this needs {missing}: install medtrail with its {extra} extra, as medtrail[{extra}]")
