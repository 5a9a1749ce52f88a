"""Species by common name, Latin name or NCBI taxon id."""

from dataclasses import dataclass

from genesift.errors import GenesiftError

HUMAN, MOUSE = 9606, 10090


@dataclass(frozen=True)
class Species:
    name: str
    latin: str
    short: str


SPECIES = {
    HUMAN: Species("human", "Homo_sapiens", "hs"),
    MOUSE: Species("mouse", "Mus_musculus", "mm"),
    10116: Species("rat", "Rattus_norvegicus", "rn"),
    9913: Species("cattle", "Bos_taurus", "bt"),
    9823: Species("pig", "Sus_scrofa", "ss"),
    9031: Species("chicken", "Gallus_gallus", "gg"),
    7955: Species("zebrafish", "Danio_rerio", "dr"),
    7227: Species("fly", "Drosophila_melanogaster", "dm"),
    6239: Species("worm", "Caenorhabditis_elegans", "ce"),
    4932: Species("yeast", "Saccharomyces_cerevisiae", "sc"),
    3702: Species("arabidopsis", "Arabidopsis_thaliana", "at"),
}
# STRING files yeast under the species, and BioGRID and NCBI under the reference strain.
STRAINS = {559292: 4932}


def taxon_of(species: str | int) -> int:
    text = str(species).strip().lower().replace(" ", "_")
    if text.isascii() and text.isdigit() and len(text) < 10:
        return STRAINS.get(int(text), int(text))
    for taxon, known in SPECIES.items():
        if text in (known.name, known.latin.lower(), known.short):
            return taxon
    names = ", ".join(known.name for known in SPECIES.values())
    raise GenesiftError(f"There is no species '{species}'. Give an NCBI taxon id, or one of: {names}.")


def name_of(taxon: int) -> str:
    return SPECIES[taxon].name if taxon in SPECIES else str(taxon)
