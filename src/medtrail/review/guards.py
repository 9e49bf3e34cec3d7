"""Keep notes from everyone but the person who started the server: other users, and other pages in their browser."""

import hmac
import re

from flask import Flask, Response, abort, request

TOKEN_HEADER = "X-Medtrail-Token"
POLICY = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# Any port, since an SSH tunnel may have its own. A page that rebinds its name to this machine still sends that name.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::[0-9]+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": f"{POLICY}; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def add_guards(app: Flask, token: str) -> None:
    """Check every request's Host, Origin and token. No cookie is used, since every port of a host would get it."""

    @app.before_request
    def check() -> None:
        host = request.headers.get("Host", "")
        if not _OWN_HOST.fullmatch(host):
            abort(403, "This server answers only as 127.0.0.1 or localhost.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "This server answers only its own page.")
        given = request.headers.get(TOKEN_HEADER) or request.args.get("token", "")
        # Scripts import one another by relative address, so the token is a part of their path.
        if request.endpoint != "static" and not hmac.compare_digest(given.encode(), token.encode()):
            abort(403, "Open the whole address that medtrail review printed. Its token is new at every start.")

    @app.after_request
    def restrict(response: Response) -> Response:
        own_policy = response.headers.get("Content-Security-Policy")
        response.headers.update(_HEADERS | ({"Content-Security-Policy": own_policy} if own_policy else {}))
        return response
