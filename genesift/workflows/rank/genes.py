"""Rank genes from all the evidence at hand: a patient's phenotype, expression, and known genes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError
from genesift.graph.snapshot import Snapshot
from genesift.loader.expression.results import Results
from genesift.loader.patients import Findings, patient_files, read_findings
from genesift.model.ranking import Ranking
from genesift.model.run import Details, Run
from genesift.model.species import HUMAN, name_of
from genesift.notes import Notes
from genesift.ranking import combination
from genesift.ranking.modules import Consensus
from genesift.ranking.network import Blend
from genesift.workflows.inputs.candidates import Locus, ReadCandidates
from genesift.workflows.inputs.knowledge import KnowledgeSources
from genesift.workflows.inputs.known import KnownListing, species_to_rank
from genesift.workflows.inputs.networks import choose_network
from genesift.workflows.inputs.samples import Study
from genesift.workflows.rank.evidence import Contribution, Evidence
from genesift.workflows.rank.evidence.expression import of_expression
from genesift.workflows.rank.evidence.known_genes import of_known_genes
from genesift.workflows.rank.evidence.phenotype import of_phenotype
from genesift.workflows.rank.experiment import read_expression
from genesift.workflows.rank.placing import further_parts, placed, with_gene_facts
from genesift.workflows.rank.reasons import with_reasons
from genesift.workflows.rank.storing import check_name, stored
from genesift.workflows.requests import GenesRequest
from genesift.workflows.session import Session, consistent

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class _Files:
    """The user's evidence and candidates, read and not yet matched to anything."""

    expression: Results | Study | None
    known: KnownListing | None
    candidates: ReadCandidates
    findings: Findings | None = None


def rank_genes(db: Session, request: GenesRequest) -> Ranking | list[Ranking]:
    """A ranking, or one for each phenopacket of a folder. Those runs are numbered, and not named for their files."""
    notes, given, excluded = Notes(), _items(request.phenotype), _items(request.excluded)
    folder = patient_files(given)
    patients = [read_findings([file], excluded) for file in folder] if folder else [read_findings(given, excluded)]
    experiments = read_expression(db, request, notes) if request.has_expression else []
    if len(experiments) > 1:
        raise GenesiftError("`rank genes` takes one ‹contrast›.")
    known = KnownListing.of(request) if request.has_known_genes else None
    files = _Files(next(iter(experiments), None), known, ReadCandidates.of(request))
    if request.refresh:
        db.forget()
    if folder is None:
        return _rank(db, request, replace(files, findings=patients[0] if given else None), notes, request.name or "")
    return [
        _rank(db, request, replace(files, findings=findings), notes, f"{request.name}-{number}" if request.name else "")
        for number, findings in enumerate(patients, 1)
    ]


@consistent
def _rank(db: Session, request: GenesRequest, files: _Files, notes_on_reading: Notes, name: str) -> Ranking:
    notes, snapshot = Notes(), db.pulled()
    notes.extend(notes_on_reading)
    needs = Consensus.needs if files.findings or files.known else ()
    sources = KnowledgeSources.of(snapshot, _species(snapshot, files, request), needs, request)
    evidence = [
        *([of_phenotype(files.findings, request.weights, sources, notes)] if files.findings else []),
        *([of_expression(files.expression, Blend(request.direction), sources, notes)] if files.expression else []),
        *([of_known_genes(files.known, sources, notes)] if files.known else []),
    ]
    run = _run(name, request, evidence, sources, files.candidates)
    check_name(db, run, request)

    kinds = {each.kind: each.weigh() for each in evidence}
    measured = kinds["expression"].measured if "expression" in kinds else None
    locus = files.candidates.locus(snapshot, measured.genes if measured else snapshot.genes(sources.taxon), notes)
    table, parts = _together(kinds, locus, notes)
    resolved = _merged([each.asked for each in evidence]) | {
        "evidence": list(kinds),
        "networks": list(run.details.networks) or [source.name for source in sources.network_sources],
        "test": measured and measured.test,
    }
    details = replace(
        run.details,
        notes=list(notes),
        genes=table.index.nunique(),
        settings=request.settings
        | {key: value for key, value in resolved.items() if value is not None}
        | locus.settings,
        parts=parts,
        tests=(measured.test,) if measured and measured.test else (),
    )
    unmatched = pd.concat([*(each.unmatched for each in kinds.values()), locus.unmatched], ignore_index=True)
    tables = {"genes": with_gene_facts(table, locus), "unmatched": unmatched}
    tables |= _merged([each.tables for each in kinds.values()])
    if compared := [each.compared for each in kinds.values() if each.compared is not None]:
        tables["compared"] = pd.concat(compared, ignore_index=True)
    chosen = choose_network(snapshot, sources.taxon, sources.networks) if resolved["networks"] else None
    ranking = with_reasons(Ranking(replace(run, details=details), tables), locus.genes, chosen, sources)
    return stored(db, ranking, request, measured.new_genes if measured else None)


def _species(snapshot: Snapshot, files: _Files, request: GenesRequest) -> int:
    ids = files.expression.ids if files.expression else files.known.ids if files.known else None
    taxon = species_to_rank(snapshot, ids, request.species or (HUMAN if files.findings and ids is None else None))
    if files.findings and taxon != HUMAN:
        raise GenesiftError(f"A ‹phenotype› ranks human genes, and not those of {name_of(taxon)}.")
    return taxon


def _run(
    name: str,
    request: GenesRequest,
    evidence: Sequence[Evidence],
    sources: KnowledgeSources,
    candidates: ReadCandidates,
) -> Run:
    """The run with its provenance, before any work."""
    details = Details(
        family=combination.FAMILY,
        description=combination.DESCRIPTION,
        citation=" ".join(f"For the {each.kind.replace('_', ' ')}: {each.citation.rstrip('.')}." for each in evidence),
        inputs=_merged([*(each.inputs for each in evidence), candidates.files]),
        sources=list(dict.fromkeys([*(source for each in evidence for source in each.sources), *sources.used])),
        networks=_merged([each.networks for each in evidence]),
        asked=_merged([request.asked, *(each.asked for each in evidence), {"region": candidates.typed}]),
    )
    weights = {f"{each.kind}_weights": dict(each.weights) for each in evidence}
    return Run(name, combination.NAME, sources.taxon, weights, details)


def _together(kinds: Mapping[str, Contribution], locus: Locus, notes: Notes) -> tuple[pd.DataFrame, dict[str, str]]:
    """The ranked genes in their places, and the meanings of the parts."""
    informed = np.any([each.odds.ranked for each in kinds.values()], axis=0)
    if locus.flags is not None and not informed[locus.flags].any():
        raise GenesiftError("The evidence says nothing of any candidate, so there is nothing to rank them by.")
    scores, parts = combination.combine({kind: each.odds for kind, each in kinds.items()})
    scores = scores[informed if locus.flags is None else locus.flags]
    facts = [each.facts.reindex(scores.index) for each in kinds.values()]
    table = pd.concat([scores[["score"]], *facts, scores.drop(columns="score")], axis=1)
    # Ties go to the larger fold change, as in a network ranking, and then to the lower gene id.
    change = table["log2fc"].abs().to_numpy() if "log2fc" in table else np.zeros(len(table))
    table = table.iloc[np.lexsort([-change, -table["score"].to_numpy()])]
    table = placed(table, locus, True, notes, only_new=list(kinds) == ["known_genes"])
    return table, parts | further_parts(table)


def _items(given: Any) -> tuple[Any, ...]:
    """A checked request holds what may be repeated as a tuple."""
    return tuple(given or ())


def _merged(mappings: Sequence[Mapping[str, T]]) -> dict[str, T]:
    return {key: value for mapping in mappings for key, value in mapping.items()}
