"""All that each of the larger commands takes, put together from the specs.

A request's fields are the arguments of its Python method and the options of its command. A dataclass takes the fields
of its last base first, so the bases are listed from the end of the help to its start.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, MISSING, dataclass, field, fields, replace
from difflib import get_close_matches
from inspect import signature
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, get_args

from genesift.errors import GenesiftError
from genesift.model import specs
from genesift.model.kinds import KINDS, kind_named
from genesift.model.parameters import (
    COUNT,
    FILE,
    FLAG,
    PATH,
    SEED,
    TEXT,
    Domain,
    Parameter,
    Spec,
    list_of,
    one_of,
    or_else,
    parameter,
    whole_number,
)
from genesift.ranking.method import Method
from genesift.ranking.registry import MODULES, NETWORK, Family

if TYPE_CHECKING:
    from genesift.workflows.shipped_parameters import ModuleParameters, NetworkParameters
else:
    ModuleParameters = NetworkParameters = Spec

METHOD = or_else(TEXT, "a method, or its name", lambda value: isinstance(value, Method))
GRID = Domain("a mapping from parameters to their values", lambda grid: {**grid})
EITHER_KNOWN = "Give either ‹disease›, the name of a loaded disease, or ‹known›, a list of its genes."
# These say where a result goes, or are recorded as what they turned out to mean.
NOT_SETTINGS = ("name", "replace_run", "store", "refresh", "method", "species", "network", "modules", "contrast")


@dataclass(frozen=True)
class Request(Spec):
    """All that one command was asked.

    `family` is set if the request also takes the parameters of that family's methods.
    """

    family: ClassVar[Family[Any] | None] = None

    @classmethod
    def offered(cls) -> list[Parameter]:
        """Its own parameters, and then those of the methods."""
        own = {each.name: each for each in cls.declared()}
        if cls.family is None:
            return list(own.values())
        for name in own.keys() & {"method", "methods"}:
            own[name] = replace(own[name], help=f"{', '.join(cls.family.methods)}. {own[name].help}")
        return [*own.values(), *(each for name, each in cls.family.parameters.items() if name not in own)]

    @classmethod
    def of(cls, *positional: Any, **named: Any) -> Self:
        """Like the constructor, but a method's parameter may be given by its name, and a mistake is explained."""
        own = [each.name for each in fields(cls)]
        if others := {name: named.pop(name) for name in list(named) if name not in own}:
            check_names(others, [each.name for each in cls.offered()])
            named["parameters"] = {**named.get("parameters", {}), **others}
        try:
            signature(cls).bind(*positional, **named)
        except TypeError as error:
            raise GenesiftError(f"The arguments do not fit: {error}.") from None
        return cls(*positional, **named)

    @property
    def asked(self) -> dict[str, Any]:
        """Every option as a run records it. For a file, whose checksum is recorded too, just whether there is one."""
        values = {each.name: (getattr(self, each.name), each.domain.is_file) for each in self.declared()}
        return {
            name: value is not None if is_file else list(value) if isinstance(value, tuple) else value
            for name, (value, is_file) in values.items()
            if name not in NOT_SETTINGS
        }

    @property
    def settings(self) -> dict[str, Any]:
        """The options that are off their defaults, other than files."""
        given = set(self.given()) - {each.name for each in self.declared() if each.domain.is_file}
        return {name: value for name, value in self.asked.items() if name in given}


def check_names(given: Mapping[str, object], known: Sequence[str]) -> None:
    for name in (name for name in given if name not in known):
        nearest = " or ".join(f"‹{each}›" for each in get_close_matches(name, known, 2))
        raise GenesiftError(f"There is no parameter ‹{name}›.{f' Did you mean {nearest}?' if nearest else ''}")


@dataclass(frozen=True, kw_only=True)
class _MethodParameters(Request):
    parameters: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class _OneMethod(_MethodParameters):
    topic = specs.Scoring.topic

    method: str | Method | None = parameter(None, METHOD, "Default: the first.")


@dataclass(frozen=True, kw_only=True)
class _SeveralMethods(_MethodParameters):
    topic = specs.Scoring.topic

    methods: str | Method | Sequence[str | Method] = parameter(
        (), list_of(METHOD, commas=True), "Default: all that are quick and that the data allow."
    )
    seed: int = parameter(0, SEED, "Seed of the random numbers.")


@dataclass(frozen=True)
class _Manifest(Spec):
    manifest: specs.File | None = parameter(None, FILE, "A table with a row for each case.")


@dataclass(frozen=True)
class _FileOfKind(Request):
    kind: str = parameter(MISSING, TEXT, f"{', '.join(KINDS)}.")
    file: specs.File = parameter(MISSING, FILE, "Its format is recognised by its content.")


@dataclass(frozen=True, kw_only=True)
class _SourceName(Spec):
    topic = specs.Species.topic

    name: str | None = parameter(None, specs.NAME, "The source's name. Default: the file's.")
    version: str | None = parameter(None, specs.NAME, "Its release, for reports. Default: what the file says.")
    replace: bool = parameter(False, FLAG, "Replace the source of that name.")


@dataclass(frozen=True)
class LoadRequest(specs.ReadingOptions, specs.Species, _SourceName, _FileOfKind):
    def __post_init__(self) -> None:
        super().__post_init__()
        kind = kind_named(self.kind)
        for option in (option for option in self.given(specs.ReadingOptions) if option not in kind.options):
            users = " or ".join(f"`load {other.name}`" for other in KINDS.values() if option in other.options)
            raise GenesiftError(f"‹{option}› goes with {users} only.")


@dataclass(frozen=True)
class DifferentialRequest(specs.Samples, Request):
    pass


@dataclass(frozen=True)
class ExpressionEvidence(specs.ValueColumns, specs.Samples, specs.Contrasts, specs.ResultTable, Request):
    """A table of results, or samples to compare."""

    def check_expression(self, is_needed: bool) -> None:
        given = (self.table is not None) + (self.expression is not None)
        if given > 1 or (is_needed and not given):
            raise GenesiftError("Give either ‹table›, with results for each gene, or ‹expression›, with samples.")
        if self.table is None:
            _refuse(self.given(specs.ValueColumns, specs.Contrasts), "‹table›")
        if self.expression is None:
            _refuse(self.given(specs.Groups), "‹expression›")

    @property
    def contrasts(self) -> list[str]:
        return [] if self.contrast is None else list(list_of(TEXT).read(self.contrast))


@dataclass(frozen=True)
class NetworkRequest(
    specs.Storage,
    specs.Scoring,
    _OneMethod,
    specs.EdgeWeights,
    specs.Networks,
    specs.Species,
    specs.Candidates,
    ExpressionEvidence,
    NetworkParameters,
):
    family = NETWORK

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_expression(is_needed=True)

    @property
    def asks_for_several(self) -> bool:
        return isinstance(self.contrast, tuple) or str(self.contrast).lower() == "all"


@dataclass(frozen=True)
class ModuleEvidence(specs.Modules, specs.Networks, specs.Species, specs.Samples, specs.KnownGenes, Request):
    """What a module method is given, in a ranking and in a benchmark."""

    def check(self) -> None:
        if (not self.disease) == (self.known is None):
            raise GenesiftError(EITHER_KNOWN)
        if self.expression is None:
            _refuse(self.given(specs.Samples), "‹expression›")


@dataclass(frozen=True)
class ModuleRequest(specs.Storage, _OneMethod, specs.Candidates, ModuleEvidence, ModuleParameters):
    family = MODULES


@dataclass(frozen=True, kw_only=True)
class _PhenotypeWeights(Spec):
    topic = specs.Scoring.topic

    weights: specs.FilePath | Mapping[str, float] | None = parameter(
        None,
        or_else(PATH, "a file of weights", lambda value: isinstance(value, Mapping)),
        "Other weights for the phenotype.",
    )


@dataclass(frozen=True, kw_only=True)
class _Direction(Spec):
    topic = specs.Scoring.topic

    direction: Literal["either", "down", "up"] = parameter(
        "either", one_of("either", "down", "up"), "How the causal gene's own transcript should move."
    )


@dataclass(frozen=True, kw_only=True)
class _OneContrast(Spec):
    topic = specs.Contrasts.topic

    contrast: str | int | None = parameter(None, TEXT, "Which of the table's contrasts.")


@dataclass(frozen=True)
class GenesRequest(
    specs.Storage,
    _PhenotypeWeights,
    _Direction,
    specs.Modules,
    specs.Networks,
    specs.Species,
    specs.Candidates,
    specs.KnownGenes,
    _OneContrast,
    ExpressionEvidence,
    specs.Phenotype,
):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_expression(is_needed=False)
        if not self.phenotype:
            _refuse(self.given(specs.Phenotype, _PhenotypeWeights)[self.phenotype is not None :], "‹phenotype›")
        if not self.has_expression:
            _refuse(self.given(_Direction, specs.GeneColumn), "‹table› or ‹expression›")
        if not (self.phenotype or self.has_known_genes):
            _refuse(self.given(specs.Modules), "‹phenotype›, ‹known› or ‹disease›")
            if not self.has_expression:
                raise GenesiftError(
                    "Give some evidence: ‹phenotype›, ‹table› or ‹expression›, or ‹known› or ‹disease›."
                )
        if self.disease and self.known is not None:
            raise GenesiftError(EITHER_KNOWN)

    @property
    def has_expression(self) -> bool:
        return self.table is not None or self.expression is not None

    @property
    def has_known_genes(self) -> bool:
        return bool(self.disease) or self.known is not None


@dataclass(frozen=True)
class _Patients(Spec):
    topic = "Comparisons"

    cases: specs.File = parameter(MISSING, FILE, "A row for each solved patient: gene, observed and excluded.")
    _: KW_ONLY
    newer_hpo: specs.FilePath | None = parameter(None, PATH, "A newer hp.obo, to raise new terms to older ancestors.")
    cross_validate: bool = parameter(False, FLAG, "Refit the weights without each fifth of the genes in turn.")
    seed: int = parameter(0, SEED, "Seed of the random numbers.")


@dataclass(frozen=True)
class PatientsRequest(_PhenotypeWeights, specs.Modules, specs.Networks, _Patients, Request):
    pass


@dataclass(frozen=True, kw_only=True)
class _Knockouts(specs.EdgeCut):
    topic = "Comparisons"

    measures: specs.Measure | Sequence[specs.Measure] = parameter(
        (), list_of(one_of(specs.Measure), commas=True), f"{', '.join(get_args(specs.Measure))}. Default: all three."
    )
    networks: str | Sequence[str] = parameter((), list_of(TEXT, commas=True), "Networks to compare; a+b combines two.")
    preprocess: str | Sequence[str] = parameter(
        (), list_of(one_of(specs.Preprocessing), commas=True), "For CEL folders: rma, mas5 or gcrma."
    )
    grid: Mapping[str, Sequence[Any]] | None = parameter(None, GRID, "The values to try of some of the parameters.")
    species: str | int | None = parameter(None, TEXT, "Use only this species' experiments.")
    from_matrices: bool = parameter(False, FLAG, "Test the matrices, and not the tables of results.")
    cross_validate: bool = parameter(False, FLAG, "Refit a fitted method without each collection in turn.")
    maskings: int = parameter(1, COUNT, "Random draws for the masked control.")


@dataclass(frozen=True)
class KnockoutRequest(_Knockouts, _SeveralMethods, _Manifest, NetworkParameters):
    family = NETWORK


@dataclass(frozen=True, kw_only=True)
class _HiddenGenes(Spec):
    topic = "Comparisons"

    other_disease: str | None = parameter(None, TEXT, "Also rank from this disease's genes, as a control.")
    folds: int = parameter(3, whole_number(2), "Into how many parts to deal the known genes.")
    keep_disease_lists: bool = parameter(False, FLAG, "Keep the modules and terms that list disease genes.")


@dataclass(frozen=True)
class DiseaseRequest(_HiddenGenes, _SeveralMethods, ModuleEvidence, _Manifest, ModuleParameters):
    family = MODULES


@dataclass(frozen=True)
class _LaterGenes(Spec):
    topic = _HiddenGenes.topic

    file: specs.File = parameter(MISSING, FILE, "A row for each phenotype and gene, whose `set` is known or later.")
    _: KW_ONLY
    cross_validate: bool = parameter(False, FLAG, "Refit the weights without each fifth of the later genes in turn.")
    with_diseases: specs.File | None = parameter(
        None, FILE, "A manifest of diseases whose hidden genes take part in any fit."
    )


@dataclass(frozen=True)
class LaterGenesRequest(_SeveralMethods, specs.Modules, specs.Networks, specs.Species, _LaterGenes, ModuleParameters):
    family = MODULES


def _refuse(given: Sequence[str], needed: str) -> None:
    if given:
        raise GenesiftError(f"‹{given[0]}› goes with {needed} only.")
