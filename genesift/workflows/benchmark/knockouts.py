"""The knockout benchmark, from a manifest of experiments."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError
from genesift.evaluation import blend_fit, knockouts
from genesift.evaluation.knockout_cases import Knockouts
from genesift.genes.index import Genes
from genesift.graph.snapshot import Snapshot
from genesift.loader.expression.results import Results, read_results
from genesift.loader.manifest import Experiment, read_manifest
from genesift.model.parameters import Domain, list_of
from genesift.model.species import name_of, taxon_of
from genesift.model.specs import EdgeWeights, Samples
from genesift.notes import Notes, advise, log, progress
from genesift.ranking.network import MEASURES, Network, Ranker, Response
from genesift.ranking.network.response import COLUMNS, known
from genesift.ranking.registry import NETWORK
from genesift.workflows.inputs.gene_ids import species_for
from genesift.workflows.inputs.measurements import Measurements, over_all_genes
from genesift.workflows.inputs.networks import choose_network
from genesift.workflows.inputs.samples import Study, read_study
from genesift.workflows.inputs.sources import NoSuchSource
from genesift.workflows.requests import KnockoutRequest
from genesift.workflows.session import Session, consistent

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
def benchmark_knockouts(db: Session, request: KnockoutRequest) -> KnockoutBenchmark:
    rankers, snapshot, tables = _rankers(request), db.pulled(), []
    for name in {ranker.name for ranker in rankers if ranker.is_fitted and not request.cross_validate}:
        advise(f"{name} has fitted weights. On the experiments that fitted them, add ‹cross_validate=True›.")
    for preparation in request.preprocess or [""]:
        measured = _read_all(snapshot, request, preparation)
        for network in request.networks or [""]:
            cases = _cases(snapshot, measured, network, request.min_score)
            with progress(f"Ranking on {network or 'the default network'}"):
                ranks = pd.concat(_evaluate(cases, rankers, request))
            tables.append(ranks.assign(network=network or "default", preprocess=preparation))
    ranks = pd.concat(tables, ignore_index=True)
    summary = knockouts.summarise(ranks, RUN_LABELS, request.seed)
    return KnockoutBenchmark(summary, ranks, knockouts.roc_points(ranks, RUN_LABELS))


@consistent
def fit_blend(db: Session, request: KnockoutRequest, network: str) -> str:
    snapshot = db.pulled()
    return blend_fit.fit_blend(_cases(snapshot, _read_all(snapshot, request, ""), network, None), request.seed)


def _evaluate(cases: list[Knockouts], rankers: list[Ranker], request: KnockoutRequest) -> Iterator[pd.DataFrame]:
    refitted = [ranker for ranker in rankers if ranker.is_fitted and request.cross_validate]
    measures: Any = request.measures or MEASURES
    if as_they_are := [ranker for ranker in rankers if ranker not in refitted]:
        yield knockouts.evaluate(cases, as_they_are, measures, request.seed, request.maskings)
    if refitted:
        yield blend_fit.cross_validate_blend(cases, refitted, request.seed, request.maskings)


def _rankers(request: KnockoutRequest) -> list[Ranker]:
    """Any parameter may have several values, and each combination is tried."""
    given = {**(request.grid or {}), **request.parameters}
    grid = {name: _values(values) for name, values in given.items() if values is not None}
    quick = [name for name, method in NETWORK.methods.items() if not method.is_slow]
    return NETWORK.make_all(request.methods or quick, grid)


def _values(given: object) -> Sequence[object]:
    values: Sequence[object] = list_of(Domain("any value", lambda value: value), commas=True).read(given)
    return values


def _read_all(snapshot: Snapshot, request: KnockoutRequest, preprocess: str) -> dict[int, list[_Measured]]:
    """The experiments' results, by species."""
    if request.manifest is None:
        raise GenesiftError("Give a ‹manifest›: a table of experiments, with the columns gene and file.")
    listed, only, from_matrices = read_manifest(request.manifest), request.species, request.from_matrices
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
    options["preprocess"] = preprocess if has_arrays and preprocess else None
    return read_study(experiment.matrix, Samples(**options), Notes(quiet=True))


def _cases(
    snapshot: Snapshot, measured: Mapping[int, list[_Measured]], network: str, min_score: float | None
) -> list[Knockouts]:
    """A species that lacks the network is left out, since I2D, say, may be loaded for mouse alone."""
    cases, lacking = [], []
    for taxon, own in measured.items():
        try:
            chosen = choose_network(
                snapshot, taxon, network.split("+") if network else None, EdgeWeights(min_score=min_score)
            )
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
    table = genes.table.assign(coding=genes.is_coding)
    matters = table["coding"].to_numpy() | (network.degree > 0)
    for each in measured:
        matters[each.values.index] = matters[each.target] = True
    position = np.append(np.cumsum(matters) - 1, -1)
    spread = [over_all_genes(each.values, len(table)) for each in measured]
    columns: dict[str, Any] = {name: np.column_stack([each[name][matters] for each in spread]) for name in COLUMNS}
    thresholds = np.where(known(columns["statistic"]), [each.experiment.stat_threshold for each in measured], np.nan)
    rows = [(each.experiment.id, each.experiment.collection, position[each.target]) for each in measured]
    return Knockouts(
        replace(network, adjacency=network.adjacency[matters][:, matters]),
        table[matters].reset_index(drop=True),
        Response(**columns, stat_threshold=thresholds),
        pd.DataFrame(rows, columns=["id", "collection", "target"]),
    )
