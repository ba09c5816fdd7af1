"""Values worked out from stored rows, kept until a rollback could have falsified them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_clearers: list[Callable[[], None]] = []
_lasting_clearers: list[Callable[[], None]] = []
_rollback_clearers: list[Callable[[], None]] = []


def derived(most: int = 4096, lasting: bool = False) -> Callable[[F], F]:
    """Cache a function of stored rows. Code that changes those rows calls `forget_derived`.

    A `lasting` value does not depend on which systems have been visited.
    """

    def decorate(function: F) -> F:
        cached = lru_cache(most)(function)
        (_lasting_clearers if lasting else _clearers).append(cached.cache_clear)
        return cast(F, cached)

    return decorate


def until_rollback(function: F) -> F:
    """Cache something that the code which changes its rows keeps up to date."""
    cached = lru_cache(1)(function)
    _rollback_clearers.append(cached.cache_clear)
    return cast(F, cached)


def forget_everything() -> None:
    """Call it after a rollback."""
    forget_derived()
    for clear in _rollback_clearers:
        clear()


def forget_derived() -> None:
    for clear in (*_clearers, *_lasting_clearers):
        clear()


def forget_visited() -> None:
    """Call it when a system has its first visit."""
    for clear in _clearers:
        clear()
