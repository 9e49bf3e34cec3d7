"""Propose phrases that their last word shows to be a name: "PARP inhibitor", "migraine pills", "burdock root"."""

from medtrail.names.candidate import PHRASE, Candidate
from medtrail.names.context import UNITS, has_dose, has_event_word
from medtrail.names.lexicon import Concept, everyday_words
from medtrail.text.cues import CUE_OF
from medtrail.text.document import Document

_MECHANISMS = frozenset(
    """inhibitor inhibitors blocker blockers agonist agonists antagonist antagonists analog analogs analogue analogues
    inhibition""".split()
)
_VACCINES = frozenset("vaccine vaccines vaccination immunization immunisation booster".split())
PLANT_PARTS = frozenset("extract gummies root leaf bark berry seed oil tea powder mushroom tincture".split())
_GENERAL = frozenset(
    "medication medications med meds medicine medicines drug drugs pill pills tablets agent agents".split()
)
_SUPPLEMENTS = frozenset(("supplement", "supplements"))
_TREATMENTS = _GENERAL | {"therapy", "therapies", "treatment", "treatments", "regimen"}
PHRASE_WORDS = _MECHANISMS | _VACCINES | PLANT_PARTS | _GENERAL | _SUPPLEMENTS | {"anti"}
# What a family of drugs is called after, in "reflux medication".
_PURPOSES = frozenset(
    """acid acne add adhd allergy anxiety arthritis asthma bladder blood bone bowel bp breathing cancer cardiac
    cholesterol cold constipation copd cough depression diabetes diabetic diarrhea diet dizziness ear eczema epilepsy
    eye fever fluid flu fungal gas gerd glaucoma gout headache heart heartburn hiv hormone hormonal hypertension
    hypertensive infection insomnia itch itching kidney lipid liver lowering lung lupus malaria memory migraine mood
    motion ms muscle nausea nerve numbing osteoporosis pain parkinson parkinson's pressure prostate psoriasis psych
    psychiatric rash reflux rheumatoid seizure sickness sinus skin sleep sleeping stomach sugar suppressive modifying
    modulating inducing acting relief sparing blocking thinning thrush thyroid tb tremor tuberculosis ulcer urinary
    vertigo water weight worm yeast""".split()
)
_NO_MODIFIER = frozenset(
    """the a an her his my their your our this that these those all any no not of on to and or with for in by at other
    some new home current same such several many multiple both is are was were be as from regular usual own oral iv two
    three more which what about over counter following above another one first second third annual also only daily
    different various visual pain acquired after before nor but if had has have""".split()
)
_COLOURS = frozenset("red black white green blue yellow wild sweet bitter chinese indian".split())
_ANATOMY = frozenset("nerve aortic tooth dental nasal hair lung".split())
_LONGEST = 7


def find_phrase(document: Document, token: int, named: set[int]) -> Candidate | None:
    """Return the phrase that a word of `PHRASE_WORDS` ends, or that "anti" begins."""
    words = document.words
    word = words[token]
    if word == "anti":
        return _anti_phrase(document, token, named)
    first = token - 1
    if first < 0 or first in named or token in document.line_starts:
        return None
    modifier = words[first]
    if word in _GENERAL:
        kind = "class"
        unknown = modifier not in everyday_words() and modifier.endswith(("ic", "ive", "al", "ant"))
        if not (modifier in _PURPOSES or unknown or (modifier.startswith("anti") and len(modifier) > 6)):
            return None
    elif not modifier.replace("'", "").isalnum() or modifier in _NO_MODIFIER or modifier in CUE_OF or modifier in UNITS:
        return None
    elif word in _MECHANISMS:
        kind = "class"
    elif word in _VACCINES:
        kind = "drug"
    else:
        kind = "supplement"
        if modifier in _ANATOMY or not modifier[0].isalpha():
            return None
        earlier = words[first - 1] if first and first not in document.line_starts else ""
        descriptive = earlier.isalpha() and (earlier not in everyday_words() or earlier in _COLOURS)
        if (descriptive and first - 1 not in named) or (earlier.endswith("'s") and earlier != "patient's"):
            first -= 1
        taken = has_event_word(document, first, token + 1) or has_dose(document, first, token + 1)
        if not (taken or word in ("extract", "gummies") or document.heading(token).section.endswith("medications")):
            return None
    while (
        first > max(0, token - _LONGEST)
        and first - 1 not in named
        and document.ends[first - 1] == document.starts[first]
    ):
        if not words[first - 1].isalnum() and words[first - 1] not in "-/":
            break
        first -= 1
    first += not words[first][:1].isalnum()
    return Candidate(first, token + 1, as_written(document, first, token + 1, kind), PHRASE)


def as_written(document: Document, first: int, stop: int, kind: str = "drug") -> Concept:
    """Return the concept of a name that is in no table."""
    return Concept(" ".join(document.quote(first, stop).lower().split()), kind=kind)


def _anti_phrase(document: Document, first: int, named: set[int]) -> Candidate | None:
    """Read "anti-IL-17 therapy" as a class, and "anti-TB" where it is started or stopped."""
    words = document.words
    for token in range(first + 1, min(len(words), first + _LONGEST + 2)):
        word = words[token]
        if token in document.line_starts or word in _NO_MODIFIER or not (word.isalnum() or word in "-/"):
            break
        if word in _TREATMENTS and token > first + 1:
            return Candidate(first, token + 1, as_written(document, first, token + 1, "class"), PHRASE)
        if token in named or word in ("antibody", "antibodies"):
            return None
    stop = first + 3
    if words[first + 1 : first + 2] != ["-"] or stop > len(words) or not words[stop - 1].isalpha():
        return None
    if words[stop - 1] in ("anxiety", "seizure", "nausea", "tb", "ulcer") or has_event_word(document, first, first):
        return Candidate(first, stop, as_written(document, first, stop, "class"), PHRASE)
    return None
