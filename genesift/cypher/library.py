"""The analysts' named queries, in queries/.

A file's first comment is its purpose. Comments such as `// $limit = 25` declare its parameters, with a
default in JSON unless one must be given and, after a colon, what it is.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from genesift.cypher import FOLDER
from genesift.errors import GenesiftError

DECLARATION = re.compile(r"^// \$(\w+)(?: = ([^\s:]+))?:? *(.*)\n", re.MULTILINE)


@dataclass(frozen=True)
class Query:
    name: str
    purpose: str
    text: str
    defaults: Mapping[str, Any]
    meanings: Mapping[str, str]

    @property
    def required(self) -> dict[str, str]:
        return {name: what for name, what in self.meanings.items() if name not in self.defaults}

    def arguments(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """All parameters. Text stays text, unless the default is a number."""
        given = {name: value for name, value in given.items() if value is not None}
        if unknown := given.keys() - self.defaults.keys() - self.required.keys():
            raise GenesiftError(f"{self.name} has no parameter {min(unknown)}. It takes: {self.signature or 'none'}.")
        if missing := [f"the parameter {name} ({what})" for name, what in self.required.items() if name not in given]:
            raise GenesiftError(f"{self.name} needs {' and '.join(missing)}.")
        return {**self.defaults, **{name: self._typed(name, value) for name, value in given.items()}}

    @property
    def signature(self) -> str:
        return " ".join([*self.required, *(f"[{name}]" for name in self.defaults)])

    def for_browser(self, given: Mapping[str, Any]) -> str:
        """The query with its parameters written in, ready to paste."""
        # Cypher expands \u escapes before it parses, so a backslash in a value must not be followed by a u.
        literals = {
            name: json.dumps(value, ensure_ascii=False).replace("\\\\u", "\\\\\\u0075")
            for name, value in self.arguments(given).items()
        }
        return re.sub(r"\$(\w+)", lambda found: literals[found[1]], DECLARATION.sub("", self.text)).strip()

    def _typed(self, name: str, value: Any) -> Any:
        kind = type(self.defaults.get(name))
        try:
            if kind in (int, float) and kind(value) < 0:
                raise ValueError(value)
            return kind(value) if kind in (int, float) else str(value).strip()
        except (TypeError, ValueError):
            raise GenesiftError(f"{name} of {self.name} must be a number such as {self.defaults[name]}.") from None


def library() -> dict[str, Query]:
    queries = {}
    for path in sorted((FOLDER / "queries").glob("*.cypher")):
        text = path.read_text(encoding="utf-8")
        declared = DECLARATION.findall(text)
        defaults = {name: json.loads(default) for name, default, _ in declared if default}
        meanings = {name: what for name, _, what in declared}
        queries[path.stem] = Query(path.stem, text.partition("\n")[0].removeprefix("// "), text, defaults, meanings)
    return queries


def named(name: str) -> Query:
    queries = library()
    if (key := name.lower().replace("-", "_")) not in queries:
        nearest = get_close_matches(key, queries, cutoff=0.4)
        advice = f"Did you mean {' or '.join(nearest)}?" if nearest else "`genesift query` lists them."
        raise GenesiftError(f"There is no query named '{name}'. {advice}")
    return queries[key]
