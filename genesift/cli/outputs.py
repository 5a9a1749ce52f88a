"""The files that a command is told to write."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from genesift.cli.context import state, text

if TYPE_CHECKING:
    from genesift.report.destinations import Content

Overwrite = Annotated[bool, Option("--overwrite", help="Replace a file that is not an earlier output of this kind.")]
Save = Annotated[Path | None, text("Write the whole run, as NAME.run; for several runs, a folder.", "FILE")]


@dataclass
class Outputs:
    """Checks each destination before the work: against what is there, the command's `inputs`, and the others."""

    overwrite: bool
    inputs: list[object]
    chosen: list[Path] = field(default_factory=list)

    def file(
        self, path: Path | None, content: "Content", was_an_input: Callable[[str], bool] = lambda _: False
    ) -> Path | None:
        from genesift.report.destinations import check_distinct, destination

        if path is not None:
            self.chosen.append(path := destination(path, content, self.overwrite, self.inputs, was_an_input))
            check_distinct(self.chosen)
        return path

    def table(self, path: Path | None, name: str, *columns: str) -> Path | None:
        """For a table that starts with these columns."""
        from genesift.report.destinations import table_of

        return self.file(path, table_of(name, columns))

    def ranking(self, table: Path | None, run: Path | None) -> tuple[Path | None, Path | None]:
        """For a ranking's table, and for the whole run."""
        from genesift.report.destinations import RANKING, SAVED_RUN

        return self.file(table, RANKING, state.db.was_given), self.file(run, SAVED_RUN)

    def in_folders(self, tables: Path | None, runs: Path | None, stem: str) -> tuple[Path | None, Path | None]:
        return self.ranking(tables and tables / f"{stem}.ranks.tsv", runs and runs / f"{stem}.run")
