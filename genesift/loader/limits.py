"""How large each kind of input may be. Every limit is well above the largest real file of its kind."""

from dataclasses import dataclass, replace

GB = 2**30


@dataclass(frozen=True)
class Limit:
    """The most that a file may hold once it is unpacked. `what` names the kind of input in a message."""

    what: str
    bytes: int
    lines: int
    cells: int

    def for_width(self, columns: int) -> "Limit":
        """The same limit for a table of so many columns, whose lines must also fit the limit on cells."""
        if self.lines * columns <= self.cells:
            return self
        return replace(self, what=f"{self.what} of {columns:,} columns", lines=self.cells // columns)

    def passed_by(self, size: float, lines: float) -> str | None:
        """What to tell the user if so many bytes or lines are too many."""
        if size > self.bytes:
            return f"it unpacks to more than {self.bytes / GB:g} GB, which is the limit for {self.what}."
        if lines > self.lines:
            return f"it has more than {self.lines:,} lines, which is the limit for {self.what}."
        return None


PATIENT = Limit("a patient's terms or phenopacket", GB // 16, 1_000_000, 20_000_000)
SHEET = Limit("a sample sheet or manifest", GB // 4, 1_000_000, 20_000_000)
GENE_LIST = Limit("a list of genes or regions", GB, 5_000_000, 100_000_000)
RESULTS = Limit("a table of results", 2 * GB, 10_000_000, 200_000_000)
SAMPLE = Limit("one sample's counts", GB, 5_000_000, 100_000_000)
MATRIX = Limit("an expression matrix", 4 * GB, 50_000_000, 500_000_000)
REFERENCE = Limit("a reference file", 8 * GB, 150_000_000, 1_000_000_000)
