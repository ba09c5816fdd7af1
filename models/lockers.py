"""A ship's personal weapons and armor."""

from collections.abc import Mapping

from models.rows import PackedField, Row


class Locker(Row):
    """A ship's locker. `id` is the ship's. There is no row until the initial stock is changed."""

    stock = PackedField(Mapping[str, int])
    """The number held of each item."""
