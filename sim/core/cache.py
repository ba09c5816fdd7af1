"""Values worked out from stored rows, kept until a rollback could have falsified them."""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any, NamedTuple, cast

from models.rows import Row

type Tables = Collection[type[Row]]


class _Cache(NamedTuple):
    clear: Callable[[], None]
    rests_on: Tables | None


_passing: list[_Cache] = []
_lasting: list[_Cache] = []
_maintained: list[_Cache] = []


def _caching[F: Callable[..., Any]](
    among: list[_Cache], most: int, rests_on: Tables | None
) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        cached = lru_cache(most)(function)
        among.append(_Cache(cached.cache_clear, rests_on))
        return cast(F, cached)

    return decorate


def derived[F: Callable[..., Any]](
    most: int = 4096, lasting: bool = False, rests_on: Tables | None = None
) -> Callable[[F], F]:
    """Cache a function of stored rows. Code that changes those rows calls `forget_derived`.

    A `lasting` value does not depend on which systems have been visited. One that is costly
    can name all the tables that it `rests_on`, and so survive a rollback of any others.
    """
    return _caching(_lasting if lasting else _passing, most, rests_on)


def until_rollback[F: Callable[..., Any]](rests_on: Tables) -> Callable[[F], F]:
    """Cache something that the code which changes its rows keeps up to date."""
    return _caching(_maintained, 1, rests_on)


def forget_everything() -> None:
    for cache in (*_passing, *_lasting, *_maintained):
        cache.clear()


def forget_undone(table_names: Collection[str]) -> None:
    """Call it after rolling back writes to these tables."""
    for clear, rests_on in (*_passing, *_lasting, *_maintained):
        if rests_on is None or any(model._meta.table_name in table_names for model in rests_on):
            clear()


def forget_derived() -> None:
    for cache in (*_passing, *_lasting):
        cache.clear()


def forget_visited() -> None:
    """Call it when a system has its first visit."""
    for cache in _passing:
        cache.clear()
