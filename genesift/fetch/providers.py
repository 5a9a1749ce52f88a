"""What `fetch` gets for a species, in the order of loading."""

from collections.abc import Collection
from dataclasses import dataclass, field

from genesift.model.source import SourceKey
from genesift.model.species import HUMAN, MOUSE, SPECIES

STRING, BIOGRID, MSIGDB, ENSEMBL = "12.5", "5.0.263", "2026.1", "113"
CC_BY, FREE = "CC BY 4.0", "no restriction"
HPO_TERMS = "free if cited with its version, and not altered"

NCBI_GROUPS = {
    **dict.fromkeys((HUMAN, MOUSE, 10116, 9913, 9823), "Mammalia"),
    **dict.fromkeys((9031, 7955), "Non-mammalian_vertebrates"),
    **dict.fromkeys((7227, 6239), "Invertebrates"),
    4932: "Fungi",
    3702: "Plants",
}
ANNOTATIONS = {HUMAN: "HUMAN-uniprot", MOUSE: "MOUSE-mod"}
ASSEMBLIES = {HUMAN: "GRCh38", MOUSE: "GRCm39"}
COLLECTIONS = {HUMAN: ("Hs", "c2.cp", "h.all"), MOUSE: ("Mm", "m2.cp", "mh.all")}
MGI = "https://www.informatics.jax.org/downloads/reports"
HOMOLOGY = f"{MGI}/HOM_MouseHumanSequence.rpt"
OBO = "https://purl.obolibrary.org/obo"
GOOGLE = "https://storage.googleapis.com"
GTEX = f"{GOOGLE}/adult-gtex/bulk-gex/v8/rna-seq/GTEx_Analysis_2017-06-05_v8_RNASeQCv1.1.9_gene_median_tpm.gct.gz"
GNOMAD = f"{GOOGLE}/gcp-public-data--gnomad/release/4.1/constraint/gnomad.v4.1.constraint_metrics.tsv"


@dataclass(frozen=True)
class Provided:
    name: str
    kind: str
    species: int | None
    url: str
    version: str | None
    terms: str
    default: bool = False
    further: dict[str, str] = field(default_factory=dict)
    """The addresses of further files, by the option of `load` that each is for."""

    @property
    def key(self) -> SourceKey:
        return SourceKey(self.kind, self.species, self.name)


def provided_for(taxon: int, loaded: Collection[int] = ()) -> list[Provided]:
    """STRING has every species, NCBI and BioGRID the model organisms, and the others human and mouse."""
    found: list[Provided] = []
    latin = SPECIES[taxon].latin if taxon in SPECIES else ""

    def add(name: str, kind: str, url: str, terms: str, version: str | None = None, default: bool = False) -> None:
        found.append(Provided(name, kind, taxon, url, version, terms, default))

    if taxon in NCBI_GROUPS:
        add(
            "ncbi-gene",
            "genes",
            f"https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/{NCBI_GROUPS[taxon]}/{latin}.gene_info.gz",
            FREE,
        )
    if taxon == HUMAN:
        add(
            "hgnc",
            "genes",
            "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt",
            "CC0",
        )
    if taxon in ASSEMBLIES:
        gtf = f"release-{ENSEMBL}/gtf/{latin.lower()}/{latin}.{ASSEMBLIES[taxon]}.{ENSEMBL}.gtf.gz"
        add(
            "ensembl",
            "positions",
            f"https://ftp.ensembl.org/pub/{gtf}",
            FREE,
            f"{ENSEMBL}, {ASSEMBLIES[taxon]}",
        )
    if taxon == HUMAN:
        # Release 87 is the last with genes on GRCh37, which many clinical laboratories still use.
        gtf = "grch37/release-87/gtf/homo_sapiens/Homo_sapiens.GRCh37.87.gtf.gz"
        add("ensembl-grch37", "positions", f"https://ftp.ensembl.org/pub/{gtf}", FREE, "87, GRCh37")
    add("string-proteins", "ids", _string(taxon, "info"), CC_BY, STRING)
    add("string", "network", _string(taxon, "links"), CC_BY, STRING, default=True)
    if latin:
        release = f"Release-Archive/BIOGRID-{BIOGRID}/BIOGRID-ORGANISM-{BIOGRID}.tab3.zip"
        add(
            "biogrid",
            "network",
            f"https://downloads.thebiogrid.org/Download/BioGRID/{release}",
            "MIT",
            BIOGRID,
        )
    if taxon not in COLLECTIONS:
        return found

    iid = f"https://iid.ophid.utoronto.ca/static/download/{SPECIES[taxon].name}_annotated_PPIs.txt.gz"
    add("iid", "network", iid, "not stated: ask the provider")
    found.append(Provided("go", "go", None, f"{OBO}/go/go-basic.obo", None, CC_BY))
    add(
        "goa",
        "annotations",
        f"https://current.geneontology.org/annotations/gaf/{ANNOTATIONS[taxon]}.gaf.gz",
        CC_BY,
    )
    code, pathways, hallmarks = COLLECTIONS[taxon]
    restricted = f"{CC_BY}; the KEGG and BioCarta sets are restricted"
    add("pathways", "modules", _msigdb(pathways, code), restricted, MSIGDB, default=True)
    add("hallmarks", "modules", _msigdb(hallmarks, code), CC_BY, MSIGDB)
    if taxon == HUMAN:
        add(
            "diseases",
            "diseases",
            "https://download.jensenlab.org/human_disease_knowledge_filtered.tsv",
            CC_BY,
        )
    else:
        add("mgi-diseases", "diseases", f"{MGI}/MGI_DO.rpt", CC_BY)
    found.append(Provided("disease-ontology", "disease-names", None, f"{OBO}/doid.obo", None, "CC0"))
    further = {"names": f"{MGI}/VOC_MammalianPhenotype.rpt"} | ({"homology": HOMOLOGY} if taxon == HUMAN else {})
    found.append(
        Provided("mgi-phenotypes", "mouse-phenotypes", taxon, f"{MGI}/MGI_GenePheno.rpt", None, CC_BY, further=further)
    )
    if taxon == HUMAN:
        found.append(Provided("hpo", "hpo", None, f"{OBO}/hp.obo", None, HPO_TERMS))
        found.append(Provided("hpoa", "phenotypes", HUMAN, f"{OBO}/hp/hpoa/phenotype.hpoa", None, HPO_TERMS))
        add("hpo-genes", "diseases", f"{OBO}/hp/hpoa/genes_to_disease.txt", HPO_TERMS)
        add("gtex", "tissues", GTEX, "open access", "v8")
        add("gnomad", "constraint", GNOMAD, "CC0", "4.1")
    if HUMAN + MOUSE - taxon in loaded:
        found.append(Provided("mgi-homology", "orthologues", MOUSE, HOMOLOGY, None, CC_BY))
    return found


def _string(taxon: int, kind: str) -> str:
    return f"https://stringdb-downloads.org/download/protein.{kind}.v{STRING}/{taxon}.protein.{kind}.v{STRING}.txt.gz"


def _msigdb(collection: str, code: str) -> str:
    release = f"{MSIGDB}.{code}"
    return f"https://data.broadinstitute.org/gsea-msigdb/msigdb/release/{release}/{collection}.v{release}.symbols.gmt"
