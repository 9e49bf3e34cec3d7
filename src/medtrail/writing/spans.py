"""Turn mentions into the labels that annotation tools show."""

from medtrail.records import Label, Mention, Note

_REACH = 4_000  # characters each side of a name, which is more than a model reads


def label_of(note: Note, mention: Mention) -> Label:
    """Return a mention as a label, with its reason's words found again in the note."""
    start = _reason_start(note.text, mention)
    span = (None, None) if start is None else (start, start + len(mention.reason_text))
    return Label(mention.start, mention.end, mention.kind, mention.event, mention.reason, *span)


def _reason_start(text: str, mention: Mention) -> int | None:
    """Return the nearest place of the reason's words, in the mention's own sentence if they are there."""
    if not (words := mention.reason_text):
        return None
    sentence = mention.sentence
    if words in sentence:
        low = text.find(sentence, max(mention.end - len(sentence), 0), mention.start + len(sentence))
        high = low + len(sentence)
    else:
        low, high = max(mention.start - _REACH, 0), mention.end + _REACH
    places = []
    while low >= 0 and (low := text.find(words, low, high)) >= 0:
        places.append(low)
        low += 1

    def remoteness(start: int) -> tuple[bool, int]:
        end = start + len(words)
        inside_a_word = text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()
        return inside_a_word, max(start - mention.end, mention.start - end)

    return min(places, key=remoteness, default=None)
