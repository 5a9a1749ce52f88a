"""`db`, the server, and `snapshot`. Starting, stopping and status import nothing heavy."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from genesift.cli.commands import App
from genesift.cli.context import state
from genesift.errors import GenesiftError

if TYPE_CHECKING:
    from genesift.server.local import LocalServer

app = App("Start, stop, browse, back up and restore the local Neo4j.")
top_level = App()


@top_level.command()
def snapshot(file: Path, replace: Annotated[bool, Option("--replace", help="Overwrite the file.")] = False) -> None:
    """Write all that rankings need to one file, for jobs on a cluster: `genesift --snapshot FILE rank ...`."""
    print(f"Wrote {state.db.snapshot(file, replace=replace)}")


@app.command()
def start() -> None:
    """Start the local server, downloading it first if need be."""
    if not _is_remote():
        _server().start_for_browser()
    status()


@app.command()
def stop() -> None:
    """Shut the local server down cleanly."""
    print("Neo4j stopped" if _server().stop() else "Neo4j was not running")


@app.command()
def status() -> None:
    """Say whether the server runs, and where."""
    if _is_remote():
        print(f"Neo4j is running at {state.db.connection.address.uri}, as NEO4J_URI says")
    elif process := (server := _server()).process():
        print(f"Neo4j is running (pid {process.pid})")
        print(f"  Bolt      {server.ports.uri}\n  Browser   {server.ports.browser_url}")
        print(f"  User      neo4j\n  Password  in {server.password_file}")
    elif host := server.other_host():
        print(f"Neo4j is running on the host {host}")
    else:
        print(f"Neo4j is stopped. Its data is in {server.folder}")


@app.command()
def browser(
    run: Annotated[str | None, Argument(help="The run to open on.", show_default=False)] = None,
    open_it: Annotated[bool, Option("--open/--no-open", help="Open a web browser.")] = True,
) -> None:
    """Open Neo4j Browser, with our style and guide."""
    import webbrowser

    from genesift.cypher.guide import opening_on

    server = _server()
    url = server.start_for_browser().browser_url
    if run is not None:
        url = opening_on(url, state.db.run(run).name)
    # A terminal shows the password to its owner. A log or a pipe only learns where it is.
    password = server.password if sys.stdout.isatty() else f"in {server.password_file}"
    print(f"Browser   {url}\nUser      neo4j\nPassword  {password}", flush=True)
    if open_it and sys.stdout.isatty():
        webbrowser.open(url)


@app.command()
def backup(file: Path, replace: Annotated[bool, Option("--replace", help="Overwrite the file.")] = False) -> None:
    """Write the whole local database to one file."""
    print(f"Backed up to {state.db.backup(file, replace=replace)}")


@app.command()
def restore(
    file: Path,
    replace: Annotated[bool, Option("--replace", help="Overwrite a database that is not empty.")] = False,
) -> None:
    """Put a backup in place of the local database."""
    state.db.restore(file, replace=replace)
    print(f"Restored {file}")


def _is_remote() -> bool:
    return bool(os.environ.get("NEO4J_URI")) and not state.demo


def _server() -> "LocalServer":
    from genesift.folders import home_folder
    from genesift.server.local import LocalServer

    if state.snapshot:
        raise GenesiftError("A snapshot has no server. Leave --snapshot out.")
    if _is_remote():
        raise GenesiftError(
            "This works on the local server only, and NEO4J_URI names another. Use that server's own tools."
        )
    return LocalServer(home_folder(demo=state.demo), state.demo)
