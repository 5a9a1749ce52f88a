"""What a user may say about a file, beyond its kind."""

from dataclasses import dataclass

from genesift.loader.assemblies import assembly_name
from genesift.loader.document import Document


@dataclass(frozen=True)
class Options:
    """`name` is the source's, which a plain list of genes also gives to its disease."""

    name: str
    weight: str | None = None
    genetic: bool = False
    disease_column: str | None = None
    disease_names: Document | None = None
    assembly: str | None = None

    @property
    def description(self) -> str:
        """The choices that change what is loaded, to tell a repeated load from a different one."""
        names = self.disease_names and self.disease_names.sha256
        chosen = {
            "weight": self.weight,
            "genetic": self.genetic,
            "diseases": self.disease_column,
            "names": names,
            "assembly": self.assembly and assembly_name(self.assembly),
        }
        return " ".join(f"{key}={value}" for key, value in chosen.items() if value)
