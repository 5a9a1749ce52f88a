"""The stored form of sources and runs. It is kept apart from the model, so that the model can change freely.

A field may be added here if it has a default. Any other change raises `FORMAT`, and needs a step in `migrations`.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import msgspec

from genesift.errors import GenesiftError
from genesift.model.run import Details, Run
from genesift.model.source import Source

FORMAT = 3


class StoredSource(msgspec.Struct):
    """The properties of a Source node, and an entry of a run's `sources`."""

    id: str
    name: str
    kind: str
    species: int | None
    file: str
    sha256: str
    options: str
    rows: int
    state: str
    version: str | None
    terms: str | None
    default: bool


class StoredDetails(msgspec.Struct):
    """The JSON in a Run node's `details`."""

    family: str
    description: str
    citation: str
    inputs: dict[str, str]
    sources: list[StoredSource]
    notes: list[str]
    genes: int
    settings: dict[str, Any]
    networks: dict[str, str]
    parts: dict[str, str]
    total: str
    tests: tuple[str, ...]
    version: str
    asked: dict[str, Any]


def source_properties(source: Source) -> dict[str, Any]:
    return msgspec.structs.asdict(msgspec.convert(asdict(source), StoredSource))


def read_source(properties: Mapping[str, Any]) -> Source:
    try:
        return _source(msgspec.convert(properties, StoredSource))
    except msgspec.ValidationError as error:
        raise GenesiftError(
            f"The Source node '{properties['name']}' was changed, and cannot be read: {error}"
        ) from None


def run_properties(run: Run, number: int) -> dict[str, Any]:
    details = msgspec.to_builtins(msgspec.convert(asdict(run.details), StoredDetails))
    return {
        "name": run.name,
        "method": run.method,
        "species": run.species,
        "number": number,
        "family": run.details.family,
        "disease": run.details.settings.get("disease"),
        "parameters": json.dumps(run.parameters),
        "details": json.dumps(details),
    }


def read_run(properties: Mapping[str, Any]) -> Run:
    name = properties["name"]
    try:
        stored = msgspec.convert(json.loads(properties["details"]), StoredDetails)
        parameters = json.loads(properties["parameters"])
    except (TypeError, ValueError) as error:
        raise GenesiftError(f"The Run node '{name}' was changed, and cannot be read: {error}") from None
    details = replace(Details(**msgspec.structs.asdict(stored)), sources=list(map(_source, stored.sources)))
    return Run(name, properties["method"], properties["species"], parameters, details, properties["created"])


def _source(stored: StoredSource) -> Source:
    return Source(**msgspec.structs.asdict(stored))
