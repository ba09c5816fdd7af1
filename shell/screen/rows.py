"""`--where` and `--csv`, for any result that is a list."""

import csv
import io
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any, get_args

import msgspec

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
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]+)?")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def columns_of(result: type[Result]) -> tuple[str, ...]:
    field = next(f for f in msgspec.structs.fields(result) if f.name == result.rows_field)
    columns: tuple[str, ...] = get_args(field.type)[0].__struct_fields__
    return columns


def is_test(result: type[Result], text: str) -> bool:
    found = _TEST.fullmatch(text)
    return found is not None and found[1].lower() in columns_of(result)


def filtered(result: Result, tests: Sequence[str]) -> Result:
    rows = getattr(result, result.rows_field)
    for found in filter(None, map(_TEST.fullmatch, tests)):
        column, comparison, wanted = found[1].lower(), found[2], found[3].casefold()
        rows = [row for row in rows if _passes(getattr(row, column), comparison, wanted)]
    return msgspec.structs.replace(result, **{result.rows_field: rows})


def _passes(value: Any, comparison: str, wanted: str) -> bool:
    text = _cell(value).casefold()
    if comparison == "~":
        return wanted in text
    if type(value) in (int, float) and _NUMBER.fullmatch(wanted):
        return _COMPARISONS[comparison](value, float(wanted))
    if value is None and comparison not in ("=", "!="):
        return False
    return _COMPARISONS[comparison](text, wanted)


def as_csv(result: Result) -> list[str]:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(columns_of(type(result)))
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
