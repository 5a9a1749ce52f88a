"""Tables of differential expression, from DESeq2, limma, Seurat and the like, read one contrast at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genesift.arrays import Floats
from genesift.genes.ids import Ids
from genesift.loader.document import Document, Readable
from genesift.loader.expression.column_groups import Columns
from genesift.loader.expression.contrasts import Contrast, Part, choose_contrasts, contrasts_in
from genesift.loader.expression.directions import NEITHER, directions_in, is_headed_direction
from genesift.loader.expression.effects import capped, log2_ratios, probabilities, with_infinities
from genesift.loader.expression.headings import Heading, Role, parse_heading
from genesift.loader.id_columns import id_columns
from genesift.loader.limits import RESULTS
from genesift.loader.table import Table, listed


@dataclass(frozen=True, eq=False)
class Results:
    """The results of one contrast, before its ids are matched to genes.

    `values` has `log2fc`, `pvalue`, `padj`, `statistic` and `mean`, NaN where unknown, for each row of `ids`.

    `test` is set if we tested samples, and `contrast` if the file names the one that was read.
    """

    sha256: str
    ids: Ids
    values: pd.DataFrame
    test: str | None = None
    contrast: str | None = None
    notes: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.ids.name


def read_results(source: Readable, columns: Columns | None = None, contrast: str | None = None) -> Results:
    """The one contrast of a file, or the one that is named."""
    return read_contrasts(source, columns, [] if contrast is None else [contrast])[0]


def read_contrasts(source: Readable, columns: Columns | None = None, wanted: Sequence[str] = ()) -> list[Results]:
    columns, sheets = columns or Columns(), Document.sheets_of(source, RESULTS, keep_index=True)
    chosen = choose_contrasts(contrasts_in(sheets, columns), wanted)
    return [_Reader(contrast, columns).results(sheets[0].sha256) for contrast in chosen]


class _Reader:
    """Reads a contrast's columns over all of its parts, and notes what it assumed."""

    def __init__(self, contrast: Contrast, columns: Columns) -> None:
        self.contrast, self.columns = contrast, columns
        self.parts = [(part, part.own_rows) for part in contrast.parts]
        self.notes = [*contrast.notes, *contrast.parts[0].columns.notes]
        self.unknown = np.full(sum(len(table.lines) for _, table in self.parts), np.nan)

    def results(self, sha256: str) -> Results:
        ratio, statistic = self._numbers("ratio"), with_infinities(self._numbers("statistic"))
        size = self._effect_size(ratio, statistic)
        pvalue, padj = self._probabilities("pvalue", size), self._probabilities("padj", size)
        if self._label("padj") and not self._label("pvalue"):
            self.notes.append(f"It has no raw p-values, so {self._label('padj')} stands in.")
            pvalue = padj
        log2fc = self._log2fc(ratio, pvalue, statistic)
        statistic = self._statistic(statistic, log2fc)
        if infinite := np.count_nonzero(np.isinf(log2fc) | np.isinf(statistic)):
            self.notes.append(f"Rows with an infinite value, which counts as the largest finite one: {infinite:,}.")
        if lacking := np.count_nonzero(np.isnan(pvalue) & ~np.isnan(log2fc)) * bool(self._label("pvalue")):
            self.notes.append(f"Rows with a ratio and no p-value: {lacking:,}.")
        values = {"log2fc": capped(log2fc), "pvalue": pvalue, "padj": padj, "statistic": capped(statistic)}
        table = pd.DataFrame(values | {"mean": self._numbers("mean")})
        return Results(sha256, self._ids(), table, None, self.contrast.name or None, [self._summary(), *self.notes])

    def _summary(self) -> str:
        roles: dict[Role, str] = {"ratio": "ratios", "pvalue": "p-values", "statistic": "statistics"}
        used = ", ".join(f"{what} from {label}" for role, what in roles.items() if (label := self._label(role)))
        return f"Reading {f'the contrast {self.contrast.name!r}: ' if self.contrast.name else ''}{used}."

    def _ids(self) -> Ids:
        found = [id_columns(table, part.columns.others, self.columns.gene) for part, table in self.parts]
        if len(found) == 1:
            return found[0]
        # The halves may spell their headings differently, and side by side they have other column numbers.
        upper, lower = (each.columns.astype(object) for each in found)
        frames = [upper, lower.set_axis(upper.columns, axis=1) if upper.shape[1] == lower.shape[1] else lower]
        return replace(found[0], columns=pd.concat(frames).astype("category"))

    def _label(self, role: Role) -> str:
        """The column of a role, as messages name it, or ''."""
        part, table = self.parts[0]
        return "" if (position := part.columns.column(table, role)) is None else f"'{table.label(position)}'"

    def _heading(self, role: Role) -> Heading | None:
        headings = {self._heading_in(part, table, role) for part, table in self.parts}
        if len({heading and heading.log_base for heading in headings}) > 1:
            raise self.parts[0][1].document.error(f"its halves have the {role} on different scales, or one lacks it.")
        return self._heading_in(*self.parts[0], role)

    @staticmethod
    def _heading_in(part: Part, table: Table, role: Role) -> Heading | None:
        if (position := part.columns.column(table, role)) is None or not table.has_header:
            return None
        return part.columns.headings.get(position) or parse_heading(table.names[position])

    def _numbers(self, role: Role) -> Floats:
        columns = [(table, part.columns.column(table, role)) for part, table in self.parts]
        return np.concatenate(
            [np.full(len(table.lines), np.nan) if at is None else table.numbers(at) for table, at in columns]
        )

    def _effect_size(self, ratio: Floats, statistic: Floats) -> Floats:
        """Something that grows with the effect, for telling p from -log p."""
        if self._label("statistic"):
            return np.abs(statistic)
        return np.abs(log2_ratios(ratio, self._heading("ratio"), self.unknown, self.unknown)[0])

    def _probabilities(self, role: Role, size: Floats) -> Floats:
        values, scale = probabilities(self._numbers(role), self._heading(role), size)
        if scale:
            self.notes.append(f"Took {self._label(role)} as {scale}.")
        if (wrong := (values < 0) | (values > 1)).any():
            line = np.concatenate([table.lines for _, table in self.parts])[wrong.argmax()]
            cause = f"{values[wrong][0]:g} in {self._label(role)[1:-1]} is not a p-value between 0 and 1."
            raise self.parts[0][1].document.error(cause, line)
        return values

    def _log2fc(self, ratio: Floats, pvalue: Floats, statistic: Floats) -> Floats:
        heading = self._heading("ratio")
        is_whole = not (ratio < 0).any() and not (ratio[np.isfinite(ratio)] % 1).any() and (ratio > 100).any()
        if is_whole and heading is None:
            cause = "these look like one sample's counts. Give a folder of such files to ‹expression›."
            raise self.parts[0][1].document.error(cause)
        log2fc, scale = log2_ratios(ratio, heading, pvalue, statistic)
        if scale:
            self.notes.append(f"Took {self._label('ratio')} as {scale}.")
        if (log2fc < 0).any():
            return log2fc
        # Nothing falls, so the ratios may be sizes whose signs are elsewhere.
        signs, origin = self._directions()
        if not (signs < 0).any() and (statistic > 0).any():
            signs, origin = np.sign(statistic), self._label("statistic")
        if (falls := (signs < 0) & (log2fc > 0)).any():
            self.notes.append(f"The ratios have no sign, so it is taken from {origin}.")
            if unsigned := np.count_nonzero(~(np.abs(signs) > 0) & (log2fc > 0)):
                self.notes.append(f"Rows without a sign, which are taken to rise: {unsigned:,}.")
        elif self._label("ratio"):
            self._check_no_signs_are_missed()
        return np.where(falls, -log2fc, log2fc)

    def _check_no_signs_are_missed(self) -> None:
        part, table = self.parts[0]
        for position in (position for position in part.columns.others if is_headed_direction(table, position)):
            words = sorted(set(table.sample(position)))
            if len({word for word in words if not NEITHER.fullmatch(word)}) > 1:
                raise table.document.error(
                    f"no ratio is negative, and '{table.label(position)}' seems to hold their signs, as "
                    f"{listed(words, 4)}. Write those as up and down, or delete the column."
                )

    def _directions(self) -> tuple[Floats, str]:
        """Which way each row's gene moves, by the name of its sheet or by a column of words, and which that is."""
        signs, origin = [], "the names of the halves"
        for part, table in self.parts:
            found = ((at, directions_in(table, at)) for at in ([] if part.sign else part.columns.others))
            at, column = max(
                ((at, each) for at, each in found if each is not None),
                key=lambda each: np.count_nonzero(each[1]),
                default=(None, np.full(len(table.lines), part.sign)),
            )
            signs.append(column)
            origin = origin if at is None else f"'{table.label(at)}'"
        return np.concatenate(signs), origin

    def _statistic(self, statistic: Floats, log2fc: Floats) -> Floats:
        """The statistic, with the sign of the ratio."""
        if not self._label("statistic"):
            # With one degree of freedom, edgeR's F and LR are the squares of t and z.
            return np.sign(log2fc) * np.sqrt(np.abs(self._numbers("squared statistic")))
        agreement = np.sign(statistic) * np.sign(log2fc)
        if np.count_nonzero(agreement < 0) > 9 * np.count_nonzero(agreement > 0):
            self.notes.append(f"{self._label('statistic')} has the opposite sign of the ratio, and was turned round.")
            return -statistic
        return statistic
