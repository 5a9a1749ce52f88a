"""numba, with the settings that all compiled functions share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    try:
        return cast(F, njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # There is no folder for the cache, as in a job whose installation and home are read-only.
        return cast(F, njit(nogil=True, error_model="numpy")(function))
