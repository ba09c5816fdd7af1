"""Values worked out from stored rows, kept until a rollback could have falsified them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_clearers: list[Callable[[], None]] = []


def derived(most: int = 4096) -> Callable[[F], F]:
    """Cache a function of stored rows. Code that changes those rows calls `forget_derived`."""

    def decorate(function: F) -> F:
        cached = lru_cache(most)(function)
        _clearers.append(cached.cache_clear)
        return cast(F, cached)

    return decorate


def forget_derived() -> None:
    for clear in _clearers:
        clear()
