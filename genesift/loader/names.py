"""The names and accessions of diseases and phenotypes, reduced so that their spellings compare equal."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher

NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
FILLERS = {"of", "the", "type", "s"}
PREFIXES = {"mim": "omim", "orphanet": "orpha", "ordo": "orpha", "umls_cui": "umls", "msh": "mesh"}
ACCESSION = re.compile(r"([a-z_]+?)\s*[:_]\s*([a-z]?\d+)")


def name_key(name: str) -> str:
    """The same for any letter case, word order, plural, possessive, and British or American spelling.

    >>> name_key("Diabetes Mellitus, Type II") == name_key("type 2 diabetes mellitus") != name_key("type 1 diabetes")
    True
    """
    text = unicodedata.normalize("NFKD", name.casefold().strip())
    if found := ACCESSION.fullmatch(text):
        return f"{PREFIXES.get(found[1], found[1])}:{found[2]}"
    words = words_of(text)
    # Numbers keep their order, which tells one numbered form of a disease from another.
    return " ".join(sorted(words, key=lambda word: "" if word.isdigit() else word))


def words_of(name: str) -> list[str]:
    text = re.sub(r"\btype i\b", "1", re.sub("[\u0300-\u036f]", "", name.casefold()))
    words = (NUMERALS.get(word, word) for word in re.findall(r"[^\W_]+\+?", text) if word not in FILLERS)
    return [re.sub(r"[ao](?=e\w)|(?<=\wo)u(?=rs?$)|(?<=\w\w[^ius])s$", "", word) for word in words]


def nearest_names(name: str, offered: Iterable[str], count: int = 5) -> list[str]:
    """Names to suggest, the likeliest first. One with another number is another disease, and is never suggested."""
    words = set(words_of(name))
    numbers, stems, key = {word for word in words if word.isdigit()}, {word[:2] for word in words}, name_key(name)
    scored = []
    for other in offered:
        others = set(words_of(other))
        other_numbers = {word for word in others if word.isdigit()}
        if stems & {word[:2] for word in others} and not (numbers and other_numbers and numbers != other_numbers):
            spellings = (key, name_key(other)), (name.casefold(), other.casefold())
            likeness = max(SequenceMatcher(None, *pair).ratio() for pair in spellings)
            scored += [(words <= others, likeness, other)] if likeness > 0.5 or words <= others else []
    return [other for *_, other in sorted(scored, key=lambda each: (not each[0], -each[1], each[2]))[:count]]
