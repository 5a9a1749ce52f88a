"""Results on stdout: aligned for a terminal, and tab-separated with a header when piped."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from genesift.notes import log, printable

if TYPE_CHECKING:
    import pandas as pd

    from genesift.model.answer import Answer

PROSE_COLUMNS = (
    "name",
    "reason",
    "set",
    "module",
    "disease",
    "phenotype",
    "genes",
    "diseases",
    "method",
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
    from genesift.report.files import as_cell, as_plain_text

    if not sys.stdout.isatty():
        as_plain_text(table).to_csv(sys.stdout, sep="\t", index=False, lineterminator="\n")
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = table.drop(columns=list(piped_only))
    grid = Table(
        title=title and Text(_one_line(title), "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    for name, column in table.items():
        is_number = column.dtype.kind in "iuf"
        grid.add_column(
            Text(_one_line(name)),
            justify="right" if is_number else "left",
            no_wrap=is_number or name not in PROSE_COLUMNS,
            overflow="fold",
        )
    for row in table.astype(object).where(table.notna(), "").to_numpy().tolist():
        grid.add_row(
            *(Text(f"{value:.4g}" if isinstance(value, float) else _one_line(as_cell(value))) for value in row)
        )
    Console().print(grid)


def show_genes(best: "pd.DataFrame") -> None:
    """On a terminal, the reason needs the room of the columns that it repeats."""
    repeated = ("name", "module", "importance", "disease", "matched", "known", "de_pvalue", "padj")
    show(best, piped_only=tuple(name for name in repeated if name in best and "reason" in best))


def show_answer(answer: "Answer") -> None:
    """When piped, sentences and titles are comments between the tables."""
    mark = "" if sys.stdout.isatty() else "# "
    for sentence in answer.sentences:
        print(mark + _one_line(sentence))
    for title, table in answer.tables.items():
        print(f"# {_one_line(title)}" if mark else "")
        show(table, title)


def save_table(table: "pd.DataFrame", out: Path) -> None:
    from genesift.report.files import write_table

    write_table(out, table)
    log.info("Wrote %s rows to %s", f"{len(table):,}", out)


def say(text: object) -> None:
    print(printable(text))


def _one_line(text: object) -> str:
    return printable(re.sub(r"[\t\r\n]", " ", str(text)))
