"""genesift tells a geneticist which genes to follow up. Start with `genesift.connect()`."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from genesift.errors import GenesiftError

if TYPE_CHECKING:
    from genesift.database import Genesift
    from genesift.model.explanation import Explanation
    from genesift.model.ranking import Ranking

__all__ = ["Explanation", "Genesift", "GenesiftError", "Ranking", "connect"]
__version__ = "0.2.0.dev0"


def connect(
    uri: str | None = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
    home: str | os.PathLike[str] | None = None,
    demo: bool = False,
    snapshot: str | os.PathLike[str] | None = None,
) -> "Genesift":
    """Open a database: the server at `uri` or `NEO4J_URI`, or else the local one, which starts when needed.

    Parameters
    ----------
    uri, username, password, database : str, optional
        Another server's, by default from the variables `NEO4J_URI`, `NEO4J_USERNAME` and so on.
    home : path, optional
        Moves the local data, as `GENESIFT_HOME` does.
    demo : bool
        Open the demo's own local database.
    snapshot : path, optional
        Rank from a file that `Genesift.snapshot` wrote, with no server. Runs are then not stored.
    """
    from genesift.database import Genesift

    return Genesift.open(uri, username, password, database, home, demo, snapshot)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> type:
        """These classes need pandas, which the command line's help must not wait for."""
        modules = {
            "Genesift": "genesift.database",
            "Ranking": "genesift.model.ranking",
            "Explanation": "genesift.model.explanation",
        }
        if name not in modules:
            raise AttributeError(f"module 'genesift' has no attribute '{name}'")
        return getattr(import_module(modules[name]), name)
