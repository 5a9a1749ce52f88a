"""The disease benchmark: hide known genes and find them again. It stores nothing in the graph."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import pandas as pd

from genesift.api.database import Database, consistent
from genesift.errors import GenesiftError
from genesift.loader.document import Document, Readable
from genesift.loader.limits import SHEET
from genesift.loader.manifest import read_diseases
from genesift.notes import Notes, progress
from genesift.ranking.modules import METHODS, Consensus, Ranker, make_ranker

if TYPE_CHECKING:
    from genesift.api.problem import Problem


@consistent
def benchmark_diseases(
    db: Database,
    /,
    manifest: "Readable | None" = None,
    *,
    methods: Sequence[str] = (),
    other_disease: str | None = None,
    folds: int = 3,
    keep_disease_lists: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """A row for each disease and each method or control. `options` are those of `rank_modules`.

    A `manifest` lists several diseases, in a column `disease`, with or without `expression` and `samples`.
    `other_disease` adds the control in which that disease's genes are given instead.
    """
    from genesift.evaluation.diseases import evaluate_disease

    tables, seed = [], options.get("seed") or 0
    for problem, rankers in _problems(db, manifest, methods, options):
        other = problem.background.disease(other_disease)[2] if other_disease else None
        with progress(f"Hiding the genes of {problem.known.title}", 1) as advance:
            table = evaluate_disease(
                rankers,
                problem.knowledge,
                problem.known.flags,
                problem.cohort,
                disease=problem.known.title,
                other_known=other,
                folds=folds,
                seed=seed,
                keep_disease_lists=keep_disease_lists,
                advance=advance,
            )
        table.insert(0, "disease", problem.known.title)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


@consistent
def fit_consensus(db: Database, /, manifest: "Readable | None" = None, **options: Any) -> str:
    """The text of a weights file for `consensus`, fitted on the diseases of a manifest."""
    from genesift.evaluation import disease_weights

    problems = (problem for problem, _ in _problems(db, manifest, [Consensus.name], options))
    diseases = (
        disease_weights.Disease(each.known.title, each.knowledge, each.known.flags, each.cohort) for each in problems
    )
    weights = disease_weights.fit_consensus(diseases, seed=options.get("seed") or 0)
    return disease_weights.weights_as_toml(weights, "the diseases of a manifest")


def _problems(
    db: Database, manifest: "Readable | None", methods: Sequence[str], options: dict[str, Any]
) -> Iterator[tuple["Problem", list[Ranker]]]:
    from genesift.api.problem import prepare, take_problem_options
    from genesift.expression.resampling import Resampling

    parameters = dict(options)
    expression, shared = parameters.pop("expression", None), take_problem_options(parameters)
    for own in read_diseases(Document.of(manifest, SHEET)) if manifest is not None else [{"expression": expression}]:
        given = shared | own
        cohort = given.pop("expression", expression)
        if cohort is None:
            given = {key: value for key, value in given.items() if key not in ("case", "control", "paired")}
        names = methods or [
            name for name, method in METHODS.items() if cohort is not None or not method.needs_resampling
        ]
        rankers = _rankers(names, parameters)
        if not any(ranker.needs_resampling for ranker in rankers):
            # The seed also deals the folds, and a manifest's other diseases may have a cohort to resample.
            resampling = [field.name for field in fields(Resampling)] if manifest is not None and not methods else []
            given = {key: value for key, value in given.items() if key not in ("seed", *resampling)}
        yield (
            prepare(db, rankers, cohort, Notes(quiet=manifest is not None), with_networks=True, **given),
            rankers,
        )


def _rankers(names: Sequence[str], parameters: dict[str, Any]) -> list[Ranker]:
    accepted = {name: {field.name for field in fields(make_ranker(name))} for name in names}
    if unused := parameters.keys() - set().union(*accepted.values()):
        raise GenesiftError(f"None of the methods {', '.join(names)} has a parameter {min(unused)}.")
    return [
        make_ranker(name, **{key: parameters[key] for key in own & parameters.keys()}) for name, own in accepted.items()
    ]
