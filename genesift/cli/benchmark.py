"""`benchmark`: how well the methods find genes that are known."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from genesift.cli import context as option
from genesift.cli.commands import App, assignments
from genesift.cli.context import state, text
from genesift.cli.outputs import Outputs, Overwrite
from genesift.cli.printing import save_table, show
from genesift.errors import GenesiftError
from genesift.notes import log

if TYPE_CHECKING:
    from genesift.evaluation.placings import Placings

app = App("Measure the methods' accuracy, beside controls.")

Refit = Annotated[
    Path | None, text("Only fit the default method on these cases, and write a file for --weights.", "FILE")
]
RanksOut = Annotated[Path | None, text("Write the summary, and beside it NAME.ranks.tsv.", "FILE")]
SHOWN = ["method", "measure", "collection", "n", "auc", "sort_auc", "first", "sort_first"]
SHOWN += ["genome_rank", "sort_genome_rank"]
SHOWN_IF_PIPED = ("top10", "top20", "degree_auc", "masked_auc", "swapped_auc")


@app.command_for("KnockoutRequest", lists_parameters=True)
def knockouts(
    context: Context,
    manifest: Annotated[Path, Argument(help="A table of experiments, with the columns gene and file.")],
    grid: Annotated[list[str] | None, Option("--grid", "--param", metavar="NAME=A,B")] = None,
    out: Annotated[
        Path | None, text("Write the summary, and beside it NAME.ranks.tsv and NAME.roc.html.", "FILE")
    ] = None,
    refit: Refit = None,
    overwrite: Overwrite = False,
) -> None:
    """Rank each knocked-out gene among the 100 genes nearest to it."""
    from genesift.report.destinations import PAGE, WEIGHTS
    from genesift.report.files import write_text
    from genesift.report.page import render_roc

    outputs = Outputs(overwrite, [manifest, *context.obj.values()])
    refit, out = outputs.file(refit, WEIGHTS), outputs.table(out, "a benchmark's summary", "method", "measure")
    ranks = outputs.table(out and out.with_suffix(".ranks.tsv"), "a benchmark's ranks", "method", "parameters")
    curves = outputs.file(out and out.with_suffix(".roc.html"), PAGE)
    options = context.obj
    if refit:
        network = "+".join(options.pop("networks", []))
        if unused := options.keys() - {"species", "seed"}:
            raise GenesiftError(f"‹{min(unused)}› is not used with ‹refit›. Leave it out.")
        write_text(refit, state.db.fit_blend(manifest, network=network, **options))
        return
    result = state.db.benchmark_knockouts(manifest, grid=assignments(grid), **options)
    varying = [name for name in ("parameters", "network", "preprocess") if result.summary[name].nunique() > 1]
    show(result.summary[[*SHOWN, *SHOWN_IF_PIPED, *varying]], piped_only=SHOWN_IF_PIPED)
    if out and ranks and curves:
        save_table(result.summary, out)
        save_table(result.ranks, ranks)
        write_text(curves, render_roc(result.roc, result.summary))
        log.info("Wrote the ROC curves to %s", curves)


@app.command_for("DiseaseRequest")
def diseases(
    context: Context,
    manifest: Annotated[Path | None, Argument(help="A table of several diseases, in place of --disease.")] = None,
    parameters: option.Parameters = None,
    out: option.Out = None,
    refit: Refit = None,
    overwrite: Overwrite = False,
) -> None:
    """Hide a third of a disease's known genes, rank with the rest, and score the hidden ones."""
    from genesift.report.destinations import WEIGHTS
    from genesift.report.files import write_text

    options = assignments(parameters, onto=context.obj)
    outputs = Outputs(overwrite, [manifest, *options.values()])
    refit, out = outputs.file(refit, WEIGHTS), outputs.table(out, "a benchmark's table", "disease", "method")
    if refit:
        write_text(refit, state.db.fit_consensus(manifest, **options))
        return
    table = state.db.benchmark_diseases(manifest, **options)
    show(table)
    if out:
        save_table(table, out)


@app.command_for("LaterGenesRequest")
def later_genes(
    context: Context,
    file: Annotated[Path, Argument(help="A row for each phenotype and gene, whose `set` is known or later.")],
    parameters: option.Parameters = None,
    out: RanksOut = None,
    refit: Refit = None,
    overwrite: Overwrite = False,
) -> None:
    """Give each phenotype's known genes, and score the genes that were discovered later."""
    options = assignments(parameters, onto=context.obj)
    outputs = Outputs(overwrite, [file, *options.values()])
    _fit_or_show(
        outputs,
        refit,
        out,
        lambda: state.db.fit_on_later_genes(file, **options),
        lambda: state.db.benchmark_later_genes(file, **options),
    )


@app.command_for("PatientsRequest")
def patients(
    context: Context,
    cases: Annotated[Path, Argument(help="A row for each solved patient: gene, observed and excluded.")],
    out: RanksOut = None,
    refit: Refit = None,
    overwrite: Overwrite = False,
) -> None:
    """Rank the genome from each solved patient's phenotype, and score the right gene."""
    outputs = Outputs(overwrite, [cases, *context.obj.values()])
    _fit_or_show(
        outputs,
        refit,
        out,
        lambda: state.db.fit_on_patients(cases, **context.obj),
        lambda: state.db.benchmark_patients(cases, **context.obj),
    )


def _fit_or_show(
    outputs: Outputs, refit: Path | None, out: Path | None, fit: Callable[[], str], measure: "Callable[[], Placings]"
) -> None:
    from genesift.report.destinations import WEIGHTS
    from genesift.report.files import write_text

    refit, out = outputs.file(refit, WEIGHTS), outputs.table(out, "a benchmark's summary", "method", "control")
    ranks = outputs.table(out and out.with_suffix(".ranks.tsv"), "a benchmark's ranks", "method", "case")
    if refit:
        write_text(refit, fit())
        return
    result = measure()
    show(result.summary, piped_only=("control", *result.summary.filter(regex="_(low|high)$")))
    if out and ranks:
        save_table(result.summary, out)
        save_table(result.ranks, ranks)
