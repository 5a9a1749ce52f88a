import numpy as np
import pytest
from scipy.sparse import csr_array

from genesift.ranking.modules.sugeno import reachable
from genesift.ranking.phenotype import Diseases, Patient
from genesift.ranking.phenotype.mouse import human_terms
from genesift.ranking.phenotype.profiles import Profiles

TERMS, COUNT = 200, 150


@pytest.fixture(scope="module")
def world():
    """A random tree of terms, and diseases of about eight terms. Each has a gene, and the first gene has two."""
    random = np.random.default_rng(0)
    is_a = csr_array((np.ones(TERMS - 1), (range(1, TERMS), random.integers(range(1, TERMS)))), (TERMS, TERMS))
    has = (random.random((COUNT, TERMS)) < 0.04) * random.uniform(0.2, 1, (COUNT, TERMS))
    genes = np.eye(COUNT)
    genes[0, 1] = 1
    ancestors = csr_array(reachable(is_a), dtype=float)
    return has, ancestors, Diseases.of(csr_array(has), csr_array((COUNT, TERMS)), ancestors, csr_array(genes))


def test_ratios_follow_the_written_formula(world):
    has, ancestors, _ = world
    above = ancestors.toarray()
    shown, sizes = np.sqrt(has @ above), has.sum(axis=1)
    background = (shown.sum(axis=0) + 1) / COUNT
    for term in (0, 17, 199):
        own = np.flatnonzero(above[term])
        mean = np.average(shown[:, own] / background[own], axis=1, weights=background[own] ** -0.45)
        found = Profiles.of(csr_array(has), ancestors).ratios(np.array([term]))[0]
        np.testing.assert_allclose(found, mean * (sizes / sizes.mean()) ** -0.65, rtol=1e-4)


def test_a_patient_with_a_diseases_terms_finds_it_alone_or_among_others(world):
    has, _, diseases = world
    patients = [Patient(np.flatnonzero(row)[:5]) for row in has[:40]]
    scores = diseases.scores(patients)
    assert np.mean(scores.argmax(axis=0) == range(40)) > 0.9
    np.testing.assert_allclose(diseases.scores(patients[7:8])[:, 0], scores[:, 7], atol=1e-5)
    expected = np.logaddexp(scores[0], scores[1] - np.log(2) / 2)
    np.testing.assert_allclose(diseases.gene_scores(scores)[0], expected, atol=1e-5)
    assert diseases.best_diseases(scores[:, 1])[:3].tolist() == [1, 1, 2]


def test_an_excluded_term_never_counts_for_a_disease(world):
    has, _, diseases = world
    observed, excluded = np.flatnonzero(has[3])[:2], np.flatnonzero(has[3])[2:]
    change = np.diff(diseases.scores([Patient(observed), Patient(observed, excluded)]), axis=1)
    assert change.max() <= 0
    assert change[3] < np.quantile(change, 0.05)


def test_a_term_that_a_disease_is_known_to_lack_gets_no_credit_from_its_relatives(world):
    has, ancestors, diseases = world
    term = int(np.flatnonzero(has[3] == 0)[-1])
    lacks = csr_array(([1.0], ([3], [term])), (COUNT, TERMS))
    knowing = Diseases.of(csr_array(has), lacks, ancestors, diseases.genes).log_ratios(np.array([term]))[0]
    assert knowing[3] == pytest.approx(np.log(0.05))
    assert diseases.log_ratios(np.array([term]))[0, 3] > knowing[3] + 0.5


def test_a_mouse_term_finds_the_human_one_by_its_words():
    human = [["Hypoplasia of the liver"], ["Abnormality of the ear"], ["Macrotia", "Large ears"], []]
    found = human_terms(["liver hypoplasia", "large ears", "abnormal tail morphology"], human).toarray()
    assert (found > 0).tolist() == [[True, False, False, False], [False, False, True, False], [False] * 4]
