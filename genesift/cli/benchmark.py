"""`benchmark`: how well the methods find genes that are known."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from genesift.cli import context as option
from genesift.cli.context import assignments, given, new_app, state, text
from genesift.cli.printing import destination, save, show
from genesift.notes import log

app = new_app("Measure the methods' accuracy, beside controls.")

Refit = Annotated[Path | None, text("Only fit the default method's weights on these cases, and write them.", "FILE")]
SHOWN = [
    "method",
    "measure",
    "collection",
    "n",
    "auc",
    "top10",
    "top20",
    "degree_auc",
    "masked_auc",
    "swapped_auc",
]


@app.command()
def knockouts(
    manifest: Annotated[Path, Argument(help="A table of experiments, with the columns gene and file.")],
    method: Annotated[list[str] | None, text("May be repeated. Default: all but ridge.")] = None,
    measure: Annotated[list[str] | None, text("May be repeated. Default: all three.")] = None,
    network: Annotated[list[str] | None, text("May be repeated, to compare; a+b combines two.")] = None,
    grid: Annotated[
        list[str] | None,
        Option("--grid", "--param", help="Values of a parameter to try.", metavar="NAME=A,B"),
    ] = None,
    direction: Annotated[list[str] | None, text("blend: down, up or either; may be repeated.")] = None,
    preprocess: Annotated[list[str] | None, text("For CEL folders: rma, mas5 or gcrma; may be repeated.")] = None,
    species: Annotated[str | None, text("Use only this species' experiments.")] = None,
    min_score: option.MinScore = None,
    from_matrices: Annotated[bool, Option("--from-matrices", help="Test the matrices, not the result tables.")] = False,
    cross_validate: Annotated[
        bool, Option("--cross-validate", help="Refit blend without each collection in turn.")
    ] = False,
    maskings: Annotated[int | None, text("Random draws for the masked control [1].", "N")] = None,
    seed: option.Seed = None,
    out: Annotated[
        Path | None, text("Write the summary, and beside it NAME.ranks.tsv and NAME.roc.html.", "FILE")
    ] = None,
    refit: Refit = None,
) -> None:
    """Rank each knocked-out gene among the 100 genes nearest to it."""
    from genesift.report.files import write_text
    from genesift.report.page import render_roc

    out, refit = destination(out, manifest), destination(refit, manifest)
    if refit:
        write_text(
            refit,
            state.db.fit_blend(manifest, network="+".join(network or []), species=species, seed=seed or 0),
        )
        return
    values = {name: text.split(",") for name, text in assignments(grid, typed=False).items()}
    lists = {"methods": method, "measures": measure, "networks": network, "preprocess": preprocess}
    options: dict[str, Any] = {name: _split(items) for name, items in lists.items() if items}
    values |= {"direction": _split(direction)} if direction else {}
    scalars = given({"species": species, "min_score": min_score, "maskings": maskings, "seed": seed})
    result = state.db.benchmark_knockouts(
        manifest,
        grid=values,
        from_matrices=from_matrices,
        cross_validate=cross_validate,
        **options,
        **scalars,
    )
    varying = [name for name in ("parameters", "network", "preprocess") if result.summary[name].nunique() > 1]
    show(result.summary[SHOWN + varying])
    if out:
        save(result.summary, out)
        save(result.ranks, out.with_suffix(".ranks.tsv"))
        write_text(out.with_suffix(".roc.html"), render_roc(result.roc, result.summary))
        log.info("Wrote the ROC curves to %s", out.with_suffix(".roc.html"))


@app.command()
def diseases(
    manifest: Annotated[Path | None, Argument(help="A table of several diseases, in place of --disease.")] = None,
    disease: option.Disease = None,
    known: option.Known = None,
    expression: option.Expression = None,
    samples: option.Samples = None,
    case: option.Case = None,
    control: option.Control = None,
    paired: option.Paired = None,
    method: Annotated[list[str] | None, text("May be repeated. Default: all that the data allow.")] = None,
    other_disease: Annotated[str | None, text("Also rank from this disease's genes, as a control.")] = None,
    species: option.Species = None,
    modules: option.Modules = None,
    network: option.Networks = None,
    folds: Annotated[int | None, text("Into how many parts to deal the known genes [3].", "N")] = None,
    keep_disease_lists: Annotated[
        bool, Option("--keep-disease-lists", help="Keep modules that list disease genes.")
    ] = False,
    rounds: option.Rounds = None,
    seed: option.Seed = None,
    parameters: option.Parameters = None,
    out: option.Out = None,
    refit: Refit = None,
) -> None:
    """Hide a third of a disease's known genes, rank with the rest, and score the hidden ones."""
    options = assignments(
        parameters, onto=given(locals(), "method", "parameters", "out", "refit", "keep_disease_lists")
    )
    from genesift.report.files import write_text

    out, refit = (destination(file, manifest, expression, samples, known) for file in (out, refit))
    if refit:
        write_text(refit, state.db.fit_consensus(**options))
        return
    table = state.db.benchmark_diseases(methods=_split(method), keep_disease_lists=keep_disease_lists, **options)
    show(table)
    if out:
        save(table, out)


def _split(items: list[str] | None) -> list[str]:
    return [part.strip() for item in items or [] for part in item.split(",")]
