"""Which of the vocabulary's classes make up a wider one, as statins and fibrates are lipid-lowering agents."""

from medtrail.names.lexicon import Concept

# A wider class takes in the group of its own name, and the classes or groups listed for it here.
_PARTS = {
    "acid suppressant": "proton pump inhibitor;H2 blocker;potassium-competitive acid blocker",
    "analgesic": "NSAID;opioid",
    "antidiabetic": "diabetes;insulin",
    "antihypertensive": "ACE inhibitor;ARB;renin inhibitor;beta blocker;calcium channel blocker;thiazide diuretic",
    "antiresorptive": "bisphosphonate;RANKL inhibitor",
    "antiretroviral": "integrase inhibitor;NNRTI;NRTI;protease inhibitor",
    "beta-lactam": "penicillin;cephalosporin;carbapenem;monobactam",
    "bronchodilator": "short-acting beta agonist;long-acting beta agonist;inhaled anticholinergic;methylxanthine",
    "doac": "factor Xa inhibitor;direct thrombin inhibitor",
    "hypnotic": "orexin receptor antagonist",
    "laxative": "stool softener",
    "lipid-lowering agent": "lipid",
    "raas inhibitor": "ACE inhibitor;ARB;renin inhibitor;mineralocorticoid receptor antagonist",
    "targeted therapy": "targeted",
}
# Classes and ingredients that the rule above would take in wrongly.
_EXCEPT = {
    "antibiotic": "antiseptic;antitumor antibiotic;antitoxin antibody",
    "anticoagulant": "thrombolytic",
    "antidiabetic": "glucose-elevating agent",
    "antipsychotic": "mood stabilizer",
    "doac": "argatroban;bivalirudin;desirudin;lepirudin;fondaparinux",
}


def belongs_to(concept: Concept, family: str) -> bool:
    """Tell whether an ingredient or a class is of a class, given by its lower-case name."""
    if not {concept.drug, concept.drug_class}.isdisjoint(_EXCEPT[family].split(";") if family in _EXCEPT else ()):
        return False
    if f" {concept.drug_class.lower()}".endswith(f" {family}"):  # an "inhaled corticosteroid" is a "corticosteroid"
        return True
    return not {concept.drug_class, concept.group}.isdisjoint([family, *_PARTS.get(family, family).split(";")])
