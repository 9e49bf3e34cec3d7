"""Choose, among the dates in a sentence, the one that belongs to a mention's event."""

from datetime import date

from medtrail.details.dates import DatePhrase, find_dates, writes_day_first
from medtrail.details.verbs import CUES_OF_EVENT, EVENT_CUES, surroundings
from medtrail.labels import ENDINGS
from medtrail.model.decision import Decision
from medtrail.text.cues import CUE_OF
from medtrail.text.document import Document

# A date beyond one of these words is the date of something else.
_OTHER_MATTER = frozenset(
    """; follow f/u followup return rtc recheck repeat review see appointment visit scheduled labs check reported
    diagnosed born dob expires before prior pending ahead because due 2/2 but while although""".split()
)
_RANGE_ENDS = frozenset({"until", "till", "through", "thru", "to", "-"})


def event_date(
    document: Document, decision: Decision, verb: int | None, planned: bool, note_date: date | None
) -> date | None:
    """Return when the event happened or is to happen, where its sentence says."""
    if decision.event not in CUES_OF_EVENT:
        return None
    first, stop = surroundings(document, decision)
    text, offset = document.quote(first, stop), document.starts[first]
    phrases = find_dates(text, note_date, ahead=planned)
    if not phrases:
        return None
    if writes_day_first(document.text):
        phrases = find_dates(text, note_date, day_first=True, ahead=planned)
    anchor = decision.candidate.first if verb is None else verb
    ranked: list[tuple[bool, int, int, DatePhrase]] = []
    for order, phrase in enumerate(phrases):
        opening, closing = document.token_at(offset + phrase.start), document.token_at(offset + phrase.end)
        between = document.words[anchor + 1 : opening] if anchor < opening else document.words[closing:anchor]
        lead = document.words[max(first, opening - 2) : opening]
        ends_range = not _RANGE_ENDS.isdisjoint(lead[-1:] if order else set(lead) - {"to", "-"})
        if _belongs(decision.event, between, lead, ends_range, planned and anchor < opening):
            ranked.append((not ends_range, len(between) + 3 * (opening < anchor), order, phrase))
    return min(ranked)[-1].date if ranked else None


def _belongs(event: str, between: list[str], lead: list[str], ends_range: bool, planned_ahead: bool) -> bool:
    if ends_range and (event not in ENDINGS or event == "hold"):  # "hold until Monday"
        return False
    if event == "past" and lead[-1:] in (["from"], ["since"]):
        return False
    if planned_ahead and "for" in between:  # "hold for surgery on 3 May"
        return False
    other_events = EVENT_CUES - CUES_OF_EVENT[event]
    if ends_range or event == "past":  # "took it until May"
        other_events -= {"continue", "give", "start"}
    if event in ENDINGS and between[:1] == ["taking"]:
        between = between[1:]
    return _OTHER_MATTER.isdisjoint(between) and all(CUE_OF.get(word) not in other_events for word in between)
