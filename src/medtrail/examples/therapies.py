"""What the fictional patients take. Every figure here is made up, and says nothing about a real drug."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Therapy:
    """A drug, how many take it and ever stop it, and the weights of their reasons and side effects."""

    names: tuple[str, ...]  # the ingredient, then brands
    dose: str
    users: float = 0.0  # apart from those who switch to it
    stopping: float = 0.5
    mean_days: int = 200
    reasons: dict[str, int] = field(default_factory=lambda: {"adverse_event": 1, "access": 1})
    side_effects: dict[str, int] = field(default_factory=lambda: {"headache": 1})
    replacements: tuple[str, ...] = ()
    supplements: dict[str, float] = field(default_factory=dict)  # beyond those that anyone may take


_ALL = (
    Therapy(
        ("semaglutide", "Ozempic", "Wegovy"),
        "0.25 mg weekly",
        users=0.46,
        stopping=0.68,
        mean_days=170,
        reasons={"adverse_event": 44, "access": 27, "ineffective": 11, "patient_choice": 8, "unknown": 10},
        side_effects={"nausea": 5, "vomiting": 3, "constipation": 2},
        replacements=("tirzepatide", "tirzepatide", "dulaglutide"),
    ),
    Therapy(
        ("metformin", "Glucophage"),
        "500 mg twice daily",
        users=0.40,
        stopping=0.30,
        mean_days=200,
        reasons={"adverse_event": 55, "contraindication": 25, "unknown": 20},
        side_effects={"diarrhea": 3, "bloating": 2},
        replacements=("empagliflozin",),
    ),
    Therapy(
        ("atorvastatin", "Lipitor"),
        "20 mg nightly",
        users=0.35,
        stopping=0.46,
        mean_days=260,
        reasons={"adverse_event": 60, "patient_choice": 22, "unknown": 18},
        side_effects={"muscle aches": 3, "leg cramps": 2},
        replacements=("rosuvastatin",),
    ),
    Therapy(
        ("lisinopril", "Zestril"),
        "10 mg daily",
        users=0.31,
        stopping=0.50,
        mean_days=130,
        reasons={"adverse_event": 62, "ineffective": 20, "unknown": 18},
        side_effects={"cough": 2, "dizziness": 1},
        replacements=("losartan",),
    ),
    Therapy(
        ("sertraline", "Zoloft"),
        "50 mg daily",
        users=0.24,
        stopping=0.78,
        mean_days=130,
        reasons={"ineffective": 42, "adverse_event": 36, "patient_choice": 22},
        side_effects={"insomnia": 1, "weight gain": 1},
        replacements=("bupropion",),
        supplements={"St. John's wort": 0.17},
    ),
    Therapy(
        ("warfarin", "Coumadin"),
        "5 mg daily",
        users=0.17,
        stopping=0.40,
        mean_days=260,
        reasons={"adverse_event": 1, "switch": 1},
        side_effects={"bleeding": 1},
        replacements=("apixaban",),
        supplements={"ginkgo": 0.25, "turmeric": 0.14},
    ),
    Therapy(("tirzepatide", "Mounjaro"), "2.5 mg weekly", users=0.06),
    Therapy(("dulaglutide", "Trulicity"), "0.75 mg weekly", users=0.04),
    Therapy(("empagliflozin", "Jardiance"), "10 mg daily", users=0.07),
    Therapy(("rosuvastatin", "Crestor"), "5 mg daily"),
    Therapy(("losartan",), "50 mg daily"),
    Therapy(("bupropion", "Wellbutrin"), "150 mg daily"),
    Therapy(("apixaban", "Eliquis"), "5 mg twice daily"),
)
THERAPIES = {therapy.names[0]: therapy for therapy in _ALL}
SUPPLEMENTS = {
    "vitamin D": 0.20,
    "fish oil": 0.13,
    "melatonin": 0.07,
    "turmeric": 0.05,
    "ginkgo": 0.04,
    "St. John's wort": 0.03,
}
REASON_WORDS = {
    "adverse_event": (" because of {effect}", " due to {effect}"),
    "contraindication": (" because of reduced kidney function",),
    "ineffective": (" because it was not effective", " due to lack of benefit"),
    "access": (" because of cost", " because insurance no longer covers it"),
    "patient_choice": (" at the patient's request",),
    "switch": ("",),
    "unknown": ("",),
}
