"""Which of a file's columns names its genes, judged by trying each one.

A symbol or an Ensembl id that resolves is strong evidence. A number is weak, because most small numbers are the
Entrez id of something, so a column of numbers has to resolve more often than the numbers next to them do.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, reduce

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Integers
from genesift.errors import GenesiftError
from genesift.genes.columns import GENE_COLUMNS, id_kind, is_row_names, plain
from genesift.genes.ids import WHOLE_NUMBER, Ids, mostly
from genesift.genes.matching import (
    ENOUGH_GENES,
    SAMPLE,
    check_species,
    choose_species,
    has_enough,
    told_species,
    too_few,
)
from genesift.genes.resolver import Match, Matches, Resolver
from genesift.genes.spellings import bare

# Old symbols make two right columns differ in a row or two of a hundred.
MOST_DISAGREEMENT = 0.1
NEIGHBOURING_NUMBERS = 5
# A column with no more values than this, each in many rows, sorts them into groups.
FEW_VALUES = 100
OLD_NAMES = [Match.RETIRED_SYMBOL, Match.ALIAS]
KINDS = {Match.ENTREZ: "entrez", Match.ENSEMBL: "ensembl", Match.SYMBOL: "symbol", Match.UNOFFICIAL_SYMBOL: "symbol"}


class Trust(IntEnum):
    """How far a column that resolves can be believed."""

    SURE = 0  # Names; numbers that resolve far more often than chance; or numbers headed as Entrez ids.
    HEADED = 1  # Too few numbers to tell, under a heading that says they are genes.
    POSSIBLE = 2  # Too few numbers to tell.
    NONE = 3  # Numbers that resolve as any numbers would.


@dataclass(frozen=True, eq=False)
class GeneColumns:
    """The columns that were chosen to name a file's genes.

    `ids` has the columns that were used, headed by their kind of id, and `matches` has each row's gene.
    """

    ids: pd.DataFrame
    matches: Matches
    notes: list[str]


@dataclass(frozen=True, eq=False)
class _Trial:
    """One column, tried as the column of genes."""

    label: str
    cells: pd.Series
    resolver: Resolver
    stated: bool

    @cached_property
    def matches(self) -> Matches:
        return self.resolver.resolve_column(self.cells)

    @cached_property
    def genes(self) -> int:
        return len(np.unique(self.matches.gene[self.matches.found]))

    @cached_property
    def values(self) -> np.ndarray:
        return np.asarray(self.cells.dropna().unique(), dtype=object)

    @cached_property
    def is_numbers(self) -> bool:
        return mostly(map(str, self.values[:: len(self.values) // SAMPLE + 1]), WHOLE_NUMBER.fullmatch)

    @property
    def heading(self) -> str:
        return re.sub(r" \(column \d+\)$", "", self.label)

    @property
    def is_headed(self) -> bool:
        """Whether the user, the format or the heading says that these are genes. A bare `ID` does not."""
        says_gene = re.search("gene|symbol|probe|idref", plain(self.heading))
        return self.stated or bool(
            id_kind(self.heading) in ("entrez", "ensembl") or (id_kind(self.heading) and says_gene)
        )

    @cached_property
    def usual_match(self) -> Match:
        return Match(int(np.bincount(self.matches.match[self.matches.found]).argmax())) if self.genes else Match.NONE

    @cached_property
    def trust(self) -> Trust:
        if not self.is_numbers:
            return Trust.SURE
        texts = (text if text.isdigit() else bare(text) for text in map(str, self.values))
        numbers = np.array([int(text) for text in texts if re.fullmatch("[0-9]{1,15}", text)], dtype=np.int64)
        counts_rows = numbers.max(initial=0) <= len(self.cells)
        if not self.is_headed and (counts_rows or len(numbers) * 2 < self.cells.count()):
            return Trust.NONE
        are_ids = None if self.usual_match != Match.ENTREZ else beats_chance(numbers, self.resolver.entrez_ids)
        if are_ids is False:
            return Trust.NONE
        if are_ids or id_kind(self.heading) == "entrez":
            return Trust.SURE
        return Trust.HEADED if self.is_headed else Trust.POSSIBLE

    @property
    def labels_groups(self) -> bool:
        return not self.is_headed and len(self.values) <= min(len(self.cells) / 5, FEW_VALUES)

    def resolves(self, enough: float) -> bool:
        given = self.matches.given if self.is_headed else len(self.cells)
        return has_enough(self.matches, given, enough) and self.trust != Trust.NONE and not self.labels_groups

    def compared_with(self, other: "_Trial") -> tuple[int, Flags]:
        """In how many rows both name a gene, and where those differ. An old name may fairly differ."""
        both = self.matches.found & other.matches.found
        is_old = np.isin([self.matches.match, other.matches.match], OLD_NAMES).any(axis=0)
        return int(both.sum()), both & ~is_old & (self.matches.gene != other.matches.gene)

    def is_copy_of(self, other: "_Trial") -> bool:
        """R and scanpy make row names unique with a number, so a second KLF1 becomes KLF11, which is another gene."""
        if self.is_numbers or other.is_numbers:
            return False
        step = len(self.cells) // 200 + 1
        pairs = list(zip(map(str, self.cells.iloc[::step]), map(str, other.cells.iloc[::step]), strict=True))
        copied = [own.startswith(name) and re.fullmatch(r"[._-]?\d*", own[len(name) :]) for own, name in pairs]
        is_longer = any(own != name for own, name in pairs)
        return sum(map(bool, copied)) >= 0.9 * len(pairs) and (
            is_longer or is_row_names(self.heading) > is_row_names(other.heading)
        )


def choose_gene_columns(ids: Ids, resolver: Resolver, taxon: int, enough: float = ENOUGH_GENES) -> GeneColumns:
    """Take the column that resolves best. Others that agree with it fill in the rows that it cannot name.

    A column resolves if many of its ids do, or `enough` genes. With 0, even a column of unknown names is taken.
    """
    trials = _trials(ids, resolver)
    best = _best(trials, enough or ENOUGH_GENES)
    if best is None and (enough or _likeliest(trials).trust == Trust.NONE):
        raise _no_genes(ids, _likeliest(trials), taxon)
    best = best or _likeliest(trials)
    agreeing = [trial for trial in trials if trial is not best and _agrees(ids, best, trial, enough or ENOUGH_GENES)]
    by_kind: dict[str, _Trial] = {}
    for trial in [best, *sorted(agreeing, key=lambda trial: (-trial.genes, trial.label))]:
        by_kind.setdefault(KINDS.get(trial.usual_match, "id"), trial)
    used = {kind: by_kind[kind] for kind in GENE_COLUMNS if kind in by_kind}
    columns = pd.DataFrame({kind: trial.cells for kind, trial in used.items()})
    check_species(ids.name, columns, taxon)
    first, *others = used.values()
    filling = "".join(f", or else '{trial.label}'" for trial in others)
    notes = [f"took the genes from '{first.label}'{filling}."]
    for other in others:
        if differing := np.count_nonzero(first.compared_with(other)[1]):
            notes.append(f"rows in which '{other.label}' names another gene, and is overruled: {differing:,}.")
    return GeneColumns(columns, reduce(Matches.filled_from, (trial.matches for trial in used.values())), notes)


def species_of_ids(ids: Ids, loaded: Sequence[int], resolver: Callable[[int], Resolver]) -> int:
    """The loaded species of a file that was given without one."""
    some = ids.take(slice(None, None, len(ids) // SAMPLE + 1))
    if len(ids.columns.columns) == 1 and len(loaded) == 1:
        return choose_species(ids.name, _as_id(some.columns.iloc[:, 0]), loaded, resolver)
    told = told_species(pd.concat([cells.astype(object) for _, cells in some.columns.items()]))
    likely = [told] if told and told in loaded else loaded
    found = [best for taxon in likely if (best := _best(_trials(some, resolver(taxon)), ENOUGH_GENES))]
    if likely and not found:
        return likely[0]  # `choose_gene_columns` will say what is wrong with the ids.
    cells = min(found, key=_merit).cells if found else some.columns.iloc[:, 0]
    return choose_species(ids.name, _as_id(cells), likely, resolver)


def beats_chance(numbers: Integers, entrez_ids: Integers) -> bool | None:
    """Whether the numbers are Entrez ids more often than the numbers next to them. None if too few to tell."""
    hits = np.isin(numbers, entrez_ids)
    above = np.searchsorted(entrez_ids, numbers + NEIGHBOURING_NUMBERS, side="right")
    below = np.searchsorted(entrez_ids, numbers - NEIGHBOURING_NUMBERS)
    chance = (above - below - hits) / (2 * NEIGHBOURING_NUMBERS)
    excess, most_excess = hits.sum() - chance.sum(), len(numbers) - chance.sum()
    # Real ids miss too, where the catalogue is older or holds only some genes, so a quarter of the most will do.
    if excess < most_excess / 4:
        return False if np.count_nonzero(~hits) >= 3 else None
    return True if excess > 4 * np.sqrt((chance * (1 - chance)).sum() + 1) else None


def _trials(ids: Ids, resolver: Resolver) -> list[_Trial]:
    """All the columns but those that only repeat another, or only sort the rows into a few groups."""
    resolver = resolver.for_platform(ids.platform) if ids.platform else resolver
    trials = [_Trial(str(label), cells, resolver, ids.stated) for label, cells in ids.columns.items()]
    if len(trials) == 1:
        return trials
    trials = [
        trial for trial in trials if not any(trial.is_copy_of(other) for other in trials if other is not trial)
    ] or trials
    most = max(len(trial.values) for trial in trials)
    # "up" and "CD4" are also the names of genes.
    return [trial for trial in trials if trial.is_headed or len(trial.values) * 2 > min(most, 2 * FEW_VALUES)] or trials


def _merit(trial: _Trial) -> tuple[int, int, bool, str]:
    """Lower is better. The position in the file plays no part."""
    return trial.trust, -trial.genes, not trial.is_headed, trial.label


def _best(trials: list[_Trial], enough: float) -> _Trial | None:
    best = min((trial for trial in trials if trial.resolves(enough)), key=_merit, default=None)
    # Beside a column of names that we do not know, such as probes, a few numbers are far likelier to number the rows.
    if best and best.trust == Trust.POSSIBLE and not all(trial.is_numbers for trial in trials):
        return None
    return best


def _agrees(ids: Ids, best: _Trial, other: _Trial, enough: float) -> bool:
    """Whether another column names the same genes. One that names others, and is as believable, is refused."""
    shared, differs = best.compared_with(other)
    if np.count_nonzero(differs) <= MOST_DISAGREEMENT * shared:
        return (
            other.usual_match not in OLD_NAMES
            and other.genes > 0
            and (shared > 0 or (other.is_headed and other.trust == Trust.SURE))
        )
    if other.resolves(enough) and other.trust == best.trust and other.genes * 2 > best.genes and not ids.stated:
        row = int(differs.argmax())
        raise GenesiftError(
            f"{ids.name}: the columns '{best.label}' and '{other.label}' both hold genes, and disagree in "
            f"{np.count_nonzero(differs):,} of {shared:,} rows, such as {best.cells.iloc[row]} and "
            f"{other.cells.iloc[row]}. Delete the wrong one, or name the right one with ‹gene_column› where the "
            "file is a table of results or a matrix."
        )
    return False


def _likeliest(trials: list[_Trial]) -> _Trial:
    """Of columns that do not resolve, the one that looks most like ids."""
    return min(trials, key=lambda trial: (trial.is_numbers, -trial.genes if trial.genes > 10 else 0))


def _no_genes(ids: Ids, likeliest: _Trial, taxon: int) -> GenesiftError:
    check_species(ids.name, _as_id(likeliest.cells), taxon)
    if likeliest.labels_groups:
        return GenesiftError(f"{ids.name}: no column holds genes. '{likeliest.label}' only sorts the rows into groups.")
    name = f"{ids.name} (platform {ids.platform})" if ids.platform else ids.name
    if likeliest.is_numbers and likeliest.genes and likeliest.trust == Trust.NONE:
        return GenesiftError(
            f"{name}: no column holds genes. The numbers in '{likeliest.label}' are Entrez ids no more often than any "
            "numbers are, so they count rows or name something else. Add a column of genes or, if they are probes, "
            "load their map: `genesift load ids FILE`."
        )
    return too_few(name, _as_id(likeliest.cells), likeliest.matches, taxon, f" in '{likeliest.label}'")


def _as_id(cells: pd.Series) -> pd.DataFrame:
    return cells.to_frame("id")
