"""Lists, counts and chances as they read in a sentence."""

from collections.abc import Sequence


def joined(words: Sequence[str]) -> str:
    """'A', 'A and B', or 'A, B and C'."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(chance: float) -> str:
    """Never 0% or 100%, which would claim certainty."""
    return "below 0.1%" if chance < 0.001 else "above 99%" if chance > 0.99 else f"{100 * chance:.2g}%"


def as_clause(reason: str) -> str:
    """A gene's reason after 'it'. Where no module picked a gene, the reason only says where the gene is."""
    return f"it is {reason}" if reason.startswith(("in ", "only in ")) else f"it {reason}"
