"""Which columns of a table of results belong together, where it has several contrasts side by side."""

import re
from collections import Counter
from dataclasses import dataclass, field

from genesift.genes.columns import plain
from genesift.loader.expression.headings import Heading, Role, headings_of, label_key
from genesift.loader.id_columns import holds_whole_numbers, names_ids
from genesift.loader.table import Table, listed

# Labels of another estimate of the same contrast.
VARIANT = re.compile(r"((un)?shr[ui]nk(en|age)?|raw|mle|map|apeglm|ashr|normal|abs(olute)?)+")
OPTIONS: dict[Role, str] = {"ratio": "‹log2fc_column›", "pvalue": "‹pvalue_column›", "statistic": "‹stat_column›"}


@dataclass(frozen=True)
class Columns:
    """The user's word on which column is which, by heading or by number."""

    gene: str | int | None = None
    log2fc: str | int | None = None
    pvalue: str | int | None = None
    statistic: str | int | None = None

    def positions(self, table: Table) -> dict[Role, int]:
        named: dict[Role, str | int | None] = {"ratio": self.log2fc, "pvalue": self.pvalue, "statistic": self.statistic}
        return {role: table.chosen(name) for role, name in named.items() if name is not None}


@dataclass(frozen=True, eq=False)
class ColumnGroup:
    """One contrast's columns. `choices` has those that fit each role, and `others` those that may name its genes."""

    name: str
    choices: dict[Role, list[int]]
    others: list[int]
    headings: dict[int, Heading]
    notes: list[str] = field(default_factory=list)

    def column(self, table: Table, role: Role) -> int | None:
        found = self.choices.get(role, [])
        if len(found) > 1 and role in OPTIONS:
            names = listed([table.label(position) for position in found])
            raise table.document.error(f"the columns {names} all fit. Choose one with {OPTIONS[role]}.")
        return found[0] if found else None


def column_groups(table: Table, columns: Columns) -> list[ColumnGroup]:
    """A group for each contrast, or for the one whose column the user named."""
    headings, named = headings_of(table), columns.positions(table)
    labels = _labels(table, headings)
    leads = _leading_columns(headings, labels)
    keys = [labels[lead][0] for lead in leads]
    if (lead := named.get("ratio")) is not None:
        if lead not in headings or headings[lead].role != "ratio":
            headings[lead] = Heading("ratio", "", "")
            labels[lead] = labels.get(lead) or (_key_in(table.names[lead], [key for key, _ in labels.values()]), "")
        leads = [lead]
    elif picked := [lead for lead in leads for position in named.values() if labels.get(position) == labels[lead]]:
        leads = picked[:1]
    if not leads:
        return [_ranked_list(table, headings, named)]
    rivals = {lead: [key for key in keys if key != labels[lead][0] and len(keys) > 1] for lead in leads}
    return [_group(table, headings, labels, lead, rivals[lead], named) for lead in leads]


def _labels(table: Table, headings: dict[int, Heading]) -> dict[int, tuple[str, str]]:
    """The key and the name of the contrast of each column that has a role or a repeated heading."""
    labels = {position: (label_key(heading.label), heading.label) for position, heading in headings.items()}
    names = [plain(name) for name in table.names]
    repeats = Counter(names[position] for position, heading in headings.items() if heading.role == "ratio")
    repeats = repeats or Counter(names[position] for position, each in headings.items() if each.role == "statistic")
    heading, count = max(repeats.items(), key=lambda each: each[1], default=("", 0))
    if count < 2:
        return labels
    # The second p-value goes with the second ratio. Only the line above the header can say what they are called.
    above = [*table.layout.above, *[""] * len(names)][: len(names)]
    spans = [next(filter(None, reversed(above[: position + 1])), "") for position in range(len(names))]
    titles = [spans[position] for position, name in enumerate(names) if name == heading]
    if not all(titles) or len(set(titles)) < count:
        titles = [cell for cell in above if cell]
    if len(set(titles)) != count:
        titles = [str(number + 1) for number in range(count)]
    for position, name in enumerate(names):
        if names.count(name) == count:
            title = titles[names[:position].count(name)]
            labels[position] = label_key(title), title
        elif position in headings and spans[position] in titles:
            labels[position] = label_key(spans[position]), spans[position]
    return labels


def _leading_columns(headings: dict[int, Heading], labels: dict[int, tuple[str, str]]) -> list[int]:
    """Each contrast's ratio or, in a table without ratios, its statistic."""
    ratios = [position for position, heading in headings.items() if heading.role == "ratio"]
    possible = ratios or [p for p, heading in headings.items() if heading.role == "statistic" and not heading.is_weak]

    def order(position: int) -> tuple[bool, bool, bool]:
        """A log before a linear ratio, a bare heading before one such as "GC ratio", and a signed one first."""
        key = labels[position][0]
        return headings[position].log_base is None, bool(key), key.startswith("abs")

    tested = {labels[position][0] for position, heading in headings.items() if heading.role not in ("ratio", "mean")}
    leads: dict[str, int] = {}
    for position in sorted(possible, key=lambda position: (order(position), plain(headings[position].stem))):
        key = labels[position][0]
        if order(position) == min(map(order, possible)) or (key and key in tested) or key.isdigit():
            leads.setdefault(key, position)
    return sorted(leads.values())


def _group(
    table: Table,
    headings: dict[int, Heading],
    labels: dict[int, tuple[str, str]],
    lead: int,
    rivals: list[str],
    named: dict[Role, int],
) -> ColumnGroup:
    """The columns that go with `lead`. `rivals` are the keys of the table's other contrasts."""
    key, name = labels[lead]
    foreign = {
        position
        for position, heading in enumerate(table.names)
        if (labels[position][0] if position in labels else _key_in(heading, [key, *rivals]) or key) in rivals
    }
    # pandas numbers repeated headings, so `gene` is the first contrast's where the second has `gene.1`.
    names = [label_key(heading) for heading in table.names]
    foreign |= {position for position, stem in enumerate(names) if key and "" in rivals and stem + key in names}
    for position in foreign & set(named.values()):
        if labels.get(position, ("",))[0]:
            raise table.document.error(f"{table.label(position)} is of another contrast than {table.label(lead)}.")
    # Beside several ratios, a test without a label is of all of them together, as edgeR and limma write it.
    is_alone = all(VARIANT.fullmatch(other) for other in rivals if other) and (not key or "" not in rivals)
    choices: dict[Role, list[int]] = {}
    for role in {heading.role for heading in headings.values()}:
        fitting = [position for position, heading in headings.items() if heading.role == role]
        own = [position for position in fitting if labels[position][0] == key]
        bare = [position for position in fitting if not labels[position][0] and (is_alone or role == "mean")]
        rest = [position for position in fitting if not headings[position].is_weak and not rivals]
        choices[role] = own or bare or (rest if role == "pvalue" or len(rest) == 1 else [])
    choices |= {headings[lead].role: [lead]} | {role: [position] for role, position in named.items()}
    has_tests = any(heading.role in ("pvalue", "padj") for heading in headings.values())
    notes = []
    if has_tests and not choices.get("pvalue") and not choices.get("padj"):
        notes.append(f"No column of p-values belongs to {table.label(lead)} alone, so none is used.")
    values = {position for position, heading in headings.items() if not heading.is_weak} | set(named.values())
    values |= {position for found in choices.values() for position in found}
    others = [position for position in range(table.layout.width) if position not in values | foreign]
    return ColumnGroup(name or table.label(lead) if rivals else "", choices, others, headings, notes)


def _ranked_list(table: Table, headings: dict[int, Heading], named: dict[Role, int]) -> ColumnGroup:
    """A table without a familiar ratio or statistic, which must have one number for each gene."""
    positions = range(table.layout.width)
    if "statistic" in named:
        headings[named["statistic"]] = Heading("statistic", "stat", "")
        labels = {position: (label_key(heading.label), heading.label) for position, heading in headings.items()}
        return _group(table, headings, labels, named["statistic"], [], named)
    numeric = [position for position in positions if table.is_numeric(position)]
    scores = [position for position in numeric if not names_ids(table.names[position])]
    fractional = [position for position in scores if not holds_whole_numbers(table, position)]
    if len(numeric) == len(positions) and len(fractional) == 1:
        scores = fractional
    elif len(scores) > 1:
        counters = {*({0} - set(fractional)), *table.find_all("rank|order|no|row|index|x|unnamed0|")}
        scores = [position for position in scores if position not in counters]
    if (
        len(scores) != 1
        or named
        or any(each.role in ("pvalue", "padj") and not each.is_weak for each in headings.values())
    ):
        advice = "If one does, name it with ‹log2fc_column›. Otherwise give a matrix of samples to ‹expression›."
        raise table.lacks("a log2 ratio or a test statistic", advice)
    return ColumnGroup("", {"ratio": scores}, [position for position in positions if position not in scores], {})


def _key_in(heading: str, keys: list[str]) -> str:
    """The contrast that an unfamiliar heading starts or ends with, such as KO in gene_KO, or else ''."""
    words = re.findall(r"[^\W_]+", heading)
    ends = {label_key(" ".join(part)) for cut in range(1, len(words)) for part in (words[:cut], words[cut:])}
    return max(ends & set(keys), key=len, default="")
