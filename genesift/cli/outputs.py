"""The files that a command is told to write."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from genesift.cli.context import state

if TYPE_CHECKING:
    from genesift.report.destinations import Content

Overwrite = Annotated[bool, Option("--overwrite", help="Replace a file that is not an earlier output of this kind.")]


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

    def ranking(self, path: Path | None) -> Path | None:
        from genesift.report.destinations import RANKING

        return self.file(path, RANKING, state.db.was_given)
