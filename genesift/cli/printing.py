"""Results on stdout: aligned for a terminal, and tab-separated with a header when piped."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from genesift.notes import log

if TYPE_CHECKING:
    import pandas as pd

    from genesift.model.answer import Answer

CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
PROSE_COLUMNS = (
    "name",
    "module",
    "purpose",
    "parameters",
    "meaning",
    "shared_terms",
    "file",
    "terms",
    "input",
    "value",
    "networks",
)


def show(table: "pd.DataFrame", title: str | None = None, piped_only: tuple[str, ...] = ()) -> None:
    if table.columns.empty:
        return
    from genesift.report.files import as_cell

    if not sys.stdout.isatty():
        flat = {str(name): column.map(as_cell) for name, column in table.items() if column.dtype == object}
        table.assign(**flat).to_csv(sys.stdout, sep="\t", index=False, lineterminator="\n")
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = table.drop(columns=list(piped_only))
    grid = Table(
        title=title and Text(title, "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    for name, column in table.items():
        is_number = column.dtype.kind in "iuf"
        grid.add_column(
            Text(str(name)),
            justify="right" if is_number else "left",
            no_wrap=is_number or name not in PROSE_COLUMNS,
            overflow="fold",
        )
    for row in table.astype(object).where(table.notna(), "").to_numpy().tolist():
        grid.add_row(
            *(
                Text(f"{value:.4g}" if isinstance(value, float) else CONTROL_CHARACTERS.sub(" ", str(as_cell(value))))
                for value in row
            )
        )
    Console().print(grid)


def show_answer(answer: "Answer") -> None:
    """When piped, sentences and titles are comments between the tables."""
    mark = "" if sys.stdout.isatty() else "# "
    for sentence in answer.sentences:
        print(mark + CONTROL_CHARACTERS.sub(" ", sentence))
    for title, table in answer.tables.items():
        print(f"# {title}" if mark else "")
        show(table, title)


def save(table: "pd.DataFrame", out: Path) -> None:
    from genesift.report.files import write_table

    write_table(out, table)
    log.info("Wrote %s rows to %s", f"{len(table):,}", out)


def destination(out: Path | None, *inputs: object) -> Path | None:
    from genesift.report.files import writable

    return out and writable(out, *inputs)
