"""A set of CEL files read through a layout, after checking that they belong together."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from genesift.arrays import Floats, Integers
from genesift.errors import GenesiftError
from genesift.loader.affymetrix.cdf import read_cdf
from genesift.loader.affymetrix.cel import Scan, read_cel
from genesift.loader.affymetrix.layout import Layout
from genesift.loader.affymetrix.probe_table import read_probe_table
from genesift.loader.affymetrix.raw import MAX_SIDE

READERS = 4


@dataclass(frozen=True)
class Probes:
    """Probe-level intensities. Each array has one row for each perfect match (PM) probe.

    `sets` indexes the sorted `probe_sets`. `pm` and `mm` are probes × arrays, in the order of the files. A
    cell is y·columns + x on a chip of `shape` (rows, columns). `sequences` is probes × 25, with A, C, G and T
    as 0 to 3 and −1 for unknown. `chip` is the type that the CEL files name, or "".
    """

    chip: str
    shape: tuple[int, int]
    probe_sets: tuple[str, ...]
    sets: Integers
    pm: Floats
    mm: Floats | None
    pm_cells: Integers
    mm_cells: Integers | None
    sequences: Integers | None


def read_arrays(paths: Sequence[Path], *, cdf: Path | None = None, probes: Path | None = None) -> Probes:
    """Read CEL files of one chip type. Given both, the CDF is the layout and the table adds sequences."""
    if not paths:
        raise GenesiftError("There are no CEL files to read. Check the folder and the sample sheet.")
    first = read_cel(paths[0])
    if (source := cdf or probes) is None:
        raise GenesiftError(
            f"CEL files do not say which probe is where. Give the layout of {_describe(first)}: "
            "its CDF file with ‹cdf›, or its probe table with ‹probes›."
        )
    layout = read_cdf(source) if cdf else read_probe_table(source)
    _require_fit(layout, source, first)
    if cdf and probes:
        layout = _with_sequences(layout, probes)
    rows, columns = first.intensities.shape
    pm_cells = layout.pm @ (columns, 1)
    mm_cells = layout.mm @ (columns, 1) if layout.mm is not None and layout.mm[:, 0].max() < rows else None
    pm = np.empty((len(pm_cells), len(paths)), order="F")
    mm = None if mm_cells is None else np.empty_like(pm)
    for array, scan in enumerate(_scans(paths, first)):
        pm[:, array] = scan.intensities.take(pm_cells)
        if mm is not None and mm_cells is not None:
            mm[:, array] = scan.intensities.take(mm_cells)
    names, sets = np.unique(layout.names, return_inverse=True)
    _require_coherent_sets(pm, sets, source, first)
    return Probes(
        first.chip, (rows, columns), tuple(names.tolist()), sets, pm, mm, pm_cells, mm_cells, layout.sequences
    )


def _scans(paths: Sequence[Path], first: Scan) -> Iterator[Scan]:
    """Every file's scan, a few at a time: unzipping and parsing release the interpreter lock."""
    yield first
    with ThreadPoolExecutor(READERS) as pool:
        for start in range(1, len(paths), READERS):
            batch = paths[start : start + READERS]
            for path, scan in zip(batch, pool.map(read_cel, batch), strict=True):
                chips = {first.chip.lower(), scan.chip.lower()} - {""}
                if scan.intensities.shape != first.intensities.shape or len(chips) > 1:
                    raise GenesiftError(
                        f"{path} is {_describe(scan)}, but {paths[0].name} is {_describe(first)}. "
                        "Compare arrays of one chip type at a time."
                    )
                yield scan


def _describe(scan: Scan) -> str:
    rows, columns = scan.intensities.shape
    return f"a chip of {f'type {scan.chip} with ' if scan.chip else ''}{columns} × {rows} cells"


def _require_fit(layout: Layout, source: Path, scan: Scan) -> None:
    """A probe table does not declare its chip's size: its probes must lie within it, and span half."""
    extent = layout.shape or tuple(layout.pm.max(axis=0) + 1)
    spanned = np.divide(extent, scan.intensities.shape)
    if not ((spanned == 1).all() if layout.shape else 0.5 < spanned.max() <= 1):
        raise GenesiftError(
            f"{source} lays out {extent[1]} × {extent[0]} cells, but the CEL files are of {_describe(scan)}. "
            "Give that chip's layout."
        )


def _with_sequences(layout: Layout, path: Path) -> Layout:
    table = read_probe_table(path)
    wanted, listed = layout.pm @ (MAX_SIDE, 1), table.pm @ (MAX_SIDE, 1)
    order = np.argsort(listed)
    rows = order.take(np.searchsorted(listed, wanted, sorter=order), mode="clip")
    found = listed[rows] == wanted
    if table.sequences is None or found.mean() < 0.8:
        raise GenesiftError(
            f"{path} lists only {found.sum():,} of the CDF's {len(found):,} probes. "
            "Give the probe table of the same chip."
        )
    return replace(layout, sequences=np.where(found[:, None], table.sequences[rows], -1))


def _require_coherent_sets(pm: Floats, sets: Integers, source: Path, scan: Scan) -> None:
    """Many chips share one size. Under another chip's layout, a set's probes are as unlike as any others."""
    sizes = np.bincount(sets)
    if len(sizes) < 1000 or len(sets) < 2 * len(sizes):
        return
    logs = np.log1p(pm.mean(axis=1))
    within = ((logs - (np.bincount(sets, logs) / sizes)[sets]) ** 2).sum() / (len(sets) - len(sizes))
    if within > 0.9 * logs.var():
        raise GenesiftError(
            f"{source} seems to be for another chip: the probes of its sets do not agree on these arrays. "
            f"Give the layout of {_describe(scan)}."
        )
