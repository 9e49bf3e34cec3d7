"""Serve a project on the loopback address."""

import errno
import logging
import os
import secrets
import socket
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from waitress.server import create_server

from medtrail.errors import MedtrailError
from medtrail.review.app import create_app

_LOOPBACK = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Take a port, or with 0 any free one. This comes first, so that nobody waits for the model only to fail here."""
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or errno.EINVAL)
        raise MedtrailError(f"cannot listen on port {port}: {cause}; give another --port, or none") from None


def serve(folder: Path, listener: socket.socket, reviewer: str | None, browser: bool) -> None:
    """Print the page's address, and answer until the process is interrupted."""
    token = secrets.token_urlsafe(32)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a few scripts loading at once are no news
    server = create_server(create_app(folder, token, reviewer), sockets=[listener])
    address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
    print("medtrail: open this address; every decision is saved at once, and Ctrl+C stops", file=sys.stderr)
    print(address, flush=True)
    with _in_browser(folder, address, browser and _has_desktop()):
        server.run()


def _has_desktop() -> bool:
    """Without one, Python would start a text browser in the terminal."""
    return sys.stdout.isatty() and (sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)))


@contextmanager
def _in_browser(folder: Path, address: str, wanted: bool) -> Iterator[None]:
    """Open the page through a private file: other users can read a browser's command line, and would get the token."""
    link = folder / "open.html"
    if wanted:
        link.touch(0o600)
        link.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">', "utf-8")
        Thread(target=webbrowser.open, args=[link.resolve().as_uri()], daemon=True).start()
    try:
        yield
    finally:
        link.unlink(missing_ok=True)
