"""List the words that are too common, outside names, to be worth proposing as unknown drugs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path

from medtrail.names.context import has_dose
from medtrail.names.lexicon import Lexicon
from medtrail.names.spelling import Speller
from medtrail.names.unlisted import has_drug_shape
from medtrail.text.document import Document
from recipe.corpus import TrainingNote

WORDS = Path(str(files("medtrail.names"))) / "everyday_words.txt"
# Rarer words stay off the list, so that training meets about as many unknown non-drugs as new notes bring.
_FEWEST_NOTES = 3
_BEYOND_DOUBT = 12  # notes; a drug that turns up so often is in the vocabulary


def write_everyday_words(notes: Sequence[TrainingNote], dictionary: Iterable[str]) -> None:
    """Write the list, from the notes and the whole words that the base model's tokenizer knows."""
    outside: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    dosed: Counter[str] = Counter()
    for note in notes:
        document = Document(note.text)
        spans = [
            range(document.token_at(label.start), document.token_at(label.end))
            for labelling in note.labellings
            for label in labelling.labels
        ]
        named = {token for span in spans for token in span}
        rest = {word: token for token, word in enumerate(document.words) if token not in named}
        outside.update(rest.keys())
        alone.update({document.words[span[0]] for span in spans if len(span) == 1})
        dosed.update(
            word
            for word, token in rest.items()
            if outside[word] < _BEYOND_DOUBT and has_dose(document, token, token + 1)
        )
    lexicon = Lexicon()
    speller = Speller(lexicon)

    def may_be_name(word: str) -> bool:
        """Most notes have no labels, so being outside them does not show that a word is no drug."""
        term = lexicon.terms.get(word)
        if term and term.name.isalpha() and len(word) > 5:
            return not term.ambiguous
        if outside[word] >= _BEYOND_DOUBT:
            return False
        misspelt = len(word) > 8 and speller.correct(word)[1] is not None
        return misspelt or has_drug_shape(word) or dosed[word] * 2 >= outside[word] or alone[word] > 0

    common = {word for word, count in outside.items() if count >= _FEWEST_NOTES and not may_be_name(word)}
    words = [word for word in common.union(dictionary) if word.isascii() and word.isalpha()]
    everyday = sorted(word for word in words if alone[word] * 4 <= outside[word])
    WORDS.write_text("\n".join(everyday) + "\n", "utf-8")
