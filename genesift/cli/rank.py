"""`rank`, and the commands that lead up to it: `demo` and `differential`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from genesift.cli import context as option
from genesift.cli.context import assignments, given, new_app, state, text
from genesift.cli.printing import destination, save, show
from genesift.errors import GenesiftError
from genesift.notes import log

if TYPE_CHECKING:
    from genesift.api.ranking import Ranking

app = new_app("Rank genes on a network, or through modules and GO.")
top_level = new_app()

RunName = Annotated[str | None, text("The run's name. Default: the method and a number.", "RUN")]
ReplaceRun = Annotated[bool, Option("--replace", help="Replace another run of that name.")]
Store = Annotated[bool, Option("--store/--no-store", help="Write the run to the graph.")]
Number = float | None


@top_level.command()
def demo() -> None:
    """Load the bundled example into a database of its own, and rank it both ways."""
    from genesift.api.demo import demo_rankings, load_example

    state.demo = True
    load_example(state.db)
    for question, ranking in demo_rankings(state.db):
        log.info("\n%s", question)
        show(ranking.top(10))
    log.info(
        "Next, each after `uv run` if you use uv:\n"
        "  genesift --demo db browser                 see the result in Neo4j Browser\n"
        "  genesift --demo explain FOXA2              see why a gene ranks where it does\n"
        "  genesift --demo report --out report.html   write a report\n"
        "  genesift --demo db stop                    stop the demo's server"
    )


@app.command()
def network(
    more_tables: Annotated[
        list[Path] | None, Argument(metavar="[TABLE]...", help="Further tables, each its own run.")
    ] = None,
    table: Annotated[
        list[Path] | None, text("Results for each gene, from DESeq2, edgeR, limma, GEO2R or a .rnk.", "FILE")
    ] = None,
    contrast: Annotated[
        list[str] | None, text("Which of a table's contrasts; may be repeated, or 'all', for a run of each.")
    ] = None,
    expression: option.Expression = None,
    samples: option.Samples = None,
    case: option.Case = None,
    control: option.Control = None,
    method: Annotated[str | None, text("blend, simple, neighbours, heat, arnoldi or ridge [blend].")] = None,
    direction: Annotated[str | None, text("blend: how the causal gene moves: down, up or either [either].")] = None,
    measure: Annotated[
        str | None, text("log2, significant or statistic [significant, or log2 without p-values].")
    ] = None,
    stat_threshold: Annotated[Number, text("Let |statistic| above this stand in for p < 0.05.", "X")] = None,
    candidates: Annotated[Path | None, text("Rank only the genes of this list, or in this BED file.", "FILE")] = None,
    region: Annotated[
        list[str] | None, text("Rank only the genes in 1:1Mb-2Mb, 22q11.21 or a BED file. Several add up.", "REGION")
    ] = None,
    assembly: Annotated[
        str | None, text("The assembly of the coordinates, such as GRCh37. Default: the newest loaded.")
    ] = None,
    near: Annotated[str | None, text("Rank only the protein-coding genes nearest to this one.", "GENE")] = None,
    nearest: Annotated[int | None, text("How many genes --near takes [100].", "N")] = None,
    species: option.Species = None,
    network: option.Networks = None,
    min_score: option.MinScore = None,
    unweighted_edge: Annotated[
        Number, text("What an unweighted edge counts among combined networks [0.5].", "X")
    ] = None,
    out: Annotated[
        Path | None,
        text("Write every ranked gene: .tsv, .csv or .xlsx; for several runs, a folder.", "FILE"),
    ] = None,
    top: option.Top = 20,
    name: RunName = None,
    replace_run: ReplaceRun = False,
    store: Store = True,
    rank_by: Annotated[str | None, text("score, or z to correct a linear method for hubs [score].")] = None,
    permutations: Annotated[int | None, text("Add p-values and FDR from so many permutations.", "N")] = None,
    seed: option.Seed = None,
    alpha: Annotated[Number, text("heat, arnoldi: diffusion rate [0.5]. ridge: the kernel's parameter.", "X")] = None,
    steps: Annotated[int | None, text("heat: diffusion steps [2].", "N")] = None,
    krylov: Annotated[int | None, text("arnoldi: dimension of the Krylov space [2].", "M")] = None,
    preference: Annotated[
        str | None, text("heat, arnoldi: all, candidates, candidate-ones or differential-ones [all].")
    ] = None,
    own_weight: Annotated[Number, text("neighbours: weight of the gene's own value [0.5].", "X")] = None,
    epsilon: Annotated[Number, text("neighbours: only edges above this count [0.15].", "X")] = None,
    kernel: Annotated[str | None, text("ridge: diffusion, laplacian or commute [diffusion].")] = None,
    ridge_lambda: Annotated[Number, text("ridge: regularisation [1].", "X")] = None,
    neighbours: Annotated[int | None, text("ridge: size of a neighbourhood [50].", "N")] = None,
    parameters: option.Parameters = None,
    group_column: option.GroupColumn = None,
    paired: option.Paired = None,
    scale: option.Scale = None,
    preprocess: option.Preprocess = None,
    cdf: option.Cdf = None,
    probes: option.Probes = None,
    gene_column: option.GeneColumn = None,
    log2fc_column: Annotated[
        str | None, text("The column of ratios, by heading or number, where none fits.", "COLUMN")
    ] = None,
    pvalue_column: Annotated[str | None, text("The column of p-values, likewise.", "COLUMN")] = None,
    stat_column: Annotated[str | None, text("The column of test statistics, likewise.", "COLUMN")] = None,
    refresh: option.Refresh = False,
) -> None:
    """Find the causal gene from expression alone, by how it and its neighbours respond."""
    options = assignments(
        parameters, onto=given(locals(), "more_tables", "table", "contrast", "out", "top", "parameters")
    )
    tables = [*(table or []), *(more_tables or [])]
    if region and any(re.fullmatch(r"[\d,]+", str(path)) for path in more_tables or []):
        raise GenesiftError("Put a region that has spaces in quotes: --region 'chr17 34817422 36243028'.")
    inputs = [*tables, expression, samples, candidates, *(region or [])]
    if len(tables) < 2 and len(contrast or []) < 2 and [text.lower() for text in contrast or []] != ["all"]:
        out = destination(out, *inputs)
        _finish(state.db.rank_network(next(iter(tables), None), contrast=contrast and contrast[0], **options), out, top)
        return
    import pandas as pd

    if out:
        out.mkdir(exist_ok=True)
    best, files = [], set[str]()
    for label, path in _labelled(tables).items() or [("", None)]:
        options["name"] = name and (f"{name}-{label}" if len(tables) > 1 else name)
        for ranking in state.db.rank_network(path, contrast=contrast or [], **options):
            file = _file_name([label, ranking.contrast if contrast else None], files)
            about = {"table": label if len(tables) > 1 else None, "contrast": ranking.contrast if contrast else None}
            best.append(_kept(ranking, out and destination(out / file, *inputs)).top(top).assign(**given(about)))
        options["refresh"] = False
    show(pd.concat(best))


@app.command()
def modules(
    disease: option.Disease = None,
    known: option.Known = None,
    expression: option.Expression = None,
    samples: option.Samples = None,
    case: option.Case = None,
    control: option.Control = None,
    paired: option.Paired = None,
    method: Annotated[str | None, text("consensus or mgogp [consensus].")] = None,
    species: option.Species = None,
    modules: option.Modules = None,
    network: option.Networks = None,
    orthologues: Annotated[
        str | None, text("Use this species' modules and diseases, through orthologues.", "SPECIES")
    ] = None,
    out: option.Out = None,
    modules_out: Annotated[Path | None, text("Write the ranking of the modules.", "FILE")] = None,
    members_out: Annotated[Path | None, text("Write each module's ranking of its genes.", "FILE")] = None,
    top: option.Top = 20,
    name: RunName = None,
    replace_run: ReplaceRun = False,
    store: Store = True,
    min_size: Annotated[int | None, text("Fewest measured genes in a module [10].", "N")] = None,
    max_size: Annotated[int | None, text("Most measured genes in a module [500].", "N")] = None,
    rounds: option.Rounds = None,
    seed: option.Seed = None,
    fraction: Annotated[Number, text("mgogp: share of each group in a round [0.8].", "X")] = None,
    max_padj: Annotated[Number, text("mgogp: μ, the padj of a differential gene [0.05].", "X")] = None,
    gene_stability: Annotated[Number, text("mgogp: ω, the share of rounds that it must pass [0.8].", "X")] = None,
    max_local_fdr: Annotated[Number, text("mgogp: υ, the local fdr of a differential pair [0.2].", "X")] = None,
    pair_stability: Annotated[Number, text("mgogp: δ, the share of rounds that it must pass [0.8].", "X")] = None,
    empirical_null: Annotated[bool | None, Option("--empirical-null", help="mgogp: fit the pairs' null.")] = None,
    charge_all: Annotated[
        bool | None, Option("--charge-all", help="mgogp: charge a pick to all its modules, as in the paper.")
    ] = None,
    parameters: option.Parameters = None,
    group_column: option.GroupColumn = None,
    gene_column: option.GeneColumn = None,
    scale: option.Scale = None,
    preprocess: option.Preprocess = None,
    cdf: option.Cdf = None,
    probes: option.Probes = None,
    refresh: option.Refresh = False,
) -> None:
    """Rank the genome from a disease's known genes, with or without a case and control cohort."""
    options = assignments(parameters, onto=given(locals(), "out", "modules_out", "members_out", "top", "parameters"))
    out, modules_out, members_out = (
        destination(file, expression, samples, known) for file in (out, modules_out, members_out)
    )
    ranking = state.db.rank_modules(**options)
    for file, rows in ((modules_out, ranking.modules.drop(columns="id")), (members_out, ranking.members)):
        if file:
            save(rows, file)
    _finish(ranking, out, top)
    novel = ranking.table[~ranking.table["known"]].head(10)
    log.info("The best that are not known yet: %s", ", ".join(f"{row.gene} ({row.rank})" for row in novel.itertuples()))


@top_level.command()
def differential(
    expression: option.Expression = None,
    samples: option.Samples = None,
    case: option.Case = None,
    control: option.Control = None,
    paired: option.Paired = None,
    out: option.Out = None,
    group_column: option.GroupColumn = None,
    gene_column: option.GeneColumn = None,
    scale: option.Scale = None,
    preprocess: option.Preprocess = None,
    cdf: option.Cdf = None,
    probes: option.Probes = None,
) -> None:
    """Test each gene, by DESeq2 or Cyber-T, and write that table alone."""
    options = given(locals(), "expression", "out")
    from genesift.api.study import differential

    if expression is None:
        raise GenesiftError("Give the matrix of samples with --expression.")
    out = destination(out, expression, samples)
    table = differential(expression, **options)
    save(table, out) if out else show(table)


def _finish(ranking: "Ranking", out: Path | None, top: int) -> None:
    show(_kept(ranking, out).top(top))


def _kept(ranking: "Ranking", out: Path | None) -> "Ranking":
    if out:
        save(ranking.table, out)
    log.info("%s", ranking.title)
    return ranking


def _labelled(tables: list[Path]) -> dict[str, Path]:
    from genesift.api.loading import FILE_ENDINGS

    labelled = {FILE_ENDINGS.sub("", table.name): table for table in tables}
    if len(labelled) < len(tables):
        raise GenesiftError("Two of the tables have the same name, so their results could not be told apart.")
    return labelled


def _file_name(parts: list[str | None], taken: set[str]) -> str:
    """A contrast's name may hold anything, such as a slash, so it is made safe, and then unique."""
    stem = ".".join(
        re.sub(r'[\s/\\:*?"<>|]+', "_", part) if place else part for place, part in enumerate(parts) if part
    )
    while stem.casefold() in taken:
        stem += "_"
    taken.add(stem.casefold())
    return f"{stem}.ranks.tsv"
