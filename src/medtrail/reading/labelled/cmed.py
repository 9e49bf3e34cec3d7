"""Turn the labels of n2c2 2022 CMED into ours. It has no reasons, and does not tell drugs from supplements."""

from collections.abc import Iterable, Iterator

from medtrail.labels import ENDINGS, STATUS_OF
from medtrail.reading.labelled.checks import checked_label, one_of
from medtrail.reading.labelled.standoff import Span
from medtrail.records import Label

_EVENT_OF_TYPE = {"nodisposition": "continue", "undetermined": "other"}
_EVENT_OF_ACTION = {
    "start": "start",
    "stop": "stop",
    "increase": "increase",
    "decrease": "decrease",
    "otherchange": "continue",
    "uniquedose": "given",
    "unknown": "other",
}
_EVENT_IF_NEGATED = {"start": "not_taken", "given": "not_taken", "other": "other"}  # any other change not made: goes on
_CERTAINTIES = ("certain", "hypothetical", "conditional", "unknown")
_TIMES = ("unknown", "past", "future", "present")  # the later here, the more it says of the patient's use now


def is_cmed(span: Span) -> bool:
    """Tell whether a span has one of CMED's types."""
    return span.type.lower() in ("disposition", *_EVENT_OF_TYPE)


def cmed_labels(text: str, spans: Iterable[Span]) -> Iterator[Label]:
    """Yield one label for each name. Of several events, a real one wins, then the present one, then an ending."""
    events: dict[tuple[int, int], list[tuple[str, Span]]] = {}
    for span in spans:
        events.setdefault((span.start, span.end), []).append((_event(span), span))
    for of_one_name in events.values():
        event, span = max(of_one_name, key=lambda pair: _weight(*pair))
        yield checked_label(text, span.place, span.start, span.end, "drug", event)


def _event(span: Span) -> str:
    if event := _EVENT_OF_TYPE.get(span.type.lower()):
        return event
    event = _EVENT_OF_ACTION[_attribute(span, "action", tuple(_EVENT_OF_ACTION))]
    if _attribute(span, "certainty", _CERTAINTIES) in ("hypothetical", "conditional"):
        return "considered"
    negation = span.attributes.get("negation", "notnegated") or "negated"  # a yes/no attribute has no value
    if one_of(("negated", "notnegated"), negation, "negation", span.place) == "negated":
        return _EVENT_IF_NEGATED.get(event, "continue")
    return event


def _weight(event: str, span: Span) -> tuple[bool, int, bool]:
    return STATUS_OF[event] != "unclassified", _TIMES.index(_attribute(span, "temporality", _TIMES)), event in ENDINGS


def _attribute(span: Span, name: str, allowed: tuple[str, ...]) -> str:
    return one_of(allowed, span.attributes.get(name, "unknown"), name, span.place)
