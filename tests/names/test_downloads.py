import shutil

import pytest

from medtrail.errors import MedtrailError
from medtrail.names.user_terms import read_terms

# RxCUI, term type, name and the RxCUIs of its ingredients. The codes from 901 on are made up.
CONCEPTS = [
    ("4603", "IN", "furosemide", ""),
    ("161", "IN", "Acetaminophen", ""),
    ("901", "IN", "Quorvexol", ""),
    ("902", "PIN", "quorvexol zentate", "901"),
    ("903", "BN", "Quorva", "901"),
    ("904", "BN", "Frusolin", "4603"),
    ("905", "BN", "Quorvacet", "901 161"),
    ("906", "BN", "Lasix", "901"),
    ("907", "BN", "Today", "901"),
    ("908", "BN", "Program", "901"),
    ("909", "IN", "oxygen", ""),
    ("910", "IN", "potassium", ""),
    ("911", "IN", "turmeric root extract", ""),
    ("912", "BN", "Tylenol Extra", "161"),
    ("913", "BN", "Tylenol Quor", "161 901"),
    ("914", "IN", "melarsoprol", ""),
    ("915", "IN", "blorvia leaf extract", ""),
]
RETIRED = ("916", "BN", "Oldquor", "901")


def write_rxnorm(folder):
    concepts = [(*row, "N") for row in CONCEPTS] + [(*RETIRED, "O")]
    (folder / "RXNCONSO.RRF").write_text(
        "".join(f"{code}|ENG||||||1||||RXNORM|{tty}|{code}|{name}||{flag}||\n" for code, tty, name, _, flag in concepts)
    )
    (folder / "RXNREL.RRF").write_text(
        "".join(
            f"{target}||CUI|RN|{code}||CUI|{'tradename_of' if tty == 'BN' else 'form_of'}|||RXNORM||||||\n"
            for code, tty, _, targets, _ in concepts
            for target in targets.split()
        )
    )
    return folder / "RXNCONSO.RRF", folder / "RXNREL.RRF"


def write_athena(folder):
    levels = {"IN": "Ingredient", "PIN": "Precise Ingredient", "BN": "Brand Name"}
    concepts = [(*row, "") for row in CONCEPTS] + [(*RETIRED, "D")]
    (folder / "CONCEPT.csv").write_text(
        "concept_id\tconcept_name\tvocabulary_id\tconcept_class_id\tconcept_code\tinvalid_reason\n"
        '1\t"Ingredient of a 2 inch dressing\tSNOMED\tSubstance\t5\t\n'
        + "".join(f"7{code}\t{name}\tRxNorm\t{levels[tty]}\t{code}\t{flag}\n" for code, tty, name, _, flag in concepts)
    )
    (folder / "CONCEPT_RELATIONSHIP.csv").write_text(
        "concept_id_1\tconcept_id_2\trelationship_id\tinvalid_reason\n7903\t7161\tBrand name of\tD\n"
        + "".join(
            f"7{code}\t7{target}\t{'Brand name of' if tty == 'BN' else 'Form of'}\t\n"
            for code, tty, _, targets, _ in concepts
            for target in targets.split()
        )
    )
    return folder / "CONCEPT.csv", folder / "CONCEPT_RELATIONSHIP.csv"


@pytest.fixture(params=[write_rxnorm, write_athena])
def tables(request, tmp_path):
    folder = tmp_path / "download" / "rrf"
    folder.mkdir(parents=True)
    return request.param(folder)


def test_names_lead_to_ingredients(propose, tables):
    expected = {
        "quorvexol": ("quorvexol", "901", "drug"),
        "quorvexol zentate": ("quorvexol", "901", "drug"),
        "Quorva": ("quorvexol", "901", "drug"),
        "Frusolin": ("furosemide", "4603", "drug"),
        "Quorvacet": ("acetaminophen / quorvexol", "161 / 901", "drug"),
        "Tylenol Quor": ("acetaminophen / quorvexol", "161 / 901", "drug"),
        "Program": ("quorvexol", "901", "drug"),
        "melarsoprol": ("melarsoprol", "914", "drug"),
        "blorvia leaf extract": ("blorvia leaf extract", "915", "supplement"),
        "Oldquor": ("oldquor", "", "drug"),
    }
    found = propose(" ".join(f"Started {name}." for name in expected), tables[0])
    assert {name: (concept.drug, concept.rxcui, concept.kind) for name, concept in found.items()} == expected
    assert found["Frusolin"].drug_class == "loop diuretic"


def test_a_download_takes_nothing_away(propose, tables):
    note = """Today started Lasix and Tylenol extra strength. Potassium 4.1. Stopped oxygen today.
        Program was stopped, and he started a program. Takes turmeric root extract."""
    assert propose(note, tables[0]) == propose(note)


def test_a_file_a_folder_and_a_zip_are_alike(tables, tmp_path):
    download = tmp_path / "download"
    archive = shutil.make_archive(download, "zip", download)
    terms = read_terms(tables[:1])
    for paths in (tables, tables[1:], [tables[0].parent], [download], [archive]):
        assert read_terms(paths) == terms


def test_a_brand_without_relationships_has_no_code(propose, tables):
    tables[1].unlink()
    assert propose("Started Quorva.", tables[0])["Quorva"].rxcui == ""


def test_a_table_builds_on_a_download(propose, tables, tmp_path):
    own = tmp_path / "own.csv"
    own.write_text("name,ingredient\nVomistop,Quorva\n")
    assert propose("Started Vomistop.", own, tables[0])["Vomistop"].rxcui == "901"


def test_a_download_cut_short(tables):
    with tables[0].open("a") as file:
        file.write("9|ENG||||||1||||RXNORM|IN|9\tIngredient")
    with pytest.raises(MedtrailError, match="cut short"):
        read_terms(tables)


@pytest.mark.parametrize(
    ("name", "message"), [("RXNCONSO.RRF", "no RxNorm ingredients"), ("RXNREL.RRF", "neither"), ("a.zip", "damaged")]
)
def test_faults(tmp_path, name, message):
    with pytest.raises(MedtrailError, match="no such vocabulary file"):
        read_terms([tmp_path / name])
    (tmp_path / name).write_text("nothing of use\n")
    with pytest.raises(MedtrailError, match=message):
        read_terms([tmp_path / name])
