"""A ship's personal weapons and armor."""

from collections.abc import Mapping

from models.rows import PackedField, Row


class Locker(Row):
    """`id` is the ship's. A ship has no row until its first stock is changed."""

    stock = PackedField(Mapping[str, int])
