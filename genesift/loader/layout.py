"""Where a table starts in its file, and what separates its cells."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, takewhile

from genesift.genes.columns import headings, id_kind, plain
from genesift.loader.document import MAX_LINE_LENGTH, Document

SAMPLE_LINES = 200
MAX_TITLE_LINES = 30
NO_DELIMITER = "\x1f"
SPREADSHEET_ERRORS = (
    *("#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#spill!", "#calc!", "#error!", "err:502"),
    *("#nv", "#wert!", "#zahl!", "#bezug!", "#valeur!", "#nombre!", "#n/d", "#¡div/0!", "#¡valor!", "#¡num!"),
)
MISSING = ("", "na", "n/a", "nan", "null", "none", "<na>", "-", "--", "---", ".", *SPREADSHEET_ERRORS)
# Spreadsheets write errors such as #N/A and #REF! into cells, and those are not comments.
COMMENT = r"^(?:!|```|#(?:$|[^A-Z]|[A-Z]+(?:$|[^A-Z/!?])))"
# What a genome browser reads above the rows of a BED file.
BROWSER_LINE = re.compile(r"track\s+\w+=|browser\s+(position|hide|pack|dense|full)\b")
NAMES_ROWS = re.compile(r"gene|id$|name|symbol|probe|transcript|locus|feature|sample")
NUMBER = re.compile(r"[-+−]?((\d[\d,.]*|\.\d+)([eE][-+]?\d+)?|[Ii]nf)")

csv.field_size_limit(2 * MAX_LINE_LENGTH)


@dataclass(frozen=True)
class Layout:
    """Where the table in a file starts, and how its lines are split.

    `header` is None where the table has none. `titles` counts the lines of text above the table.

    `above` has the cells of the line over the header, where a supplement names its groups of columns.
    """

    delimiter: str
    width: int
    header: list[str] | None
    first_line: int
    titles: int = 0
    quoted: bool = True
    above: tuple[str, ...] = ()


def split(line: str, delimiter: str, quoted: bool = True) -> list[str]:
    if delimiter == " ":
        line = " ".join(line.split())
    rows = csv.reader([line], delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    return [cell.strip() for cell in next(rows, [])]


def find_layout(document: Document) -> Layout:
    if document.has_header is not None:
        first = split(document.head[0], "\t")
        return Layout("\t", max(1, len(first)), first if document.has_header else None, 1 + document.has_header)
    lines = {
        number: line
        for number, line in enumerate(document.head, document.first_line)
        if line.strip(' \t,;"') and not line.startswith("!") and not BROWSER_LINE.match(line)
    }
    content = dict(islice(((n, line) for n, line in lines.items() if not is_comment(line)), SAMPLE_LINES))
    if not content:
        raise document.error("there is nothing in it but comments.")
    delimiter = _delimiter(list(content.values()))
    rows = {number: split(line, delimiter) for number, line in content.items()}
    width = _usual_width(list(rows.values()))
    start = _first_table_line(rows, width)
    titles = sum(number < start for number in rows)
    body = [cells for number, cells in rows.items() if number > start]
    above = [line for number, line in lines.items() if number < start]
    if above and is_comment(above[-1]) and not headings(rows[start]):
        comment = split(above[-1].lstrip("# "), delimiter)
        if _heads(comment, width) and (
            headings(comment) or not _is_header(rows[start], body) or any(map(NUMBER.fullmatch, rows[start]))
        ):
            return Layout(delimiter, len(comment), comment, start, titles)
    if _is_header(rows[start], body):
        header = _fitted(rows[start], body, width)
        return Layout(delimiter, len(header), header, start + 1, titles, above=tuple(rows.get(start - 1, ())))
    return Layout(delimiter, width, None, start, titles)


def is_comment(line: str) -> bool:
    return bool(re.match(COMMENT, line.lstrip('"')))


def _delimiter(lines: list[str]) -> str:
    """The mark that splits most lines into the same number of cells. Gene lists have none."""
    if re.fullmatch(r"\w+", lines[0].strip()) and headings(lines[:1]) and not re.search("[\t;]", "".join(lines)):
        return NO_DELIMITER
    lines = lines[len(lines) // 3 :]  # Titles are at the top.
    if sum("\t" in line.strip() for line in lines) * 2 >= len(lines):
        return "\t"
    agreement = {}
    for mark, least in ((";", 2), (",", 2), ("|", 3), (" ", 2)):
        width, count = Counter(len(split(line, mark)) for line in lines).most_common(1)[0]
        if width >= least and count * 2 >= len(lines):
            agreement[mark] = count
    return max(agreement, key=lambda mark: agreement[mark], default=NO_DELIMITER)


def _usual_width(rows: list[list[str]]) -> int:
    counts = Counter(map(len, rows[len(rows) // 3 :]))
    return max(counts, key=lambda width: (counts[width], width))


def _first_table_line(rows: dict[int, list[str]], width: int) -> int:
    """The first full line, unless it is prose or half empty, and a line below it has more familiar headings."""
    usual = sorted(sum(map(bool, cells)) for cells in rows.values())[len(rows) // 2]
    full = [
        number
        for number, cells in islice(rows.items(), MAX_TITLE_LINES)
        if len(cells) >= width - 1 and (sum(map(bool, cells)) >= min(2, usual) or _lacks_corner(cells))
    ] or list(rows)
    possible = []
    for number in full:
        possible.append(number)
        cells = rows[number]
        is_plain = len(cells) <= width and not re.search("[ :=]", "".join(cells)) and sum(map(bool, cells)) >= usual
        if is_plain or sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > 1:
            break
    seen = Counter(cell for cells in rows.values() for cell in set(cells))
    return max(possible, key=lambda number: sum(seen[cell] == 1 for cell in headings(rows[number])))


def _lacks_corner(cells: list[str]) -> bool:
    return len(cells) > 1 and not cells[0] and all(cells[1:])


def _is_header(cells: list[str], body: list[list[str]]) -> bool:
    """A header has a familiar name that the rows do not repeat, or a name where they have numbers."""
    if any(sum(cell in row and row != cells for row in body) == 0 for cell in headings(cells)):
        return True
    for position, cell in enumerate(cells):
        below = [row[position] for row in body if position < len(row) and row[position].lower() not in MISSING]
        is_name = cell.lower() not in MISSING and not NUMBER.fullmatch(cell)
        if is_name and below and all(map(NUMBER.fullmatch, below)) and len(cells) > 1:
            return True
    return _lacks_corner(cells)


def _heads(comment: list[str], width: int) -> bool:
    return width <= len(comment) <= width + 1 and (width > 2 or bool(headings(comment)))


def _fitted(header: list[str], body: list[list[str]], width: int) -> list[str]:
    """R writes no heading over the row names, so its header is one cell short. A spreadsheet then pads it."""
    if body and len(header) == width - 1:
        named = max(position for position, name in enumerate(header, 1) if name or position == 1)
        return ["", *header] if any(any(row[named:]) for row in body) else [*header, ""]
    named = len(list(takewhile(bool, header)))
    is_padded = 0 < named < len(header) == width and not any(header[named:])
    rows = [row for row in body if len(row) == width]
    if is_padded and rows and all(row[named] for row in rows) and _starts_with_row_names(header[:named], rows):
        return ["", *header[:-1]]
    return header


def _starts_with_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """Whether the first column holds names or ids that its heading does not fit, so that each heading is one off."""
    columns = [[cell for cell in column if cell.lower() not in MISSING] for column in zip(*rows, strict=True)]
    is_text = [not all(map(NUMBER.fullmatch, column)) for column in columns]
    stems = [re.sub(r"\d", "", name) for name in header]
    # One of several headings like it, such as Sample1, is not that of the ids.
    if (id_kind(header[0]) or NAMES_ROWS.search(plain(header[0]))) and stems.count(stems[0]) == 1:
        return False
    if any(id_kind(name) and is_text[place] and not is_text[place + 1] for place, name in enumerate(header)):
        return False
    are_ids = is_text[0] or (all(map(str.isdigit, columns[0])) and not any(is_text))
    return are_ids and len(set(columns[0])) > 0.9 * len(rows)
