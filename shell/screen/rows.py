"""`--where` and `--csv`, for any result that is a list."""

import csv
import io
import operator
import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, get_args

import msgspec
from msgspec import inspect

from shell.screen.result import Result

_TEST = re.compile(r"\s*(\w+)\s*(!=|<=|>=|[=<>~])\s*(.*?)\s*")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NUMBER = re.compile(r"-?(?=\.?[0-9])([0-9]{0,18}|[1-9][0-9]{0,2}(,[0-9]{3}){1,5})(\.[0-9]+)?")
# Some spreadsheets also take the full-width forms.
_FORMULA_STARTS = tuple("=+-@\t\r\uff1d\uff0b\uff0d\uff20")


@cache
def columns_of(result: type[Result]) -> dict[str, inspect.Type]:
    """Return the type of each column, by name."""
    field = next(f for f in msgspec.structs.fields(result) if f.name == result.rows_field)
    columns = msgspec.structs.fields(get_args(field.type)[0])
    return {column.name: inspect.type_info(column.type) for column in columns}


def _is_numeric(column: inspect.Type) -> bool:
    kinds = column.types if isinstance(column, inspect.UnionType) else (column,)
    return all(isinstance(k, inspect.IntType | inspect.FloatType | inspect.NoneType) for k in kinds)


def fault_in(result: type[Result], test: str) -> str | None:
    """Return what was expected in place of a `--where` test, or None if the test is valid."""
    found, columns = _TEST.fullmatch(test), columns_of(result)
    if found is None or (column := found[1].lower()) not in columns:
        names = ", ".join(columns)
        return f"a column, one of = != < <= > >= ~ and a value. The columns are {names}"
    comparison, wanted = found[2], found[3]
    as_text = comparison == "~" or (comparison in ("=", "!=") and not wanted)
    if _is_numeric(columns[column]) and not as_text and not _NUMBER.fullmatch(wanted):
        return f"a number after {column}{comparison}"
    if isinstance(columns[column], inspect.BoolType) and wanted.lower() not in ("true", "false"):
        return f"true or false after {column}{comparison}"
    return None


def filtered(result: Result, tests: Sequence[str]) -> Result:
    """Return a copy of the result with only the rows that pass every test."""
    rows = getattr(result, result.rows_field)
    for test in tests:
        rows = list(filter(_parsed(test), rows))
    return msgspec.structs.replace(result, **{result.rows_field: rows})


def matches_row(row: Result, tests: Sequence[str]) -> bool:
    return all(_parsed(test)(row) for test in tests)


@lru_cache(1024)
def _parsed(test: str) -> Callable[[object], bool]:
    """Return the function that says whether a row passes a test which `fault_in` accepted."""
    found = _TEST.fullmatch(test)
    assert found
    column, comparison, wanted = found[1].lower(), found[2], found[3].casefold()
    number = float(wanted.replace(",", "")) if _NUMBER.fullmatch(wanted) else None

    def passes(row: object) -> bool:
        value = getattr(row, column)
        if comparison == "~":
            return wanted in _cell(value).casefold()
        if number is not None and type(value) in (int, float):
            return _COMPARISONS[comparison](value, number)
        if value is None and comparison not in ("=", "!="):
            return False
        return _COMPARISONS[comparison](_cell(value).casefold(), wanted)

    return passes


def as_csv(result: Result, *, header: bool = True) -> list[str]:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    if header:
        writer.writerow(list(columns_of(type(result))))
    for row in getattr(result, result.rows_field):
        writer.writerow(_safe(value) for value in msgspec.structs.astuple(row))
    return output.getvalue().splitlines()


def _cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return msgspec.json.encode(value).decode()


def _safe(value: Any) -> str:
    # A spreadsheet would run a player's text that starts like a formula.
    formula = isinstance(value, str) and value.startswith(_FORMULA_STARTS)
    return f"'{value}" if formula else _cell(value)
