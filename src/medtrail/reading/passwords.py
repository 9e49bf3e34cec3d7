"""Keep a database's password out of messages and records."""

import re
from urllib.parse import unquote

_IN_URL = re.compile(r"(://[^:/]*:)(.*)(@)", re.DOTALL)
_AS_KEY = re.compile(r"((?:password|passwd|pwd|secret|token)(?:=|%3D))(.*)", re.IGNORECASE | re.DOTALL)


def without_password(text: str) -> str:
    """Return a database URL, or a command line or message that holds one, with any password masked."""
    return _IN_URL.sub(r"\1***\3", _AS_KEY.sub(r"\1***", text))


def without_password_of(url: str, message: str) -> str:
    """Mask a URL's password wherever a driver's message repeats it."""
    for match in (_IN_URL.search(url), _AS_KEY.search(url)):
        if match and match[2]:
            message = message.replace(match[2], "***").replace(unquote(match[2]), "***")
    return message


def with_password_escaped(url: str) -> str:
    """Escape any @ in the password, which would otherwise end it and leave the rest to be taken for the host."""
    return _IN_URL.sub(lambda match: f"{match[1]}{match[2].replace('@', '%40')}@", url)
