"""Why one gene ranks where it does."""

from dataclasses import dataclass

from genesift.model.answer import Answer


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Explanation(Answer):
    """`reason` is the gene's cell in the column of that name, which the report shows too.

    `run` is empty if the run was not stored. All figures are None for a gene that was not ranked.
    """

    gene: str
    run: str
    rank: int | None = None
    score: float | None = None
    probability: float | None = None
    reason: str | None = None
