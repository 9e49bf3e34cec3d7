"""List the words that are too common, outside names, to be worth proposing as unknown drugs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path

from medtrail.text.document import Document
from recipe.corpus import TrainingNote

WORDS = Path(str(files("medtrail.names"))) / "everyday_words.txt"
# Rarer words stay off the list, so that training meets about as many unknown non-drugs as new notes bring.
_FEWEST_NOTES = 3


def write_everyday_words(notes: Sequence[TrainingNote], dictionary: Iterable[str]) -> None:
    """Write the list, from the notes and the whole words that the base model's tokenizer knows."""
    outside: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    for note in notes:
        document = Document(note.text)
        spans = [
            range(document.token_at(label.start), document.token_at(label.end))
            for labelling in note.labellings
            for label in labelling.labels
        ]
        named = {token for span in spans for token in span}
        outside.update({word for token, word in enumerate(document.words) if token not in named})
        alone.update({document.words[span[0]] for span in spans if len(span) == 1})
    words = {word for word, count in outside.items() if count >= _FEWEST_NOTES} | set(dictionary)
    everyday = sorted(word for word in words if word.isascii() and word.isalpha() and alone[word] * 4 <= outside[word])
    WORDS.write_text("\n".join(everyday) + "\n", "utf-8")
