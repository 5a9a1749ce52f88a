"""A finished ranking, fresh or read back from the graph."""

import html
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError
from genesift.model.run import Run
from genesift.model.species import name_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

TERM_COLUMNS = ("matching", "related", "not_matching", "contradicting", "mouse_matching")
BEST_OF_A_LOCUS = 3
BEST_GENES = 25
"""So many are picked out in the figures."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """A run with its tables.

    `table` has every ranked gene, best first, and starts with the columns `rank`, `gene` and `score`.
    """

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
    def each_gene_once(self) -> pd.DataFrame:
        """The table, with only the best row of a gene that lies in several loci."""
        return self.table.drop_duplicates("id") if "locus" in self.table else self.table

    @property
    def diseases(self) -> pd.DataFrame:
        """The diseases that match the patient best, with their genes and terms."""
        if "diseases" not in self.tables:
            raise GenesiftError("This run had no phenotype, so it matched no diseases.")
        return self.tables["diseases"]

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
        """The method's parameters and all else that was asked for, as text."""
        given = {**self.run.parameters, **self.run.details.settings, "candidates": None}
        rows = [(name, _as_text(value)) for name, value in given.items() if value not in (None, [])]
        return pd.DataFrame(rows, columns=["parameter", "value"])

    @property
    def provenance(self) -> pd.DataFrame:
        """The input files and the sources, with their checksums. Folders are left out, since reports get shared."""
        details = self.run.details
        rows = [("input", PurePath(name).name, "", sha256, "", "") for name, sha256 in details.inputs.items()]
        rows += [
            (source.kind, source.file, source.version or "", source.sha256, source.name, source.options)
            for source in details.sources
        ]
        return pd.DataFrame(rows, columns=["kind", "file", "version", "sha256", "name", "options"])

    @property
    def plots(self) -> dict[str, "Figure"]:
        """The report's figures that this run has the data for: "subnetwork", "volcano", "locus" and "modules"."""
        from genesift.plots import figures_of

        return figures_of(self, BEST_GENES)

    @property
    def title(self) -> str:
        named = f"Run {self.name}: " if self.name else ""
        settings = self.run.details.settings
        about = "".join(f", {name} {settings[name]}" for name in ("contrast", "assembly") if name in settings)
        return (
            f"{named}{len(self.each_gene_once):,} {name_of(self.run.species)} genes ranked by {self.run.method}{about}"
        )

    def top(self, count: int = 10) -> pd.DataFrame:
        """The best genes, with the columns that fit on a screen.

        Of a run from known genes alone, those are the best new ones. With loci they are the best of each, up to three.
        """
        table, details = self.table, self.run.details
        hidden = ["id", "chromosome", "start", "end", "statistic", "assembly", *details.parts]
        if "padj" in table and (table["padj"].isna().all() or details.family == "genes"):
            hidden.append("padj")
        if details.family == "genes":
            kinds = details.settings["evidence"]
            hidden += ["has_disease", "accession", *TERM_COLUMNS, *["de_pvalue"] * (len(kinds) > 1)]
            hidden += ["name"] * ("phenotype" in kinds)
        if "locus" in table:
            best = table[table["locus_rank"] <= min(count, BEST_OF_A_LOCUS)]
            table = best.iloc[np.argsort(pd.factorize(best["locus"])[0], kind="stable")]
        else:
            table = (table[~table["known"]] if self.seeks_new_genes else table).head(count)
        return table.drop(columns=hidden, errors="ignore")

    @property
    def seeks_new_genes(self) -> bool:
        details = self.run.details
        is_from_known = details.family == "modules" or details.settings.get("evidence") == ["known_genes"]
        return is_from_known and not self.table["known"].all()

    def worth_showing(self, count: int) -> pd.DataFrame:
        """The best genes. Known genes rank high by being known, so they take at most a fifth of the places."""
        table = self.each_gene_once
        known = table.get("known", pd.Series(False, table.index))
        return table.iloc[np.flatnonzero(~known | (known.cumsum() <= max(1, count // 5)))[:count]]

    def ranks_like(self, table: pd.DataFrame) -> bool:
        """Whether another table has the same genes with the same scores, but for rounding."""
        best = table.drop_duplicates("id")
        scores = self.each_gene_once.set_index("id")["score"].reindex(best["id"])
        return len(table) == len(self.table) and np.allclose(
            scores, best["score"], rtol=1e-4, atol=1e-4 * best["score"].std(ddof=0)
        )

    def __repr__(self) -> str:
        return f"{self.title}\n{self.top().to_string(index=False, max_colwidth=40)}"

    def _repr_html_(self) -> str:
        return f"<p><b>{html.escape(self.title)}</b></p>{self.top().to_html(index=False, na_rep='')}"

    def _of_modules(self, name: str) -> pd.DataFrame:
        if name not in self.tables:
            raise GenesiftError(f"{self.run.method} ranks no modules.")
        return self.tables[name]


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{name} {each}" for name, each in value.items()]
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
