"""A finished ranking, fresh or read back from the graph."""

import html
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath

import pandas as pd

from genesift.api.database import Database
from genesift.errors import GenesiftError
from genesift.graph import runs
from genesift.graph.runs import Run, Scores
from genesift.loader.species import name_of
from genesift.ranking import modules, network
from genesift.ranking.modules.importance import PARTS as MGOGP_PARTS
from genesift.ranking.modules.parts import PARTS as CONSENSUS_PARTS

GENE_FACTS = ["gene", "id", "name", "chromosome", "start", "end"]
# Each property on 20,000 relationships costs time, so the rest stays in the run's tables.
ON_RANKED = ["rank", "score", "z", "pvalue", "fdr", "known", "module", "importance", *MGOGP_PARTS, *CONSENSUS_PARTS]
RUN_PROPERTIES = [
    *ON_RANKED,
    *("size", "ncr", "ecr"),
    *(name for method in [*network.METHODS, *modules.METHODS] for name in runs.node_properties(method).values()),
]


@dataclass(frozen=True, eq=False)
class Ranking:
    """`table` has every ranked gene, best first, and starts with the columns `rank`, `gene` and `score`."""

    run: Run
    tables: Mapping[str, pd.DataFrame]

    @property
    def name(self) -> str:
        """Empty if the run was not stored."""
        return self.run.name

    @property
    def contrast(self) -> str | None:
        """The contrast that was ranked, if the table names it."""
        return self.run.details.settings.get("contrast")

    @property
    def table(self) -> pd.DataFrame:
        return self.tables["genes"]

    @property
    def unmatched(self) -> pd.DataFrame:
        """Each input id that was not used, with the reason."""
        return self.tables["unmatched"]

    @property
    def modules(self) -> pd.DataFrame:
        """The modules of a module run, most important first."""
        return self._of_modules("modules")

    @property
    def members(self) -> pd.DataFrame:
        """Each module's own ranking of its genes."""
        return self._of_modules("members")

    @property
    def parameters(self) -> pd.DataFrame:
        given = {**self.run.parameters, **self.run.details.settings, "candidates": None}
        rows = [
            (name, ", ".join(value) if isinstance(value, list) else str(value))
            for name, value in given.items()
            if value not in (None, [])
        ]
        return pd.DataFrame(rows, columns=["parameter", "value"])

    @property
    def provenance(self) -> pd.DataFrame:
        """The input files and the sources, with their checksums. Folders are left out, since reports get shared."""
        details = self.run.details
        rows = [("input", PurePath(name).name, "", sha256) for name, sha256 in details.inputs.items()]
        rows += [(source.kind, source.file, source.version or "", source.sha256) for source in details.sources]
        return pd.DataFrame(rows, columns=["kind", "file", "version", "sha256"])

    @property
    def title(self) -> str:
        named = f"Run {self.name}: " if self.name else ""
        settings = self.run.details.settings
        about = "".join(f", {name} {settings[name]}" for name in ("contrast", "assembly") if name in settings)
        return f"{named}{len(self.table):,} {name_of(self.run.species)} genes ranked by {self.run.method}{about}"

    def top(self, count: int = 10) -> pd.DataFrame:
        """The best genes, with the columns that fit on a screen."""
        hidden = ["id", "chromosome", "start", "end", "statistic", "reason", "assembly", *self.run.details.parts]
        if "padj" in self.table and self.table["padj"].isna().all():
            hidden.append("padj")
        return self.table.head(count).drop(columns=hidden, errors="ignore")

    def worth_showing(self, count: int) -> pd.DataFrame:
        """The best genes. Known genes rank high by being known, so they take at most a fifth of the places."""
        known = self.table.get("known", pd.Series(False, self.table.index))
        return self.table[~known | (known.cumsum() <= max(1, count // 5))].head(count)

    def stored(self, db: Database, replace_run: bool, new_genes: pd.DataFrame | None = None) -> "Ranking":
        scores = Scores(self.table.set_index("id").filter(ON_RANKED))
        if "modules" in self.tables:
            ranked = self.modules.set_index("id").drop(columns="module").rename(columns={"importance": "score"})
            scores = replace(scores, modules=ranked)
        if new_genes is not None:
            scores = replace(scores, new_genes=new_genes)
        return replace(self, run=runs.store(db.connection, self.run, scores, self.tables, replace_run))

    def __repr__(self) -> str:
        return f"{self.title}\n{self.top().to_string(index=False, max_colwidth=40)}"

    def _repr_html_(self) -> str:
        return f"<p><b>{html.escape(self.title)}</b></p>{self.top().to_html(index=False, na_rep='')}"

    def _of_modules(self, name: str) -> pd.DataFrame:
        if name not in self.tables:
            raise GenesiftError(f"{self.run.method} ranks no modules.")
        return self.tables[name]


def run_name(name: str | None) -> str:
    if name is not None and not 0 < len(name.strip()) <= 200:
        raise GenesiftError("A run's name must have 1 to 200 characters.")
    return (name or "").strip()


def with_gene_facts(scores: pd.DataFrame, genes: pd.DataFrame) -> pd.DataFrame:
    """A ranking's table, from `scores` that are indexed by gene position and in order."""
    facts = (
        genes.iloc[scores.index]
        .rename(columns={"symbol": "gene"})[GENE_FACTS]
        .astype({"start": "Int64", "end": "Int64"})
    )
    parts = [scores[["rank"]], facts[["gene"]], scores.drop(columns="rank"), facts.drop(columns="gene")]
    return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
