"""The phenotypes of each disease: HPO's phenotype.hpoa, in its old and new layouts."""

import re

import numpy as np
import pandas as pd

from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows
from genesift.loader.table import Table

# The middle of the range that each of HPO's frequency terms stands for.
FREQUENCIES = {
    "HP:0040280": 1.0,
    "HP:0040281": 0.9,
    "HP:0040282": 0.55,
    "HP:0040283": 0.17,
    "HP:0040284": 0.025,
    "HP:0040285": 0.0,
}
COUNTED = re.compile(r"(\d+)\s*(?:/|of)\s*(\d+)")
PERCENT = re.compile(r"(\d+(?:[.,]\d+)?)\s*%")
FRACTION = re.compile(r"[01]([.,]\d+)?")


def read_hpoa(document: Document, options: Options) -> Rows:
    """A row for each disease and term, with its `frequency`, and the number of `patients` that it was counted in."""
    table = Table.read(document, only="(database|disease).*|hpo(term)?id|qualifier|frequency")
    accessions = table.text(table.need("disease ids", "(database|disease)id")).astype("string")
    terms = table.text(table.need("HPO ids", "hpo(term)?id")).astype("string").str.upper()
    if (wrong := ~terms.str.fullmatch(r"HP:\d{7}", na=False).astype(bool) | accessions.isna()).any():
        raise document.error("a row needs a disease's id, and an HPO id such as HP:0001250.", wrong.idxmax())
    name, qualifier, frequency = (table.find(pattern) for pattern in ("disease(name)?", "qualifier", "frequency"))
    # Before 2021, OMIM's names began with their number, and went on with their synonyms.
    names = accessions if name is None else table.text(name).astype("string").fillna(accessions)
    names = names.astype("category").map(lambda text: re.sub(r"^[#%*+]?\d{6} |\s*;.*", "", text))
    columns = {"accession": accessions, "disease": names, "term": terms}
    frame = pd.DataFrame(columns).astype(object).astype("category").assign(frequency=np.nan, patients=np.nan)
    if frequency is not None:
        frame[["frequency", "patients"]] = _frequencies(document, table.text(frequency, optional=True))
    if qualifier is not None:
        qualifiers = table.text(qualifier).astype("string").str.upper().dropna()
        if (wrong := qualifiers != "NOT").any():
            raise document.error("a qualifier is either NOT or empty.", wrong.idxmax())
        frame.loc[qualifiers.index, ["frequency", "patients"]] = 0.0, np.nan
    return Rows(frame)


def _frequencies(document: Document, cells: pd.Series) -> np.ndarray:
    def parsed(text: str) -> tuple[float, float]:
        patients, share = np.nan, FREQUENCIES.get(text.upper(), np.inf)
        if counted := COUNTED.fullmatch(text):
            # A few of HPO's rows count no patients, or more cases than patients.
            patients = int(counted[2])
            share = min(1, int(counted[1]) / patients) if patients else np.nan
        elif percent := PERCENT.fullmatch(text):
            share = float(percent[1].replace(",", ".")) / 100
        elif FRACTION.fullmatch(text):
            share = float(text.replace(",", "."))
        if share > 1:
            cause = (
                f"'{text[:40]}' is not a frequency such as 3/7, 40% or HP:0040282. Did a spreadsheet make it a date?"
            )
            raise document.error(cause, cells.eq(text).idxmax())
        return share, patients

    return np.array([*map(parsed, cells.cat.categories), (np.nan, np.nan)])[cells.cat.codes]
