"""Stretches of a chromosome, as people type them."""

import re
from dataclasses import dataclass

from genesift.errors import GenesiftError
from genesift.genes.assemblies import band_span, has_bands

UNITS = {"": 1, "b": 1, "bp": 1, "k": 10**3, "kb": 10**3, "m": 10**6, "mb": 10**6}
POSITION = r"(\d{1,12}(?:\.\d+)?)(bp?|[km]b?)?"
REGION = re.compile(rf"([\w.]+)(?::{POSITION}(?:-|–|—|\.\.|:){POSITION})?", re.IGNORECASE)
# chr17 34817422 36243028, as pasted from a table.
THREE_WORDS = re.compile(r"([\w.]+)\s+([\d,.]+\w{0,2})(?:\s*[-–]\s*|\s+)([\d,.]+\w{0,2})")
BAND = r"\d{1,2}(?:\.\d{1,3})?"
BANDS = re.compile(
    rf"(?:chr)?(\d\d?|[xy])([pq](?:ter|{BAND})?)(?:[-–]?(?:\1(?=[pq]))?([pq](?:ter|{BAND})|(?<=[-–]){BAND}))?"
)
# RefSeq's accessions of the human and the mouse chromosomes.
REFSEQ = {
    **{f"NC_{number:06}": name for number, name in enumerate([*map(str, range(1, 23)), "X", "Y"], 1)},
    **{f"NC_{number:06}": name for number, name in enumerate([*map(str, range(1, 20)), "X", "Y"], 67)},
    **{"NC_012920": "MT", "NC_005089": "MT"},
}


@dataclass(frozen=True)
class Region:
    """1-based and inclusive."""

    chromosome: str
    start: float = 1
    end: float = float("inf")

    @classmethod
    def parse(cls, text: str, assembly: str | None = None) -> "Region":
        """`chr1:1,000,000-2,000,000`, `1:1-2Mb`, `chr1 1000000 2000000`, `22q11.21`, `11p13-p15` or a chromosome."""
        if bands := BANDS.fullmatch(re.sub(r"\s", "", text.lower())):
            return cls._of_bands(text, assembly, bands[1].upper(), bands[2], bands[3] or bands[2])
        spelt = "{}:{}-{}".format(*words.groups()) if (words := THREE_WORDS.fullmatch(text.strip())) else text
        if not (found := REGION.fullmatch(re.sub(r"[\s,']|(?<=\d)_", "", spelt))):
            raise GenesiftError(
                f"'{text}' is neither a region nor a file. Write a region like chr1:1,000,000-2,000,000, 1:1Mb-2Mb "
                "or 22q11.21, and repeat the option for each."
            )
        name, first, first_unit, last, last_unit = found.groups()
        if first is None:
            return cls(chromosome_name(name))
        if first_unit is None and float(first) <= float(last):
            first_unit = last_unit
        start, end = (
            round(float(n) * UNITS[(unit or "").lower()]) for n, unit in ((first, first_unit), (last, last_unit))
        )
        if ("." in first and not first_unit) or ("." in last and not last_unit):
            raise GenesiftError(f"The region '{text}' has a fraction of a base. Add a unit, such as Mb.")
        if start > end:
            raise GenesiftError(f"The region '{text}' ends before it starts.")
        return cls(chromosome_name(name), start, end)

    @classmethod
    def _of_bands(cls, text: str, assembly: str | None, chromosome: str, first: str, last: str) -> "Region":
        if assembly is None or not has_bands(assembly):
            raise GenesiftError(
                f"Bands such as {text} are known for GRCh38 and GRCh37, and the positions are on "
                f"{assembly or 'an assembly without a name (load them again with ‹assembly›)'}. Give coordinates."
            )
        bases: list[int] = []
        for band in (first, last if last[0] in "pq" else first[0] + last):
            if (span := band_span(assembly, chromosome, band.removesuffix("ter"))) is None:
                raise GenesiftError(f"Chromosome {chromosome} has no band {band}.")
            bases += {"pter": span[:1], "qter": span[1:]}.get(band, span)
        return cls(chromosome, min(bases), max(bases))


def chromosome_name(text: str) -> str:
    """Ensembl's spelling: 1, X, MT."""
    name = re.sub(r"^CHR(OMOSOME)?|\.0$", "", text.upper())
    return "MT" if name == "M" else REFSEQ.get(name.partition(".")[0], name)
