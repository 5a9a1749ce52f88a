"""What a heading in a table of results says: which value the column holds, on what scale, and for which contrast."""

import math
import re
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, TypeAlias

from genesift.genes.columns import plain
from genesift.genes.ids import mostly
from genesift.loader.table import Table

Role: TypeAlias = Literal["ratio", "pvalue", "padj", "statistic", "squared statistic", "mean"]

LOG = r"((neg(ative)?|minus|m|n)?(log(10|2)?|ln))?"
P = r"p(val(ue)?s?)?"
FOLD = r"(fc|fold(changes?)?|ratios?)"
CORRECTED = r"(adj(usted)?|corr(ected)?|fdr|bh|bonf(erroni)?|stepup)"
# Each is matched against a run of whole words. The longest run decides, and then the first pattern.
PATTERNS: list[tuple[Role, re.Pattern[str]]] = [
    ("ratio", re.compile(rf"(avg|average|mean)?((log(2|10|e)?|ln|lg){FOLD}|l2?fc|{FOLD}log(2|10)?)|avgdiff")),
    ("ratio", re.compile(r"(linear|signed)?(fc|foldchanges?|ratio)")),
    (
        "padj",
        re.compile(rf"{LOG}({CORRECTED}+{P}|{P}{CORRECTED}+|fdr(stepup)?|q(val(ue)?s?)?|falsediscoveryrate(qvalue)?)"),
    ),
    ("pvalue", re.compile(rf"{LOG}(raw|nominal|unadjusted)?{P}")),
    ("statistic", re.compile(r"(test|wald|t|z)?stat(s|istic)?|t|z|[tz](score|value)")),
    ("squared statistic", re.compile(r"f|lr")),
    ("mean", re.compile(r"basemean|aveexpr|logcpm|mean(obs)?")),
]
# For a heading whose words run together, such as logFCday3.
GLUED: list[tuple[Role, re.Pattern[str]]] = [
    ("ratio", re.compile(r"(?i)log2?(fc|foldchange|ratio)(?!se)")),
    ("padj", re.compile(r"(?i)padj|adjpval(ue)?|pval(ue)?adj")),
    ("pvalue", re.compile(r"(?i)pval(ue)?")),
]
UNCERTAINTY = re.compile(r"(?i)(?<![a-z])(se|sd|std|stderr|err(or)?|ci|var|lower|upper|rank|threshold|cutoff)(?![a-z])")
MOST_WORDS = 20


@dataclass(frozen=True)
class Heading:
    """What a column's heading says about its values.

    `stem` is the plain text that gave the role, such as `log2fc`, and `label` is the rest, such as `KO vs WT`.
    """

    role: Role
    stem: str
    label: str

    @property
    def is_weak(self) -> bool:
        """T_1 could be a statistic or a sample, and mean_KO the mean of a contrast or of a group."""
        return bool(self.label) and self.role != "ratio" and (len(self.stem) <= 2 or self.role == "mean")

    @property
    def log_base(self) -> float | None:
        """The base of the logarithm that the heading claims, or None for a linear value."""
        if self.stem in ("avglogfc", "avgdiff", "b") or re.search("ln|loge", self.stem):
            return math.e  # Seurat before version 4, and sleuth.
        if not re.search("log|lg|^l2?fc", self.stem):
            return None
        return 2 if "log2" in self.stem or (self.role == "ratio" and "10" not in self.stem) else 10


def parse_heading(text: str) -> Heading | None:
    words = list(re.finditer(r"[^\W_]+", text))[:MOST_WORDS]
    runs = [(words[first].start(), words[stop - 1].end()) for first, stop in combinations(range(len(words) + 1), 2)]
    stems = sorted(((plain(text[start:end]), start, end) for start, end in runs), key=lambda run: -len(run[0]))
    whole = [(role, start, end) for stem, start, end in stems for role, pattern in PATTERNS if pattern.fullmatch(stem)]
    glued = [(role, *found.span()) for role, pattern in GLUED if (found := pattern.search(text))]
    # In "mean log2FC of KO" and "p-value of the ratio", the mean and the ratio only qualify the value.
    ordered = sorted(whole or glued, key=lambda each: each[0] == "mean" or plain(text[each[1] : each[2]]) == "ratio")
    if not ordered:
        return None
    role, start, end = ordered[0]
    label = " ".join(f"{text[:start]} {text[end:]}".split()).strip(" _.,:;-−()[]")
    if role == "ratio" and UNCERTAINTY.search(label):
        return None
    if role == "pvalue" and re.search(rf"(?i)(?<![a-z]){CORRECTED}(?![a-z])", label):
        role = "padj"
    return Heading(role, plain(text[start:end]), label)


def headings_of(table: Table) -> dict[int, Heading]:
    """The heading of each column of numbers that has a role."""
    if not table.has_header:
        return {}
    parsed = {position: parse_heading(name) for position, name in enumerate(table.names)}
    # sleuth's b is its effect. limma's B, which has no se_b beside it, is not.
    if table.find("seb") is not None and (effect := table.find("b")) is not None:
        parsed[effect] = Heading("ratio", "b", "")
    if table.find("logfoldchanges") is not None and (scores := table.find("scores")) is not None:
        parsed[scores] = Heading("statistic", "scores", "")
    # Numbers in a spelling that we cannot read keep their role, so that the error names them.
    has_numbers = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*").fullmatch
    return {
        position: each
        for position, each in parsed.items()
        if each and (table.is_numeric(position, if_empty=True) or mostly(table.sample(position), has_numbers))
    }


def value_columns(table: Table) -> set[int]:
    return {position for position, heading in headings_of(table).items() if not heading.is_weak}


def label_key(label: str) -> str:
    """`KO vs. WT`, `KO_vs_WT` and `KO/WT` are one contrast."""
    return re.sub(r"(?<![^\W_])(vs|versus)(?![^\W_])|[\W_]", "", label.casefold())
