"""What every ranking method is, whatever its family."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from genesift.model.parameters import Spec


@dataclass(frozen=True)
class Method(Spec):
    """A ranking method with its parameters, which are the fields of the subclass. Higher scores rank first."""

    name: ClassVar[str]
    description: ClassVar[str]
    citation: ClassVar[str]
    is_slow: ClassVar[bool] = False
    """A benchmark runs such a method only when it is named."""
    gives_log_odds: ClassVar[bool] = False
    """Its scores were fitted so that their softmax is a probability."""

    @property
    def parts(self) -> Mapping[str, str]:
        """The terms that may add up to a score, each with what it means."""
        return {}

    @property
    def parameters(self) -> dict[str, Any]:
        """All that it takes to build this method again. A run records it."""
        return {each.name: getattr(self, each.name) for each in self.declared()}

    @property
    def label(self) -> str:
        """The parameters that are off their defaults, such as `alpha=0.3`."""
        # A default of None depends on the other parameters, as ridge's α does on its kernel.
        dependent = {each.name: None for each in self.declared() if each.default is None}
        settled = replace(self, **dependent).parameters
        defaults = type(self)().parameters | {name: settled[name] for name in dependent}
        return " ".join(f"{name}={value}" for name, value in self.parameters.items() if value != defaults[name])

    @property
    def is_fitted(self) -> bool:
        """Whether it has the parameter `weights`, which were fitted on known cases."""
        return "weights" in self.parameters

    def with_parameters(self, **changed: Any) -> Self:
        return replace(self, **changed)
