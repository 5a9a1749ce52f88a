"""The two decorators that check the arguments of `Genesift`'s methods."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from genesift.errors import Message
from genesift.model.parameters import Domain
from genesift.workflows.requests import Request, check_names

P = ParamSpec("P")
R = TypeVar("R", bound=Request)
S = TypeVar("S")
T = TypeVar("T")


def takes(request: Callable[P, R]) -> Callable[[Callable[[S, R], T]], Callable[Concatenate[S, P], T]]:
    """Give a method the fields of a request as its arguments, and pass it the checked request.

    Type checkers, `help()` and editors all see each argument. The docstring gains the section "Parameters".
    """
    kind = cast(type[R], request)

    def decorate(method: Callable[[S, R], T]) -> Callable[Concatenate[S, P], T]:
        @wraps(method)
        def call(self: S, /, *positional: P.args, **named: P.kwargs) -> T:
            return method(self, kind.of(*positional, **named))

        return cast(Callable[Concatenate[S, P], T], _DescribedOnUse(call, kind))

    return decorate


@dataclass
class _DescribedOnUse:
    """A method whose signature and docstring are made at its first use, since that imports the ranking methods."""

    call: Callable[..., Any]
    kind: type[Request]

    def __get__(self, instance: object, owner: type) -> Any:
        return self._described.__get__(instance, owner)

    @cached_property
    def _described(self) -> Callable[..., Any]:
        plain = inspect.signature(vars(self.call)["__wrapped__"])
        arguments = [plain.parameters["self"], *_arguments(self.kind)]
        vars(self.call)["__signature__"] = plain.replace(parameters=arguments)
        summary, returns, rest = inspect.cleandoc(vars(self.call)["__wrapped__"].__doc__).partition("Returns\n")
        self.call.__doc__ = f"{summary}{_parameters_section(self.kind)}\n\n{returns}{rest}"
        return self.call


def checked(method: Callable[P, T]) -> Callable[P, T]:
    """Check and convert each argument that is annotated with a `Domain`. None stands for its default."""
    signature = inspect.signature(method)
    domains: dict[str, Domain] = {
        name: each.annotation.__metadata__[0]
        for name, each in signature.parameters.items()
        if hasattr(each.annotation, "__metadata__")
    }
    takes_any_name = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())

    @wraps(method)
    def call(*positional: P.args, **named: P.kwargs) -> T:
        check_names({} if takes_any_name else named, list(signature.parameters))
        bound = signature.bind(*positional, **named)
        for name in domains.keys() & bound.arguments.keys():
            value, default = bound.arguments[name], signature.parameters[name].default
            is_unset = value is None and default is not inspect.Parameter.empty
            bound.arguments[name] = default if is_unset else domains[name].checked(name, value)
        return method(*bound.args, **bound.kwargs)

    return call


def _arguments(kind: type[Request]) -> list[inspect.Parameter]:
    own, types = inspect.signature(kind).parameters, _types(kind)
    arguments = [
        own.get(each.name) or inspect.Parameter(each.name, inspect.Parameter.KEYWORD_ONLY, default=None)
        for each in kind.offered()
    ]
    typed = (each.replace(annotation=types[each.name]) for each in arguments)
    return sorted(typed, key=lambda each: each.kind)


def _parameters_section(kind: type[Request]) -> str:
    types, lines = _types(kind), ["Parameters", "----------"]
    for each in kind.offered():
        help = str(Message(each.help_with_default))
        lines += [
            f"{each.name} : {types[each.name]}",
            *textwrap.wrap(help, 100, initial_indent="    ", subsequent_indent="    "),
        ]
    return "\n".join(lines)


def _types(kind: type[Request]) -> dict[str, str]:
    owners: list[Any] = [*(kind.family.methods.values() if kind.family else []), kind]
    annotations = {each.name: each.type for owner in owners for each in fields(owner)}
    return {
        name: (text if isinstance(text, str) else inspect.formatannotation(text)).replace("specs.", "")
        for name, text in annotations.items()
    }
