"""The words that belong to a name without changing what it stands for: salts, release forms and "agents"."""

from medtrail.names.candidate import Candidate
from medtrail.text.document import Document

SALTS = frozenset(
    """sodium potassium calcium hcl hbr hydrochloride dihydrochloride hydrobromide sulfate sulphate bisulfate acetate
    phosphate diphosphate succinate tartrate bitartrate maleate malate mesylate mesilate dimesylate besylate besilate
    tosylate fumarate citrate propionate dipropionate furoate valerate butyrate decanoate undecanoate acetonide bromide
    hyclate monohydrate dihydrate trihydrate disodium oxalate palmitate gluconate carbonate cypionate enanthate pamoate
    xinafoate lactate stearate estolate ethylsuccinate oleate methylsulfate napsylate tromethamine meglumine axetil
    proxetil medoxomil cilexetil etexilate mofetil fosamil marboxil dipivoxil pivoxil aceponate pivalate
    hemisuccinate""".split()
)
_MINERALS = frozenset(("sodium", "potassium", "calcium"))
_RELEASES = frozenset("xl xr er sr cr cd la ds dr ec ir mr odt hfa xt es lar forte retard".split())
_CLASS_HEADS = frozenset("agent agents drug drugs medication medications meds medicine medicines".split())
SUFFIXES = SALTS | _RELEASES | _CLASS_HEADS | {"-"}


def take_suffixes(document: Document, candidate: Candidate) -> None:
    """Extend a name over "sodium", "XL" or "agents", but not over the next item of a list or a lab value."""
    words, kind = document.words, candidate.concept.kind
    while candidate.stop < len(words) and kind != "unnamed":
        stop = candidate.stop
        if words[stop] == "-" and stop + 1 < len(words) and words[stop + 1] in _RELEASES:
            stop += 1
        word, following = words[stop], words[stop + 1] if stop + 1 < len(words) else ""
        if stop in document.line_starts or candidate.stop in document.line_starts:
            return
        if kind == "class":
            candidate.stop += word in _CLASS_HEADS and following != ":"
            return
        if word not in _RELEASES and word not in SALTS:
            return
        if word in _MINERALS and (following in SALTS or following in ("chloride", "level") or kind != "drug"):
            return
        if (word in ("dr", "mr") and following == ".") or (word == "er" and following == "visit"):
            return
        candidate.stop = stop + 1
