"""Rank genes from a patient's phenotype: by their diseases, and by their likeness to the genes whose diseases match."""

from genesift.ranking.phenotype.catalogue import Diseases, Patient
from genesift.ranking.phenotype.method import PhenotypeModel

__all__ = ["Diseases", "Patient", "PhenotypeModel"]
