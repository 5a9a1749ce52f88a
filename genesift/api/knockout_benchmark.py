"""The knockout benchmark, from a manifest of experiments. It stores nothing in the graph."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from genesift.api.candidates import is_coding
from genesift.api.database import Database, consistent
from genesift.api.identifiers import species_for
from genesift.api.measurements import Measurements, over_all_genes
from genesift.api.networks import choose_network
from genesift.api.sources import NoSuchSource
from genesift.api.study import Study, read_study
from genesift.errors import GenesiftError
from genesift.evaluation import blend_fit, knockouts
from genesift.evaluation.knockout_cases import Knockouts
from genesift.graph.snapshot import Genes, Snapshot
from genesift.loader.document import Readable
from genesift.loader.expression.results import Results, read_results
from genesift.loader.manifest import Experiment, read_manifest
from genesift.loader.species import name_of, taxon_of
from genesift.notes import Notes, log, progress
from genesift.ranking.network import MEASURES, METHODS, Blend, Network, Ranker, Response, make_ranker

RUN_LABELS = ["network", "preprocess"]


@dataclass(frozen=True, eq=False)
class KnockoutBenchmark:
    """The `summary`, each experiment's `ranks`, and the points of the `roc` curves."""

    summary: pd.DataFrame
    ranks: pd.DataFrame
    roc: pd.DataFrame

    def _repr_html_(self) -> str:
        return str(self.summary.to_html(index=False))


@dataclass(frozen=True, eq=False)
class _Measured:
    experiment: Experiment
    target: int
    values: pd.DataFrame


@consistent
def benchmark_knockouts(
    db: Database,
    manifest: Readable,
    *,
    methods: Sequence[str] = (),
    measures: Sequence[Any] = MEASURES,
    networks: Sequence[str] = (),
    grid: Mapping[str, Sequence[Any]] | None = None,
    preprocess: Sequence[str] = (),
    species: str | int | None = None,
    min_score: float | None = None,
    from_matrices: bool = False,
    cross_validate: bool = False,
    maskings: int = 1,
    seed: int = 0,
) -> KnockoutBenchmark:
    """Rank each perturbed gene among its 100 nearest, for every method, measure, network and point of the `grid`.

    By default that is every method but `ridge`. `a+b` among the `networks` combines two. With `cross_validate`,
    `blend` is refitted without the collection that it is measured on.
    """
    if unknown := set(measures) - set(MEASURES):
        raise GenesiftError(f"There is no measure '{min(unknown)}'. Choose from {', '.join(MEASURES)}.")
    rankers = list(_rankers(methods or [name for name in METHODS if name != "ridge"], grid or {}))
    blends = [ranker for ranker in rankers if isinstance(ranker, Blend)]
    held_out = blends if cross_validate else []
    if blends and not cross_validate:
        log.info("blend uses its shipped weights. On the experiments that fitted them, add --cross-validate.")
    snapshot, tables = db.snapshot(), []
    for preparation in preprocess or [""]:
        measured = _read_all(snapshot, manifest, species, from_matrices, preparation)
        for network in networks or [""]:
            cases = _cases(snapshot, measured, network, min_score)
            with progress(f"Ranking on {network or 'the default network'}"):
                ranks = pd.concat(_evaluate(cases, rankers, held_out, measures, seed, maskings))
            tables.append(ranks.assign(network=network or "default", preprocess=preparation))
    ranks = pd.concat(tables, ignore_index=True)
    return KnockoutBenchmark(
        knockouts.summarise(ranks, RUN_LABELS, seed), ranks, knockouts.roc_points(ranks, RUN_LABELS)
    )


@consistent
def fit_blend(
    db: Database, manifest: Readable, *, network: str = "", species: str | int | None = None, seed: int = 0
) -> str:
    """The text of a weights file for `blend`, fitted on a manifest's loss-of-function experiments."""
    snapshot = db.snapshot()
    return blend_fit.fit_blend(_cases(snapshot, _read_all(snapshot, manifest, species, False, ""), network, None), seed)


def _evaluate(
    cases: list[Knockouts],
    rankers: list[Ranker],
    held_out: list[Blend],
    measures: Sequence[Any],
    seed: int,
    maskings: int,
) -> Iterator[pd.DataFrame]:
    if as_they_are := [ranker for ranker in rankers if ranker not in held_out]:
        yield knockouts.evaluate(cases, as_they_are, measures, seed, maskings)
    if held_out:
        yield blend_fit.cross_validate_blend(cases, held_out, seed, maskings)


def _rankers(methods: Sequence[str], grid: Mapping[str, Sequence[Any]]) -> Iterator[Ranker]:
    """Each method at each point of the grid, over the parameters that it has."""
    names = {method: [field.name for field in fields(make_ranker(method)) if field.name in grid] for method in methods}
    if unused := grid.keys() - {name for own in names.values() for name in own}:
        raise GenesiftError(f"None of the methods {', '.join(methods)} has a parameter {min(unused)}.")
    for method, own in names.items():
        for values in product(*(grid[name] for name in own)):
            yield make_ranker(method, **dict(zip(own, values, strict=True)))


def _read_all(
    snapshot: Snapshot, manifest: Readable, only: str | int | None, from_matrices: bool, preprocess: str
) -> dict[int, list[_Measured]]:
    listed = read_manifest(manifest)
    experiments = [each for each in listed if (each.matrix or not from_matrices) and _is_wanted(snapshot, each, only)]
    if len(experiments) < len(listed):
        why = "are of another species, or of one that is not loaded" + ", or have no matrix" * from_matrices
        log.info("Left out %d of %d experiments, which %s.", len(listed) - len(experiments), len(listed), why)
    measured, unused = defaultdict(list), 0
    with progress("Reading the experiments", len(experiments)) as advance:
        for experiment in experiments:
            results = _results(experiment, from_matrices, preprocess)
            genes = snapshot.genes(species_for(snapshot, results.ids, experiment.species or only))
            found = Measurements.of(results, genes, Notes(quiet=True))
            target = max(-1, genes.resolver.resolve_column(pd.Series([experiment.gene])).gene[0])
            measured[genes.taxon].append(_Measured(experiment, target, found.values))
            unused += len(found.unmatched)
            advance(1)
    log.info(
        "Read %d experiments. Rows not used, for want of a value or of a gene of their own: %s.",
        len(experiments),
        f"{unused:,}",
    )
    return measured


def _is_wanted(snapshot: Snapshot, experiment: Experiment, only: str | int | None) -> bool:
    wanted = snapshot.taxa if only is None else [taxon_of(only)]
    return experiment.species is None or taxon_of(experiment.species) in wanted


def _results(experiment: Experiment, from_matrices: bool, preprocess: str) -> Results | Study:
    if experiment.file and not from_matrices:
        return read_results(experiment.file)
    options: Any = {name: getattr(experiment, name) for name in ("samples", "case", "control", "cdf", "probes")}
    has_arrays = experiment.cdf or experiment.probes
    return read_study(experiment.matrix, Notes(quiet=True), preprocess=preprocess if has_arrays else None, **options)


def _cases(
    snapshot: Snapshot, measured: Mapping[int, list[_Measured]], network: str, min_score: float | None
) -> list[Knockouts]:
    """A species that lacks the network is left out, since I2D, say, may be loaded for mouse alone."""
    cases, lacking = [], []
    for taxon, own in measured.items():
        try:
            chosen = choose_network(snapshot, taxon, network.split("+") if network else None, min_score)
        except NoSuchSource as error:
            lacking.append(error)
            log.info("Left out the %d %s experiments. %s", len(own), name_of(taxon), error)
            continue
        cases.append(_knockouts(snapshot.genes(taxon), chosen.network, own))
    if not cases:
        raise (lacking[0] if lacking else GenesiftError("No experiment of the manifest is of a loaded species."))
    return cases


def _knockouts(genes: Genes, network: Network, measured: list[_Measured]) -> Knockouts:
    """Genes that are neither measured, connected nor coding cannot matter, and are most of a catalogue."""
    table = genes.table.assign(coding=is_coding(genes))
    matters = table["coding"].to_numpy() | (network.degree > 0)
    for each in measured:
        matters[each.values.index] = matters[each.target] = True
    position = np.append(np.cumsum(matters) - 1, -1)
    log2fc, pvalue, statistic = np.stack(
        [over_all_genes(each.values, len(table))[:, matters] for each in measured], axis=2
    )
    thresholds = np.where(
        np.isnan(statistic).all(axis=0), np.nan, [each.experiment.stat_threshold for each in measured]
    )
    rows = [(each.experiment.id, each.experiment.collection, position[each.target]) for each in measured]
    return Knockouts(
        replace(network, adjacency=network.adjacency[matters][:, matters]),
        table[matters].reset_index(drop=True),
        Response(log2fc, pvalue, statistic, stat_threshold=thresholds),
        pd.DataFrame(rows, columns=["id", "collection", "target"]),
    )
