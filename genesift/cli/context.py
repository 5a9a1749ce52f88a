"""What all commands share: the database, and the options that several take."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import genesift

if TYPE_CHECKING:
    from genesift import Genesift


@dataclass
class State:
    demo: bool = False
    snapshot: Path | None = None
    _db: "Genesift | None" = None

    @property
    def db(self) -> "Genesift":
        self._db = self._db or genesift.connect(demo=self.demo, snapshot=self.snapshot)
        return self._db

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = None


state = State()


def text(help: str, metavar: str = "NAME") -> Any:
    return Option(help=help, metavar=metavar, show_default=False)


Species = Annotated[str | None, text("Name or NCBI taxon id; needed only where several fit.")]
Out = Annotated[Path | None, text("Write the whole table: .tsv, .csv or .xlsx.", "FILE")]
Top = Annotated[int, Option(min=1, help="How many to show.", metavar="N")]
Parameters = Annotated[
    list[str] | None, Option("--param", "-p", help="Any parameter. May be repeated.", metavar="NAME=VALUE")
]
