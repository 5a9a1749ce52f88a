"""What a user can ask for, in groups that several commands share. `workflows/requests.py` combines them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from genesift.errors import GenesiftError
from genesift.model.parameters import (
    COLUMN,
    COUNT,
    FILE,
    FLAG,
    GENES,
    MATRIX,
    NOT_NEGATIVE,
    PATH,
    SEED,
    SHARE,
    TEXT,
    Domain,
    Spec,
    list_of,
    one_of,
    or_else,
    parameter,
    whole_number,
)

if TYPE_CHECKING:
    import pandas as pd
    from anndata import AnnData

FilePath: TypeAlias = str | os.PathLike[str]
File: TypeAlias = "FilePath | pd.DataFrame"
Genes: TypeAlias = "File | Iterable[str | int]"
Findings: TypeAlias = "File | Mapping[str, Any] | Sequence[FilePath]"
Scale: TypeAlias = Literal["counts", "linear", "log"]
Measure: TypeAlias = Literal["log2", "significant", "statistic"]
Preprocessing: TypeAlias = Literal["rma", "mas5", "gcrma"]


def _name(value: object) -> str:
    if not 0 < len(name := str(TEXT.read(value)).strip()) <= 200:
        raise ValueError(value)
    return name


def _bases(value: object) -> int:
    if not (found := re.fullmatch(r"(\d+(?:\.\d+)?)([km]?)(?:bp?)?", re.sub(r"[\s,_]", "", str(value).lower()))):
        raise ValueError(value)
    if (bases := float(found[1]) * {"": 1, "k": 10**3, "m": 10**6}[found[2]]) > 10**7 or round(bases, 3) % 1:
        raise ValueError(value)
    return round(bases)


def _groups(value: object) -> object:
    """One group is recorded in the same way, whether it was given alone or in a list."""
    names = list_of(TEXT).read(value)
    return names[0] if len(names) == 1 else names


GROUPS = Domain("a group, or a list of groups", _groups, "GROUP", is_list=True)
BASES = Domain("a distance of up to 10 Mb, such as 250000, 250kb or 1Mb", _bases, "BASES")
FINDINGS = list_of(or_else(FILE, "terms, a file of them or a phenopacket", lambda value: isinstance(value, Mapping)))
NAME = Domain("a name of 1 to 200 characters", _name)
ONE_OR_MORE = or_else(list_of(TEXT), "a name, or a list of names", lambda value: isinstance(value, str | int))


@dataclass(frozen=True, kw_only=True)
class Species(Spec):
    topic = "Knowledge"

    species: str | int | None = parameter(None, TEXT, "Name or NCBI taxon id; needed only where several fit.")


@dataclass(frozen=True, kw_only=True)
class GeneColumn(Spec):
    topic = "Columns, where they are not found"

    gene_column: str | int | None = parameter(None, COLUMN, "The gene ids, by heading or number.")


@dataclass(frozen=True, kw_only=True)
class ValueColumns(Spec):
    topic = GeneColumn.topic

    log2fc_column: str | int | None = parameter(None, COLUMN, "A table's ratios, by heading or number.")
    pvalue_column: str | int | None = parameter(None, COLUMN, "A table's p-values, by heading or number.")
    stat_column: str | int | None = parameter(None, COLUMN, "A table's test statistics, by heading or number.")


@dataclass(frozen=True)
class ResultTable(Spec):
    topic = "Expression, as a table of results"

    table: File | None = parameter(None, FILE, "Results for each gene, from DESeq2, edgeR, limma, GEO2R or a .rnk.")


@dataclass(frozen=True, kw_only=True)
class Contrasts(Spec):
    topic = ResultTable.topic

    contrast: str | int | Sequence[str | int] | None = parameter(
        None, ONE_OR_MORE, "Which of the table's contrasts. Several, or 'all', make a run of each."
    )


@dataclass(frozen=True)
class Expression(Spec):
    topic = "Expression, as samples"

    expression: File | AnnData | None = parameter(
        None, MATRIX.shown_as("MATRIX"), "A matrix of samples, a folder with a file for each, or a GSE accession."
    )


@dataclass(frozen=True, kw_only=True)
class Groups(Spec):
    """Which samples of a matrix to compare, and how to read their values."""

    topic = Expression.topic

    samples: File | None = parameter(
        None, FILE.shown_as("SHEET"), "A table of each sample's group, or a CLS file. GEO and h5ad files need none."
    )
    case: str | int | Sequence[str | int] | None = parameter(None, GROUPS, "The group of cases. Several are pooled.")
    control: str | int | Sequence[str | int] | None = parameter(
        None, GROUPS, "The group of controls. Several are pooled."
    )
    group_column: str | None = parameter(None, TEXT.shown_as("COLUMN"), "The column of groups, where several fit.")
    paired: str | None = parameter(None, TEXT.shown_as("COLUMN"), "The column of patients, for a paired test.")
    covariate: str | Sequence[str] | None = parameter(
        None, list_of(TEXT).shown_as("COLUMN"), "A column to adjust for, such as batch, sex or age."
    )
    scale: Scale | None = parameter(None, one_of(Scale), "counts, linear or log. Default: told from the values.")
    preprocess: Preprocessing | None = parameter(
        None, one_of(Preprocessing), "For CEL files: rma, mas5 or gcrma. Default: rma."
    )
    cdf: FilePath | None = parameter(None, PATH, "For CEL files: the chip's CDF.")
    probes: FilePath | None = parameter(None, PATH, "For CEL files: the chip's probe table.")


@dataclass(frozen=True)
class Samples(GeneColumn, Groups, Expression):
    """A matrix of samples, with all that it takes to read and compare them."""


@dataclass(frozen=True, kw_only=True)
class Candidates(Spec):
    topic = "Candidates"

    candidates: Genes | None = parameter(None, GENES, "Rank only the genes of a list, a BED file or an annotated VCF.")
    region: File | Sequence[File] | None = parameter(
        None, list_of(FILE).shown_as("REGION"), "Rank only the genes in 1:1Mb-2Mb, 22q11.21 or a BED file."
    )
    loci: File | None = parameter(None, FILE, "Find the best genes of each locus: BED, or positions of lead variants.")
    window: int | str = parameter(500_000, BASES, "How far from a position of ‹loci› to look, such as 250kb.")
    near: str | None = parameter(None, TEXT.shown_as("GENE"), "Rank only the protein-coding genes nearest to this one.")
    nearest: int = parameter(100, COUNT, "How many genes ‹near› takes.")
    assembly: str | None = parameter(
        None, TEXT, "The assembly of the coordinates, such as GRCh37. Default: the newest loaded."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        given = self.given(Candidates)
        if len({"region", "loci", "near"} & set(given)) > 1:
            raise GenesiftError("Give only one of ‹region›, ‹loci› and ‹near›.")
        if "nearest" in given and self.near is None:
            raise GenesiftError("‹nearest› goes with ‹near› only.")
        if "window" in given and self.loci is None:
            raise GenesiftError("‹window› goes with ‹loci› only.")


@dataclass(frozen=True, kw_only=True)
class Networks(Spec):
    topic = Species.topic

    network: str | Sequence[str] | None = parameter(
        None, list_of(TEXT), "A loaded network. Several, or 'all', are combined. Default: the species' own."
    )
    refresh: bool = parameter(False, FLAG, "Pull from Neo4j again, ignoring the cache.")


@dataclass(frozen=True, kw_only=True)
class EdgeCut(Spec):
    topic = Species.topic

    min_score: float | None = parameter(None, NOT_NEGATIVE, "Leave out edges below this weight, such as 0.7 or 700.")


@dataclass(frozen=True, kw_only=True)
class EdgeWeights(EdgeCut):
    unweighted_edge: float = parameter(0.5, SHARE, "What an unweighted edge counts among combined networks.")


@dataclass(frozen=True, kw_only=True)
class KnownGenes(Spec):
    topic = "Known genes"

    disease: str | Sequence[str] | None = parameter(
        None, list_of(TEXT), "A loaded disease, or COLLECTION:NAME. The genes of several add up."
    )
    known: Genes | None = parameter(None, GENES, "A list of the disease's known genes.")


@dataclass(frozen=True)
class Phenotype(Spec):
    topic = "A patient's phenotype"

    phenotype: Findings | None = parameter(
        None, FINDINGS.shown_as("TERMS"), "HPO ids or names, a file of them, a phenopacket, or a folder of those."
    )
    _: KW_ONLY
    excluded: Findings | None = parameter(None, FINDINGS.shown_as("TERMS"), "Terms that the patient does not have.")


@dataclass(frozen=True, kw_only=True)
class Modules(Spec):
    topic = Species.topic

    modules: str | None = parameter(None, TEXT, "A loaded collection of modules. Default: the species' own.")
    orthologues: str | int | None = parameter(
        None, TEXT.shown_as("SPECIES"), "Use this species' modules and diseases, through orthologues."
    )


@dataclass(frozen=True, kw_only=True)
class Scoring(Spec):
    """How a network method reads a gene's expression, and what is done with its scores."""

    topic = "Method"

    measure: Measure | None = parameter(
        None, one_of(Measure), "log2, significant or statistic. Default: significant, or log2 without p-values."
    )
    stat_threshold: float | None = parameter(None, NOT_NEGATIVE, "Let |statistic| above this stand in for p < 0.05.")
    rank_by: Literal["score", "z"] = parameter(
        "score", one_of("score", "z"), "score, or z to correct a linear method for hubs."
    )
    permutations: int = parameter(0, whole_number(0, 10**7), "Add p-values and FDR from so many permutations.")
    seed: int = parameter(0, SEED, "Seed of the permutations.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.seed and not self.permutations:
            raise GenesiftError("‹seed› goes with ‹permutations› only.")


@dataclass(frozen=True, kw_only=True)
class Storage(Spec):
    topic = "Run"

    name: str | None = parameter(None, NAME.shown_as("RUN"), "The run's name. Default: the method and a number.")
    replace_run: bool = parameter(False, FLAG, "Replace another run of that name.")
    store: bool = parameter(True, FLAG, "Write the run to the graph.")


@dataclass(frozen=True)
class Resampling(Spec):
    """How to resample a cohort, and what counts as differential. The Greek letters are those of Su et al. 2018."""

    rounds: int = parameter(30, whole_number(1, 10_000), "S, the rounds of resampling")
    fraction: float = parameter(0.8, SHARE, "the share of each group in a round")
    seed: int = parameter(0, SEED, "the seed of the resampling")
    max_padj: float = parameter(0.05, SHARE, "μ, the padj up to which a gene is differential")
    gene_stability: float = parameter(0.8, SHARE, "ω, the share of rounds in which a gene must be differential")
    max_local_fdr: float = parameter(0.2, SHARE, "υ, the local fdr up to which a pair is differential")
    pair_stability: float = parameter(0.8, SHARE, "δ, the share of rounds in which a pair must be differential")
    empirical_null: bool = parameter(False, FLAG, "fit the spread of the pairs' null, rather than take it as 1")


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(Spec):
    """What a user may say about a file of knowledge. `Kind.options` says which go with which kind."""

    topic = "For one kind only"

    weight: str | int | None = parameter(None, COLUMN, "network: the column of weights.")
    genetic: bool = parameter(False, FLAG, "network: keep BioGRID's genetic interactions.")
    predicted: bool = parameter(False, FLAG, "network: keep IID's predicted pairs.")
    disease_column: str | int | None = parameter(None, COLUMN, "diseases: the column of diseases.")
    names: File | None = parameter(None, FILE, "diseases, mouse-phenotypes: a table of their ids and names.")
    homology: File | None = parameter(None, FILE, "mouse-phenotypes: MGI's homology, to find each gene's human one.")
    assembly: str | None = parameter(None, TEXT, "positions: their assembly, where the file does not show it.")
