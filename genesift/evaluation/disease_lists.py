"""Take the answers out of the question: modules and GO terms that are themselves lists of disease genes."""

import re
from dataclasses import replace

import numpy as np
from scipy import sparse

from genesift.arrays import Flags
from genesift.ranking.modules import Knowledge

# A set with one of these in its name was curated from the genes behind a disease.
DISEASE_WORDS = re.compile(
    r"CANCER|CARCINO|TUMOU?R(?!.NECROSIS)|ONCOGEN|NEOPLAS|LEUKA?EMIA|[A-Z]OMAS?(?![A-Z])"
    r"|MUTANT|MUTAT|DISEASE|DISORDER|SYNDROME"
)
MIN_GENES, MIN_SHARE = 5, 0.5


def without_disease_lists(knowledge: Knowledge, known: Flags, disease: str = "") -> tuple[Knowledge, int, int]:
    """The knowledge that is left, and how many modules and terms were left out.

    A module goes if it is named for any disease, or has every word of `disease` in its name. A module or
    a term goes if at least five of its genes, and at least half of them, are `known`.
    """
    modules, ontology = knowledge.modules, knowledge.ontology
    listed_modules = listed_terms = np.zeros(0, dtype=bool)
    if modules is not None:
        named = np.array([_names_a_disease(name, disease) for name in modules.names], dtype=bool)
        listed_modules = named | _mostly_known(modules.membership, known)
        modules = modules.take(np.flatnonzero(~listed_modules))
    if ontology is not None:
        listed_terms = _mostly_known(ontology.direct.T, known)
        ontology = replace(ontology, annotations=sparse.csr_array(ontology.direct.multiply(~listed_terms)))
    left = replace(knowledge, modules=modules, ontology=ontology, cache=None)
    return left, int(listed_modules.sum()), int(listed_terms.sum())


def _names_a_disease(module: str, disease: str) -> bool:
    words = [word for word in re.findall(r"[A-Z]{3,}", disease.upper()) if not DISEASE_WORDS.search(word)]
    named = bool(words) and set(words) <= set(re.findall(r"[A-Z]+", module.upper()))
    return named or DISEASE_WORDS.search(module.upper()) is not None


def _mostly_known(sets: sparse.csr_array, known: Flags) -> Flags:
    held = (sets != 0) @ known.astype(np.int64)
    return np.asarray((held >= MIN_GENES) & (held >= MIN_SHARE * (sets != 0).sum(axis=1)))
