"""Declare a parameter once: its default, the values that it accepts, and its help.

The command line's options, the docstrings, the checks and a run's record are all made from these declarations.
"""

import math
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, get_args

import msgspec

from genesift.errors import GenesiftError


@dataclass(frozen=True)
class Domain:
    """The values that a parameter accepts.

    `read` converts a value, also from text as typed, or raises ValueError or TypeError. `expected` finishes the
    sentence "It must be ...", and `placeholder` stands for the value in help.
    """

    expected: str
    read: Callable[[Any], Any]
    placeholder: str = "NAME"
    is_list: bool = False
    is_file: bool = False

    def checked(self, name: str, value: Any) -> Any:
        try:
            return self.read(value)
        except (TypeError, ValueError, OverflowError):
            raise GenesiftError(f"‹{name}› must be {self.expected}, not {reprlib.repr(value)}.") from None

    def shown_as(self, placeholder: str) -> "Domain":
        return replace(self, placeholder=placeholder)


@dataclass(frozen=True)
class Parameter:
    """`topic` is the heading under which help lists it."""

    name: str
    default: Any
    domain: Domain
    help: str
    topic: str

    @property
    def help_with_default(self) -> str:
        if self.default in (None, (), MISSING) or isinstance(self.default, bool):
            return self.help
        return f"{self.help.rstrip('.')} [{self.default}]."


def parameter(default: object, domain: Domain, help: str) -> Any:
    """A field of a `Spec`."""
    return field(default=default, metadata={"domain": domain, "help": help})


@dataclass(frozen=True)
class Spec:
    """A frozen group of parameters, each checked and converted as it is made. None stands for the default."""

    topic: ClassVar[str] = "Options"

    def __post_init__(self) -> None:
        for each in self.declared():
            value = getattr(self, each.name)
            unset = value is None and each.default is not MISSING
            self._settle(each.name, each.default if unset else each.domain.checked(each.name, value))

    @classmethod
    def declared(cls) -> list[Parameter]:
        def topic(name: str) -> str:
            owner = next(base for base in cls.__mro__ if name in vars(base).get("__annotations__", {}))
            return str(getattr(owner, "topic", cls.topic))

        return [
            Parameter(each.name, each.default, each.metadata["domain"], each.metadata["help"], topic(each.name))
            for each in fields(cls)
            if each.metadata
        ]

    def given(self, *groups: type["Spec"]) -> list[str]:
        """The names of the parameters of some groups, by default all, that are not at their defaults."""
        return [
            each.name
            for group in groups or [type(self)]
            for each in group.declared()
            if (value := getattr(self, each.name)) is not each.default
            and (each.domain.is_file or value != each.default)
        ]

    def _settle(self, name: str, value: object) -> None:
        """Set a field while the spec is being made, after which it is frozen."""
        object.__setattr__(self, name, value)


def number(expected: str, **limits: Any) -> Domain:
    """`limits` are those of `msgspec.Meta`, such as `gt` and `le`."""
    kind = Annotated[float, msgspec.Meta(**limits)]
    return Domain(expected, lambda value: msgspec.convert(_finite(value), kind), "X")


def whole_number(low: int, high: int | None = None) -> Domain:
    kind = Annotated[int, msgspec.Meta(ge=low, le=high)]
    expected = f"a whole number, {low} or more" if high is None else f"a whole number from {low} to {high}"
    return Domain(expected, lambda value: msgspec.convert(_finite(value), kind, strict=False), "N")


def one_of(*choices: Any) -> Domain:
    """Takes the choices, or a `Literal` of them. Letter case does not matter."""
    names = get_args(choices[0]) or choices
    kind = Literal[names]  # type: ignore[valid-type]
    return Domain(f"one of {', '.join(names)}", lambda value: msgspec.convert(_text(value).strip().lower(), kind))


def list_of(domain: Domain, commas: bool = False) -> Domain:
    """One value or several, as a tuple. With `commas`, the text "a,b" is two values."""

    def read(given: Any) -> tuple[Any, ...]:
        is_several = isinstance(given, Iterable) and not isinstance(given, str | Mapping) and not _is_table(given)
        values = list(given) if is_several else [given]
        if commas:
            values = [part for value in values for part in (_parts(value) if isinstance(value, str) else [value])]
        return tuple(map(domain.read, values))

    return replace(domain, expected=f"{domain.expected}, or a list of such", read=read, is_list=True)


def or_else(domain: Domain, expected: str, accepts: Callable[[Any], bool]) -> Domain:
    """The domain, and also some objects, which are passed on as they are."""
    return replace(domain, expected=expected, read=lambda value: value if accepts(value) else domain.read(value))


def weights_file(parse: Callable[[str], Any]) -> Domain:
    """Fitted weights: a mapping, or a file that `parse` turns into one."""

    def read(given: Any) -> Any:
        try:
            content = given if isinstance(given, Mapping) else parse(Path(given).expanduser().read_text("utf-8-sig"))
        except OSError as error:
            raise GenesiftError(f"{given}: {error.strerror}.") from None
        return msgspec.convert(content, dict[str, float | dict[str, float]])

    return Domain("a file of weights, as ‹refit› writes it", read, "FILE")


def _finite(value: Any) -> int | float:
    if isinstance(value, bool) or not math.isfinite(float(value)):
        raise ValueError(value)
    # Through a float, a large seed would lose its last digits.
    return int(value) if str(value).isdigit() else float(value)


def _text(value: Any) -> str:
    """A whole number will do, such as a taxon id or the group 1."""
    return str(value if isinstance(value, str) else _whole(value))


def _whole(value: Any) -> int:
    return int(msgspec.convert(_unwrapped(value), int))


def _unwrapped(value: Any) -> Any:
    """A NumPy scalar as a plain one."""
    return value.item() if getattr(value, "shape", None) == () else value


def _flag(value: Any) -> bool:
    return msgspec.convert(_unwrapped(value), bool, strict=False)


def _path(value: Any) -> Any:
    if "\0" in os.fspath(value):
        raise ValueError(value)
    return value


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def _is_table(value: Any) -> bool:
    """A DataFrame, told without importing pandas."""
    return hasattr(value, "columns")


FRACTION = number("a number from 0 to 1", ge=0, le=1)
SHARE = number("above 0 and at most 1", gt=0, le=1)
POSITIVE = number("a number above 0", gt=0)
NOT_NEGATIVE = number("a number, 0 or more", ge=0)
COUNT = whole_number(1)
SEED = whole_number(0).shown_as("K")
FLAG = Domain("true or false", _flag, "")
TEXT = Domain("text", _text)
COLUMN = Domain(
    "a heading or a column's number", lambda value: value if isinstance(value, str) else _whole(value), "COLUMN"
)
PATH = Domain("a file's path", _path, "FILE", is_file=True)
FILE = or_else(PATH, "a file's path or a DataFrame", _is_table)
MATRIX = or_else(FILE, "a path, a DataFrame or an AnnData", lambda value: hasattr(value, "var_names"))
GENES = or_else(FILE, "a file or a list of genes", lambda value: isinstance(value, Iterable))
