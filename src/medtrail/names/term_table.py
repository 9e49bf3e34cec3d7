"""Read a user's own table of names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from medtrail.errors import MedtrailError
from medtrail.names.lexicon import JOINER, Concept, Lexicon, Term, is_everyday, marked_term, name_key, name_words
from medtrail.names.suffixes import SUFFIXES
from medtrail.reading.tables import Row, Table, read_table, table_of

_INGREDIENTS = tuple(
    "ingredient ingredients ingredient_name active_ingredient active_ingredients generic generic_name maps_to".split()
)
# Every one of these columns holds names. With no ingredient, a row stands for the first that is filled.
_NAMES = tuple(
    """canonical canonical_name preferred_name preferred_term drug drugs drug_name drug_names medication medications
    medication_name medicine med supplement supplements supplement_name concept_name name names term terms product
    product_name brand brands brand_name brand_names trade_name synonym synonyms other_names alias aliases variant
    variants abbreviation abbreviations""".split()
)
_KINDS = ("kind", "type", "category")
_RXCUIS = ("rxcui", "rxnorm", "rxnorm_code", "rxnorm_id", "rxnorm_cui", "ingredient_rxcui")
_CLASSES = ("drug_class", "class", "therapeutic_class")
_HEADERS = (*_INGREDIENTS, *_NAMES, *_KINDS, *_RXCUIS, *_CLASSES, "group")
_KIND_OF = {
    word: kind
    for kind, words in {
        "drug": "drug medication medicine med rx otc brand generic ingredient vaccine regimen",
        "supplement": "supplement dietarysupplement herb herbal vitamin mineral",
        "class": "class classe drugclass",
        "unnamed": "unnamed",
    }.items()
    for word in words.split()
}
_BLANKS = frozenset(("", "na", "nan", "none", "unknown", "total"))
_BETWEEN_NAMES = re.compile(r"[;|\n]")
_BETWEEN_NAMES_OF_A_LIST = re.compile(r"[;|\n]|,(?!\d)")
_BETWEEN_PARTS = re.compile(r"[/+;|&]|,(?!\d)| and | with ", re.IGNORECASE)
_STRENGTH = re.compile(r" \d[\d.,/-]* ?(?:%|(?:mg|mcg|g|ml|meq|iu|units?)\b).*", re.IGNORECASE)
_RXCUI = re.compile(r"(\d+)(?:\.0)?")
_LONGEST = 200  # characters of a name


def table_terms(path: Path, known: Lexicon) -> list[Term]:
    """Return a table's terms. What a row leaves out is taken from earlier rows, and from `known`."""
    reader = _RowReader(_with_header(path), known)
    if not (terms := [term for row in reader.table for term in reader.terms(row)]):
        raise MedtrailError(f"{path}: it holds no names")
    return terms


def _with_header(path: Path) -> Table:
    """Open a table, and name the columns of a bare list, which may have each name's kind beside it."""
    table = read_table(path, expect=_HEADERS)
    columns = table.columns
    if not columns or table.find_column(*_INGREDIENTS, *_NAMES) == columns[0] or len(columns) > 2:
        return table
    bare = read_table(path)
    rows = [list(bare.columns), *([row.text(column) for column in bare.columns] for row in bare.scan(bare.columns))]
    if len(rows[0]) > 2 or not all(_kind(cell) or not cell for row in rows for cell in row[1:]):
        return table
    if _is_title(rows[0][0]):
        del rows[0]
    names = ("name", "kind")
    return table_of([dict(zip(names, row, strict=False)) for row in rows], names, str(path))


def _is_title(line: str) -> bool:
    """Tell "Our formulary" from the first name of a list."""
    return not {*_NAMES, "list", "formulary", "vocabulary", "report"}.isdisjoint(name_words(line))


def _tidy(name: str) -> str:
    """Reduce a formulary's "Vomistop 10 mg tablet" to its name, and a comment to nothing."""
    return "" if name.startswith(("#", "```")) else _STRENGTH.sub("", " ".join(name.split())).rstrip(",")


def _kind(word: str) -> str | None:
    key = name_key(word)
    return _KIND_OF.get(key) or _KIND_OF.get(key.removesuffix("s"))


class _RowReader:
    def __init__(self, table: Table, known: Lexicon) -> None:
        self.table, self._known = table, known
        self._own: dict[str, Concept] = {}
        self._ingredient = table.find_column(*_INGREDIENTS)
        # "Synonyms" may be parted by commas, where one name may hold a comma.
        self._names = {
            column: _BETWEEN_NAMES_OF_A_LIST if column.lower().endswith("s") else _BETWEEN_NAMES
            for column in table.find_columns(*_NAMES)
        }
        if not self._names and not self._ingredient:
            raise table.missing_column("name")
        self._kind, self._rxcui = table.find_column(*_KINDS), table.find_column(*_RXCUIS)
        self._class, self._group = table.find_column(*_CLASSES), table.find_column("group")
        self._usual_kind = "supplement" if name_key(next(iter(self._names), "")).startswith("supplement") else "drug"

    def terms(self, row: Row) -> Iterator[Term]:
        cells = (name for column, between in self._names.items() for name in between.split(row.text(column)))
        names = [name for name in map(_tidy, cells) if name_key(name) not in _BLANKS]
        ingredient = row.text(self._ingredient)
        if name_key(ingredient) in _BLANKS:
            ingredient = ""
        if not names and not ingredient:
            return
        if max(map(len, [ingredient, *names])) > _LONGEST:
            raise MedtrailError(f"{row.place}: a name is longer than the limit of {_LONGEST} characters")
        concept = self._concept(row, ingredient, names)
        self._own[concept.drug] = concept
        parts = concept.drug.split(JOINER)
        for name in names:
            yield self._term(concept.drug if len(parts) > 1 and JOINER in name else name, concept)
        for part in parts:
            if not self._known.lookup(part):
                yield self._term(part, self._own.get(part) or Concept(part, kind=concept.kind))

    def _term(self, name: str, concept: Concept) -> Term:
        term = marked_term(name, concept)
        known = self._known.terms.get(name_key(name))
        if known and known.concept.drug == concept.drug and not known.everyday and not term.ambiguous:
            return known._replace(concept=concept)  # "potassium" on a formulary is still a lab test too
        return term._replace(everyday=not term.ambiguous and is_everyday(term.name))

    def _concept(self, row: Row, ingredient: str, names: list[str]) -> Concept:
        rxcui, name = self._row_rxcui(row), ingredient or names[0].rstrip("?")
        concept = self._find(name)
        if concept is None and not ingredient:
            concept = self._known.with_rxcui(rxcui)
        kind = self._row_kind(row)
        if concept is None or JOINER in name:
            parts = _BETWEEN_PARTS.split(name) if ingredient else name.split(JOINER)
            parts = [part.lower() for part in map(_tidy, parts) if name_key(part)] or [name.lower()]
            codes = rxcui.split(JOINER) if rxcui.count(JOINER) == len(parts) - 1 else [""] * len(parts)
            concept = self._known.product(
                self._find(part) or self._known.with_rxcui(code) or Concept(part, code, kind or self._usual_kind)
                for part, code in zip(parts, codes, strict=True)
            )
        return replace(
            concept,
            # The code beside a known name may be a brand's or a product's, so it only fills a gap.
            rxcui=concept.rxcui or ("" if JOINER in concept.drug else rxcui),
            kind=kind or concept.kind,
            drug_class=row.text(self._class) or concept.drug_class,
            group=row.text(self._group) or concept.group,
        )

    def _find(self, name: str) -> Concept | None:
        """Return the concept of a name, or of the name without its salt and release form."""
        words = name.lower().split()
        while not (concept := self._known.lookup(" ".join(words))) and len(words) > 1 and words[-1] in SUFFIXES:
            words.pop()
        if concept and len(words) < len(name.split()) and concept.kind != "drug":
            concept = None  # "calcium lactate" is not just calcium
        return self._own.get(concept.drug if concept else name.lower(), concept)

    def _row_kind(self, row: Row) -> str | None:
        word = row.text(self._kind)
        kind = _kind(word)
        # A column called "type" or "category" may be about something else.
        if kind is None and name_key(word) not in _BLANKS and name_key(self._kind or "") == "kind":
            raise MedtrailError(f"{row.place}: the kind must be drug, supplement or class, not {word[:40]!r}")
        return kind

    def _row_rxcui(self, row: Row) -> str:
        cell = row.text(self._rxcui)
        if name_key(cell) in _BLANKS:
            return ""
        codes = [_RXCUI.fullmatch(code.strip()) for code in re.split("[/;|+]", cell)]
        if not all(codes):
            raise MedtrailError(f"{row.place}: an RxCUI must be a whole number, not {cell[:40]!r}")
        return JOINER.join(code[1] for code in codes if code)
