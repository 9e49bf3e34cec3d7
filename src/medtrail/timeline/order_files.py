"""Read a table of orders: patient, drug or RxCUI, start and end."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from medtrail.names.finder import NameFinder
from medtrail.names.lexicon import Lexicon, combine
from medtrail.reading.log import ReadingLog
from medtrail.reading.notes.layout import PATIENT_NAMES
from medtrail.reading.options import ReadOptions
from medtrail.reading.tables import read_table
from medtrail.text.document import Document
from medtrail.timeline.date_columns import date_columns
from medtrail.timeline.mention_files import NUMBER_DRESSING
from medtrail.timeline.observation import NEVER

_DRUG_NAMES = (
    "drug drug_name medication medication_name med_name generic_name ingredient drug_source_value description name"
).split()
_CODE_NAMES = "rxcui rxnorm rxnorm_code rxnorm_id code".split()
_START_NAMES = "start start_date order_start order_start_date drug_exposure_start_date starttime order_date".split()
_END_NAMES = (
    "end end_date order_end order_end_date drug_exposure_end_date stop stop_date stoptime enddate discontinue_date"
).split()
_BRACKETS = re.compile(r"\(.*?\)|\[.*?\]")


class Order(NamedTuple):
    """`drug` is the ingredient or, if that is unknown, the name or code as given. An open order ends `NEVER`."""

    drug: str
    start: str
    end: str


def read_orders(path: Path, lexicon: Lexicon, options: ReadOptions, log: ReadingLog) -> Iterator[tuple[str, Order]]:
    """Yield each order with its patient's id."""
    patient_names = [*filter(None, [options.patient_column]), *PATIENT_NAMES]
    table = read_table(path, expect=[*patient_names, *_DRUG_NAMES, *_CODE_NAMES, *_START_NAMES, *_END_NAMES])
    patient = table.require_column(*patient_names)
    name, code = table.find_column(*_DRUG_NAMES), table.find_column(*_CODE_NAMES)
    if not (name or code):
        raise table.missing_column("drug or rxcui")
    # JSON Lines may leave out the end of an open order.
    end_column = table.find_column(*_END_NAMES) or ("end" if table.open_ended else table.require_column("end"))
    starts, ends = date_columns(table, [table.require_column(*_START_NAMES), end_column], options.date_order)
    identify = cache(_Ingredients(lexicon).of)
    for row in table:
        start, end = starts.read(row), ends.read(row)
        rxcui = re.sub(NUMBER_DRESSING, "", row.text(code))
        given = row.text(name).lower() or rxcui
        if not (given and row.text(patient)):
            log.warn(row.place, "this order has no patient or no drug, and was left out")
            continue
        if start and end and end < start:
            log.warn(row.place, "this order ends before it starts, and was left out")
            continue
        if not (drug := identify(row.text(name), rxcui)):
            log.warn(row.place, "this order's drug is no name or ingredient RxCUI in the vocabulary")
        yield row.text(patient), Order(drug or given, sys.intern(str(start or "")), sys.intern(str(end or NEVER)))


class _Ingredients:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._finder = lexicon, NameFinder(lexicon)
        self._by_code = {concept.rxcui: concept.drug for concept in lexicon.concepts.values() if concept.rxcui}

    def of(self, name: str, code: str) -> str:
        """Return the ingredient of an order such as "Zestril 10 MG Oral Tablet", or the empty string."""
        if concept := self._lexicon.lookup(name):
            return concept.drug
        if drug := self._by_code.get(code) or self._by_code.get(name):
            return drug
        for text in (_BRACKETS.sub(" ", name), name):
            found = {candidate.concept for candidate in self._finder.find(Document(text))}
            for kind in ("drug", "supplement"):  # "losartan potassium" is a drug and its salt
                if concepts := [one for one in found if one.kind == kind and one.drug in self._lexicon.concepts]:
                    return combine(concepts).drug
        return ""
