"""The contrasts in a file of results: one on each sheet, in each group of columns, or in each group of rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.genes.columns import plain
from genesift.loader.document import Document
from genesift.loader.expression.column_groups import ColumnGroup, Columns, column_groups
from genesift.loader.expression.directions import directions_in, split_direction
from genesift.loader.expression.headings import label_key
from genesift.loader.id_columns import ANNOTATIONS, id_columns, names_ids
from genesift.loader.soft import SIGNATURE
from genesift.loader.table import Table, listed

ALL = "all"
MOST_CONTRASTS = 1000
# Columns that name each row's contrast. Under any other heading, it takes repeated genes to show that.
CONTRAST_COLUMNS = r"(seurat)?cluster(id|name|s)?|contrast(name)?|comparison|cell(type|class)|sample[12]"
LIKELY_CONTRAST_COLUMNS = r"group|condition|treatment|tissue|time(point)?|coef(ficient)?|term"
DESEQ2_COLUMNS = ("gene", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj")


@dataclass(frozen=True, eq=False)
class Part:
    """Some `rows` of a table, or all, and the columns to read. `sign` is -1 on a sheet of genes that go down."""

    name: str
    table: Table
    columns: ColumnGroup
    rows: Flags | None = None
    sign: int = 0

    @property
    def own_rows(self) -> Table:
        return self.table if self.rows is None else self.table.where(self.rows)


@dataclass(frozen=True, eq=False)
class Contrast:
    """One comparison, in one part or in an upper and a lower half. A file's only contrast may have no name."""

    name: str
    parts: Sequence[Part]
    notes: Sequence[str] = ()


def contrasts_in(sheets: Sequence[Document], columns: Columns) -> list[Contrast]:
    tables, notes = _tables(sheets, columns)
    parts = [
        replace(part, name=" ".join(filter(None, [table.document.sheet * (len(tables) > 1), group.name, part.name])))
        for table, groups in tables
        for group in groups
        for part in _row_groups(table, group)
    ]
    return [replace(contrast, notes=[*notes, *contrast.notes]) for contrast in _joined_halves(parts)]


def choose_contrasts(offered: list[Contrast], wanted: Sequence[str]) -> list[Contrast]:
    """By name in any spelling, by a part that only one name has, or by number. `all` takes each."""
    document, names = offered[0].parts[0].table.document, [contrast.name for contrast in offered]
    if not wanted and len(offered) > 1:
        raise document.error(
            f"it holds {len(offered)} contrasts: {listed(names, 40)}. Choose with ‹contrast›, which takes several, "
            "or give ‹contrast=all› for a run of each."
        )
    chosen = []
    for text in wanted:
        key = label_key(text)
        found = [contrast for contrast in offered if contrast.name == text] or [
            contrast for contrast in offered if label_key(contrast.name) == key
        ]
        if not found and key == ALL:
            chosen += offered
            continue
        if not found and not any(map(str.isdigit, names)):
            found = [contrast for number, contrast in enumerate(offered, 1) if str(number) == text.strip()]
        if not found and not key.isdigit():
            found = [contrast for contrast in offered if key and key in label_key(contrast.name)]
        if len(found) != 1:
            holds = listed(names, 40) if any(names) else "one, without a name, so leave ‹contrast› out"
            raise document.error(f"'{text}' does not name one of its contrasts. It holds {holds}.")
        chosen += found
    return list(dict.fromkeys(chosen)) or offered


def _tables(sheets: Sequence[Document], columns: Columns) -> tuple[list[tuple[Table, list[ColumnGroup]]], list[str]]:
    """The sheets that hold results, with their columns, and notes on the others."""
    tables, errors, notes = [], {}, []
    for sheet, whole in zip(sheets, _excerpts(sheets), strict=True):
        try:
            if whole:
                notes.append(f"Left out the sheet '{sheet.sheet}', whose rows are all in '{whole}' too.")
                continue
            table, assumed = _read(sheet)
            tables.append((table, column_groups(table, columns)))
            notes += assumed
        except GenesiftError as error:
            errors[sheet] = error
    if not tables:
        raise errors[max(errors, key=lambda sheet: len(sheet.column_numbers))]
    for sheet, cause in errors.items():
        notes.append(f"Left out the sheet '{sheet.sheet}': {str(cause).removeprefix(sheet.name).lstrip(',: ')}")
    # A sheet of sample sizes also has one number in a row, but it is no ranked list.
    if any(groups[0].headings for _, groups in tables):
        notes += [f"Left out the sheet '{t.document.sheet}': it has no ratios." for t, g in tables if not g[0].headings]
        tables = [(table, groups) for table, groups in tables if groups[0].headings]
    return tables, notes


def _excerpts(sheets: Sequence[Document]) -> list[str]:
    """For each sheet, the name of a larger one that holds all of its rows, or ''."""
    lines = [frozenset(line for _, line in sheet.lines()) if len(sheets) > 1 else frozenset() for sheet in sheets]
    return [next((whole.sheet for whole, more in zip(sheets, lines, strict=True) if own < more), "") for own in lines]


def _read(document: Document) -> tuple[Table, list[str]]:
    if re.match(SIGNATURE, document.head[0]):
        raise document.error(
            "this GEO file holds samples or probes, not results. Give it to ‹expression› or `load ids`."
        )
    table = Table.read(document)
    if table.has_header or not _is_deseq2(table):
        return table, []
    assumed = f"It has no header, and its values fit DESeq2's columns, so it is read as: {', '.join(DESEQ2_COLUMNS)}."
    return table.named(*DESEQ2_COLUMNS), [assumed]


def _is_deseq2(table: Table) -> bool:
    """Galaxy writes DESeq2's table without its header."""
    positions = range(1, len(DESEQ2_COLUMNS))
    if table.layout.width < len(DESEQ2_COLUMNS) or not all(table.is_numeric(each, if_empty=True) for each in positions):
        return False
    mean, _, error, _, pvalue, padj = map(table.numbers, positions)
    return not ((mean < 0) | (error < 0) | (pvalue < 0) | (padj < 0.99 * pvalue) | (padj > 1) | (pvalue > 1)).any()


def _row_groups(table: Table, group: ColumnGroup) -> list[Part]:
    """The contrasts that are stacked in one group of columns."""
    lead = (group.choices.get("ratio") or group.choices["statistic"])[0]
    # Files that were joined end to end keep their headers.
    is_header = table.holds(lead, table.names[lead])
    labels = pd.Series(np.cumsum(is_header) + 1).astype(str)[~is_header] if is_header.any() else None
    table = table.where(~is_header) if is_header.any() else table
    if positions := _contrast_columns(table, group):
        group = replace(group, others=[position for position in group.others if position not in positions])
        # Cuffdiff's ratio is sample_2 over sample_1.
        is_pair = [plain(table.names[position]) for position in positions] == ["sample1", "sample2"]
        first, *rest = (_filled(table, position) for position in (positions[::-1] if is_pair else positions))
        labels = first.str.cat(pd.concat(rest, axis=1), sep=" vs " if is_pair else " ") if rest else first
    if labels is None:
        return [Part("", table, group)]
    codes, names = pd.factorize(labels)
    if len(names) > MOST_CONTRASTS:
        raise table.document.error(f"it has more than the limit of {MOST_CONTRASTS:,} contrasts.")
    order = sorted(enumerate(names), key=lambda each: [part.zfill(20) for part in re.findall(r"\d+|\D+", each[1])])
    return [Part(name, table, group, codes == code) for code, name in order]


def _contrast_columns(table: Table, group: ColumnGroup) -> list[int]:
    """The columns that together name each row's contrast."""
    labelling = [
        position
        for position in group.others
        if not names_ids(table.names[position]) and directions_in(table, position) is None
    ]
    is_scanpy = table.find("logfoldchanges") is not None
    headed = set(table.find_all(CONTRAST_COLUMNS + "|group" * is_scanpy))
    chosen = sorted((position for position in labelling if position in headed), key=table.names.__getitem__)
    few_values = [
        position
        for position in labelling
        if position not in chosen
        and not re.fullmatch(ANNOTATIONS, plain(table.names[position]))
        and 2 * len(set(table.sample(position))) <= len(table.sample(position)) + 1
    ]
    return chosen + next(_explaining_repeats(table, group, chosen, few_values[:10]), [])


def _explaining_repeats(
    table: Table, group: ColumnGroup, chosen: list[int], possible: list[int]
) -> Iterator[list[int]]:
    """Sets of one or two further columns within whose values the repeated ids of the table no longer repeat."""
    if not possible:
        return
    codes = {position: table.text(position, optional=True).cat.codes for position in (*chosen, *possible)}
    likely = set(table.find_all(LIKELY_CONTRAST_COLUMNS))
    numbers = {position for position in possible if table.is_numeric(position)}
    keys = [position for position in group.others if position not in {*chosen, *numbers}] or group.others
    for _, ids in id_columns(table, keys).columns.items():
        rows = pd.DataFrame({**codes, -1: ids.cat.codes})[ids.notna()]
        repeats = rows.duplicated([-1, *chosen]).sum()
        for size in (1, 2) if repeats else ():
            for extra in combinations(sorted(possible, key=lambda position: position not in likely), size):
                is_telling = likely.issuperset(extra) or repeats >= max(2, len(rows) / 5)
                # There are fewer contrasts than genes. Otherwise `ids` is no column of genes.
                is_coarser = all(rows[position].nunique() <= rows[-1].nunique() for position in extra)
                if is_telling and is_coarser and rows.duplicated([-1, *chosen, *extra]).sum() <= repeats / 5:
                    yield list(extra)


def _filled(table: Table, position: int) -> pd.Series:
    """A supplement may name a contrast only in its first row."""
    names = table.text(position, optional=True, missing=("",)).astype("string")
    return names.str.replace(r"^(\d+)\.0$", r"\1", regex=True).ffill().fillna("(blank)").astype(object)


def _joined_halves(parts: list[Part]) -> Iterator[Contrast]:
    """Parts named Up and Down, or KO_up and KO_down, are one contrast."""
    named = [split_direction(part.name) for part in parts]
    counts = Counter((sign, label_key(rest)) for sign, rest in named)
    if not any(sign for sign, _ in named) and _are_opposite(parts):
        yield _of_halves(" and ".join(part.name for part in parts), parts)
        return
    for part, (sign, rest) in zip(parts, named, strict=True):
        key = label_key(rest)
        if not sign or (counts[1, key], counts[-1, key]) != (1, 1):
            yield Contrast(part.name, [part])
        elif sign > 0:
            lower = next(
                other for other, (way, text) in zip(parts, named, strict=True) if (way, label_key(text)) == (-1, key)
            )
            is_taken = not rest or counts[0, key]
            name = f"{part.name} and {lower.name}" if is_taken else rest
            yield _of_halves(name, [replace(part, sign=1), replace(lower, sign=-1)])


def _of_halves(name: str, halves: list[Part]) -> Contrast:
    return Contrast(name, halves, [f"Read '{halves[0].name}' and '{halves[1].name}' as the halves of one result."])


def _are_opposite(parts: list[Part]) -> bool:
    """Whether these are two sheets of different genes, which all rise on one and all fall on the other."""
    if len(parts) != 2 or parts[0].table is parts[1].table or parts[0].table.names != parts[1].table.names:
        return False
    if (ratio := parts[0].columns.column(parts[0].table, "ratio")) is None:
        return False
    signs = [set(np.sign(values[np.abs(values) > 0])) for values in (part.table.numbers(ratio) for part in parts)]
    first, second = (set(id_columns(part.table, part.columns.others).columns.iloc[:, 0].dropna()) for part in parts)
    return signs in ([{1}, {-1}], [{-1}, {1}]) and first.isdisjoint(second)
