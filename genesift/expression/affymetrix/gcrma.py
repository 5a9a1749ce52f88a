"""GCRMA: RMA with a background that depends on the probe's sequence (Wu et al. 2004, JASA 99:909).

PM = O + N + S and MM = O + N′. O is optical noise, S the signal, and the logs of the non-specific binding
N and N′ are bivariate normal, with means that are a smooth function h of each probe's affinity.
"""

import numpy as np

from genesift.arrays import Floats, Integers
from genesift.errors import GenesiftError
from genesift.expression.affymetrix.probe_sets import Intensities, mismatches
from genesift.expression.affymetrix.rma import normalise_and_summarise

CORRELATION = 0.7
MIN_SIGNAL = 6
POSITION_TERMS = 5
MIN_PROBES = 500


def gcrma(probes: Intensities) -> Floats:
    """Subtract each probe's likeliest background, then normalise and summarise as RMA does."""
    mm = mismatches(probes, "GCRMA")[0]
    if probes.sequences is None or np.count_nonzero(probes.sequences[:, 0] >= 0) < MIN_PROBES:
        raise GenesiftError(
            f"GCRMA needs the sequences of at least {MIN_PROBES} probes. "
            "Give the chip's probe table with ‹probes›, or use ‹preprocess=rma›."
        )
    optical = np.minimum(probes.pm.min(axis=0), mm.min(axis=0)) - 1
    log_mm = np.log(mm - optical)
    affinities = probe_affinities(probes.sequences, log_mm.mean(axis=1))
    signals = probes.pm - optical
    for signal, binding in zip(signals.T, log_mm.T, strict=True):
        signal[:] = np.maximum(signal - nonspecific_binding(binding, *affinities), MIN_SIGNAL)
    return normalise_and_summarise(signals, probes.sets)


def probe_affinities(sequences: Integers, log_mm: Floats) -> tuple[Floats, Floats]:
    """The affinities of the PM and MM probes: Σ over positions k of μ(base, k), smooth in k.

    The effects are fitted to the MM probes, whose middle base is the complement of the PM's. A probe
    without a sequence has the mean affinity.
    """
    known = sequences[:, 0] >= 0
    perfect, mismatched = sequences[known], sequences[known]
    middle = sequences.shape[1] // 2
    mismatched[:, middle] = 3 - perfect[:, middle]
    terms = _base_terms(mismatched)
    effects = np.linalg.lstsq(terms.T @ terms, terms.T @ log_mm[known])[0]
    affinities = np.full((2, len(sequences)), log_mm[known].mean())
    affinities[:, known] = _base_terms(perfect) @ effects, terms @ effects
    return affinities[0], affinities[1]


def nonspecific_binding(log_mm: Floats, pm_affinity: Floats, mm_affinity: Floats) -> Floats:
    """The maximum likelihood N on one array: exp(h(PM) + ρ·(ln MM − h(MM)) − (1 − ρ²)·σ²).

    Some MM probes also bind the transcript, so h joins medians, and σ comes from the residuals below it.
    """
    bins = np.array_split(np.argsort(mm_affinity, kind="stable"), min(len(log_mm) // 100, 100))
    knots, levels = np.array([(np.median(mm_affinity[own]), np.median(log_mm[own])) for own in bins]).T
    residuals = log_mm - np.interp(mm_affinity, knots, levels)
    variance = np.mean(residuals[residuals <= 0] ** 2)
    expected = np.interp(pm_affinity, knots, levels) + CORRELATION * residuals
    return np.asarray(np.exp(expected - (1 - CORRELATION**2) * variance))


def _base_terms(sequences: Integers) -> Floats:
    """A constant, and for C, G and T (A being the reference) polynomials in position summed over the base."""
    polynomials = np.polynomial.legendre.legvander(np.linspace(-1, 1, sequences.shape[1]), POSITION_TERMS - 1)
    return np.column_stack([np.ones(len(sequences)), *((sequences == base) @ polynomials for base in (1, 2, 3))])
