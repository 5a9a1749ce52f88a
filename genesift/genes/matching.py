"""Which species a file's ids belong to, and whether enough of them are known to go on."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError
from genesift.genes.resolver import Match, Matches, Resolver
from genesift.genes.spellings import PROBE_ID, TRANSCRIPT_ID
from genesift.model.species import HUMAN, MOUSE, name_of

SAMPLE = 3000
LEAST_SHARE = 0.3
ENOUGH_GENES = 5000

# Most human and mouse symbols differ only in letter case. These families are named differently.
TELLTALES = {
    HUMAN: re.compile(r"(?im)^(ZNF\d{2,}|C[\dXY]+orf\d+|LINC\d{5}|HLA-\w+|TP53\w*|ENS[GT]\d{11}.*)$"),
    MOUSE: re.compile(r"(?im)^(\w+\dRik|Gm\d{4,}|Zfp\d{3}|Olfr\d+|H2-\w+|Trp53\w*|ENSMUS[GT]\d{11}.*)$"),
}

# What to do about unknown ids, by how they look.
ADVICE = {
    TRANSCRIPT_ID: "These are transcripts, and nothing that is loaded gives their genes. Load the GTF that they were "
    "quantified with, or a table of transcripts and genes: `genesift load ids FILE`.",
    PROBE_ID: "These are probes, which need their platform's map: `genesift load ids FILE`.",
    r"\d{4,}\.[A-Z]": "Load STRING's protein.info file first: `genesift load ids FILE`.",
    r"XLOC_|TCONS_|M?STRG\.": "These are an assembler's own names. Add a column of gene names, or load a table of "
    "these names and their genes: `genesift load ids FILE`.",
    r"(chr)?\w{1,2}[:_-]\d{4,}|rs\d+$": "These are positions or variants, not genes.",
}


def choose_species(name: str, ids: pd.DataFrame, loaded: Sequence[int], resolver: Callable[[int], Resolver]) -> int:
    """The one loaded species that the ids fit, for a file that was given without ‹species›."""
    if not loaded:
        raise GenesiftError(f"{name}: no genes are loaded, so name the species, such as ‹species=human›.")
    sample = _sample(ids)
    fitting = list(loaded) if len(loaded) == 1 else _best_fitting(sample, loaded, resolver)
    if not fitting:
        raise _too_few(name, "none of its ids is a gene of a loaded species", _texts(sample))
    if len(fitting) > 1:
        spelt = {taxon: resolver(taxon).spells(_texts(sample)) for taxon in fitting}
        fitting = [taxon for taxon in fitting if spelt[taxon] == max(spelt.values())]
    if len(fitting) > 1:
        raise GenesiftError(f"{name}: its ids fit {' and '.join(map(name_of, fitting))} alike. Add ‹species›.")
    _check_letter_case(name, sample, fitting[0])
    return fitting[0]


def check_species(name: str, ids: pd.DataFrame, taxon: int) -> None:
    """Refuse mouse symbols for human and the reverse, which would mostly match if case were ignored."""
    if taxon in TELLTALES and (told := _told(_sample(ids))) and told[0] != taxon:
        other = name_of(told[0])
        raise GenesiftError(
            f"{name}: ids such as {', '.join(told[1][:3])} are {other}, not {name_of(taxon)}. "
            f"Genes are never matched across species: use {other} knowledge, with ‹species={other}›."
        )


def check_share(name: str, ids: pd.DataFrame, matches: Matches, taxon: int, enough: float = ENOUGH_GENES) -> None:
    """Refuse a file in which few ids match, unless they still cover `enough` genes."""
    if not has_enough(matches, matches.given, enough):
        raise too_few(name, ids, matches, taxon)


def has_enough(matches: Matches, given: int, enough: float) -> bool:
    found = np.count_nonzero(matches.found)
    return bool(found and (found >= LEAST_SHARE * given or len(np.unique(matches.gene[matches.found])) >= enough))


def too_few(name: str, ids: pd.DataFrame, matches: Matches, taxon: int, where: str = "") -> GenesiftError:
    given, found = matches.given, np.count_nonzero(matches.found)
    problem = f"only {found:,} of {given:,} ids{where} are known {name_of(taxon)} genes"
    return _too_few(name, problem, _texts(ids[~matches.found].head(SAMPLE)))


def told_species(texts: pd.Series) -> int | None:
    """Human or mouse, if enough of the ids give that away."""
    told = _told(texts.to_frame("id"))
    return told[0] if told else None


def _best_fitting(sample: pd.DataFrame, loaded: Sequence[int], resolver: Callable[[int], Resolver]) -> list[int]:
    """The species that know the most ids. A clear case is settled without pulling the others' genes."""
    if set(loaded) == TELLTALES.keys() and (told := _told(sample)):
        return [told[0]]
    found = {}
    for taxon in loaded:
        matches = resolver(taxon).resolve(sample)
        if np.mean(matches.match <= Match.ENSEMBL) > 0.5:
            return [taxon]
        found[taxon] = matches.found.sum()
    return [taxon for taxon in loaded if found[taxon] >= max(1, 0.95 * max(found.values()))]


def _told(sample: pd.DataFrame) -> tuple[int, list[str]] | None:
    """Human or mouse, with the ids that give it away, if there are enough."""
    text = "\n".join(_texts(sample))
    fewer, more = sorted(
        ((taxon, marks.findall(text)) for taxon, marks in TELLTALES.items()), key=lambda each: len(each[1])
    )
    return more if len(more[1]) >= 3 and len(more[1]) > 3 * len(fewer[1]) else None


def _too_few(name: str, problem: str, unknown: pd.Series) -> GenesiftError:
    examples = [text[:40] for text in unknown.head(3)]
    fitting = (advice for pattern, advice in ADVICE.items() if unknown.head(100).str.match(pattern).mean() > 0.5)
    advice = next(fitting, "If they are genes, check the species. Other ids need a map: `genesift load ids FILE`.")
    return GenesiftError(f"{name}: {problem}. Unknown are, for example: {', '.join(examples) or 'blanks'}. {advice}")


def _check_letter_case(name: str, sample: pd.DataFrame, taxon: int) -> None:
    """With nothing else to go by, Pax6 is a mouse gene and PAX6 a human one."""
    texts = _texts(sample)
    foreign = {HUMAN: r"[A-Z][a-z][a-z\d-]*", MOUSE: r"(?!ENS)[A-Z]{2}[A-Z\d-]*"}.get(taxon)
    if foreign and texts.str.fullmatch(foreign).mean() > 0.5 and not _told(sample):
        raise GenesiftError(
            f"{name}: symbols such as {texts[texts.str.fullmatch(foreign)].iloc[0]} are spelt as in "
            f"{name_of(HUMAN + MOUSE - taxon)}, but would be matched to {name_of(taxon)} genes. "
            "Say which species this is with ‹species›."
        )


def _sample(ids: pd.DataFrame) -> pd.DataFrame:
    return ids.iloc[:: len(ids) // SAMPLE + 1].astype(object)


def _texts(ids: pd.DataFrame) -> pd.Series:
    """One id for each row, the symbol where there is one."""
    column = ids["symbol"] if "symbol" in ids and ids["symbol"].notna().any() else ids.iloc[:, 0]
    return pd.Series(column.dropna().astype(str).unique(), dtype=object)
