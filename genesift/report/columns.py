"""The key to a ranking's columns, and which of them a report shows at first."""

from dataclasses import dataclass

from genesift.model.ranking import Ranking

MEANINGS = {
    "rank": "its place in the ranking",
    "gene": "its symbol",
    "score": "higher is better",
    "probability": "the chance that it is the gene sought, if that is among those ranked, or in its locus",
    "locus": "the locus that it lies in",
    "locus_rank": "its place in that locus",
    "distance": "bases between it and the locus' position",
    "z": "standard deviations between its score and what shuffled values give it",
    "pvalue": "the p-value of its score, by permutation",
    "fdr": "the false discovery rate of that p-value",
    "log2fc": "its own change in expression, as a log2 ratio",
    "de_pvalue": "the p-value of its own change",
    "padj": "the p-value of its own change, adjusted for multiple tests",
    "statistic": "the test statistic of its own change",
    "known": "whether it is one of the known genes",
    "importance": "its importance in the module that picked it",
    "module": "the module that picked it or, if modules do not pick, its most enriched one",
    "has_disease": "whether it has a described disease",
    "disease": "its disease that matches best",
    "accession": "that disease's id",
    "matched": "how many of the observed terms that disease has",
    "matching": "the observed terms that the disease has",
    "related": "those of which it has a parent or a sibling",
    "not_matching": "the other observed terms",
    "contradicting": "the excluded terms that are usual in it",
    "mouse_matching": "observed terms that are like the phenotypes of its mouse mutants",
    "phenotype": "the log-odds from the phenotype",
    "expression": "the log-odds from the expression",
    "known_genes": "the log-odds from the known genes",
    "id": "its id in the graph, as taxon:gene",
    "name": "its full name",
    "chromosome": "its chromosome",
    "start": "its first base",
    "end": "its last base",
    "assembly": "the assembly of those positions",
    "reason": "the facts behind the largest parts of its score",
}
AT_FIRST = ("rank", "gene", "score", "probability", "locus", "locus_rank", "log2fc", "de_pvalue", "fdr", "reason")
LOWER_IS_BETTER = ("rank", "locus_rank", "distance", "pvalue", "fdr", "de_pvalue", "padj", "start", "end")


@dataclass(frozen=True)
class Column:
    """`best_first` is the direction of the first click on its heading."""

    name: str
    meaning: str
    is_number: bool
    is_part: bool
    is_shown: bool
    best_first: str


def columns_of(ranking: Ranking) -> list[Column]:
    table, parts = ranking.table.dropna(axis=1, how="all"), ranking.run.details.parts
    meanings = MEANINGS | {name: f"a part of the {ranking.run.details.total}: {text}" for name, text in parts.items()}
    shown = {*AT_FIRST, *["padj"] * ("de_pvalue" not in table), *["name"] * ("reason" not in table)}
    return [
        Column(
            name,
            meanings.get(name, ""),
            is_number=table[name].dtype.kind in "iuf",
            is_part=name in parts,
            is_shown=name in shown,
            best_first="desc" if table[name].dtype.kind in "iufb" and name not in LOWER_IS_BETTER else "asc",
        )
        for name in table.columns
    ]
