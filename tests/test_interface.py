"""What Python users see of the methods: signatures, docstrings, types and errors."""

import inspect
import re
import subprocess
import sys
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from toy import NEEDS_CHECKS

import genesift
from genesift import Genesift, GenesiftError
from genesift.cli.commands import as_flag
from genesift.errors import PARAMETER
from genesift.ranking.modules import Consensus
from genesift.ranking.network import Heat, Simple
from genesift.ranking.registry import MODULES, NETWORK
from genesift.workflows.shipped_parameters import ModuleParameters, NetworkParameters

PACKAGE = Path(genesift.__file__).parent
METHODS = {name: getattr(Genesift, name) for name in vars(Genesift) if not name.startswith("_")}
TABLE = pd.DataFrame(
    {"gene": ["TP53", "MYC", "EGFR", "KRAS"], "log2fc": [3, -1, 0.5, 2], "pvalue": [1e-5, 0.01, 0.6, 0.02]}
)


@pytest.mark.parametrize("name", METHODS)
def test_each_argument_is_named_typed_and_documented(name):
    method = METHODS[name]
    for argument in list(inspect.signature(method).parameters.values())[1:]:
        assert argument.kind is not argument.VAR_KEYWORD or name == "query"
        assert argument.annotation is not argument.empty
        assert re.search(rf"(?m)^(\w+, )*\**{argument.name}\b", inspect.getdoc(method).partition("----------")[2])


def test_a_type_checker_sees_mistakes(tmp_path):
    program = [
        "import genesift",
        "from genesift.ranking.network import Heat",
        "db = genesift.connect()",
        "good: genesift.Ranking = db.rank_modules('counts.tsv', disease='x', case='a', rounds=10, method='mgogp')",
        "print(db.rank_network('t.tsv', method=Heat(alpha=0.3), region=['1p']).table.head())",
        "db.rank_modules(desease='x')",
        "db.rank_modules(rounds='many')",
        "db.rank_network('t.tsv', alpha=0.3).tabel",
        "db.explain('TP53', top='ten')",
    ]
    (tmp_path / "program.py").write_text("\n".join(program))
    pytest.importorskip("mypy", reason=NEEDS_CHECKS)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", tmp_path / "program.py"]
    said = subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, text=True).stdout
    assert re.findall(r"program.py:(\d+): error", said) == ["6", "7", "8", "9"], said


@pytest.mark.parametrize(("listed", "family"), [(NetworkParameters, NETWORK), (ModuleParameters, MODULES)])
def test_the_parameters_that_type_checkers_know_exist(listed, family):
    assert {each.name for each in fields(listed)} <= family.parameters.keys()


def test_every_parameter_in_a_message_exists_and_only_the_command_line_knows_flags():
    arguments = {name for method in METHODS.values() for name in inspect.signature(method).parameters}
    for path in PACKAGE.rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        assert {found[1] for found in PARAMETER.finditer(text)} <= {*arguments, "refit"}, path
        # The server and the importer give flags to Java, and Browser's guide quotes commands.
        if path.parent.name not in ("cli", "server") and path.name not in ("bulk.py", "guide.py"):
            assert not re.findall(r"[\"' ]--[a-z]+", text), path


def test_an_error_carries_its_parameters(rank):
    with pytest.raises(GenesiftError) as caught:
        rank(TABLE, measure="log2")
    assert caught.value.parameters == ["measure", "method"]
    assert str(caught.value).endswith("Add `method='heat'`.")
    assert caught.value.spelled(as_flag).endswith("Add --method heat.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"candidate": ["TP53"]}, "no parameter `candidate`. Did you mean `candidates`"),
        ({"min_score": "abc"}, "`min_score` must be a number, 0 or more, not 'abc'"),
        ({"min_score": float("nan")}, "`min_score` must be"),
        ({"permutations": 2.5}, "`permutations` must be a whole number"),
        ({"permutations": True}, "`permutations` must be a whole number"),
        ({"candidates": 5}, "a file or a list of genes"),
        ({"network": [["a"]]}, "`network` must be text"),
        ({"method": Heat}, "a method, or its name"),
        ({"method": Consensus()}, "consensus is no network method"),
        ({"method": Heat(), "alpha": 0.3}, "`alpha` is not used by Heat.* given with its parameters"),
        ({"refresh": "perhaps"}, "true or false"),
        ({"weights": "absent.json"}, "absent.json: No such file"),
        ({"weights": __file__}, "a file of weights"),
    ],
)
def test_a_wrong_argument_is_explained(rank, options, message):
    with pytest.raises(GenesiftError, match=message):
        rank(TABLE, **options)


@pytest.mark.parametrize(
    "call",
    [
        lambda db: db.rank_network([1, 2]),
        lambda db: db.load("network"),
        lambda db: db.explain(None),
        lambda db: db.similarity("TP53", top=0),
        lambda db: db.similarity("TP53", tops=3),
        lambda db: db.report(5.5),
        lambda db: db.query(" "),
        lambda db: db.query("RETURN 1", [1]),
    ],
)
def test_other_wrong_arguments(in_memory, call):
    with pytest.raises(GenesiftError):
        call(in_memory)


def test_numbers_may_be_numpys_or_text(rank):
    plain = rank(TABLE, method="heat", permutations=100, seed=1, alpha=0.25, min_score=1)
    other = rank(TABLE, method="Heat", permutations="1e2", seed=np.int64(1), alpha=np.float32(0.25), min_score="1")
    assert other.table.equals(plain.table)
    assert other.parameters.equals(plain.parameters)


def test_a_method_may_be_an_object_even_of_the_users_own(in_memory, rank):
    assert rank(TABLE, method=Heat(alpha=0.3)).table.equals(rank(TABLE, method="heat", alpha=0.3).table)

    @dataclass(frozen=True)
    class Doubled(Simple):
        name = "doubled"

        def _score(self, network, response):
            return 2 * response.values

    ranking, simple = rank(TABLE, method=Doubled()), rank(TABLE, method="simple")
    assert ranking.table["score"].equals(2 * simple.table["score"])
    assert "ranks 1 of" in in_memory.explain(ranking.table["gene"][0], ranking).sentences[0]


def test_an_answers_tables_have_keys_and_titles(in_memory, rank):
    ranking = rank(TABLE)
    answer = in_memory.explain(ranking.table["gene"][0], ranking)
    assert answer["parts"] is answer.table is answer.tables["The parts of its score"]
    assert answer["parts"]["value"].sum() == pytest.approx(ranking.table["score"][0])
