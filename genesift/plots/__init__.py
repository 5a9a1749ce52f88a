"""A run's figures, for a notebook and for the report. Each trace's `customdata` has the ids of its genes."""

from typing import TYPE_CHECKING

from plotly.graph_objects import Figure

from genesift.model.marks import Changes, marks_of
from genesift.plots.modules import importances
from genesift.plots.network import subnetwork
from genesift.plots.scatter import locus, volcano

if TYPE_CHECKING:
    from genesift.model.ranking import Ranking


def figures_of(ranking: "Ranking", top: int) -> dict[str, Figure]:
    """Those that the run has the data for. The `top` best genes are picked out."""
    tables, best, changes = ranking.tables, ranking.worth_showing(top), Changes.of(ranking.tables)
    figures = {
        "subnetwork": subnetwork(best, tables["edges"], marks_of(tables), changes) if "edges" in tables else None,
        "volcano": volcano(changes, best) if changes else None,
        "locus": locus(ranking.each_gene_once, best),
        "modules": importances(tables["modules"]) if len(tables.get("modules", [])) else None,
    }
    return {name: figure for name, figure in figures.items() if figure is not None}
