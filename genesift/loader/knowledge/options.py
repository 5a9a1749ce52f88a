"""What a reader is told about a file."""

from dataclasses import dataclass
from functools import cached_property

from genesift.genes.assemblies import assembly_name
from genesift.loader.document import Document
from genesift.model.specs import ReadingOptions


@dataclass(frozen=True)
class Options(ReadingOptions):
    """The user's options, and the source's `kind` and `name`. A plain list of genes gives that name to its disease."""

    name: str = ""
    kind: str = ""

    @cached_property
    def names_document(self) -> Document | None:
        return None if self.names is None else Document.of(self.names)

    @cached_property
    def homology_document(self) -> Document | None:
        return None if self.homology is None else Document.of(self.homology)

    @property
    def description(self) -> str:
        """The choices that change what is loaded. A source stores this text, to tell a repeated load from another."""
        stored_as = {
            "disease_column": f"diseases={self.disease_column}",
            "names": f"names={self.names_document and self.names_document.sha256}",
            "homology": f"homology={self.homology_document and self.homology_document.sha256}",
            "assembly": f"assembly={self.assembly and assembly_name(self.assembly)}",
        }
        return " ".join(stored_as.get(name, f"{name}={getattr(self, name)}") for name in self.given())
