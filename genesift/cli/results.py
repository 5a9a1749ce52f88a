"""`explain`, `report`, `export`, `query` and `runs`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from genesift.cli import context as option
from genesift.cli.commands import App, as_json, assignments
from genesift.cli.context import state, text
from genesift.cli.outputs import Outputs, Overwrite
from genesift.cli.printing import save_table, say, show, show_answer
from genesift.notes import log

app = App()
runs_app = App("List the stored runs; show, compare, store or delete them.", no_args_is_help=False)

Run = Annotated[str | None, Argument(help="Its name, or its file. Default: the newest run.", show_default=False)]


@app.command()
def explain(
    gene: str,
    run: Annotated[str | None, text("Its name, or its file. Default: the newest run.", "RUN")] = None,
    top: option.Top = 10,
) -> None:
    """Show why a gene ranks where it does, or why it was not ranked."""
    show_answer(state.db.explain(gene, run, top=top))


@app.command()
def report(
    run: Run = None,
    out: Annotated[Path, Option(metavar="FILE", help="Where to write it.")] = Path("report.html"),
    top: Annotated[int, Option(min=1, max=500, metavar="N", help="How many genes to draw, and to print.")] = 25,
    overwrite: Overwrite = False,
) -> None:
    """Write a run as one HTML file that needs no network."""
    log.info("Wrote %s", state.db.report(out, run, top=top, overwrite=overwrite))


@app.command()
def export(
    run: Run = None,
    out: Annotated[Path | None, text(".tsv, .csv, .xlsx, .graphml or .run. Default: stdout.", "FILE")] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="How many genes the GraphML holds.")] = 100,
    overwrite: Overwrite = False,
) -> None:
    """Write a run as a table, as a subnetwork for Cytoscape, or whole."""
    if out:
        log.info("Wrote %s", state.db.export(out, run, top=top, overwrite=overwrite))
    else:
        show(state.db.run(run).table)


@app.command()
def query(
    cypher: Annotated[str | None, Argument(metavar="[NAME|CYPHER]", help="Default: list the library.")] = None,
    parameters: option.Parameters = None,
    write: Annotated[bool, Option("--write", help="Allow the query to change the graph.")] = False,
    show_cypher: Annotated[bool, Option("--show", help="Print a named query, ready to paste into Browser.")] = False,
    out: option.Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Run a query of the library, or any Cypher."""
    from genesift.report.destinations import table_of
    from genesift.workflows.explain.queries import for_browser, is_name, queries

    if cypher is None:
        show(queries())
    elif show_cypher:
        print(for_browser(state.db, cypher, assignments(parameters)))
    else:
        out = Outputs(overwrite, []).file(out, table_of("a table"), state.db.was_given)
        # The library knows the types of its queries' parameters, and other Cypher does not.
        values = {name: value if is_name(cypher) else as_json(value) for name, value in assignments(parameters).items()}
        table = state.db.query(cypher, values, write=write)
        save_table(table, out) if out else show(table)


@runs_app.callback(invoke_without_command=True)
def runs(context: Context) -> None:
    if context.invoked_subcommand is None:
        show(state.db.runs())


@runs_app.command("show")
def show_run(run: Run = None) -> None:
    """A run's notes, best genes, parameters and sources."""
    show_answer(state.db.describe_run(run))


@runs_app.command()
def compare(first: str, second: str, top: option.Top = 20) -> None:
    """How well two runs agree, and their best genes side by side."""
    show_answer(state.db.compare_runs(first, second, top=top))


@runs_app.command()
def store(
    files: Annotated[list[Path], Argument(metavar="FILE.run...")],
    replace: Annotated[bool, Option("--replace", help="Replace another run of the same name.")] = False,
) -> None:
    """Store runs that were saved with --save, such as those of a cluster's jobs."""
    for file in files:
        say(f"Stored {file} as run {state.db.store_run(file, replace_run=replace).name}")


@runs_app.command()
def delete(names: Annotated[list[str], Argument(metavar="RUN...")]) -> None:
    """Delete runs. The genes then show the run before."""
    for name in names:
        state.db.delete_run(name)
        say(f"Deleted run {name}")
