"""Write tables and graphs so that users' text stays text, and a failed write leaves the old file."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from genesift.report.destinations import draft_of

FORMULA = re.compile(r"^(?=[=+@\t\r]|-(?s:.))")
ESCAPES = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_cell(value: Any) -> Any:
    """A list or a map from a query, as text that fits in one cell. Anything else stays as it is."""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return "|".join(map(str, value))
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else value


def as_plain_text(table: pd.DataFrame) -> pd.DataFrame:
    """For TSV and CSV: no cell or heading that a spreadsheet would run, or that would steer a terminal."""
    headings = [FORMULA.sub("'", ESCAPES.sub("\ufffd", str(name))) for name in table.columns]
    return _substituted(_substituted(table, ESCAPES, "\ufffd"), FORMULA, "'").set_axis(headings, axis=1)


def write_text(path: Path, text: str) -> None:
    with draft_of(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_table(path: Path, table: pd.DataFrame) -> None:
    """By the name's ending: .xlsx, .csv, or else tab-separated. Text that a spreadsheet would run gets a leading '."""
    endings = [suffix.lower() for suffix in path.suffixes[-2:]]
    if endings[-1:] == [".xlsx"]:
        write_workbook(path, {"table": table})
        return
    with draft_of(path) as draft:
        as_plain_text(table).to_csv(draft, sep="," if ".csv" in endings else "\t", index=False)


def write_workbook(path: Path, sheets: Mapping[str, pd.DataFrame]) -> None:
    from genesift.report.workbook import save_workbook

    with draft_of(path) as draft:
        save_workbook(draft, {name: _for_xml(table) for name, table in sheets.items()})


def write_graphml(path: Path, genes: pd.DataFrame, edges: pd.DataFrame) -> None:
    """Cytoscape labels a node by its `name`, so that is the symbol."""
    import networkx

    graph = networkx.Graph()
    nodes = _for_xml(genes).rename(columns={"name": "description", "gene": "name"})
    for row in nodes.to_dict("records"):
        graph.add_node(row.pop("id"), **{str(key): value for key, value in row.items() if pd.notna(value)})
    for row in _for_xml(edges).to_dict("records"):
        graph.add_edge(row.pop("start"), row.pop("end"), **{str(key): value for key, value in row.items()})
    with draft_of(path) as draft:
        networkx.write_graphml(graph, draft)


def _for_xml(table: pd.DataFrame) -> pd.DataFrame:
    return _substituted(table, NOT_IN_XML, "\ufffd").rename(columns=lambda name: NOT_IN_XML.sub("\ufffd", str(name)))


def _substituted(table: pd.DataFrame, pattern: re.Pattern[str], replacement: str) -> pd.DataFrame:
    def clean(value: object) -> object:
        return pattern.sub(replacement, cell) if isinstance(cell := as_cell(value), str) else cell

    def may_change(column: pd.Series) -> bool:
        """Few columns do, and one search of all their text is quicker than one of each cell."""
        cells = column.dropna().to_numpy(dtype=object)
        if pd.api.types.infer_dtype(cells) != "string":
            return bool(len(cells))
        return re.search(f"(?m){pattern.pattern}", "\n".join(cells)) is not None

    texts = [str(name) for name, kind in table.dtypes.items() if not pd.api.types.is_numeric_dtype(kind)]
    return table.assign(**{name: table[name].astype(object).map(clean) for name in texts if may_change(table[name])})
