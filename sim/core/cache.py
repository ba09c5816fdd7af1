"""Values worked out from stored rows, kept until a change or a rollback could falsify them.

The scheduler thread's caches last from one command to the next. A snapshot has caches of its
own, which end with it, so it can neither fill the scheduler's nor see what is newer than itself.

    Declared with           Reads                               Cleared by
    derived()               Systems, polities and leagues,      forget_map_caches,
                            or what its arguments pin down      forget_derived
    derived(lasting=True)   The tables that it `rests_on`,      forget_derived
                            which only grow
    until_rollback          The tables that it `rests_on`       Nothing: writers update it

A refusal that had written clears, by `forget_undone`, every cache that rests on a table which it
wrote or that names no tables. Any other rollback calls `forget_everything`.
"""

from collections.abc import Callable, Collection
from functools import lru_cache, wraps
from typing import Any, NamedTuple, cast

from models.database import work
from models.rows import Row

type Tables = Collection[type[Row]]


class _Cache(NamedTuple):
    clear: Callable[[], None]
    rests_on: Tables | None


_map_caches: list[_Cache] = []
_lasting_caches: list[_Cache] = []
_maintained_caches: list[_Cache] = []


def _caching[F: Callable[..., Any]](
    registry: list[_Cache], most: int, rests_on: Tables | None
) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        cached = lru_cache(most)(function)
        registry.append(_Cache(cached.cache_clear, rests_on))

        @wraps(function)
        def look_up(*args: Any, **keywords: Any) -> Any:
            if (own := work.snapshot_caches) is None:
                return cached(*args, **keywords)
            if function not in own:
                own[function] = lru_cache(most)(function)
            return own[function](*args, **keywords)

        return cast(F, look_up)

    return decorate


def derived[F: Callable[..., Any]](
    most: int = 4096, lasting: bool = False, rests_on: Tables | None = None
) -> Callable[[F], F]:
    """Cache a function of stored rows. Code that changes those rows calls `forget_derived`.

    `most` is the number of results kept. A `lasting` value does not depend on which systems have
    been visited. A costly one can name all the tables that it reads in `rests_on`, and so survive a
    rollback of any others.
    """
    return _caching(_lasting_caches if lasting else _map_caches, most, rests_on)


def until_rollback[F: Callable[..., Any]](rests_on: Tables) -> Callable[[F], F]:
    """Cache one value until a rollback. Code that changes its rows must update the value too."""
    return _caching(_maintained_caches, 1, rests_on)


def forget_everything() -> None:
    for cache in (*_map_caches, *_lasting_caches, *_maintained_caches):
        cache.clear()


def forget_undone(table_names: Collection[str]) -> None:
    """Clear the caches that may depend on these tables, after writes to them are rolled back."""
    for clear, rests_on in (*_map_caches, *_lasting_caches, *_maintained_caches):
        if rests_on is None or any(model._meta.table_name in table_names for model in rests_on):
            clear()


def forget_derived() -> None:
    """Clear every `derived` cache, lasting or not."""
    for cache in (*_map_caches, *_lasting_caches):
        cache.clear()


def forget_map_caches() -> None:
    """Clear the caches that depend on visited systems, polities or leagues."""
    for cache in _map_caches:
        cache.clear()
