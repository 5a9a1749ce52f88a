"""From any kind of gene id to one gene of one species, or to the reason why not."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genesift.arrays import Flags, Integers
from genesift.genes.spellings import MAY_BE_ALTERED, TRANSCRIPT_ID, respellings, serial_as_date

AMBIGUOUS, UNKNOWN, BLANK = -1, -2, -3
FAILURES = {AMBIGUOUS: "ambiguous id", UNKNOWN: "unknown id", BLANK: "no gene id"}

# Fewer symbols than this may contradict their numbers by having moved to another gene.
STALE_SYMBOLS = 2
COMPRESSED = pa.ipc.IpcWriteOptions(compression="zstd")


class Match(IntEnum):
    """The ways in which an id can name a gene. The first that fits decides, so a symbol beats an alias."""

    ENTREZ = 0
    ENSEMBL = 1
    SYMBOL = 2
    UNOFFICIAL_SYMBOL = 3
    CROSS_REFERENCE = 4
    RETIRED_SYMBOL = 5
    ALIAS = 6
    ID_MAP = 7
    TRANSCRIPT = 8
    DATE = 9
    NONE = 10


HOW_MATCHED = {
    Match.ENTREZ: "Entrez id",
    Match.ENSEMBL: "Ensembl id",
    Match.SYMBOL: "symbol",
    Match.UNOFFICIAL_SYMBOL: "symbol",
    Match.CROSS_REFERENCE: "cross-reference",
    Match.RETIRED_SYMBOL: "retired symbol",
    Match.ALIAS: "alias",
    Match.ID_MAP: "id map",
    Match.TRANSCRIPT: "transcript",
    Match.DATE: "symbol turned into a date",
}
MATCH_NAMES = np.array([HOW_MATCHED.get(match, "") for match in Match], dtype=object)


@dataclass(frozen=True)
class Matches:
    """For each id, the gene's position in the resolver or one of `FAILURES`, and the `Match` that found it."""

    gene: Integers
    match: Integers

    @property
    def found(self) -> np.ndarray:
        return self.gene >= 0

    @property
    def given(self) -> int:
        """How many ids are not blank."""
        return int(np.count_nonzero(self.gene != BLANK))

    @property
    def how(self) -> np.ndarray:
        failures = np.array([FAILURES[code] for code in (BLANK, UNKNOWN, AMBIGUOUS)], dtype=object)
        return np.where(self.found, MATCH_NAMES[self.match], failures[np.minimum(self.gene, -1)])

    def take(self, rows: Integers | Flags) -> "Matches":
        return Matches(self.gene[rows], self.match[rows])

    def filled_from(self, other: "Matches") -> "Matches":
        better = ~self.found & (other.gene > self.gene)
        return Matches(np.where(better, other.gene, self.gene), np.where(better, other.match, self.match))


@dataclass(frozen=True, eq=False)
class Resolver:
    """Finds the gene that an id names, among one species' genes.

    `names` has a row for each way to name a gene: `key` in upper case, `text`, `gene`, `match` and `map`.

    Transcripts outnumber all other names and few files have them, so their rows are kept compressed, in
    `transcripts`, until an id starts with one of their `transcript_prefixes`, such as ENST.
    """

    names: pa.Table
    maps: tuple[str, ...] = ()
    transcripts: tuple[bytes, ...] = ()
    transcript_prefixes: frozenset[str] = frozenset()

    @classmethod
    def of(cls, genes: pd.DataFrame) -> "Resolver":
        genes = genes.reset_index(drop=True)
        official = genes["official"].eq(True)
        columns = {
            Match.ENTREZ: genes["entrez"].dropna().astype("int64").astype(str),
            Match.ENSEMBL: genes["ensembl"],
            Match.SYMBOL: genes["symbol"][official],
            Match.UNOFFICIAL_SYMBOL: genes["symbol"][~official],
            Match.CROSS_REFERENCE: genes["xrefs"].explode(),
            Match.RETIRED_SYMBOL: genes["retired_symbols"].explode(),
            Match.ALIAS: genes["aliases"].explode(),
        }
        return cls(pa.concat_tables(_names(texts.dropna(), match) for match, texts in columns.items()))

    def with_map(self, name: str, identifiers: pd.Series, targets: Matches, match: Match = Match.ID_MAP) -> "Resolver":
        """Add an id map. An identifier whose target is ambiguous stays in, as ambiguous itself."""
        genes = targets.gene
        texts = pd.Series(identifiers.to_numpy(dtype=object), index=genes)
        added = _names(texts[genes >= AMBIGUOUS].dropna(), match, len(self.maps))
        if match != Match.TRANSCRIPT:
            return replace(self, names=pa.concat_tables([self.names, added]), maps=(*self.maps, name))
        with pa.ipc.new_stream(sink := pa.BufferOutputStream(), added.schema, options=COMPRESSED) as stream:
            stream.write_table(added)
        return replace(
            self,
            maps=(*self.maps, name),
            transcripts=(*self.transcripts, sink.getvalue().to_pybytes()),
            transcript_prefixes=self.transcript_prefixes | _prefixes(added["key"]),
        )

    @cached_property
    def _with_transcripts(self) -> "Resolver":
        tables = [pa.ipc.open_stream(content).read_all() for content in self.transcripts]
        return Resolver(pa.concat_tables([self.names, *tables]), self.maps)

    def for_platform(self, platform: str) -> "Resolver":
        """On a GEO platform a number is one of its own probes: no Entrez id, and no probe of another array."""
        own = [number for number, name in enumerate(self.maps) if names_platform(name, platform)]
        keep = ~pc.utf8_is_digit(pc.field("key")) | pc.field("map").isin(pa.array(own, pa.int16()))
        return replace(self, names=self.names.filter(keep))

    @cached_property
    def entrez_ids(self) -> Integers:
        """In ascending order."""
        keys = self.names["key"].filter(pc.equal(self.names["match"], Match.ENTREZ.value))
        return np.unique(keys.cast(pa.int64()).to_numpy())

    def spells(self, texts: pd.Series) -> int:
        """How many of these ids it knows in just this letter case."""
        known = self.names["text"]
        return len(known.filter(pc.is_in(known, pa.array(texts.astype(str).tolist(), pa.string()))).unique())

    def resolve(self, ids: pd.DataFrame) -> Matches:
        """Each row's gene, from the first of the columns `entrez`, `ensembl`, `id` and `symbol` that finds one.

        A column `id` could hold anything, so it is ignored where it mostly contradicts the symbols.
        """
        result = Matches(np.full(len(ids), BLANK, np.int32), np.full(len(ids), Match.NONE, np.int8))
        for kind in ("entrez", "ensembl", "id", "symbol"):
            if kind in ids and not result.found.all():
                matches = self.resolve_column(ids[kind])
                if kind == "id" and "symbol" in ids and _contradict(matches, self.resolve_column(ids["symbol"])):
                    continue
                result = result.filled_from(matches)
        return result

    def resolve_column(self, ids: pd.Series) -> Matches:
        column = ids.astype("category")
        texts = pa.array(column.cat.categories.astype(str).to_numpy(dtype=object), pa.string())
        has_transcripts = self.transcripts and self.transcript_prefixes & _prefixes(pc.utf8_upper(texts))
        resolver = self._with_transcripts if has_transcripts else self
        gene, match = resolver._look_up(texts)
        resolver._repair(texts, gene, match)
        codes = column.cat.codes.to_numpy()
        return Matches(
            np.append(gene, BLANK).astype(np.int32)[codes],
            np.append(match, Match.NONE).astype(np.int8)[codes],
        )

    def _look_up(self, texts: pa.Array) -> tuple[Integers, Integers]:
        keys = pc.utf8_upper(texts).dictionary_encode()
        place = pc.index_in(self.names["key"], keys.dictionary)
        hits = self.names.filter(place.is_valid())
        # Several ids may share a key, and several names too, so this is a join.
        asked = pd.DataFrame({"key": keys.indices.to_numpy(), "row": np.arange(len(texts))})
        pairs = asked.merge(pd.DataFrame({"key": place.drop_null().to_numpy(), "hit": np.arange(len(hits))}))
        hits, row = hits.take(pairs["hit"].to_numpy()), pairs["row"].to_numpy()
        gene, match = (hits[name].to_numpy().astype(np.int64) for name in ("gene", "match"))
        order = 2 * _precedence(hits, row, match) + pc.not_equal(hits["text"], texts.take(row)).to_numpy()
        usable = order < 2 * Match.NONE
        return _best(len(texts), row[usable], order[usable], gene[usable], match[usable])

    def _repair(self, texts: pa.Array, gene: Integers, match: Integers) -> None:
        """Try other spellings of the ids that are unknown as they stand."""
        unknown = np.flatnonzero((gene == UNKNOWN) & pc.match_substring_regex(texts, MAY_BE_ALTERED).to_numpy(False))
        words = texts.take(unknown).to_pylist()
        if np.count_nonzero(match == Match.ENTREZ) * 10 < np.count_nonzero(gene >= 0):
            words = [serial_as_date(word) for word in words]
        tries = [
            (row, form, spelling)
            for row, (form, spellings) in zip(unknown, map(respellings, words), strict=True)
            for spelling in spellings
        ]
        if not tries:
            return
        rows, forms, spellings = (np.array(column, dtype=object) for column in zip(*tries, strict=True))
        genes, matches = self._look_up(pa.array(spellings, pa.string()))
        # The parts of SYMBOL|id name one gene, so the surest decides. Those of A///B and of dates must agree.
        order = np.where(forms == "compound", matches + Match.NONE * (genes == AMBIGUOUS), 0)
        matches = np.where(forms == "date", Match.DATE, matches)
        hit = genes != UNKNOWN
        if (compound := forms == "compound").any():
            hit[compound] &= _meaningful_parts(rows[compound].astype(np.int64), spellings[compound], genes[compound])
        repaired = _best(len(gene), rows[hit].astype(np.int64), order[hit], genes[hit], matches[hit])
        gene[unknown], match[unknown] = repaired[0][unknown], repaired[1][unknown]


def names_platform(name: str, platform: str) -> bool:
    return bool(re.search(rf"(?i){re.escape(platform)}(?!\d)", name))


def _prefixes(keys: pa.Array) -> set[str]:
    """What comes before the first digit of each id."""
    return set(pc.replace_substring_regex(keys, r"\d.*", "").unique().to_pylist())


def _names(texts: pd.Series, match: Match, id_map: int = -1) -> pa.Table:
    text = pa.array(texts.astype(str).to_numpy(dtype=object), pa.string())
    constant = {"match": np.full(len(text), match, np.int8), "map": np.full(len(text), id_map, np.int16)}
    return pa.table({"key": pc.utf8_upper(text), "text": text, "gene": texts.index.to_numpy(np.int32)} | constant)


def _meaningful_parts(row: Integers, parts: np.ndarray, gene: Integers) -> Flags:
    """Which parts of ids such as TP53|7157 to use. In a GENCODE name the number is a length, and no Entrez id.

    The numbers count if they mostly name the same genes as the other parts. Where those tell nothing, they count
    only in the form SYMBOL|number.
    """
    is_number = np.array([part.isdigit() for part in parts])
    if not is_number.any():
        return ~is_number
    named, numbered = (
        pd.DataFrame({"row": row, "gene": gene})[(gene >= 0) & (is_number == wanted)] for wanted in (False, True)
    )
    agree = named.merge(numbered)["row"].nunique()
    disagree = len(np.intersect1d(named["row"], numbered["row"])) - agree
    is_pair = np.bincount(row).max() == 2 and not any(re.match(f"ENS|{TRANSCRIPT_ID}", part) for part in parts)
    return np.asarray(~is_number | (agree + (STALE_SYMBOLS if is_pair else 0) > disagree))


def _precedence(hits: pa.Table, row: Integers, match: Integers) -> Integers:
    """Among id maps, the one that knows most of these ids goes first.

    A number is an Entrez id, unless that map knows clearly more of the numbers: then they are its probes.
    """
    maps = hits["map"].to_numpy()
    if not (maps >= 0).any():
        return match
    best = max(np.unique(maps[maps >= 0]), key=lambda number: len(np.unique(row[maps == number])))
    numeric = pc.utf8_is_digit(hits["key"]).to_numpy()
    probes = len(np.unique(row[numeric & (maps == best)])) > 1.1 * np.count_nonzero(match == Match.ENTREZ)
    unusable = numeric & (maps != (best if probes else -1))
    return np.where(unusable, Match.NONE, match + ((maps >= 0) & (maps != best)))


def _best(count: int, row: Integers, order: Integers, gene: Integers, match: Integers) -> tuple[Integers, Integers]:
    """For each row, the gene of its hits of the lowest order, if they name just one."""
    lowest = np.full(count, np.iinfo(np.int64).max)
    np.minimum.at(lowest, row, order)
    best = order == lowest[row]
    row, gene = row[best], gene[best]
    genes, matches = np.full(count, UNKNOWN), np.full(count, Match.NONE.value)
    genes[row], matches[row] = gene, match[best]
    genes[row[genes[row] != gene]] = AMBIGUOUS
    return genes, matches


def _contradict(first: Matches, second: Matches) -> bool:
    both = first.found & second.found
    return bool(np.count_nonzero(first.gene[both] != second.gene[both]) * 2 > np.count_nonzero(both))
