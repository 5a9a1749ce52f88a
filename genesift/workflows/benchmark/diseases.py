"""The disease benchmark: hide known genes and find them again."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from genesift.evaluation import disease_weights
from genesift.evaluation.choices import Choice
from genesift.evaluation.diseases import evaluate_disease
from genesift.loader.document import Document
from genesift.loader.limits import SHEET
from genesift.loader.manifest import read_diseases
from genesift.model.specs import Samples
from genesift.notes import Notes, progress
from genesift.ranking.modules import Consensus, Ranker
from genesift.ranking.registry import MODULES
from genesift.workflows.inputs.diseases import find_disease
from genesift.workflows.rank.module_inputs import Evidence, ModuleInputs, gather
from genesift.workflows.requests import DiseaseRequest, LaterGenesRequest
from genesift.workflows.session import Session, consistent

CONTROLS_NEED = ("network", "modules", "annotations")


@consistent
def benchmark_diseases(db: Session, request: DiseaseRequest) -> pd.DataFrame:
    tables = []
    for given, evidence, rankers in _diseases(db, request):
        other = find_disease(given.sources, request.other_disease, Notes()).flags if request.other_disease else None
        with progress(f"Hiding the genes of {given.known.title}", 1) as advance:
            table = evaluate_disease(
                rankers,
                evidence.knowledge,
                given.known.flags,
                evidence.cohort,
                disease=given.known.title,
                other_known=other,
                folds=request.folds,
                seed=request.seed,
                keep_disease_lists=request.keep_disease_lists,
                advance=advance,
            )
        table.insert(0, "disease", given.known.title)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


@consistent
def fit_consensus(db: Session, request: DiseaseRequest) -> str:
    choices = hidden_gene_choices(db, request)
    return disease_weights.weights_as_toml(disease_weights.fit_consensus(hidden=choices))


def hidden_gene_choices(db: Session, request: DiseaseRequest) -> list[Choice]:
    diseases = (
        disease_weights.Disease(given.known.title, evidence.knowledge, given.known.flags, evidence.cohort)
        for given, evidence, _ in _diseases(db, replace(request, methods=Consensus.name))
    )
    return [
        each for disease in diseases for each in disease_weights.hidden_choices(disease, request.folds, request.seed)
    ]


def _diseases(db: Session, request: DiseaseRequest) -> Iterator[tuple[ModuleInputs, Evidence, list[Ranker]]]:
    """The inputs of each disease, and the rankers that can use them."""
    if request.manifest is None:
        cases = [request]
    else:
        cases = [_of_row(request, row) for row in read_diseases(Document.of(request.manifest, SHEET))]
    rankers = rankers_of(request, any(case.expression is not None for case in cases))
    for case in cases:
        able = [each for each in rankers if request.methods or case.expression is not None or not each.needs_cohort]
        notes = Notes(quiet=request.manifest is not None)
        given = gather(db, case, able, notes, CONTROLS_NEED)
        yield given, given.evidence(able, notes), able


def _of_row(request: DiseaseRequest, row: dict[str, object]) -> DiseaseRequest:
    """A manifest's row fills in the request. Options about samples go only to the rows that have some."""
    no_samples = {each.name: None for each in Samples.declared()}
    changed: dict[str, Any] = row if "expression" in row or request.expression is not None else row | no_samples
    return replace(request, **changed)


def rankers_of(request: DiseaseRequest | LaterGenesRequest, has_cohort: bool) -> list[Ranker]:
    usual = [
        name for name, each in MODULES.methods.items() if not each.is_slow and (has_cohort or not each.needs_cohort)
    ]
    grid = {name: [value] for name, value in request.parameters.items() if value is not None}
    rankers = MODULES.make_all(request.methods or usual, grid)
    # The seed that deals the folds also seeds the methods that have one.
    seeded = {"seed": request.seed} if request.seed else {}
    return [each.with_parameters(**seeded) if "seed" in each.parameters else each for each in rankers]
