"""A few sentences and tables, as text in a terminal and as HTML in a notebook or a report."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd


class Section(NamedTuple):
    title: str
    table: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Answer:
    """Some sentences, and tables in sections.

    `answer["parts"]` is the table of the section with that key. Keys stay as they are, and titles may not.
    """

    sentences: Sequence[str]
    sections: Mapping[str, Section] = field(default_factory=dict)

    def __getitem__(self, key: str) -> pd.DataFrame:
        return self.sections[key].table

    def __contains__(self, key: str) -> bool:
        return key in self.sections

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables by their titles."""
        return dict(self.sections.values())

    @property
    def table(self) -> pd.DataFrame:
        """The first table."""
        return next(iter(self.tables.values()), pd.DataFrame())

    def __repr__(self) -> str:
        tables = (f"\n{title}\n{table.to_string(index=False, max_colwidth=70)}" for title, table in self.tables.items())
        return "\n".join([*self.sentences, *tables])

    def _repr_html_(self) -> str:
        parts = [f"<p>{html.escape(' '.join(self.sentences))}</p>"]
        with pd.option_context("display.max_colwidth", None):
            for title, table in self.tables.items():
                rows = table.to_html(index=False, na_rep="", border=0, float_format="{:.3g}".format)
                parts.append(f"<h4>{html.escape(title)}</h4>{rows}")
        return "".join(parts)
