"""Each source as a genes × features matrix for a classifier. A gene that it lacks has a row of zeros."""

import numpy as np
from scipy import sparse

from genesift.arrays import Flags, Floats
from genesift.ranking.modules.contract import Cohort, Knowledge
from genesift.ranking.modules.membership import Modules
from genesift.ranking.modules.sugeno import Ontology

MIN_GENES_PER_TERM = 3
MAX_COMPONENTS = 128
# The scale of a gene's level, spread and fold change beside its profile, which has length 1.
SUMMARY_SCALE = 0.1
MAX_LOG2FC = 3
KNOTS = np.linspace(0, 1, 3)


def go_features(ontology: Ontology) -> sparse.csr_array:
    """A gene's terms, and all that they are kinds or parts of, the rare ones counting more."""
    return unit_rows(_by_rarity(_common(ontology.direct @ ontology.enclosing)))


def module_features(modules: Modules) -> sparse.csr_array:
    """A gene's modules, the small ones counting more."""
    return unit_rows(_by_rarity(modules.membership.T.tocsr()))


def mouse_features(phenotypes: Modules) -> sparse.csr_array:
    """The phenotypes of a gene's mouse mutants."""
    return unit_rows(_common(phenotypes.membership.T))


def tissue_features(levels: Floats) -> Floats:
    """Where a gene is expressed, whatever its level. A tissue in which it was not measured gets its mean."""
    deviations = np.nan_to_num(levels - _row_means(levels)[:, None])
    profiles, varies = unit_rows(deviations), np.abs(deviations).max(axis=1) > 1e-6
    return _components((profiles - profiles[varies].sum(axis=0) / max(varies.sum(), 1)) * varies[:, None])


def constraint_features(knowledge: Knowledge) -> Floats:
    """Where a gene lies among all in LOEUF, pLI, coding length and mean expression.

    Each percentile is shared between the two nearest of three knots, so that any part of its range can be the known
    genes' own. Those of a recessive disease, for one, are often of middling constraint.
    """
    assert knowledge.constraint is not None
    columns = [*knowledge.constraint.T, *([] if knowledge.tissues is None else [_row_means(knowledge.tissues)])]
    blocks = []
    for values in columns:
        order = np.sort(values[knowledge.typical & ~np.isnan(values)])
        places = (order.searchsorted(values, "left") + order.searchsorted(values, "right")) / (2 * max(len(order), 1))
        blocks.append(np.maximum(0, 1 - np.abs(places[:, None] - KNOTS) / KNOTS[1]) * ~np.isnan(values[:, None]))
    return np.hstack(blocks)


def expression_features(cohort: Cohort, measured: Flags) -> Floats:
    """A gene's profile over the samples, and its level, spread and fold change."""
    assert cohort.expression is not None
    expression, log2fc = cohort.expression[measured], cohort.log2fc[measured].clip(-MAX_LOG2FC, MAX_LOG2FC)
    level = expression.mean(axis=1)
    components = _components(unit_rows(expression - level[:, None]))
    summary = np.column_stack([level, np.log(expression.std(axis=1) + 0.01), log2fc, np.abs(log2fc)])
    features = np.zeros((len(measured), components.shape[1] + summary.shape[1]))
    features[measured] = np.hstack([components, SUMMARY_SCALE * standardised(summary, summary)])
    return features


def study_features(knowledge: Knowledge) -> Floats:
    """How well a gene is studied: the logs of its numbers of edges, terms, modules and mouse phenotypes.

    Whether the further sources say anything of it counts too.
    """
    phenotypes = [knowledge.mouse.membership.sum(axis=0)] if knowledge.mouse else []
    logs = np.log1p(np.column_stack([knowledge.counts.to_numpy(), *phenotypes]))
    features = np.column_stack([logs, *knowledge.further_coverage])
    return standardised(features, features[knowledge.typical])


def standardised(values: Floats, reference: Floats) -> Floats:
    """In standard deviations from the mean of the reference rows; 0 where those do not vary."""
    spread = reference.std(axis=0)
    return np.asarray(
        (values - reference.mean(axis=0))
        / np.where(spread > 1e-6 * np.abs(reference).max(axis=0, initial=0), spread, np.inf)
    )


def _components(profiles: Floats) -> Floats:
    """Principal components, each scaled by the root of its singular value, so that the first do not drown others."""
    variances, axes = np.linalg.eigh(profiles.T @ profiles)
    kept = np.flatnonzero(variances > 1e-9 * variances[-1])[-MAX_COMPONENTS:]
    return unit_rows(profiles @ axes[:, kept] / variances[kept] ** 0.25)


def _row_means(levels: Floats) -> Floats:
    counts = (~np.isnan(levels)).sum(axis=1)
    return np.asarray(np.nansum(levels, axis=1, dtype=float) / np.where(counts > 0, counts, np.nan))


def _common(terms: sparse.csr_array) -> sparse.csr_array:
    """Genes × terms as ones, without the terms that too few genes have."""
    ones = sparse.csr_array(terms != 0, dtype=np.float64)
    return ones[:, np.flatnonzero(ones.sum(axis=0) >= MIN_GENES_PER_TERM)]


def _by_rarity(terms: sparse.csr_array) -> sparse.csr_array:
    """Each term counts ln(1 + genes / its genes), of the genes that have any."""
    return sparse.csr_array(terms.multiply(np.log1p(np.count_nonzero(terms.sum(axis=1)) / terms.sum(axis=0))))


def unit_rows(rows: Floats | sparse.csr_array) -> Floats | sparse.csr_array:
    length = np.sqrt((rows * rows).sum(axis=1))
    return sparse.diags_array(1 / np.where(length > 1e-9, length, np.inf)) @ rows
