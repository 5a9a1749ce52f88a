"""Whether a set of genes is named for a disease, by the words and the endings that diseases' names have."""

import re
from functools import lru_cache

_ANYWHERE = (
    "cancer carcino oncogen neoplas metasta(?:s|tic) tumou?r(?!.necrosis) mutant mutat disease disorder syndrom "
    "defect deficien infertil infect diabet obes dystroph epilep schizophren autis alzheimer parkinson huntington "
    "asthma lupus sclerosis fibrosis dysostos exostos petrosis porosis thrombosis tuberculosis polysaccharidos "
    "psoriasis leishmania malaria measles influenza covid sars.?cov coronavir porphyria xeroderma progeria "
    "ha?emophilia cholestasis ataxia dementia anxiety addiction deafness hypertension hypertroph failure injury "
    "rejection arrhythm eclampsia malformation neurodegen anomal congenital familial hereditary"
)
_AT_THE_END = "[a-z]{2}(?<!str)omas? [a-z]itis pathy pathies [a-z]a?emias? plasias? [a-z]uria penia"
_WHOLE = "sepsis hiv1? ^hp ^disgenet ^doid ^omim medicus.(?:variant|pathogen)"
DISEASE = re.compile(
    "|".join(
        [
            *_ANYWHERE.split(),
            *(f"{ending}(?![a-z])" for ending in _AT_THE_END.split()),
            *(f"(?<![a-z]){word}(?![a-z])" for word in _WHOLE.split()),
        ]
    )
)


@lru_cache(2**16)
def names_a_disease(name: str) -> bool:
    return DISEASE.search(name.lower()) is not None
