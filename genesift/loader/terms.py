"""From the ids, names and synonyms that people type to the terms of the Human Phenotype Ontology."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from genesift.loader.names import nearest_names, words_of
from genesift.loader.patients import HPO_ID, NOT_HPO

NEGATION = re.compile(r"(?i)(?:not?|excluded|without)\b[\s:]+")
MOST_COMMAS_IN_A_NAME = 4


@dataclass(frozen=True)
class Named:
    """One piece of the user's text. It has a `term`, as a position in the ontology, or else the `problem`."""

    text: str
    term: int | None
    is_negated: bool = False
    problem: str = ""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """`terms` has `id`, `name`, `alt_ids` and `synonyms`."""

    terms: pd.DataFrame

    def named(self, texts: Iterable[str]) -> list[Named]:
        """Nothing is guessed: a name must be a term's own, or an exact synonym of just one."""
        return [named for text in texts for named in self._in_text(text)]

    def suggestions(self, text: str) -> str:
        names = dict(zip(self._spellings["value"], self._spellings["term"], strict=True))
        nearest = dict.fromkeys(names[name] for name in nearest_names(text, names, 6))
        return "; ".join(self.label(term) for term in list(nearest)[:3])

    def label(self, term: int) -> str:
        return f"{self.terms['name'].iloc[term]} ({self.terms['id'].iloc[term]})"

    @cached_property
    def positions(self) -> dict[str, int]:
        """By current or former id."""
        former = {old: term for term, olds in enumerate(self.terms["alt_ids"].tolist()) for old in olds}
        return former | {current: term for term, current in enumerate(self.terms["id"].tolist())}

    def _in_text(self, text: str) -> Iterator[Named]:
        """Pieces between commas, joined again where together they are a name, or an id and its name."""
        pieces = [piece.strip() for piece in text.split(",") if piece.strip()]
        while pieces:
            runs = (", ".join(pieces[:count]) for count in range(min(len(pieces), MOST_COMMAS_IN_A_NAME + 1), 1, -1))
            whole = next((run for run in runs if self._is_one_name(run)), pieces[0])
            del pieces[: whole.count(",") + 1]
            yield from self._in_piece(whole)

    def _is_one_name(self, text: str) -> bool:
        if len(ids := HPO_ID.findall(text)) > 1 or not (words := _without_ids(text)):
            return False
        terms = self._terms_named(words) or self._terms_named(NEGATION.sub("", words, 1))
        return self.positions.get(_hpo_id(ids[0])) in terms if ids else bool(terms)

    def _in_piece(self, text: str) -> Iterator[Named]:
        words = _without_ids(text)
        # 'No social interaction' is a term itself.
        is_negated = bool(NEGATION.match(text)) and not self._terms_named(words)
        if ids := HPO_ID.findall(text):
            for name in map(_hpo_id, ids):
                problem = "" if name in self.positions else "obsolete, or newer than the loaded HPO"
                yield Named(name, self.positions.get(name), is_negated, problem)
        elif text == NOT_HPO:
            yield Named(text, None, problem="not of HPO")
        elif len(terms := self._terms_named(NEGATION.sub("", text, 1) if is_negated else text)) == 1:
            yield Named(text, terms[0], is_negated)
        else:
            yield Named(text, None, problem="a name of several terms" if terms else "unknown")

    def _terms_named(self, text: str) -> list[int]:
        key = _key(text)
        return list(self._by_name[True].get(key) or self._by_name[False].get(key, {})) if key else []

    @cached_property
    def _by_name(self) -> dict[bool, dict[str, dict[int, None]]]:
        """The terms under each own name (True) and each synonym (False)."""
        found: dict[bool, dict[str, dict[int, None]]] = {True: {}, False: {}}
        for term, kind, name in self._spellings.itertuples(index=False):
            found[kind == "name"].setdefault(_key(name), {})[term] = None
        return found

    @cached_property
    def _spellings(self) -> pd.DataFrame:
        terms = self.terms.assign(term=range(len(self.terms)))
        return terms.melt("term", ["name", "synonyms"]).explode("value").dropna()


def _hpo_id(digits: str) -> str:
    return f"HP:{digits}"


def _without_ids(text: str) -> str:
    return HPO_ID.sub("", text).strip(" ,:-()[]")


def _key(name: str) -> str:
    """Unlike a disease's, a term's words keep their order: a shunt from left to right is not one from right to left."""
    return " ".join(words_of(name))
