"""A patient's findings, matched to the terms of the loaded HPO."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError
from genesift.loader.patients import HPO_ID, NOT_HPO, Findings
from genesift.loader.table import listed
from genesift.loader.terms import Named
from genesift.notes import Notes
from genesift.ranking.phenotype import Patient
from genesift.workflows.inputs.hpo import Hpo

MOST_TERMS = 1000
MOST_SUGGESTED = 5


@dataclass(frozen=True, eq=False)
class MatchedPatient:
    """`terms` has the `id` and `name` of each term that is used, and whether it is `excluded`."""

    patient: Patient
    terms: pd.DataFrame
    unmatched: pd.DataFrame

    @property
    def ids(self) -> dict[str, list[str]]:
        """Under the names of the options that they are for."""
        ids, is_excluded = self.terms["id"], self.terms["excluded"]
        return {"phenotype": ids[~is_excluded].tolist(), "excluded": ids[is_excluded].tolist()}

    @classmethod
    def of(cls, findings: Findings, hpo: Hpo, notes: Notes) -> "MatchedPatient":
        if sum(text.count(",") + 1 for text in (*findings.observed, *findings.excluded)) > MOST_TERMS:
            raise GenesiftError(f"The phenotype has more than the limit of {MOST_TERMS:,} terms. Give one patient's.")
        vocabulary = hpo.vocabulary
        named = [(each, each.is_negated) for each in vocabulary.named(findings.observed)]
        named += [(each, True) for each in vocabulary.named(findings.excluded)]
        used = [
            (each.term, excluded) for each, excluded in named if each.term is not None and hpo.is_matched[each.term]
        ]
        observed, excluded = (
            np.unique([term for term, own in used if own == kind]).astype(int) for kind in (False, True)
        )
        # A term cannot be absent if it, or a kind of it, was found.
        contradicted = np.intersect1d(excluded, hpo.diseases.ancestors[observed].indices)
        excluded = np.setdiff1d(excluded, contradicted)

        left_out = [each for each, _ in named if each.term is None or not hpo.is_matched[each.term]]
        reasons = [_reason(hpo, each, place < MOST_SUGGESTED) for place, each in enumerate(left_out)]
        reasons += [
            (vocabulary.label(term), "both observed and excluded, and taken as observed") for term in contradicted
        ]
        told = "".join(f" '{text[:60]}': {reason}." for text, reason in reasons[:MOST_SUGGESTED])
        told += f" And {listed([text for text, _ in reasons[MOST_SUGGESTED:]])}." * (len(reasons) > MOST_SUGGESTED)
        if not len(observed):
            raise GenesiftError(f"The phenotype has no observed term of HPO.{told}")
        notes.add(f"The phenotype has {len(observed):,} observed and {len(excluded):,} excluded terms.")
        if reasons:
            notes.add(f"Left out {len(reasons):,} of {len(named):,} terms.{told}")
        terms = vocabulary.terms[["id", "name"]].take(np.concatenate([observed, excluded])).reset_index(drop=True)
        terms["excluded"] = terms.index >= len(observed)
        return cls(Patient(observed, excluded), terms, pd.DataFrame(reasons, columns=["id", "reason"]))


def _reason(hpo: Hpo, named: Named, suggest: bool) -> tuple[str, str]:
    if named.term is not None:
        return hpo.vocabulary.label(named.term), "not an abnormality, but such as an onset or a mode of inheritance"
    is_name = named.text != NOT_HPO and not HPO_ID.search(named.text)
    nearest = hpo.vocabulary.suggestions(named.text) if suggest and is_name else ""
    return named.text, named.problem + (f"; the nearest are {nearest}" if nearest else "")
