"""Checks that tell a damaged stored value from a sound one."""

from collections.abc import Sequence
from typing import Any

import msgspec
from peewee import DoesNotExist, Field, Model

_STRING_TYPES = {"TEXT": str, "BLOB": bytes}


class DamagedRecord(Exception):
    """A stored value that was needed cannot be read."""

    def __init__(self, table: str, key: int | str, column: str) -> None:
        super().__init__(f"{table} {key}: {column} is damaged")


DAMAGE = (DamagedRecord, DoesNotExist, msgspec.DecodeError)
"""The errors that reading a damaged record raises.

A loop over other players' records catches them, and skips the damaged one.
"""

_sound_shapes: set[tuple[type, ...]] = set()


def mistyped(model: type[Model], values: Sequence[Any]) -> list[str]:
    """Return the columns of a stored row that hold the wrong type, which SQLite allows."""
    shape = (model, *map(type, values))
    if shape in _sound_shapes:
        return []
    columns = zip(model._meta.sorted_fields, values, strict=True)
    wrong = [field.name for field, value in columns if not _fits(field, value)]
    if not wrong:
        _sound_shapes.add(shape)
    return wrong


def _fits(field: Field[Any], value: object) -> bool:
    if value is None:
        return bool(field.null)
    return isinstance(value, _STRING_TYPES.get(field.field_type) or int | float)
