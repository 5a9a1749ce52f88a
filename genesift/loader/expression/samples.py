"""Which samples are cases and which are controls: from a sample sheet, a CLS file, or a file's own fields."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Integers
from genesift.errors import GenesiftError
from genesift.genes.columns import plain
from genesift.loader.document import Document
from genesift.loader.expression.covariates import covariate, split_kind
from genesift.loader.table import Table, listed
from genesift.model.parameters import TEXT, list_of
from genesift.model.specs import Groups
from genesift.wording import joined

PATIENT = re.compile("(patient|donor|subject|individual|participant)(id|no|number)?")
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

    `columns` are the positions of the compared samples in the matrix. `patient_column` is where `patients` came from.
    """

    columns: Integers
    is_case: Flags
    patients: Integers | None
    patient_column: str | None
    covariates: pd.DataFrame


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

    def design(self, asked: Groups) -> Design:
        if asked.case in (None, "", ()) or asked.control in (None, "", ()):
            raise GenesiftError(f"Say which groups to compare, with ‹case› and ‹control›. {self._groups()}")
        (cases, controls), paired = map(self._pooled, (asked.case, asked.control)), asked.paired
        if both := [name for name in cases if _key(name) in map(_key, controls)]:
            raise GenesiftError(f"‹case› and ‹control› are both '{both[0]}'.")
        groups = self._group_field([*cases, *controls], asked.group_column)
        is_case, used = groups.isin(map(_key, cases)).to_numpy(), (groups != "").to_numpy()
        if (absent := used & (self.columns < 0)).any():
            raise GenesiftError(
                f"{self.name}: not in the matrix, or not just once: {listed(list(self.fields.index[absent].unique()))}."
            )
        # nf-core's sheets have a row for each lane. A sample's rows must agree in all that is used of them.
        facts = pd.DataFrame({"column": self.columns, "group": groups.to_numpy()})
        facts["patient"] = self._field(paired).astype(object).map(_key).to_numpy() if paired else ""
        kinds = {str(self._field(name).name): kind for name, kind in map(split_kind, asked.covariate or ())}
        texts = self.fields[list(kinds)].astype(object).map(_key)
        facts["covariates"] = list(map(tuple, texts.to_numpy()))
        facts = facts[facts["column"].isin(self.columns[used])].drop_duplicates()
        if (twice := facts["column"].duplicated()).any():
            names = listed(list(self.fields.index[facts.index[twice]]))
            raise GenesiftError(
                f"{self.name}: listed more than once, with different groups, patients or covariates: {names}."
            )
        rows = facts.sort_values("column").index.to_numpy()
        covariates = {
            name: covariate(self.name, name, texts[name].iloc[rows], kind).array for name, kind in kinds.items()
        }
        column = paired or next((name for name in self.fields.columns if PATIENT.fullmatch(plain(name))), None)
        patients = None if column is None else self._patients(column, rows, is_needed=bool(paired))
        return Design(self.columns[rows], is_case[rows], patients, column, pd.DataFrame(covariates))

    def _pooled(self, given: str | int | Sequence[str | int]) -> list[str]:
        """The groups of one side. 'a,b' is two, unless a group has that very name."""
        known = set(map(_key, self.fields.to_numpy(object).ravel()))
        names = list(map(str, list_of(TEXT).read(given)))
        parts = [[name] if _key(name) in known else [part.strip() for part in name.split(",")] for name in names]
        return [
            part for name, own in zip(names, parts, strict=True) for part in (own if _key(own[0]) in known else [name])
        ]

    def _field(self, name: str) -> pd.Series:
        for column in self.fields.columns:
            if plain(column) == plain(name):
                return self.fields[column]
        raise GenesiftError(f"{self.name}: there is no column '{name}'. It has: {listed(list(self.fields.columns))}.")

    def _group_field(self, groups: list[str], chosen: str | None) -> pd.Series:
        wanted = list(map(_key, groups))
        fields = {chosen: self._field(chosen)} if chosen else {name: self.fields[name] for name in self.fields.columns}
        keyed = {name: values.astype(object).map(_key) for name, values in fields.items()}
        fitting = {name: keys.where(keys.isin(wanted), "") for name, keys in keyed.items() if set(wanted) <= set(keys)}
        if not fitting:
            absent = [group for group in groups if not any(_key(group) in set(keys) for keys in keyed.values())]
            all_of_them = ("both " if len(groups) == 2 else "all of ") + joined([f"'{group}'" for group in groups])
            problem = f"there is no group '{absent[0]}'" if absent else f"no column has {all_of_them}"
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

    def _patients(self, column: str, rows: Integers, is_needed: bool) -> Integers | None:
        """Resampling keeps a patient's samples together, so patients count even where the test is not paired."""
        patients = self._field(column).astype(object).map(_key).iloc[rows]
        if (blank := patients.isin(["", "na"])).any():
            if not is_needed:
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
