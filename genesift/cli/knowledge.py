"""`fetch`, `load`, `sources`, `ids` and `similarity`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from genesift.cli import context as option
from genesift.cli.context import given, new_app, state, text
from genesift.cli.printing import destination, save, show, show_answer
from genesift.errors import GenesiftError
from genesift.notes import log

app = new_app()
sources_app = new_app("List the loaded sources; remove one, or make it the default.", no_args_is_help=False)

Kind = Annotated[str | None, text("The source's kind, where several have its name.")]
KINDS = "genes, positions, ids, orthologues, go, annotations, modules, diseases or network"


@app.command()
def fetch(
    species: Annotated[str, Argument(help="human, mouse, or another species' name or taxon id.")],
    only: Annotated[list[str] | None, text("Fetch just this source; may be repeated.")] = None,
    update: Annotated[bool, Option("--update", help="Download again, and replace what is loaded.")] = False,
) -> None:
    """Download and load a species' genes, GO, modules, disease genes and networks."""
    fetched = state.db.fetch(species, only=only or (), update=update)
    for loaded in fetched.loaded:
        print(loaded)
    if fetched.failed:
        causes = "".join(f"\n  {name}: {cause}" for name, cause in fetched.failed.items())
        raise GenesiftError(f"Some sources failed. The rest are kept; run the command again to finish.{causes}")


@app.command()
def load(
    kind: Annotated[str, Argument(help=f"{KINDS}.")],
    file: Annotated[Path, Argument(help="Its format is recognised by its content.")],
    name: Annotated[str | None, text("The source's name. Default: the file's.")] = None,
    species: option.Species = None,
    replace: Annotated[bool, Option("--replace", help="Replace the source of that name.")] = False,
    dropped: Annotated[Path | None, text("Write the dropped rows, with the reasons.", "FILE")] = None,
    weight: Annotated[str | None, text("network: the column of weights.", "COLUMN")] = None,
    genetic: Annotated[bool, Option("--genetic", help="network: keep BioGRID's genetic interactions.")] = False,
    disease_column: Annotated[str | None, text("diseases: the column of diseases.", "COLUMN")] = None,
    names: Annotated[Path | None, text("diseases: a table of disease ids and names.", "FILE")] = None,
    assembly: Annotated[str | None, text("positions: their assembly, where the file does not show it.")] = None,
) -> None:
    """Load a file of genes, positions, id maps, orthologues, GO, modules, diseases or edges."""
    options = given(locals(), "dropped")
    dropped = destination(dropped, file, names)
    loaded = state.db.load(**options)
    print(loaded)
    if dropped and loaded.changed:
        save(loaded.dropped, dropped)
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
    print(f"Removed {source.kind} '{source.name}'")


@sources_app.command()
def default(name: str, kind: Kind = None, species: option.Species = None) -> None:
    """Make a network, or a collection of modules, its species' default."""
    source = state.db.set_default(name, kind=kind, species=species)
    print(f"The default {source.kind} source is now '{source.name}'")


@app.command()
def ids(
    file: Path,
    species: option.Species = None,
    network: Annotated[str | None, text("The network to check.")] = None,
    out: option.Out = None,
) -> None:
    """Show each id's gene, how it matched, and whether it is in the network."""
    out = destination(out, file)
    table = state.db.ids(file, species=species, network=network)
    save(table, out) if out else show(table)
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
