"""The kinds of knowledge. Reading, both writers, replacing, removing, pulling and the schema follow from this table."""

from dataclasses import dataclass
from enum import Enum, auto

from genesift.errors import GenesiftError


@dataclass(frozen=True)
class Format:
    """A file has this format if a line near its top matches `signature`. Of several, the first that fits is used.

    `reader` is `module:function` in `genesift.loader.knowledge`, and is imported only when it is needed.
    """

    name: str
    reader: str
    signature: str = r"\S"


@dataclass(frozen=True)
class Link:
    """A type of relationship, between nodes of two labels.

    `column` is the reader's column that names the end node. Each of the `properties` is a column of the reader
    too. `name_property` is a further property, which holds the name of the source.
    """

    start: str
    type: str
    end: str
    column: str = ""
    properties: tuple[str, ...] = ()
    name_property: str | None = None
    directed: bool = True


class Shape(Enum):
    """What a reader's rows mean, which tells `Planner` how to turn them into nodes and relationships."""

    GENE_FACTS = auto()
    """Each row says something of one gene. No relationships are made."""
    GENE_VALUES = auto()
    """Each row has numbers for one gene. They stay in the source's table, and no relationships are made."""
    PAIRS = auto()
    """Each row joins the genes `a` and `b` of one species."""
    ORTHOLOGUES = auto()
    """Each row joins the genes `a` and `b` of two species."""
    SETS = auto()
    """Each row puts a `gene` in a named set. The sets belong to the source."""
    ONTOLOGY = auto()
    """Each row is a term, with its `id`, its former `alt_ids`, and a list of other terms for each link."""
    ANNOTATIONS = auto()
    """Each row gives a `gene` a term of an ontology."""
    DESCRIPTIONS = auto()
    """Each row gives a disease a term of an ontology, or denies it. The diseases belong to the source."""


@dataclass(frozen=True)
class Kind:
    """A kind of knowledge that `load` takes.

    `properties` are those of the sets or terms that it makes, or the numbers that it puts on genes. `options` names
    its `ReadingOptions`. The ids of an ontology's terms start with its `prefix`.

    Rankings use one source of a kind that `has_default`, and all sources of any other.

    The files of a kind that is `of_mice` name mouse genes, which stand for human ones, and never by an alias.
    """

    name: str
    shape: Shape
    formats: tuple[Format, ...]
    links: tuple[Link, ...] = ()
    properties: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    prefix: str = ""
    has_default: bool = False
    of_mice: bool = False

    @property
    def link(self) -> Link:
        return self.links[0]

    @property
    def sides(self) -> tuple[str, ...]:
        """What a reader calls the genes of a row."""
        if self.shape is Shape.DESCRIPTIONS:
            return ()
        return ("a", "b") if self.shape in (Shape.PAIRS, Shape.ORTHOLOGUES) else ("gene",)

    @property
    def label(self) -> str | None:
        """The label of the sets or terms that it makes."""
        if self.shape is Shape.DESCRIPTIONS:
            return self.link.start
        return self.link.end if self.shape in (Shape.SETS, Shape.ONTOLOGY) else None

    @property
    def uses_terms(self) -> bool:
        return self.shape in (Shape.ANNOTATIONS, Shape.DESCRIPTIONS)


OBO = r"^\[Term\]|^format-version:"
LIST_PROPERTIES = ("alt_ids", "synonyms", "xrefs")
GTF = r"\t\d+\t\d+\t.*gene_id \""

_TABLE = (
    Kind(
        "genes",
        Shape.GENE_FACTS,
        (Format("HGNC", "genes:read_hgnc", r"hgnc.id\W.*symbol"), Format("NCBI gene_info", "genes:read_gene_info")),
    ),
    Kind(
        "positions",
        Shape.GENE_FACTS,
        (Format("GTF", "positions:read_gtf", GTF), Format("table of positions", "positions:read_table")),
        options=("assembly",),
    ),
    Kind(
        "ids",
        Shape.GENE_FACTS,
        (
            Format("GEO platform", "id_maps:read_platform", r"^\^(platform|annotation)"),
            Format("STRING aliases", "id_maps:read_string_aliases", r"string_protein_id\W+alias"),
            Format("GTF", "id_maps:read_gtf", GTF),
            Format("id table", "id_maps:read_table"),
        ),
    ),
    Kind(
        "orthologues",
        Shape.ORTHOLOGUES,
        (
            Format("MGI homology", "orthologues:read_classes", r"(db.class.key|homologene.id)\W"),
            Format("table of orthologues", "orthologues:read_pairs"),
        ),
        (Link("Gene", "ORTHOLOGUE_OF", "Gene", directed=False),),
    ),
    Kind(
        "go",
        Shape.ONTOLOGY,
        (Format("OBO", "ontology:read_obo", OBO),),
        (Link("GOTerm", "IS_A", "GOTerm", "parents"), Link("GOTerm", "PART_OF", "GOTerm", "wholes")),
        properties=("name", "namespace", "alt_ids"),
        prefix="GO:",
    ),
    Kind(
        "annotations",
        Shape.ANNOTATIONS,
        (
            Format("GAF", "annotations:read_gaf", r"^!gaf-version|\tGO:\d+\t.*\ttaxon:\d"),
            Format("gene2go", "annotations:read_table", r"GO:\d|go.id"),
        ),
        (Link("Gene", "ANNOTATED_WITH", "GOTerm", "term", ("evidence",)),),
    ),
    Kind(
        "modules",
        Shape.SETS,
        (Format("GMT", "modules:read_gmt"),),
        (Link("Gene", "IN_MODULE", "Module", "module"),),
        has_default=True,
    ),
    Kind(
        "diseases",
        Shape.SETS,
        (
            Format("DISEASES", "diseases:read_jensen", r"^[^\t]+\t[^\t]+\tDOID:\d+\t[^\t]+\t[^\t]+(?<!\d)\t"),
            Format("disease table", "diseases:read_table"),
        ),
        (Link("Gene", "ASSOCIATED_WITH", "Disease", "disease"),),
        properties=("accession",),
        options=("disease_column", "names"),
    ),
    Kind(
        "hpo",
        Shape.ONTOLOGY,
        (Format("OBO", "ontology:read_obo", OBO),),
        (Link("Phenotype", "IS_A", "Phenotype", "parents"),),
        properties=("name", "alt_ids", "synonyms"),
        prefix="HP:",
    ),
    Kind(
        "phenotypes",
        Shape.DESCRIPTIONS,
        (Format("HPO's phenotype.hpoa", "phenotypes:read_hpoa", r"hpo.?(term.?)?id"),),
        (
            Link("Disease", "HAS_PHENOTYPE", "Phenotype", "term", ("frequency",)),
            Link("Disease", "LACKS_PHENOTYPE", "Phenotype", "term"),
        ),
        properties=("accession",),
        has_default=True,
    ),
    Kind(
        "disease-names",
        Shape.ONTOLOGY,
        (Format("OBO", "ontology:read_obo", OBO),),
        (Link("DiseaseTerm", "IS_A", "DiseaseTerm", "parents"),),
        properties=("name", "alt_ids", "synonyms", "xrefs"),
    ),
    Kind(
        "network",
        Shape.PAIRS,
        (
            Format("MITAB", "biogrid:read_mitab", r"\ttaxid:-?\d.*\ttaxid:-?\d"),
            Format("BioGRID", "biogrid:read_tab", r"entrez.gene.interactor.a"),
            Format("edge table", "edges:read_edges"),
        ),
        (Link("Gene", "INTERACTS_WITH", "Gene", properties=("weight",), name_property="network", directed=False),),
        options=("weight", "genetic", "predicted"),
        has_default=True,
    ),
    Kind("tissues", Shape.GENE_VALUES, (Format("GCT or a table", "gene_values:read_tissues"),), has_default=True),
    Kind(
        "constraint",
        Shape.GENE_VALUES,
        (Format("gnomAD's table", "gene_values:read_constraint"),),
        properties=("loeuf", "pli"),
    ),
    Kind(
        "mouse-phenotypes",
        Shape.SETS,
        (
            Format("MGI's genotypes", "mouse_phenotypes:read_genotypes", r"<.+>.*[\t,;]\W?MP:\d{7}.*MGI:\d"),
            Format("MGI's homologues", "mouse_phenotypes:read_homologues", r"MGI:\d+[\W]+MP:\d{7}"),
            Format("GMT", "mouse_phenotypes:read_sets", r"^[^\t]*MP[:_]\d{7}"),
        ),
        (Link("Gene", "HAS_MOUSE_PHENOTYPE", "MousePhenotype", "mouse_phenotype"),),
        properties=("accession",),
        options=("names", "homology"),
        has_default=True,
        of_mice=True,
    ),
)
KINDS = {kind.name: kind for kind in _TABLE}
GENE_KINDS = tuple(kind.name for kind in _TABLE if kind.shape is Shape.GENE_FACTS)
LABELS = tuple(dict.fromkeys(["Gene", *(kind.label for kind in _TABLE if kind.label)]))


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise GenesiftError(f"There is no kind '{name}' to load. Choose from: {', '.join(KINDS)}.")
    return KINDS[name]


def ontology_behind(annotations: Kind) -> Kind:
    """The kind that makes the terms that these annotations point at."""
    return next(kind for kind in _TABLE if kind.label == annotations.link.end)
