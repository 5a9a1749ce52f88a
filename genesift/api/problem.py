"""Everything that a module ranker is given: knowledge, known genes, and a tested cohort."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from genesift.api.background import Background
from genesift.api.cohort import MatchedCohort
from genesift.api.database import Database
from genesift.api.identifiers import listed_genes, species_for
from genesift.api.reference import with_geo_series
from genesift.api.study import Samples, Study, read_study
from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.expression.resampling import Resampling
from genesift.graph.snapshot import Genes, Snapshot
from genesift.loader.document import Document
from genesift.loader.gene_list import GeneList, gene_list_document, genes_in
from genesift.loader.id_columns import Ids
from genesift.loader.source import Source
from genesift.loader.species import name_of, taxon_of
from genesift.loader.table import Table
from genesift.notes import Notes
from genesift.ranking.modules import Cohort, Knowledge, Ranker

PROBLEM_OPTIONS = (
    *("disease", "known", "species", "modules", "network", "orthologues", "refresh"),
    *Samples.__annotations__,
    *(field.name for field in fields(Resampling)),
)


@dataclass(frozen=True, eq=False)
class Known:
    """A disease's known genes, from a loaded source or from a list."""

    title: str
    flags: Flags
    sources: list[Source]
    inputs: dict[str, str]
    unmatched: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Problem:
    background: Background
    genes: Genes
    knowledge: Knowledge
    known: Known
    cohort: Cohort | None
    inputs: dict[str, str]
    settings: dict[str, Any]
    unmatched: pd.DataFrame


def take_problem_options(options: dict[str, Any]) -> dict[str, Any]:
    """Take out of `options` all but the rankers' parameters."""
    return {name: value for name in PROBLEM_OPTIONS if (value := options.pop(name, None)) is not None}


def prepare(
    db: Database,
    rankers: Sequence[Ranker],
    expression: Any,
    notes: Notes,
    *,
    disease: str | Sequence[str] | None = None,
    known: "GeneList | None" = None,
    species: str | int | None = None,
    modules: str | None = None,
    network: str | Sequence[str] | None = None,
    orthologues: str | int | None = None,
    refresh: bool = False,
    with_networks: bool = False,
    **options: Any,
) -> Problem:
    """`orthologues` names a species whose modules and diseases are to be used, through the loaded orthologues."""
    if (not disease) == (known is None):
        raise GenesiftError("Give either --disease, the name of a loaded disease, or --known, a list of its genes.")
    reading: Any = {key: options.pop(key) for key in Samples.__annotations__ if key in options}
    if expression is None and reading:
        raise GenesiftError(f"--{next(iter(reading)).replace('_', '-')} goes with --expression only.")
    resamples = any(ranker.needs_resampling for ranker in rankers)
    with_networks = with_networks or not all(ranker.needs_resampling for ranker in rankers)
    if unused := [*(() if resamples else options), *(["network"] if network and not with_networks else [])]:
        methods = " or ".join(ranker.name for ranker in rankers)
        raise GenesiftError(f"--{unused[0].replace('_', '-')} is not used by {methods}. Leave it out.")
    resampling, document = Resampling(**options), None if known is None else gene_list_document(known)
    listed = None if document is None else genes_in(Table.read(document))
    study = None if expression is None else read_study(with_geo_series(db, expression), notes, **reading)

    snapshot = db.snapshot(refresh)
    genes = snapshot.genes(_species(snapshot, study, listed, species))
    donor = None if orthologues is None else taxon_of(orthologues)
    background = Background(snapshot, genes.taxon, donor, modules, network, with_networks)
    if document is None or listed is None:
        given = _of_diseases(background, [disease] if isinstance(disease, str) else disease or [])
    else:
        given = _of_list(genes, document, listed, notes)
    notes.add(
        f"Ranking {name_of(genes.taxon)} genes from {given.flags.sum():,} known for {given.title}, with {background}."
    )

    settings = {key: reading[key] for key in ("case", "control", "paired") if key in reading}
    settings |= {"disease": given.title, "networks": [source.name for source in background.network_sources]}
    if study is None:
        return Problem(background, genes, background.knowledge(), given, None, given.inputs, settings, given.unmatched)
    matched = MatchedCohort.of(study, genes, notes)
    knowledge = background.knowledge(matched.measured)
    neediest = max(rankers, key=lambda ranker: ranker.needs_resampling)
    cohort = matched.statistics(neediest, knowledge, resampling, notes)
    settings |= asdict(resampling) if neediest.needs_resampling else {}
    unmatched = pd.concat([matched.unmatched, given.unmatched], ignore_index=True)
    return Problem(background, genes, knowledge, given, cohort, study.inputs | given.inputs, settings, unmatched)


def _of_diseases(background: Background, names: Sequence[str]) -> Known:
    """The genes of several diseases add up."""
    sources, titles, flags = zip(*map(background.disease, names), strict=True)
    nothing = pd.DataFrame(columns=["id", "reason"])
    return Known(" + ".join(dict.fromkeys(titles)), np.any(flags, axis=0), list(dict.fromkeys(sources)), {}, nothing)


def _of_list(genes: Genes, document: Document, ids: Ids, notes: Notes) -> Known:
    flags, unmatched = listed_genes(genes, ids, "known genes", notes)
    title = document.path.name if document.path else "a list"
    return Known(title, flags, [], {f"{document.name} (known genes)": document.sha256}, unmatched)


def _species(snapshot: Snapshot, study: Study | None, known: Ids | None, stated: str | int | None) -> int:
    if (ids := study.ids if study else known) is not None:
        return species_for(snapshot, ids, stated)
    with_diseases = [taxon for taxon in snapshot.taxa if snapshot.ready("diseases", taxon)] or snapshot.taxa
    if stated is None and len(with_diseases) > 1:
        raise GenesiftError(f"Say which species to rank with --species: {' or '.join(map(name_of, with_diseases))}.")
    return species_for(snapshot, Ids("", pd.DataFrame()), stated or next(iter(with_diseases), None))
