"""Split text into words, numbers and marks, keeping their offsets."""

import re
import unicodedata
from itertools import accumulate

_TOKEN = re.compile(
    r"""(
      [A-Za-z]{3,}+(?![^\x00-\x26\x28-\x7f])              # the common case, first for speed
    | [Dd][/][Cc](?:['’]?(?:[Ee]?[Dd]|ing|ING))?\b        # d/c, D/C'd
    | (?:[Ss]/[Pp]|[HhWwCcRr]/[Oo]|[Dd]/[TtWw]|[Ff]/[Uu])\b
    | [Nn]/[Vv](?:/[Dd])?\b
    | (?:[A-Za-z]\.){2,5}(?:[A-Za-z]\b)?                  # b.i.d.
    | [^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u00ad\u200b])*+(?:['’][A-Za-z]{1,3}\b)?
    | \d{1,4}[/-]\d{1,2}[/-]\d{2,4}\b | 2/2\b(?!/)
    | \d+(?:[.,]\d+)?
    | \[\*\*[^\n\]]{0,80}\*\*\] | _{2,} | \*{2,} | -{2,} | ={2,}   # de-identification masks and rules
    | [^\s\u200b\ufeff]
    )""",
    re.VERBOSE,
)
_PLAIN = {
    **dict.fromkeys([*range(0x300, 0x370), 0xAD, 0x200B]),
    0x2019: "'",
    **dict.fromkeys(range(0x2010, 0x2016), "-"),
}


def tokenize(text: str) -> tuple[list[str], list[int], list[int]]:
    """Return the tokens in lower case and without accents, their start offsets and their end offsets."""
    parts = _TOKEN.split(text)
    if len(parts) == 1:
        return [], [], []
    offsets = list(accumulate(map(len, parts)))
    joined = "\n".join(parts[1::2]).lower()
    if not joined.isascii():
        joined = unicodedata.normalize("NFKD", joined).translate(_PLAIN)
    return joined.split("\n"), offsets[0:-1:2], offsets[1::2]
