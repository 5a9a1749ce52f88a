"""Commands whose options come from a request, so that an option is declared once for Python and the command line."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from inspect import Parameter as Argument
from inspect import Signature
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeVar

import typer
from typer.core import TyperCommand

from genesift.errors import GenesiftError, Message

if TYPE_CHECKING:
    from genesift.model.parameters import Parameter

F = TypeVar("F", bound=Callable[..., Any])

# Any other parameter's flag is its name, with hyphens.
FLAGS = {"replace_run": "replace", "methods": "method", "measures": "measure", "networks": "network"}
OTHER_OPTIONS = "Output and other options"


def as_flag(name: str, value: str | None = None) -> str:
    """How the command line spells a parameter, with or without a value."""
    flag = "--" + FLAGS.get(name, name).replace("_", "-")
    return flag if value in (None, "True") else f"{flag} {value}"


class Command(TyperCommand):
    """`request` names a class in `workflows.requests`, which is imported only when this command is used."""

    request: ClassVar[str | None] = None
    lists_parameters: ClassVar[bool] = False

    @cached_property
    def declared(self) -> "dict[str, Parameter]":
        request = self.request and resolve_name(f"genesift.workflows.requests:{self.request}")
        return {each.name: each for each in request.offered()} if request else {}

    @property
    def offered(self) -> "list[Parameter]":
        """The request's parameters, but for those that the command's function takes itself."""
        own = {option.name for option in self.params}
        return [each for name, each in self.declared.items() if name not in own]

    @cached_property
    def generated(self) -> list[Any]:
        def declaration() -> None: ...

        # Typer makes options from a function's signature, and has no other public way to make one.
        vars(declaration)["__signature__"] = Signature(list(map(self._as_option, self.offered)))
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command()(declaration)
        return list(typer.main.get_command(app).params)

    def get_params(self, ctx: Any) -> list[Any]:
        return [*(self.generated if self.request else []), *super().get_params(ctx)]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """The parser would keep the last of an option that is given twice, and drop the first without a word."""
        for option, count in Counter(self.make_parser(ctx).parse_args(args=list(args))[2]).items():
            if count > 1 and not option.multiple:
                flags = "/".join([*option.opts, *option.secondary_opts])
                raise GenesiftError(f"{flags} is given {count} times. Give it once.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        """The generated options that the user set reach the command's function as `context.obj`."""
        values = {each.name: ctx.params.pop(each.name) for each in self.offered}
        ctx.obj = {name: value for name, value in values.items() if value not in (None, (), [])}
        return super().invoke(ctx)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        if self.request is None:
            return super().format_options(ctx, formatter)
        panels: dict[str, list[tuple[str, str]]] = {
            "Arguments": [],
            **{each.topic: [] for each in self.declared.values()},
        }
        for option in self.get_params(ctx):
            (flags, help), declared = option.get_help_record(ctx), self.declared.get(option.name)
            topic = (
                "Arguments" if option.param_type_name == "argument" else declared.topic if declared else OTHER_OPTIONS
            )
            panels.setdefault(topic, []).append((flags, help or (declared.help if declared else "")))
        # What few people need comes last.
        for topic in sorted(filter(panels.get, panels), key=lambda topic: topic.startswith(("Columns", "Parameters"))):
            with formatter.section(topic):
                formatter.write_dl(panels[topic])
        return None

    def _as_option(self, parameter: "Parameter") -> Argument:
        """Values stay text here. The request converts and checks them, as it does for Python."""
        domain, flag = parameter.domain, as_flag(parameter.name)
        repeats = domain.is_list or (self.lists_parameters and parameter.topic.startswith("Parameters"))
        kind: Any = bool if not domain.placeholder else list[str] if repeats else str
        flag += f"/--no-{flag[2:]}" if parameter.default is True else ""
        help = Message(parameter.help_with_default).spelled(as_flag) + " May be repeated." * repeats
        option = typer.Option(flag, help=help, metavar=domain.placeholder or None, show_default=False)
        return Argument(parameter.name, Argument.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option])


class App(typer.Typer):
    """Its help is plain, since rich's takes longer to import than all the rest."""

    def __init__(self, help: str | None = None, no_args_is_help: bool = True) -> None:
        super().__init__(
            help=help,
            no_args_is_help=no_args_is_help,
            context_settings={"help_option_names": ["-h", "--help"], "terminal_width": 110},
            rich_markup_mode=None,
            pretty_exceptions_enable=False,
            add_completion=False,
        )

    def command(self, *arguments: Any, **options: Any) -> Callable[[F], F]:
        return super().command(*arguments, **{"cls": Command, **options})

    def command_for(self, request: str, lists_parameters: bool = False) -> Callable[[F], F]:
        """With `lists_parameters`, a method's parameter may be given several times, to try each value."""
        settings = {"request": request, "lists_parameters": lists_parameters}
        return super().command(cls=type(request, (Command,), settings))


def assignments(texts: Sequence[str] | None, onto: dict[str, Any] | None = None) -> dict[str, Any]:
    """NAME=VALUE pairs, added `onto` other options. The values stay text."""
    values = dict(onto or {})
    for text in texts or []:
        name, equals, value = text.partition("=")
        if not equals:
            raise GenesiftError(f"Write '{text}' as NAME=VALUE.")
        if (name := name.strip().replace("-", "_")) in values:
            raise GenesiftError(f"{name} is given twice. Give it once.")
        values[name] = value
    return values


def as_json(text: str) -> Any:
    """A number, a list or the like, if the text is valid JSON."""
    try:
        return json.loads(text)
    except ValueError:
        return text
