"""Rank a genome from known disease genes, gene modules, GO, networks and a case and control cohort."""

from genesift.ranking.modules.consensus import Consensus
from genesift.ranking.modules.contract import Cohort, Knowledge, ModuleRanking, Ranker
from genesift.ranking.modules.evidence import differential_partners
from genesift.ranking.modules.membership import Modules
from genesift.ranking.modules.mgogp import Mgogp
from genesift.ranking.modules.sugeno import Ontology

__all__ = [
    "Cohort",
    "Consensus",
    "Knowledge",
    "Mgogp",
    "ModuleRanking",
    "Modules",
    "Ontology",
    "Ranker",
    "differential_partners",
]
