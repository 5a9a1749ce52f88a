"""The table of ranking methods, and how one is built from a name and parameters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from genesift.errors import GenesiftError
from genesift.model.parameters import Parameter
from genesift.ranking.method import Method

if TYPE_CHECKING:
    from genesift.ranking import modules, network

M = TypeVar("M", bound=Method)


@dataclass(frozen=True)
class Family(Generic[M]):
    """The methods that take the same evidence, the default first.

    Each is listed as `module:Class` in the family's package, so that a command imports only the family it needs.
    """

    name: str
    listed: tuple[str, ...]

    @cached_property
    def methods(self) -> dict[str, type[M]]:
        classes = (resolve_name(f"genesift.ranking.{self.name}.{entry}") for entry in self.listed)
        return {method.name: method for method in classes}

    @property
    def default(self) -> str:
        return next(iter(self.methods))

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Every parameter of any method, with help that says which methods have it."""
        first: dict[str, Parameter] = {}
        users: dict[str, dict[str, list[str]]] = {}
        for name, method in self.methods.items():
            for each in method.declared():
                first.setdefault(each.name, each)
                users.setdefault(each.name, {}).setdefault(each.help_with_default.rstrip("."), []).append(name)
        return {
            name: replace(
                each,
                default=None,
                help=" ".join(f"{', '.join(methods)}: {help}." for help, methods in users[name].items()),
                topic="Parameters of the methods",
            )
            for name, each in first.items()
        }

    def make(self, method: str | Method | None = None, /, **parameters: object) -> M:
        """The method of that name, by default the first. A parameter may be text, and None stands for its default.

        >>> NETWORK.make("heat", steps="3", alpha=None)
        Heat(alpha=0.5, preference='all', steps=3)
        """
        grid = {name: [value] for name, value in parameters.items() if value is not None}
        return self.make_all(method or self.default, grid)[0]

    def make_all(self, methods: str | Method | Iterable[str | Method], grid: Mapping[str, Sequence[object]]) -> list[M]:
        """Each named method at each point of the grid, over the parameters that it has."""
        made, offered, names = list[M](), dict[str, None](), list[str]()
        for method in [methods] if isinstance(methods, str | Method) else methods:
            if isinstance(method, Method):
                made.append(self._own(method))
                names.append(f"{method!r}, which is given with its parameters")
                continue
            chosen = self.named(method)
            own = dict.fromkeys(each.name for each in chosen.declared())
            varied = [name for name in own if name in grid]
            points = product(*(grid[name] for name in varied))
            made += [chosen(**dict(zip(varied, point, strict=True))) for point in points]
            offered |= own
            names.append(chosen.name)
        if unused := [name for name in grid if name not in offered]:
            offer = f" The parameters are {', '.join(f'‹{name}›' for name in offered)}." if offered else ""
            raise GenesiftError(f"‹{unused[0]}› is not used by {' or '.join(names)}.{offer}")
        return made

    def named(self, name: str) -> type[M]:
        if (key := name.strip().lower()) not in self.methods:
            raise GenesiftError(f"There is no {self.name} method '{name}'. Choose from {', '.join(self.methods)}.")
        return self.methods[key]

    def _own(self, method: Any) -> M:
        if not isinstance(method, resolve_name(f"genesift.ranking.{self.name}:Ranker")):
            raise GenesiftError(f"{method.name} is no {self.name} method. Choose from {', '.join(self.methods)}.")
        own: M = method
        return own


NETWORK: "Family[network.Ranker]" = Family(
    "network",
    (
        "blend:Blend",
        "simple:Simple",
        "neighbours:Neighbours",
        "heat:Heat",
        "arnoldi:Arnoldi",
        "ridge:Ridge",
    ),
)
MODULES: "Family[modules.Ranker]" = Family(
    "modules",
    (
        "consensus:Consensus",
        "mgogp:Mgogp",
    ),
)
FAMILIES: dict[str, Family[Any]] = {family.name: family for family in (NETWORK, MODULES)}
