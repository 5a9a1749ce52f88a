"""Expression that is given as a GEO accession."""

from typing import Any

from genesift.fetch import geo
from genesift.workflows.session import Session


def with_geo_series(db: Session, expression: Any) -> Any:
    """Download the series, and load its platform's probes. Any other expression passes through."""
    series = geo.local_copy(expression)
    if series is not expression and series.counts is None and db.has_graph:
        from genesift.workflows.load.fetching import load_platform

        load_platform(db, series.soft)
    return series
