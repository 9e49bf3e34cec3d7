import random
import re
from itertools import pairwise

import pytest

from medtrail.names.lexicon import built_in_terms
from medtrail.text.document import Document

MARK = re.compile(r"\[([^]=]+)(?:=([^]]+))?\]")

# Each candidate is marked as [words=drug], or as [words] where the drug is those words in lower case.
CASES = [
    "[Lasix=furosemide] ([furosemide]) 40 mg daily",
    "Takes [Toprol XL=metoprolol] and [Bactrim DS=sulfamethoxazole / trimethoprim].",
    "On [metoprolol succinate=metoprolol] 50 mg",
    "[lisinopril/HCTZ=hydrochlorothiazide / lisinopril] 20/25",
    "Started [vanc=vancomycin]/[Zosyn=piperacillin / tazobactam].",
    "Completed [FOLFOX=fluorouracil / leucovorin / oxaliplatin].",
    "Avoid [beta-blockers=beta blocker].",
    "[metformin]500mg",
    "Stopped [Lipitor=atorvastatin].Started [Crestor=rosuvastatin].",
    # Capitals
    "HE IS ON [ASA=aspirin], [HCTZ=hydrochlorothiazide] AND [VANC=vancomycin]. MOM IS THE SAME.",
    "STOPPED [BLORVEX] DUE TO RASH. STARTED [ZORVATINIB].",
    # Line breaks
    "Stopped [hydrochloro-\nthiazide=hydrochlorothiazide] today",
    "Stopped [hydrochloro\nthiazide=hydrochlorothiazide] today",
    "STOPPED [METO-\r\n  PROLOL=metoprolol] AND [LISINO\nPRIL=lisinopril]",
    "takes [fish\noil=fish oil] and [St. John's\nwort=st john's wort]",
    "started [zorva-\ntinib=zorvatinib] 40 mg",
    "started [zorva\ntinib=zorvatinib] 40 mg",
    "Medications:\n[lisinopril]\n[hydrochlorothiazide]",
    # Names in no table
    "started [zorvatinib] 40 mg",
    "stopped [Blorvex] due to rash",
    "She takes [shankhpushpi] for memory.",
    "Allergy to [mextrapen].",
    "previously treated with [XR-2041].",
    "[Oxalimod] was not working",
    # Misspellings
    "Stopped [lisinipril=lisinopril] for cough; started [losarten=losartan].",
    "[hydralizine=hydralazine] 25 mg and [hydroxizine=hydroxyzine] 10 mg",
    "[hydraxazine] 25 mg",
    "[hydralazine] 25 mg and [hydroxyzine] 10 mg",
    "takes [saw palmeto=saw palmetto], [cranbery=cranberry] and [alfafa=alfalfa]",
    # Words with another sense
    "Today we will start [sertraline] 50 mg.",
    "PP sugar 214, potassium 4.2. Started [glipizide].",
    "Serum calcium is normal, as is the retina.",
    "Continue the same, thrice daily.",
    "",
]
SUPPLEMENTS = {
    "alfalfa": "Medicago sativa",
    "biotin": "biotine",
    "black cohosh": "black cohash",
    "coenzyme q10": "Co-Q 10",
    "cranberry": "cranbery",
    "dandelion": "dandilion",
    "echinacea": "echinacia",
    "fish oil": "fishoil",
    "flax seed": "flaxseed oil",
    "folic acid": "folate",
    "garlic": "garlick",
    "ginger": "ginger root",
    "ginkgo": "gingko biloba",
    "ginseng": "ginsing",
    "glucosamine": "glucosamin",
    "glutamine": "L-glutamine",
    "kava": "kava kava",
    "lecithin": "lethicin",
    "melatonin": "melatonine",
    "milk thistle": "milk thistel",
    "saw palmetto": "saw palmeto",
    "st john's wort": "St Johns wart",
    "turmeric": "tumeric",
    "valerian": "valarian",
    "vitamin e": "vit E",
}


@pytest.mark.parametrize("case", CASES)
def test_candidates(propose, case):
    found = propose(MARK.sub(r"\1", case))
    assert {words: concept.drug for words, concept in found.items()} == {
        words: drug or words.lower() for words, drug in MARK.findall(case)
    }


def test_an_unknown_name_has_no_code(propose):
    found = propose("Changed Lasix to zorvatinib 40 mg")
    assert [concept.rxcui for concept in found.values()] == ["4603", ""]


@pytest.mark.parametrize(("supplement", "variant"), SUPPLEMENTS.items())
def test_supplements_and_their_variants(propose, supplement, variant):
    for name in (supplement, variant, variant.upper()):
        concept = propose(f"She takes {name} daily.")[name]
        assert (concept.drug, concept.kind) == (supplement, "supplement")


def test_every_name_is_found_before_a_dose(finder, propose):
    lost = [
        term.name
        for term in finder.lexicon.terms.values()
        if term.concept.kind != "unnamed" and term.concept not in propose(f"Started {term.name} 500 mg.").values()
    ]
    assert lost == []


def test_a_slip_never_becomes_another_drug(finder, propose):
    chance = random.Random(1)
    terms = [term for term in built_in_terms() if term.name.isalpha() and len(term.name) > 6 and not term.ambiguous]
    traced = 0
    for term in chance.sample(terms, 1500):
        name, letter = term.name, chance.choice("aeiouylnrst")
        at = chance.randrange(1, len(name) - 1)
        middle = chance.choice(
            [name[at + 1], letter + name[at + 1], letter + name[at : at + 2], name[at + 1] + name[at]]
        )
        slip = name[:at] + middle + name[at + 2 :]
        if not finder.lexicon.match(slip.lower()) and (concept := propose(f"Started {slip} 10 mg.").get(slip)):
            assert concept.drug in (term.concept.drug, slip.lower()), slip
            traced += concept.drug == term.concept.drug
    assert traced > 1100


def test_candidates_of_any_text_are_in_order_and_apart(finder):
    chance = random.Random(2)
    pieces = [term.name for term in chance.sample(built_in_terms(), 300)]
    pieces += (
        8 * "anti - / . , ( 40 mg stopped started root inhibitor XL sodium meds Blorvex zorva tinib é β ' 's".split()
    )
    for _ in range(1500):
        text = "".join(chance.choice(pieces) + chance.choice([" ", " ", "", "\n", "-\n"]) for _ in range(10))
        document = Document(text)
        found = finder.find(document)
        assert all(0 <= one.first < one.stop <= len(document.words) for one in found), text
        assert all(one.stop <= other.first for one, other in pairwise(found)), text
