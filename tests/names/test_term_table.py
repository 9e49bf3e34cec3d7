from importlib.resources import files

import pytest

from medtrail.errors import MedtrailError
from medtrail.names.lexicon import Concept, Lexicon
from medtrail.names.user_terms import read_terms

NOTE = "Started VOMISTOP. Takes One to Ten daily."


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "terms.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "name,kind\nVomistop,drug\nOne to Ten,supplement\n",
        "Term;Type\r\nVomistop;Medication\r\n\r\nOne to Ten;Herbal\r\n",
        "Our formulary\n\nKind\tDrug name\tPrice\n\tVomistop\t3\nSupplements\t One  to Ten \t4\n",
        "One to Ten,supplement\nVomistop,drug\n",
        "drug,rxcui,kind,drug_class,group,brands,other_names\nvomistop,,drug,,,,\none to ten,,supplement,,,,\n",
    ],
)
def test_layouts(propose, table, text, encoding):
    assert propose(NOTE, table(text, encoding)) == {
        "VOMISTOP": Concept("vomistop"),
        "One to Ten": Concept("one to ten", kind="supplement"),
    }


@pytest.mark.parametrize("head", ["", "name\n", "Drug\n", "Our drug list\n", "# from pharmacy\n# 2024\n"])
def test_a_bare_list(table, head):
    terms = read_terms([table(f"{head}Vomistop\nOne to Ten\n")])
    assert {term.concept.drug for term in terms} == {"vomistop", "one to ten"}


@pytest.mark.parametrize(
    ("text", "drug", "rxcui", "drug_class"),
    [
        ("name,ingredient\nVomistop,Furosemide", "furosemide", "4603", "loop diuretic"),
        ("brand,generic name\nVomistop,Lasix", "furosemide", "4603", "loop diuretic"),
        ("name,ingredient\nVomistop 20 mg tablet,furosemide sodium 20mg", "furosemide", "4603", "loop diuretic"),
        ("name,rxcui\nVomistop,4603.0", "furosemide", "4603", "loop diuretic"),
        ("name,ingredient,rxcui\nVomistop,furosemide,202991", "furosemide", "4603", "loop diuretic"),
        ("name,ingredient,rxcui,class\nVomistop,Zorvatron,999,antiemetic", "zorvatron", "999", "antiemetic"),
        ("name,ingredient,rxcui\nVomistop,zorvatron,NA\nZorva,zorvatron,999", "zorvatron", "999", ""),
        ('drug,synonyms\nzorvatron,"Zorva, Vomistop"', "zorvatron", "", ""),
        ("name,ingredient\nVomistop,zorvatron + furosemide", "furosemide / zorvatron", "", "loop diuretic"),
    ],
)
def test_what_a_row_stands_for(propose, table, text, drug, rxcui, drug_class):
    concept = propose(NOTE, table(text))["VOMISTOP"]
    assert (concept.drug, concept.rxcui, concept.drug_class) == (drug, rxcui, drug_class)


def test_a_table_overrules_the_vocabulary(propose, table):
    found = propose("Takes ASA and Lasix.", table("name,ingredient,class\nASA,mesalamine,\nfurosemide,,water pill"))
    assert (found["ASA"].drug, found["Lasix"].drug_class) == ("mesalamine", "water pill")


def test_listing_a_known_name_changes_nothing(propose, table):
    note = "Potassium 4.1 on Lasix and metoprolol succinate ER."
    assert propose(note, table("potassium\nLasix 40 mg\nMetoprolol Succinate ER\n")) == propose(note)


def test_the_vocabulary_reads_back_as_it_is(finder):
    tables = files("medtrail.names").joinpath("vocabulary").iterdir()
    again = Lexicon(read_terms(tables))
    assert [key for key, term in again.terms.items() if term.concept != finder.lexicon.terms[key].concept] == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no name column"),
        ("name,kind\n", "no names"),
        ("code,price\n1,2\n", "no name column among code, price"),
        ("name,kind\nVomistop,drug\nZorva,potion\n", "line 3: the kind must be"),
        ("name,rxcui\nVomistop,A04\n", "line 2: an RxCUI must be"),
        ("name\n" + "x" * 300, "line 2: a name is longer"),
    ],
)
def test_faults(table, text, message):
    with pytest.raises(MedtrailError, match=f"terms.csv.*{message}"):
        read_terms([table(text)])
