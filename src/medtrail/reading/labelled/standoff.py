"""The syntax of brat's `.ann` files."""

import re
from dataclasses import dataclass, field

from medtrail.errors import MedtrailError

_LINE_END = re.compile(r"\r\n?|\n")
_SPAN = re.compile(r"(T\S*)\s+(\S+) +(\d{1,12} \d{1,12}(?:; ?\d{1,12} \d{1,12})*)(?:\s(.*))?")
_EVENT = re.compile(r"(E\S*)\s+([^\s:]+):(\S+).*")
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+)\s+(\S+)\s*(.*)")
_RELATION = re.compile(r"R\S*\s+\S+\s+[^\s:]+:(\S+)\s+[^\s:]+:(\S+).*")
_IGNORED = re.compile(r"\s*|(?:N\d+|\*)\s.*|#.*")  # codes, equivalences and comments


@dataclass(eq=False)
class Span:
    """A text-bound annotation, with what is said of it or of the event that it triggers."""

    place: str
    type: str
    fragments: list[tuple[int, int]]
    quoted: str
    attributes: dict[str, str] = field(default_factory=dict)  # by lower-case name
    linked: list["Span"] = field(default_factory=list)

    @property
    def start(self) -> int:
        """Where its first fragment starts."""
        return self.fragments[0][0]

    @property
    def end(self) -> int:
        """Where its last fragment ends."""
        return self.fragments[-1][1]

    def fits(self, text: str) -> bool:
        """Tell whether the text has the span's words at its offsets."""
        words = " ".join(text[start:end] for start, end in self.fragments).split()
        return self.end <= len(text) and (not self.quoted or words == self.quoted.split())


def parse_standoff(source: str, name: str) -> list[Span]:
    """Return the spans of an `.ann` file. One that triggers several events is returned once for each."""
    lines = [(f"{name}, line {number}", line.strip()) for number, line in enumerate(_LINE_END.split(source), 1)]
    spans: dict[str, Span] = {}

    def known(key: str, place: str) -> Span:
        if key not in spans:
            raise MedtrailError(f"{place}: refers to an annotation that is not in the file")
        return spans[key]

    def define(key: str, span: Span, place: str) -> None:
        if key in spans:
            raise MedtrailError(f"{place}: an earlier line has the same id")
        spans[key] = span

    triggers: set[Span] = set()
    # Spans come first and events next, since other lines refer to them.
    for place, line in sorted(lines, key=lambda pair: (pair[1][:1] != "T", pair[1][:1] != "E")):
        if match := _SPAN.fullmatch(line):
            pairs = (fragment.split() for fragment in match[3].split(";"))
            fragments = sorted((int(start), int(end)) for start, end in pairs)
            define(match[1], Span(place, match[2], fragments, match[4] or ""), place)
        elif match := _EVENT.fullmatch(line):
            if (span := known(match[3], place)) in triggers:
                span = Span(span.place, span.type, span.fragments, span.quoted)
            span.type = match[2]
            triggers.add(span)
            define(match[1], span, place)
        elif match := _ATTRIBUTE.fullmatch(line):
            known(match[2], place).attributes[match[1].lower()] = match[3]
        elif match := _RELATION.fullmatch(line):
            first, second = known(match[1], place), known(match[2], place)
            first.linked.append(second)
            second.linked.append(first)
        elif not _IGNORED.fullmatch(line):
            raise MedtrailError(f"{place}: not a line of brat's standoff format")
    return list(dict.fromkeys(spans.values()))
