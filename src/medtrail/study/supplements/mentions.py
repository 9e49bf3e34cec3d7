"""Turn labelled notes into the rows of the status task: one for each labelled name."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from medtrail.evaluation.matching import match_spans
from medtrail.labels import STATUS_OF
from medtrail.model.published.context import Context, sentence_around
from medtrail.names.finder import NameFinder
from medtrail.records import Label, LabelledNote
from medtrail.study.splits import note_keys
from medtrail.text.document import Document

PAPER_SUPPLEMENTS = (
    "alfalfa, biotin, black cohosh, coenzyme q10, cranberry, dandelion, echinacea, fish oil, flax seed, folic acid, "
    "garlic, ginger, ginkgo, ginseng, glucosamine, glutamine, kava, lecithin, melatonin, milk thistle, saw palmetto, "
    "st john's wort, turmeric, valerian, vitamin e"
).split(", ")
OTHERS = "all others"
_FEWEST_MENTIONS = 10  # for a supplement outside the paper's list to be counted by itself


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled name in its sentence."""

    source: LabelledNote
    note: str  # the key that keeps it with the rest of its note
    label: Label
    name: str  # the ingredient, whatever the spelling
    sentence: str
    context: Context

    @property
    def status(self) -> str:
        """The labelled status."""
        return STATUS_OF[self.label.event]


@dataclass(frozen=True, slots=True)
class _Name:
    start: int
    end: int
    drug: str


def examples_of(notes: Sequence[LabelledNote], kinds: Container[str], finder: NameFinder) -> list[Example]:
    """Return an example for each label of these kinds."""
    examples = []
    for item, key in zip(notes, note_keys([item.note for item in notes]), strict=True):
        if not (labels := [label for label in item.labels if label.kind in kinds]):
            continue
        document = Document(item.note.text)
        found = [
            _Name(document.starts[name.first], document.ends[name.stop - 1], name.concept.drug)
            for name in finder.find(document)
        ]
        for label, known in match_spans(labels, found):
            if label and document.words:
                stop = max(document.token_at(label.end), 1)
                first = min(document.token_at(label.start), stop - 1)
                name = known.drug if known else " ".join(document.words[first:stop])
                sentence = document.quote(*sentence_around(document, first, stop))
                examples.append(Example(item, key, label, name, sentence, Context.of(document, first, stop)))
    return examples


def pool_rare_names(examples: Sequence[Example]) -> list[Example]:
    """Give one name to all the supplements that are rare and not among the paper's 25."""
    counts = Counter(example.name for example in examples)
    kept = {*PAPER_SUPPLEMENTS, *(name for name, count in counts.items() if count >= _FEWEST_MENTIONS)}
    return [example if example.name in kept else replace(example, name=OTHERS) for example in examples]
