"""The base of every model, and the helper that compiles peewee queries once.

peewee spends about 100 microseconds building a query's SQL and 3 running it, so a query
is declared as a function of its arguments and compiled on first use:

    @select_rows
    def lots_aboard(ship_id: int, /) -> Select[CargoLot]:
        return CargoLot.select().where(CargoLot.ship_id == ship_id)

The body runs once, with placeholders for arguments, so it must not branch on them: use
`matches` for an optional filter. Running a peewee query in any other way raises an error.
"""

import enum
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import msgspec
import peewee
from peewee import SQL, BooleanField, ColumnBase, Field, Model, Query

from models.damage import DamagedRecord, mistyped
from models.database import database, flush, tables_in, work

_ROW_BYTES = 48
"""An estimate of the bytes that a row's numbers and index entries take."""

if TYPE_CHECKING:
    Select = peewee.ModelSelect
    _TypedField = Field
else:  # peewee's classes are generic only in its stubs

    class Select[T]:
        pass

    class _TypedField[T](Field):
        pass


class EnumField[E: enum.StrEnum](_TypedField[E]):
    """A string enumeration, stored by value."""

    field_type = "TEXT"

    def __init__(self, values: type[E], **options: Any) -> None:
        super().__init__(**options)
        self._values = values

    def python_value(self, value: str) -> E:
        return self._values(value)

    def db_value(self, value: E) -> str:
        return str(value)


class PackedField[T](_TypedField[T]):
    """A typed value stored as JSON.

    A change in place would not be stored, so give it a type that mypy will not let anyone change:
    a tuple, a `Mapping` or a frozen struct.
    """

    field_type = "TEXT"

    def __init__(self, value_type: type[T], **options: Any) -> None:
        super().__init__(**options)
        self._decoder = msgspec.json.Decoder(value_type)

    def python_value(self, value: str) -> T:
        return self._decoder.decode(value)

    def db_value(self, value: T) -> str:
        return msgspec.json.encode(value).decode()


def refers_to(table: str) -> list[peewee.Node]:
    """Return the foreign key constraint for a column that holds an id from a table.

    Rows hold plain ids, so that reading an attribute never runs a query.
    """
    return [SQL(f'REFERENCES "{table}" ("id")')]


def not_null[T](value: T | None) -> T:
    """Return the value of a nullable column that the caller knows to be set."""
    assert value is not None
    return value


def matches(field: Field[Any], wanted: Any) -> Any:
    """Return the condition for a compiled query's optional filter. None lets every row through."""
    return wanted.is_null() | (field == wanted)


class _Argument(NamedTuple):
    position: int


class _Placeholder(ColumnBase):
    def __init__(self, position: int) -> None:
        super().__init__()
        self._argument = _Argument(position)

    def __bool__(self) -> bool:
        raise TypeError("A query's body runs only once, so it cannot test an argument.")

    def __sql__(self, context: Any) -> Any:
        return context.value(self._argument, converter=False)


class _Compiled:
    def __init__(self, build: Callable[..., Query], arity: int) -> None:
        self.query = build(*map(_Placeholder, range(arity)))
        self.sql, self._params = self.query.sql()
        self._in_order = self._params == list(map(_Argument, range(arity)))

    def run(self, args: Sequence[Any]) -> Any:
        if not self._in_order:
            args = [args[p.position] if isinstance(p, _Argument) else p for p in self._params]
        return database.execute_sql(self.sql, args)


_compile = cache(_Compiled)


def select_rows[**P, R: "Row"](build: Callable[P, Select[R]]) -> Callable[P, list[R]]:
    """Compile a query for whole rows. It must read no other table."""
    model: Any = None

    def run(*args: Any) -> list[R]:
        nonlocal model
        if model is None:
            compiled = _compile(build, len(args))
            assert len(tables_in(compiled.sql)) == 1, "it would outlast a write to another table"
            model = compiled.query.model  # type: ignore[attr-defined]
        if work.changed:
            flush()
        known = work.selections[model]
        rows: list[R] | None = known.get((build, args))
        if rows is None:
            found = _compile(build, len(args)).run(args).fetchall()
            rows = known[build, args] = [model._load(values) for values in found]
        return rows.copy()

    return run  # type: ignore[return-value]


def select_row[**P, R: "Row"](build: Callable[P, Select[R]]) -> Callable[P, R | None]:
    """Compile a query for at most one whole row."""
    rows = select_rows(build)
    return lambda *args: next(iter(rows(*args)), None)  # type: ignore[call-arg, return-value]


def select_tuples[**P](build: Callable[P, Query]) -> Callable[P, list[Any]]:
    """Compile a query whose rows are tuples of column values, as stored."""
    return lambda *args: list(_compile(build, len(args)).run(args))  # type: ignore[return-value]


def stream_tuples[**P](build: Callable[P, Query]) -> Callable[P, Iterator[Any]]:
    """Compile a query for more tuples than should be held at once. Write nothing meanwhile."""
    return lambda *args: iter(_compile(build, len(args)).run(args))  # type: ignore[return-value]


def until_written[**P, T](*models: type[Row]) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Cache a function's result until one of these models' tables is written.

    Every caller gets the same object, so none may change it.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        def run(*args: Any) -> T:
            if work.changed:
                flush()
            # Writing a table replaces its dictionary, so every one must still hold the answer.
            key, selections = (function, args), work.selections
            for model in models:
                if key not in selections[model]:
                    kept = [selections[each] for each in models]
                    value = function(*args)  # type: ignore[call-arg]
                    for each in kept:
                        each[key] = value
                    return value
            found: T = selections[models[0]][key]
            return found

        return run  # type: ignore[return-value]

    return decorate


class _Fallback:
    """A descriptor that replaces peewee's accessor for a field.

    It has no `__set__`, so a value in the row's own `__dict__` is read without calling it. Reading
    through peewee's accessor took a fifteenth of the server's time.
    """

    def __init__(self, field: Field[Any]) -> None:
        self.field = field

    def __get__(self, row: Row | None, model: type | None = None) -> Any:
        if row is None:
            return self.field
        name = self.field.name
        if name in row._damaged:
            raise DamagedRecord(row._meta.table_name, row.id, name)
        return row.__data__.get(name)


class Row(Model):
    """A model with a primary key named `id`, whose everyday queries are compiled once.

    Write only through `create`, assignment and `delete_instance`, which keep shared rows current.
    """

    id = peewee.BigAutoField()
    _is_shared = False
    """Whether this is the one object for a stored row, so that a change must be written."""
    _damaged: Sequence[str] = ()
    """The columns that could not be read. Reading one of them raises `DamagedRecord`."""

    class Meta:
        database = database
        legacy_table_names = False

    if not TYPE_CHECKING:  # or mypy would allow any attribute

        @classmethod
        def validate_model(cls):
            """Replace each field's accessor. peewee calls this once a model has its fields."""
            for name, field in cls._meta.fields.items():
                setattr(cls, name, _Fallback(field))

        def __setattr__(self, name, value):
            self.__dict__[name] = value
            if name in self._meta.fields:
                self.__data__[name] = value
                if self._is_shared and not self._dirty:
                    if work.rows.get((type(self), self.id)) is not self:
                        raise RuntimeError(f"{self!r} is from before a rollback. Load it again.")
                    work.changed.append(self)
                self._dirty.add(name)

    @property
    def is_sound(self) -> bool:
        """Whether every column could be read."""
        return not self._damaged

    @classmethod
    def find(cls, key: int | str) -> Self | None:
        """Return the shared row with this id, or None if there is none."""
        row: Self | None = work.rows.get((cls, key))
        if row is None and (absent := (_by_id, key)) not in (known := work.selections[cls]):
            if values := _by_id(cls).run((key,)).fetchone():
                return cls._load(values)
            known[absent] = ()
        return row

    @classmethod
    def get_by_id(cls, pk: int | str) -> Self:
        row: Self | None = work.rows.get((cls, pk)) or cls.find(pk)
        if row is None:
            raise cls.DoesNotExist(f"{cls.__name__} {pk}")
        return row

    @classmethod
    def create(cls, **values: Any) -> Self:
        """Insert a row, and return the shared object for it."""
        if not values.keys() <= cls._meta.fields.keys():
            raise TypeError(f"{cls.__name__} has no {values.keys() - cls._meta.fields.keys()}")
        row = cls(**values)
        data = row.__data__
        names = tuple(data)
        compiled = _insert(cls, names)
        work.writes.add(compiled.sql)  # before the encoding, which may fail
        stored = row._stored(names)
        cursor = cls._write(compiled, stored)
        work.bytes_added += _size(stored)
        data.setdefault("id", cursor.lastrowid)
        row.__dict__.update(dict.fromkeys(cls._meta.fields))  # nulls, which `data` leaves out
        row._share()
        return row

    @classmethod
    def create_many(cls, names: tuple[str, ...], rows: Iterable[Sequence[Any]]) -> None:
        """Insert tuples of column values, as stored. `names` must be in declared order."""
        compiled = _insert(cls, names)
        assert compiled._in_order
        rows = iter(rows)
        # The first row goes the usual way, which opens the savepoint.
        if first := next(rows, None):
            cls._write(compiled, first)
            database.cursor().executemany(compiled.sql, rows)

    def save(self, force_insert: bool = False, only: object = None) -> int:
        """Raise TypeError, since peewee's way of storing a row would bypass the shared one."""
        raise TypeError("Make a row with `create`. Assigning to one of its fields stores that.")

    def _flush(self) -> None:
        names = tuple(sorted(self._dirty))
        self._dirty.clear()
        if names:
            self._write(_update(type(self), names), [*self._stored(names), self.id])

    def delete_instance(self, recursive: bool = False, delete_nullable: bool = False) -> int:
        work.rows.pop((type(self), self.id), None)
        self._is_shared = False
        work.bytes_added -= _size(self._stored(tuple(self.__data__)))
        return int(self._write(_delete(type(self)), (self.id,)).rowcount)

    @classmethod
    def _write(cls, compiled: _Compiled, values: Sequence[Any]) -> Any:
        work.selections.pop(cls, None)
        return compiled.run(values)

    @classmethod
    def _load(cls, values: Sequence[Any]) -> Self:
        # The primary key sorts first among a model's fields.
        row: Self | None = work.rows.get((cls, values[0]))
        if row is None:
            row = cls.__new__(cls)
            row.__data__, damaged = cls._decode(values)
            if damaged:
                row._damaged = damaged
            row._share()
        return row

    @classmethod
    def _decode(cls, values: Sequence[Any]) -> tuple[dict[str, Any], list[str]]:
        """Return the values of a stored row that can be read, and the columns that cannot."""
        data = dict(zip(cls._meta.sorted_field_names, values, strict=True))
        damaged = mistyped(cls, values)
        for name, field in _converted(cls).items():
            try:
                data[name] = field.python_value(data[name])
            except ValueError, TypeError:
                damaged.append(name)
        for name in damaged:
            data.pop(name, None)
        return data, damaged

    @classmethod
    def scan(cls) -> Iterator[tuple[int | str, dict[str, Any], list[str]]]:
        """Yield the id, the readable values and the damaged columns of every row, keeping none."""
        for values in _every(cls).run(()):
            yield values[0], *cls._decode(values)

    def _share(self) -> None:
        self.__dict__.update(self.__data__, _dirty=set(), _is_shared=True)
        work.rows[type(self), self.id] = self

    def _stored(self, names: Sequence[str]) -> list[Any]:
        data, converted = self.__data__, _converted(type(self))
        return [converted[n].db_value(data[n]) if n in converted else data[n] for n in names]


class NamedRow(Row):
    """A row whose `id` is a string that its creator chooses."""

    id: peewee.TextField[str] = peewee.TextField(primary_key=True)  # type: ignore[assignment]


def all_models(base: type[Row] = Row) -> Iterator[type[Row]]:
    """Yield every model that has a table, from the modules that have been imported."""
    for model in base.__subclasses__():
        if model is not NamedRow and model.__module__.startswith("models."):
            yield model
        yield from all_models(model)


def _size(stored: Sequence[Any]) -> int:
    """Estimate the bytes that a row takes, with its indexes."""
    return _ROW_BYTES + sum(len(value) for value in stored if isinstance(value, str | bytes))


@cache
def _converted(model: type[Row]) -> dict[str, Field[Any]]:
    kinds = (EnumField, PackedField, BooleanField)
    return {name: f for name, f in model._meta.fields.items() if isinstance(f, kinds)}


@cache
def _by_id(model: type[Row]) -> _Compiled:
    return _Compiled(lambda key: model.select().where(model.id == key), 1)


@cache
def _every(model: type[Row]) -> _Compiled:
    return _Compiled(model.select, 0)


@cache
def _delete(model: type[Row]) -> _Compiled:
    return _Compiled(lambda key: model.delete().where(model.id == key), 1)


@cache
def _insert(model: type[Row], names: tuple[str, ...]) -> _Compiled:
    return _Compiled(lambda *v: model.insert(dict(zip(names, v, strict=True))), len(names))


@cache
def _update(model: type[Row], names: tuple[str, ...]) -> _Compiled:
    def build(*values: Any) -> Query:
        changes = dict(zip(names, values, strict=False))
        query: Query = model.update(changes).where(model.id == values[-1])
        return query

    return _Compiled(build, len(names) + 1)
