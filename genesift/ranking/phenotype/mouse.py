"""A patient's terms, matched directly with what mutating each gene does to a mouse."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from genesift.arrays import Floats
from genesift.ranking.phenotype.catalogue import Patient
from genesift.ranking.phenotype.profiles import Profiles, tempered, term_matrix

FLOOR = 0.5
"""Few of a patient's findings are ever looked for in a mouse, so a miss says little."""
LEAST_COSINE = 0.5
STEM = 6
PLAIN_WORDS = ["abnormal", "abnormality", "morphology", "level", "concentration", "circulating", "of", "the", "in"]


def human_terms(mouse_names: Sequence[str], human_names: Sequence[Sequence[str]]) -> sparse.csr_array:
    """Mouse terms × human terms: the cosine with the one whose name or synonym has the most similar words.

    'liver hypoplasia' finds 'Hypoplasia of the liver'. Rare words count most.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    words = TfidfVectorizer(token_pattern=r"[^\W_]+", stop_words=PLAIN_WORDS).build_analyzer()
    names = [name for own in human_names for name in own]
    vectors = TfidfVectorizer(analyzer=lambda name: [word[:STEM] for word in words(name)]).fit_transform(
        [*mouse_names, *names]
    )
    cosines = sparse.csr_array(vectors[: len(mouse_names)] @ vectors[len(mouse_names) :].T)
    cosines.sort_indices()
    best, terms = cosines.max(axis=1).toarray().ravel(), np.repeat(range(len(human_names)), list(map(len, human_names)))
    found = np.flatnonzero(best >= LEAST_COSINE)
    return sparse.csr_array((best[found], (found, terms[cosines.argmax(axis=1)[found]])), (len(best), len(human_names)))


def mouse_matches(mutants: Profiles, patients: Sequence[Patient]) -> Floats:
    """Genes × patients. A gene without a mutant that could match gets 0, as the average one with a mutant does."""
    terms, having = term_matrix([patient.observed for patient in patients])
    described = np.flatnonzero(mutants.shown.sum(axis=0))
    own = tempered(having, np.log(mutants.ratios(terms)[:, described] + np.float32(FLOOR))).T
    scores = np.zeros((mutants.shown.shape[1], len(patients)), dtype=np.float32)
    scores[described] = own - own.sum(axis=0) / max(len(described), 1)
    return scores
