"""`rank`, and the commands that lead up to it: `demo` and `differential`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from genesift.cli import context as option
from genesift.cli.commands import App, assignments
from genesift.cli.context import state, text
from genesift.cli.outputs import Outputs, Overwrite, Save
from genesift.cli.printing import save_table, show, show_genes
from genesift.errors import GenesiftError
from genesift.notes import log

if TYPE_CHECKING:
    from genesift.model.ranking import Ranking

app = App("Rank genes: from all the evidence at hand, or by one family of methods.")
top_level = App()
Folders = tuple[Path | None, Path | None]
"""Those for the tables and for the saved runs."""


@top_level.command()
def demo() -> None:
    """Load the bundled example into a database of its own, and rank it both ways."""
    from importlib import import_module
    from threading import Thread

    from genesift.folders import home_folder
    from genesift.server.local import LocalServer

    # The very first time, Python compiles its libraries while Neo4j is downloaded.
    (importing := Thread(target=import_module, args=["genesift.workflows.administer.demo"], daemon=True)).start()
    LocalServer(home_folder(demo=True), demo=True).start()
    importing.join()
    from genesift.workflows.administer.demo import demo_rankings

    state.demo = True
    for question, ranking in demo_rankings(state.db):
        log.info("\n%s", question)
        show_genes(ranking.top(10))
    log.info(
        "Next, each after `uv run` if you use uv:\n"
        "  genesift --demo db browser                 see the result in Neo4j Browser\n"
        "  genesift --demo explain FOXA2              see why a gene ranks where it does\n"
        "  genesift --demo report --out report.html   write a report\n"
        "  genesift --demo db stop                    stop the demo's server"
    )


@app.command_for("GenesRequest")
def genes(
    context: Context,
    out: Annotated[
        Path | None, text("Write every ranked gene: .tsv, .csv or .xlsx; for a folder of patients, a folder.", "FILE")
    ] = None,
    save: Save = None,
    top: option.Top = 20,
    overwrite: Overwrite = False,
) -> None:
    """Find the causal gene from a patient's phenotype, expression and known genes, alone or together."""
    from genesift.loader.patients import patient_files

    options = context.obj
    outputs = Outputs(overwrite, list(options.values()))
    if (files := patient_files(options.get("phenotype", []))) is None:
        chosen = outputs.ranking(out, save)
        _finish(state.db.rank_genes(**options), *chosen, top)
    else:
        _rank_patients(files, options, outputs, (out, save), top)


def _rank_patients(files: list[Path], options: dict[str, Any], outputs: Outputs, folders: Folders, top: int) -> None:
    """A run for each phenopacket. One that cannot be ranked does not stop the others."""
    import pandas as pd

    _make(folders)
    del options["phenotype"]
    name, best, failed, taken = options.pop("name", None), [], [], set[str]()
    for number, file in enumerate(files, 1):
        log.info("%s", file.name)
        try:
            ranking = state.db.rank_genes(file, name=name and f"{name}-{number}", **options)
        except GenesiftError as error:
            log.info("Not ranked: %s", error)
            failed.append(error)
            continue
        label = file.name.removesuffix(".gz")[: -len(".json")]
        kept = _kept(ranking, *outputs.in_folders(*folders, _stem([label], taken)))
        best.append(kept.top(top).assign(patient=label, **({"run": ranking.name} if ranking.name else {})))
        options["refresh"] = False
    if best:
        show_genes(pd.concat(best))
    if failed:
        raise GenesiftError(
            f"{len(failed):,} of {len(files):,} phenopackets were not ranked. The first: {failed[0].text}"
        )


def _make(folders: Folders) -> None:
    from genesift.report.destinations import check_writable

    for folder in filter(None, folders):
        folder.mkdir(exist_ok=True)
        check_writable(folder / "ranks.tsv")


@app.command_for("NetworkRequest")
def network(
    context: Context,
    more_tables: Annotated[
        list[Path] | None, Argument(metavar="[TABLE]...", help="Tables of results, each its own run.")
    ] = None,
    table: Annotated[list[Path] | None, Option("--table", metavar="FILE")] = None,
    out: Annotated[
        Path | None, text("Write every ranked gene: .tsv, .csv or .xlsx; for several runs, a folder.", "FILE")
    ] = None,
    save: Save = None,
    top: option.Top = 20,
    parameters: option.Parameters = None,
    overwrite: Overwrite = False,
) -> None:
    """Find the causal gene from expression alone, by how it and its neighbours respond."""
    options, tables = assignments(parameters, onto=context.obj), [*(table or []), *(more_tables or [])]
    if "region" in options and any(re.fullmatch(r"[\d,]+", str(path)) for path in more_tables or []):
        raise GenesiftError("Put a region that has spaces in quotes: --region 'chr17 34817422 36243028'.")
    outputs, contrasts = Outputs(overwrite, [*tables, *options.values()]), context.obj.get("contrast", [])
    if len(tables) > 1 or len(contrasts) > 1 or [name.lower() for name in contrasts] == ["all"]:
        _rank_several(tables, options, outputs, (out, save), top)
        return
    chosen = outputs.ranking(out, save)
    options |= {"contrast": contrasts[0]} if contrasts else {}
    _finish(state.db.rank_network(next(iter(tables), None), **options), *chosen, top)


def _rank_several(tables: list[Path], options: dict[str, Any], outputs: Outputs, folders: Folders, top: int) -> None:
    """A run for each table and contrast. Each folder gets a file for each."""
    import pandas as pd

    _make(folders)
    name, contrasts = options.pop("name", None), options.pop("contrast", [])
    best, taken = [], set[str]()
    for label, path in _labelled(tables).items() or [("", None)]:
        own_name = name and (f"{name}-{label}" if len(tables) > 1 else name)
        rankings: Any = state.db.rank_network(path, contrast=contrasts, name=own_name, **options)
        for ranking in rankings:
            about = ({"table": label} if len(tables) > 1 else {}) | (
                {"contrast": ranking.contrast} if contrasts else {}
            )
            chosen = outputs.in_folders(*folders, _stem([label, about.get("contrast")], taken))
            best.append(_kept(ranking, *chosen).top(top).assign(**about))
        options["refresh"] = False
    show_genes(pd.concat(best))


@app.command_for("ModuleRequest")
def modules(
    context: Context,
    out: option.Out = None,
    modules_out: Annotated[Path | None, text("Write the ranking of the modules.", "FILE")] = None,
    members_out: Annotated[Path | None, text("Write each module's ranking of its genes.", "FILE")] = None,
    save: Save = None,
    top: option.Top = 20,
    parameters: option.Parameters = None,
    overwrite: Overwrite = False,
) -> None:
    """Find new genes from a disease's known ones, with or without a case and control cohort."""
    options = assignments(parameters, onto=context.obj)
    outputs = Outputs(overwrite, list(options.values()))
    chosen = outputs.ranking(out, save)
    modules_out = outputs.table(modules_out, "a ranking of modules", "module", "rank")
    members_out = outputs.table(members_out, "a table of modules' genes", "module", "gene")
    ranking = state.db.rank_modules(**options)
    for file, rows in ((modules_out, ranking.modules.drop(columns="id")), (members_out, ranking.members)):
        if file:
            save_table(rows, file)
    _finish(ranking, *chosen, top)


@top_level.command_for("DifferentialRequest")
def differential(context: Context, out: option.Out = None, overwrite: Overwrite = False) -> None:
    """Test each gene, by DESeq2 or Cyber-T, and write that table alone."""
    out = Outputs(overwrite, list(context.obj.values())).table(
        out, "a table of `differential`", "gene", "log2fc", "pvalue", "padj", "statistic", "mean"
    )
    table = state.db.differential(**context.obj)
    save_table(table, out) if out else show(table)


def _finish(ranking: "Ranking", out: Path | None, save: Path | None, top: int) -> None:
    from genesift.report.destinations import is_stdout

    _kept(ranking, out, save)
    if not (out and is_stdout(out)):
        show_genes(ranking.top(top))


def _kept(ranking: "Ranking", out: Path | None, save: Path | None) -> "Ranking":
    if out:
        save_table(ranking.table, out)
    if save:
        log.info("Saved the run as %s", state.db.export(save, ranking, overwrite=True))
    elif not state.db.has_graph:
        log.info("A snapshot stores no runs. To explain this one or to store it later, add --save NAME.run.")
    log.info("%s", ranking.title)
    return ranking


def _labelled(tables: list[Path]) -> dict[str, Path]:
    from genesift.workflows.load.files import FILE_ENDINGS

    labelled = {FILE_ENDINGS.sub("", table.name): table for table in tables}
    if len(labelled) < len(tables):
        raise GenesiftError("Two of the tables have the same name, so their results could not be told apart.")
    return labelled


def _stem(parts: list[str | None], taken: set[str]) -> str:
    """A contrast's name may hold anything, such as a slash, so it is made safe, and then unique."""
    stem = ".".join(
        re.sub(r'[\s/\\:*?"<>|]+', "_", part) if place else part for place, part in enumerate(parts) if part
    )
    while stem.casefold() in taken:
        stem += "_"
    taken.add(stem.casefold())
    return stem
