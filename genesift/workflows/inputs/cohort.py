"""A case and control cohort, matched to genes and tested as a module ranker needs it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.expression.scale import guess_scale
from genesift.genes.index import Genes
from genesift.notes import Notes, progress
from genesift.ranking.modules import Cohort, Knowledge, Ranker
from genesift.workflows.inputs.gene_ids import match_ids, one_row_a_gene
from genesift.workflows.inputs.samples import Study


@dataclass(frozen=True, eq=False)
class MatchedCohort:
    """A cohort whose rows are matched to genes.

    `measured` flags the genes that it has, among all of the species. The study's matrix has one row for each of
    those, in the same order. `unmatched` lists the file's other rows, with the reasons.
    """

    study: Study
    measured: Flags
    unmatched: pd.DataFrame

    @classmethod
    def of(cls, study: Study, genes: Genes, notes: Notes) -> "MatchedCohort":
        study, found = study.by_gene(match_ids(genes, study.ids, notes), notes)
        values = study.values(notes)
        # A row with a gap has no correlations and cannot go through DESeq2.
        usable = np.where(np.isfinite(values).all(axis=1), 0.0, np.nan)
        summary = pd.DataFrame(dict.fromkeys(("log2fc", "pvalue", "padj", "statistic"), usable))
        summary["mean"] = np.nansum(values, axis=1) / values.shape[1]
        fingerprint = pd.util.hash_pandas_object(pd.DataFrame(values), index=False).to_numpy().astype(float)
        matched = one_row_a_gene(study.matrix.name, summary, found, notes, tiebreak=fingerprint)
        rows = matched.rows[np.argsort(matched.genes)]
        matrix = replace(study.matrix, ids=study.ids.take(rows), values=values[rows], lengths=None)
        measured = np.isin(np.arange(len(genes.table)), matched.genes)
        return cls(replace(study, matrix=matrix), measured, matched.unmatched)

    def statistics(self, ranker: Ranker, knowledge: Knowledge, notes: Notes) -> tuple[Cohort, str]:
        """What the cohort says of each gene, and the name of the test that was used."""
        values, design = self.study.matrix.values, self.study.design
        scale = self.study.scale or guess_scale(values, self.study.from_array)
        if (settings := ranker.resampling) is None:
            results = self.study.tested(notes)
            return Cohort.of_measured(self.measured, results.values, self.study.logged()), str(results.test)
        if scale != "counts":
            raise GenesiftError(
                f"{ranker.name} resamples read counts through DESeq2, and these values look {scale}. "
                "Give raw counts, or use ‹method=consensus›."
            )
        from genesift.expression.resampling import resample

        pairs = ranker.pairs(knowledge)
        with progress("Resampling", settings.rounds) as advance:
            found = resample(
                values,
                design.is_case,
                pairs,
                patients=design.patients,
                paired=self.study.paired,
                covariates=self.study.covariates,
                settings=settings,
                advance=advance,
            )
        notes.add(
            f"In {settings.rounds} rounds of DESeq2, {found.deg.sum():,} genes and {found.dee.nnz:,} of "
            f"{pairs.nnz:,} pairs were stably differential."
        )
        return Cohort.of_measured(
            self.measured, found.table, found.expression, found.deg, found.dee
        ), "paired " * self.study.paired + "DESeq2"
