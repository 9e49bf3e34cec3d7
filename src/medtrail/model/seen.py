"""Recognise the texts that a model was trained on, without keeping them."""

import hashlib
from collections.abc import Iterable

SEEN = "seen.txt"  # in a model's folder: one fingerprint a line


def fingerprint(text: str) -> str:
    """Return ten hex digits that stand for a text, whatever its letter case and white space."""
    plain = "".join(text.casefold().split())
    return hashlib.sha256(plain.encode("utf-8", "replace")).hexdigest()[:10]


def seen_file(fingerprints: Iterable[str]) -> bytes:
    """Return the content of a model's `SEEN` file."""
    return "".join(f"{line}\n" for line in sorted(set(fingerprints))).encode()
