"""`fetch`, `load`, `sources`, `ids` and `similarity`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from genesift.cli import context as option
from genesift.cli.commands import App
from genesift.cli.context import state, text
from genesift.cli.outputs import Outputs, Overwrite
from genesift.cli.printing import save_table, say, show, show_answer
from genesift.errors import GenesiftError
from genesift.model.kinds import KINDS
from genesift.notes import log

app = App()
sources_app = App("List the loaded sources; remove one, or make it the default.", no_args_is_help=False)

Kind = Annotated[str | None, text("The source's kind, where several have its name.")]


@app.command()
def fetch(
    species: Annotated[str, Argument(help="human, mouse, or another species' name or taxon id.")],
    only: Annotated[list[str] | None, text("Fetch just this source; may be repeated.")] = None,
    update: Annotated[bool, Option("--update", help="Download again, and replace what is loaded.")] = False,
) -> None:
    """Download and load a species' genes, GO, modules, disease genes and networks."""
    fetched = state.db.fetch(species, only=only or (), update=update)
    for loaded in fetched.loaded:
        say(loaded)
    if fetched.failed:
        causes = "".join(f"\n  {name}: {cause}" for name, cause in fetched.failed.items())
        raise GenesiftError(f"Some sources failed. The rest are kept; run the command again to finish.{causes}")


@app.command_for("LoadRequest")
def load(
    context: Context,
    kind: Annotated[str, Argument(help=f"{', '.join(KINDS)}.")],
    file: Annotated[Path, Argument(help="Its format is recognised by its content.")],
    dropped: Annotated[Path | None, text("Write the dropped rows, with the reasons.", "FILE")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Load a file of genes, positions, id maps, orthologues, GO, modules, diseases or edges."""
    dropped = Outputs(overwrite, [file, *context.obj.values()]).table(
        dropped, "a table of dropped rows", "line", "reason"
    )
    loaded = state.db.load(kind, file, **context.obj)
    say(loaded)
    if dropped and loaded.changed:
        save_table(loaded.dropped, dropped)
    elif dropped:
        log.info("Add --replace to read it again and write the dropped rows.")


@sources_app.callback(invoke_without_command=True)
def sources(context: Context) -> None:
    if context.invoked_subcommand is None:
        show(state.db.sources(), piped_only=("file", "terms", "sha256"))


@sources_app.command()
def remove(name: str, kind: Kind = None, species: option.Species = None) -> None:
    """Remove a source and all that it alone brought."""
    source = state.db.remove_source(name, kind=kind, species=species)
    say(f"Removed {source.kind} '{source.name}'")


@sources_app.command()
def default(name: str, kind: Kind = None, species: option.Species = None) -> None:
    """Make a network, or a collection of modules, its species' default."""
    source = state.db.set_default(name, kind=kind, species=species)
    say(f"The default {source.kind} source is now '{source.name}'")


@app.command()
def ids(
    file: Path,
    species: option.Species = None,
    network: Annotated[str | None, text("The network to check.")] = None,
    out: option.Out = None,
    overwrite: Overwrite = False,
) -> None:
    """Show each id's gene, how it matched, and whether it is in the network."""
    out = Outputs(overwrite, [file]).table(out, "a table of `ids`", "id", "gene", "match")
    table = state.db.ids(file, species=species, network=network)
    save_table(table, out) if out else show(table)
    log.info("%s", "; ".join(f"{how}: {count:,}" for how, count in table["match"].value_counts().items()))


@app.command()
def similarity(
    gene: str,
    other: Annotated[str | None, Argument()] = None,
    species: option.Species = None,
    top: option.Top = 20,
) -> None:
    """Sugeno GO similarity of two genes, or the genes most similar to one."""
    show_answer(state.db.similarity(gene, other, species=species, top=top))
