"""GEO's series, their counts and their platforms, by accession."""

import re
from pathlib import Path
from typing import Any

from genesift.errors import GenesiftError
from genesift.fetch.download import NotFound, discard, download
from genesift.loader.document import Document, starts_with
from genesift.loader.expression.geo import Series
from genesift.loader.limits import MATRIX
from genesift.loader.soft import Soft
from genesift.model.species import HUMAN, MOUSE

GEO = "https://ftp.ncbi.nlm.nih.gov/geo"
PAGES = "https://www.ncbi.nlm.nih.gov/geo"
COUNTED_ON = {HUMAN: "GRCh38.p13", MOUSE: "GRCm39"}
SERIES = re.compile(r"(GSE\d{1,9})(-GPL\d{1,9})?", re.IGNORECASE)


def local_copy(expression: Any) -> Any:
    """The files of a series that is given by its accession. Anything else passes through."""
    is_accession = isinstance(expression, str) and SERIES.fullmatch(expression) and not Path(expression).exists()
    if not is_accession:
        return expression
    soft = Soft.read(Document.of(_download_series(expression), MATRIX))
    has_values = len(soft.records[0].table) > 1
    return Series(soft, None if has_values else _download_counts(expression.upper().partition("-")[0], soft.taxon))


def _download_counts(series: str, taxon: int | None) -> Path | None:
    """NCBI counts the reads of most human RNA-seq series itself, and of some of mouse."""
    if taxon not in COUNTED_ON:
        return None
    file = f"{series}_raw_counts_{COUNTED_ON[taxon]}_NCBI.tsv.gz"
    try:
        path = download(f"{PAGES}/download/?type=rnaseq_counts&acc={series}&format=file&file={file}", name=file)
    except NotFound:
        return None
    if starts_with(path, b"\x1f\x8b"):
        return path
    discard(path)  # A web page came in its place.
    return None


def _download_series(accession: str) -> Path:
    """`GSE2193-GPL1823` picks one platform of a series that has several."""
    accession = accession.upper()
    series = accession.partition("-")[0]
    folder = f"{GEO}/series/{_bucket(series)}/{series}/matrix/"
    try:
        return download(f"{folder}{accession}_series_matrix.txt.gz")
    except NotFound:
        listing = download(folder, again=True).read_text(encoding="utf-8", errors="replace")
    if choices := sorted(set(re.findall(rf"{series}-GPL\d+", listing))):
        raise GenesiftError(f"{series} has several platforms. Choose one: {', '.join(choices)}.")
    raise GenesiftError(f"GEO has no series matrix for {accession}.")


def download_platform(platform: str) -> Path:
    """NCBI's annotation or, as GEOquery does where there is none, the submitter's own table."""
    try:
        return download(f"{GEO}/platforms/{_bucket(platform)}/{platform}/annot/{platform}.annot.gz")
    except NotFound:
        return download(f"{PAGES}/query/acc.cgi?targ=self&acc={platform}&form=text&view=full", name=f"{platform}.soft")


def _bucket(accession: str) -> str:
    """GSE131761 is under GSE131nnn, and GPL81 under GPLnnn."""
    return re.sub(r"\d{1,3}$", "nnn", accession)
