"""A run as a file of its own, in the same form as the graph stores it."""

import hashlib
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from genesift.graph.archives import Archive, as_json, write_archive
from genesift.graph.stored import FORMAT, read_run, run_properties
from genesift.graph.values import arrow_file, from_arrow_file
from genesift.model.ranking import Ranking

ENDING = ".run"


def write_run(path: Path, ranking: Ranking) -> None:
    """A run without a name gets one from its record, so that storing its file twice makes one run."""
    run = ranking.run
    name = run.name or f"{run.method}-{hashlib.sha256(as_json(run_properties(run, 0))).hexdigest()[:8]}"
    created = run.created or datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    record = {"run": run_properties(replace(run, name=name), 0) | {"created": created}, "tables": list(ranking.tables)}
    write_archive(
        path, "run", FORMAT, record, ((f"{key}.arrow", arrow_file(table)) for key, table in ranking.tables.items())
    )


def read_saved_run(path: Path) -> Ranking:
    with closing(Archive(path, "run", FORMAT)) as archive:
        tables = {name: from_arrow_file(archive.read(f"{name}.arrow")) for name in archive.record["tables"]}
        return Ranking(read_run(archive.record["run"]), tables)
