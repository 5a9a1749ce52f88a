"""Genome assemblies: their names, how to recognise positions on one, and their chromosome bands."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Assembly:
    """A version of a genome, and how to recognise positions on it.

    `landmarks` gives the middle of a few genes, which lie at least 100 kb away on the species' other assembly.
    """

    name: str
    other_names: tuple[str, ...]
    landmarks: dict[str, int]


# The newest of a species comes first, and is its default.
ASSEMBLIES = (
    Assembly("GRCh38", ("hg38", "b38", "38"), {"BRCA2": 32_358_000, "MYC": 127_739_000, "HNF1B": 37_716_000}),
    Assembly("GRCh37", ("hg19", "b37", "37", "hs37d5"), {"BRCA2": 32_932_000, "MYC": 128_751_000, "HNF1B": 36_076_000}),
    Assembly("GRCm39", ("mm39",), {"Brca1": 101_411_000, "Myc": 61_860_000, "Hnf1b": 83_769_000}),
    Assembly("GRCm38", ("mm10",), {"Brca1": 101_520_000, "Myc": 61_988_000, "Hnf1b": 83_878_000}),
)
LANDMARK_TOLERANCE = 40_000
NAME_IN_TEXT = re.compile(r"(?i)(?<![a-z\d])(GRC[hm]\d\d|hg(?:18|19|38)|mm(?:9|10|39)|hs37d5|CHM13)(?!\d)")


def assembly_name(text: str | int) -> str:
    """The Genome Reference Consortium's name, for hg19 or GRCh38.p14. Any other name stays as it is."""
    key = re.sub(r"\.p\d+$", "", str(text).strip().lower())
    known = (each.name for each in ASSEMBLIES if key in (each.name.lower(), *each.other_names))
    return next(known, str(text).strip())


def assembly_named_in(text: str) -> str | None:
    """The assembly that a file's header or name mentions, if it mentions just one."""
    names = {assembly_name(name) for name in NAME_IN_TEXT.findall(text)}
    return names.pop() if len(names) == 1 else None


def assembly_of(symbols: pd.Series, starts: pd.Series, ends: pd.Series) -> str | None:
    """The assembly on which the landmark genes lie where these positions put them."""
    for assembly in ASSEMBLIES:
        rows = symbols.isin(list(assembly.landmarks)).to_numpy()
        middles = (starts[rows].astype(float) + ends[rows].astype(float)).to_numpy() / 2
        expected = symbols[rows].astype(object).map(assembly.landmarks).to_numpy(dtype=float)
        if (abs(middles - expected) < LANDMARK_TOLERANCE).any():
            return assembly.name
    return None


def newest(names: list[str]) -> str:
    """Of the assemblies that we know, the newest. If there is none, the last in the list."""
    return next((each.name for each in ASSEMBLIES if each.name in names), names[-1])


def band_span(assembly: str, chromosome: str, band: str) -> tuple[int, int] | None:
    """The first and last base of a band with all its sub-bands, or of an arm. None if there is no such band."""
    ends = _band_ends()[assembly]
    ends = ends[ends.index.str.match(rf"{chromosome}[pq]")]
    inside = ends.index.str.startswith(chromosome + band)
    return (int(ends.shift(fill_value=0)[inside].min()) + 1, int(ends[inside].max())) if inside.any() else None


def has_bands(assembly: str | None) -> bool:
    return assembly in _band_ends()


@cache
def _band_ends() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("cytobands.tsv"), sep="\t", comment="#", index_col="band")
