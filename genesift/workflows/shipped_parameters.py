"""The names of the shipped methods' parameters, for type checkers alone, which cannot read the registry.

Nothing imports this at run time. A new method works without being listed here, and is fully typed when it is given
as `method=MyMethod(...)`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from genesift.model.parameters import Spec
from genesift.model.specs import FilePath
from genesift.ranking.network.evidence import Direction
from genesift.ranking.network.kernels import KernelName
from genesift.ranking.network.preference import Preference


@dataclass(frozen=True, kw_only=True)
class NetworkParameters(Spec):
    direction: Direction | None = None
    weights: FilePath | Mapping[str, float] | None = None
    own_weight: float | None = None
    epsilon: float | None = None
    alpha: float | None = None
    preference: Preference | None = None
    steps: int | None = None
    krylov: int | None = None
    kernel: KernelName | None = None
    ridge_lambda: float | None = None
    neighbours: int | None = None


@dataclass(frozen=True, kw_only=True)
class ModuleParameters(Spec):
    min_size: int | None = None
    max_size: int | None = None
    restart: float | None = None
    network_weight: float | None = None
    go_weight: float | None = None
    modules_weight: float | None = None
    mouse_weight: float | None = None
    tissues_weight: float | None = None
    constraint_weight: float | None = None
    expression_weight: float | None = None
    study_weight: float | None = None
    weights: FilePath | Mapping[str, float] | None = None
    rounds: int | None = None
    fraction: float | None = None
    seed: int = 0
    max_padj: float | None = None
    gene_stability: float | None = None
    max_local_fdr: float | None = None
    pair_stability: float | None = None
    empirical_null: bool | None = None
    charge_all: bool | None = None
