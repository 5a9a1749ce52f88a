"""Which samples are cases and which are controls: from a sample sheet, a CLS file, or a file's own fields."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Integers
from genesift.errors import GenesiftError
from genesift.genes.columns import plain
from genesift.loader.document import Document
from genesift.loader.table import Table, listed

PATIENT = re.compile("(patient|donor|subject|individual)(id)?")
FILE_ENDING = re.compile(
    r"(?i)([._]?(aligned|sortedbycoord|sorted|readspergene|htseq|counts?)|[._](quant|salmon|kallisto|rsem)"
    r"|\.(out|bam|sam|cel|gz|txt|tsv|csv|tab|sf|results|genes|isoforms))$"
)
# What programs call every sample's file, so that only its folder tells the sample.
COMMON_FILE_NAME = re.compile(r"(?i)quant|abundance|rsem|counts?|readspergene|htseq|genes|isoforms|")
REPLICATE = re.compile(r"(?i)[\s,;_.-]*\(?((biol(ogical)?[\s_.]*)?(rep(licate)?|(?<=[_.-])r)[\s_.#-]*)?\d+\)?$")


@dataclass(frozen=True, eq=False)
class Design:
    """Which samples are compared, and which of them are cases.

    `columns` are the positions of the compared samples in the matrix.
    """

    columns: Integers
    is_case: Flags
    patients: Integers | None


@dataclass(frozen=True, eq=False)
class Sheet:
    """What is known of each sample, such as its group.

    `fields` is indexed by sample name. `columns` is each one's position in the matrix, or -1.
    """

    name: str
    fields: pd.DataFrame
    columns: Integers

    @classmethod
    def of_fields(cls, name: str, fields: pd.DataFrame) -> "Sheet":
        return cls(name, fields, np.arange(len(fields)))

    @classmethod
    def read(cls, document: Document, samples: list[str]) -> "Sheet":
        lines = [line.strip() for line in document.head if line.strip()]
        if len(lines) > 2 and re.fullmatch(r"\d+\s+\d+\s+1", lines[0]) and lines[1].startswith("#"):
            return cls.of_fields(document.name, _classes(document, samples))
        table = Table.read(document)
        cells = pd.DataFrame(
            {n: table.text(n, optional=True, missing=("",)) for n in range(table.layout.width)}
        ).astype(object)
        found = {column: _positions(cells[column].fillna("").tolist(), samples) for column in cells}
        key = max(found, key=lambda column: len(set(found[column]) - {-1}))
        columns, names = found[key], table.names
        if not (columns >= 0).any():
            raise document.error(
                f"it names none of the matrix's samples. It lists {listed(cells[0].fillna('').tolist(), 4)}; "
                f"the matrix has {listed(samples, 4)}."
            )
        if (
            not table.has_header
            and columns[0] < 0
            and all(cells[n].iloc[0] not in cells[n].iloc[1:].tolist() for n in cells)
        ):
            names, cells, columns = cells.iloc[0].fillna("").tolist(), cells.iloc[1:], columns[1:]
        fields = cells.set_axis(names, axis=1).set_axis(cells[key].fillna("").to_numpy())
        fields["sample without replicate"] = [REPLICATE.sub("", name) for name in fields.index]
        return cls(document.name, fields.loc[:, ~fields.columns.duplicated()], columns)

    def design(self, case: str | None, control: str | None, group_column: str | None, paired: str | None) -> Design:
        if not case or not control:
            raise GenesiftError(f"Say which groups to compare, with ‹case› and ‹control›. {self._groups()}")
        if _key(case) == _key(control):
            raise GenesiftError(f"‹case› and ‹control› are both '{case}'.")
        groups = self._group_field(case, control, group_column)
        is_case, used = (groups == _key(case)).to_numpy(), groups.isin([_key(case), _key(control)]).to_numpy()
        if (absent := used & (self.columns < 0)).any():
            raise GenesiftError(
                f"{self.name}: not in the matrix, or not just once: {listed(list(self.fields.index[absent].unique()))}."
            )
        # nf-core's sheets have a row for each lane. A sample's rows must agree in all that is used of them.
        facts = pd.DataFrame({"column": self.columns, "group": groups.to_numpy()})
        facts["patient"] = self._field(paired).astype(object).map(_key).to_numpy() if paired else ""
        facts = facts[facts["column"].isin(self.columns[used])].drop_duplicates()
        if (twice := facts["column"].duplicated()).any():
            names = listed(list(self.fields.index[facts.index[twice]]))
            raise GenesiftError(f"{self.name}: listed more than once, in different groups or patients: {names}.")
        rows = facts.sort_values("column").index.to_numpy()
        return Design(self.columns[rows], is_case[rows], self._patients(paired, rows))

    def _field(self, name: str) -> pd.Series:
        for column in self.fields.columns:
            if plain(column) == plain(name):
                return self.fields[column]
        raise GenesiftError(f"{self.name}: there is no column '{name}'. It has: {listed(list(self.fields.columns))}.")

    def _group_field(self, case: str, control: str, chosen: str | None) -> pd.Series:
        wanted = [_key(case), _key(control)]
        fields = {chosen: self._field(chosen)} if chosen else {name: self.fields[name] for name in self.fields.columns}
        keyed = {name: values.astype(object).map(_key) for name, values in fields.items()}
        fitting = {name: keys.where(keys.isin(wanted), "") for name, keys in keyed.items() if set(wanted) <= set(keys)}
        if not fitting:
            absent = [
                group for group in (case, control) if not any(_key(group) in set(keys) for keys in keyed.values())
            ]
            problem = f"there is no group '{absent[0]}'" if absent else f"no column has both '{case}' and '{control}'"
            raise GenesiftError(f"{self.name}: {problem}. {self._groups()}")
        if len(fitting) > 1:
            fitting.pop("sample without replicate", None)
        if len({tuple(keys) for keys in fitting.values()}) > 1:
            raise GenesiftError(
                f"{self.name}: the columns {listed(list(fitting))} all fit. Choose one with ‹group_column›."
            )
        return next(iter(fitting.values()))

    def _groups(self) -> str:
        levels = {name: values.dropna().astype(str).unique().tolist() for name, values in self.fields.items()}
        offers = [
            f"{name}: {' | '.join(found[:12])}" for name, found in levels.items() if 1 < len(found) < len(self.fields)
        ]
        return f"The groups are, by {'; by '.join(offers)}." if offers else "No column puts the samples into groups."

    def _patients(self, paired: str | None, rows: Integers) -> Integers | None:
        """Resampling keeps a patient's samples together, so patients count even where the test is not paired."""
        column = paired or next((name for name in self.fields.columns if PATIENT.fullmatch(plain(name))), None)
        if column is None:
            return None
        patients = self._field(column).astype(object).map(_key).iloc[rows]
        if (blank := patients.isin(["", "na"])).any():
            if not paired:
                return None
            raise GenesiftError(f"{self.name}: no {column} is given for {listed(list(patients.index[blank]))}.")
        return np.asarray(pd.factorize(patients)[0], dtype=np.int64)


def _key(value: object) -> str:
    return "" if pd.isna(value) else " ".join(unicodedata.normalize("NFKC", str(value)).casefold().split())


def _positions(names: list[str], samples: list[str]) -> Integers:
    """Match exactly, or else whatever the letter case, folder, file ending or R's rewriting of names."""
    positions = np.full(len(names), -1)
    for spelling in (str, _key, _stem):
        spelt = pd.Series(range(len(samples)), index=list(map(spelling, samples)))
        unique = spelt[~spelt.index.duplicated(keep=False)].to_dict()
        positions = np.where(
            positions >= 0, positions, [unique.get(spelling(name), -1) if name else -1 for name in names]
        )
    return positions


def _stem(name: str) -> str:
    *folders, name = re.split(r"[/\\]", name.rstrip("/\\"))
    while (shorter := FILE_ENDING.sub("", name)) and shorter != name:
        name = shorter
    if folders and COMMON_FILE_NAME.fullmatch(name):
        return _stem("/".join(folders))
    return re.sub(r"^x(?=\d)", "", re.sub(r"[\s._-]+", ".", name.casefold()).strip("."))


def _classes(document: Document, samples: list[str]) -> pd.DataFrame:
    """GSEA's CLS. Labels that are not the class names stand for them, by number or in order of appearance."""
    _, header, *rest = (line for _, line in document.lines() if line.strip())
    names, labels = header.lstrip("# \t").split(), " ".join(rest).split()
    if len(labels) != len(samples):
        raise document.error(f"it labels {len(labels)} samples, and the matrix has {len(samples)}.", 3)
    if not set(labels) <= set(names):
        numbers = list(map(str, range(len(names))))
        order = numbers if set(labels) <= set(numbers) else list(dict.fromkeys(labels))
        if len(order) != len(names):
            raise document.error(f"it names {len(names)} classes and uses {len(order)} labels.", 2)
        labels = [names[order.index(label)] for label in labels]
    return pd.DataFrame({"class": labels}, index=samples)
