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


def go_features(ontology: Ontology) -> sparse.csr_array:
    """A gene's terms, and all that they are kinds or parts of."""
    terms = sparse.csr_array((ontology.direct @ ontology.enclosing) != 0, dtype=np.float64)
    return _unit_rows(terms[:, np.flatnonzero(terms.sum(axis=0) >= MIN_GENES_PER_TERM)])


def module_features(modules: Modules) -> sparse.csr_array:
    """A gene's modules, the small ones counting more: ln(1 + genes / size)."""
    rarity = np.log1p(modules.membership.shape[1] / modules.sizes)
    return _unit_rows(sparse.csr_array(modules.membership.T.multiply(rarity)))


def expression_features(cohort: Cohort, measured: Flags) -> Floats:
    """A gene's profile over the samples, and its level, spread and fold change.

    The profile is given in principal components, each scaled by the root of its singular value, so that
    the contrast between the groups does not drown finer co-expression.
    """
    assert cohort.expression is not None
    expression, log2fc = cohort.expression[measured], cohort.log2fc[measured].clip(-MAX_LOG2FC, MAX_LOG2FC)
    level = expression.mean(axis=1)
    profiles = _unit_rows(expression - level[:, None])
    variances, axes = np.linalg.eigh(profiles.T @ profiles)
    kept = np.flatnonzero(variances > 1e-9 * variances[-1])[-MAX_COMPONENTS:]
    components = _unit_rows(profiles @ axes[:, kept] / variances[kept] ** 0.25)
    summary = np.column_stack([level, np.log(expression.std(axis=1) + 0.01), log2fc, np.abs(log2fc)])
    features = np.zeros((len(measured), len(kept) + summary.shape[1]))
    features[measured] = np.hstack([components, SUMMARY_SCALE * standardised(summary, summary)])
    return features


def study_features(knowledge: Knowledge) -> Floats:
    """How well a gene is studied: the logs of its degree, its number of terms and its number of modules."""
    logs = np.log1p(knowledge.counts().to_numpy())
    return standardised(logs, logs[knowledge.rankable])


def standardised(values: Floats, reference: Floats) -> Floats:
    """In standard deviations from the mean of the reference rows; 0 where those do not vary."""
    spread = reference.std(axis=0)
    return np.asarray((values - reference.mean(axis=0)) / np.where(spread > 1e-12, spread, np.inf))


def _unit_rows(rows: Floats | sparse.csr_array) -> Floats | sparse.csr_array:
    length = np.sqrt((rows * rows).sum(axis=1))
    return sparse.diags_array(1 / np.where(length > 1e-9, length, np.inf)) @ rows
