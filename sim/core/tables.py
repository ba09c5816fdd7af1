"""Rule tables: CSV files in a `data` folder beside the code that reads them."""

import csv
from pathlib import Path

import msgspec


def read_table[R](beside: str, name: str, row_type: type[R]) -> list[R]:
    """Read `data/NAME.csv` next to the module file `beside` into typed rows.

    A blank cell takes its field's default. A cell of a tuple field is a list split at `;`.
    """
    lists = {
        field.encode_name
        for field in msgspec.inspect.type_info(row_type).fields  # type: ignore[attr-defined]
        if isinstance(field.type, msgspec.inspect.VarTupleType)
    }
    path = Path(beside).parent / "data" / f"{name}.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = [
            {key: cell.split(";") if key in lists else cell for key, cell in row.items() if cell}
            for row in csv.DictReader(file)
        ]
    return msgspec.convert(rows, list[row_type], strict=False)  # type: ignore[valid-type]


def read_toml[R](beside: str, name: str, value_type: type[R]) -> R:
    """Read `data/NAME.toml` next to the module file `beside`."""
    path = Path(beside).parent / "data" / f"{name}.toml"
    return msgspec.toml.decode(path.read_bytes(), type=value_type)
