"""What all commands share: the database, and the options that several take."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option
from typer.core import TyperCommand

import genesift
from genesift.errors import GenesiftError

if TYPE_CHECKING:
    from genesift.api.session import Genesift


@dataclass
class State:
    demo: bool = False
    _db: "Genesift | None" = None

    @property
    def db(self) -> "Genesift":
        self._db = self._db or genesift.connect(demo=self.demo)
        return self._db

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = None


state = State()


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """The parser would keep the last of an option that is given twice, and drop the first without a word."""
        given = Counter(self.make_parser(ctx).parse_args(args=list(args))[2])
        for parameter, count in given.items():
            if count > 1 and not parameter.multiple:
                raise GenesiftError(
                    f"{'/'.join([*parameter.opts, *parameter.secondary_opts])} is given {count} times. Give it once."
                )
        return super().parse_args(ctx, args)


class _App(typer.Typer):
    def command(self, *arguments: Any, **options: Any) -> Any:
        return super().command(*arguments, **{**options, "cls": _Command})


def new_app(help: str | None = None, no_args_is_help: bool = True) -> typer.Typer:
    """Plain help, since rich's takes longer to import than all the rest."""
    return _App(
        help=help,
        no_args_is_help=no_args_is_help,
        context_settings={"help_option_names": ["-h", "--help"], "terminal_width": 110},
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        add_completion=False,
    )


def given(arguments: dict[str, Any], *except_for: str) -> dict[str, Any]:
    """The options that the user set, under the names that the Python API gives them too."""
    return {name: value for name, value in arguments.items() if value is not None and name not in except_for}


def assignments(texts: list[str] | None, typed: bool = True, onto: dict[str, Any] | None = None) -> dict[str, Any]:
    """NAME=VALUE pairs, added `onto` other options. If `typed`, a value that is valid JSON is read as such."""
    values = dict(onto or {})
    for text in texts or []:
        name, equals, value = text.partition("=")
        if not equals:
            raise GenesiftError(f"Write '{text}' as NAME=VALUE.")
        name = name.strip().replace("-", "_")
        if name in values and not isinstance(values[name], bool):
            raise GenesiftError(f"{name} is given twice. Give it once.")
        try:
            values[name] = json.loads(value) if typed else value
        except ValueError:
            values[name] = value
    return values


def text(help: str, metavar: str = "NAME") -> Any:
    return Option(help=help, metavar=metavar, show_default=False)


Species = Annotated[str | None, text("Name or NCBI taxon id; needed only where several fit.")]
Networks = Annotated[
    list[str] | None, text("A loaded network; several, or 'all', are combined. Default: the species' own.")
]
Out = Annotated[Path | None, text("Write the whole table: .tsv, .csv or .xlsx.", "FILE")]
Top = Annotated[int, Option(min=1, help="How many to show.", metavar="N")]
Parameters = Annotated[
    list[str] | None, Option("--param", "-p", help="Any parameter; may be repeated.", metavar="NAME=VALUE")
]
Seed = Annotated[int | None, text("Seed of the random numbers [0].", "K")]
Refresh = Annotated[bool, Option("--refresh", help="Pull from Neo4j again, ignoring the cache.")]
MinScore = Annotated[float | None, text("Leave out edges below this weight, such as 0.7 or 700.", "X")]

Expression = Annotated[
    str | None, text("A matrix of samples, a folder with a file for each, or a GSE accession.", "MATRIX")
]
Samples = Annotated[
    Path | None, text("A table of each sample's group, or a CLS file. GEO and h5ad files need none.", "SHEET")
]
Case = Annotated[str | None, text("The group of cases.", "GROUP")]
Control = Annotated[str | None, text("The group of controls.", "GROUP")]
GroupColumn = Annotated[str | None, text("The column of groups, where several fit.", "COLUMN")]
Paired = Annotated[str | None, text("The column of patients, for a paired test.", "COLUMN")]
GeneColumn = Annotated[
    str | None, text("The column of gene ids, by heading or number. Default: the one that resolves.", "COLUMN")
]
Scale = Annotated[str | None, text("counts, linear or log. Default: told from the values.")]
Preprocess = Annotated[str | None, text("For CEL files: rma, mas5 or gcrma [rma].")]
Cdf = Annotated[Path | None, text("For CEL files: the chip's CDF.", "FILE")]
Probes = Annotated[Path | None, text("For CEL files: the chip's probe table.", "FILE")]
Disease = Annotated[list[str] | None, text("A loaded disease, or COLLECTION:NAME. The genes of several add up.")]
Known = Annotated[Path | None, text("A list of the disease's known genes.", "FILE")]
Modules = Annotated[str | None, text("A loaded collection of modules. Default: the species' own.")]
Rounds = Annotated[int | None, text("mgogp: rounds of resampling [30].", "S")]
