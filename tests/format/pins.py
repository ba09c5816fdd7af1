"""Reading the pins of each released format, and comparing this build with them."""

import gzip
import hashlib
import json
import math
import zipfile
from pathlib import Path

import pytest

RELEASES = sorted(path for path in Path(__file__).parent.iterdir() if path.name.isdigit())
"""The folder of each released format."""
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: f"format{path.name}")

REQUIRED = " (required)"
"""The end of a key whose list may shrink but never grow."""
_OFF_THE_TIE = 1.00000003141
"""Moves a round figure such as 1234.55 away from the point where it could round either way."""
_MOST_SHOWN = 25
_ADVICE = (
    "If this was an accident, undo it. If it must change, add a migration that rewrites what is "
    "stored, or a rule that starts at a stored game date, so that the past stays as it was. "
    "Never record the pins again from a later build. See docs/develop/format.md."
)


def read(release, name):
    path = release / name
    return json.loads(
        gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    )


def unpack_universe(release, folder):
    with zipfile.ZipFile(release / "universe.zip") as archive:
        archive.extractall(folder)
    return folder


def explain(consequence, differences=()):
    """Return the message of a failed test: what changed, what that breaks, and what to do."""
    lines = [f"  {line}" for line in differences[:_MOST_SHOWN]]
    if len(differences) > _MOST_SHOWN:
        lines.append(f"  and {len(differences) - _MOST_SHOWN} more")
    return "\n".join([consequence, *lines, _ADVICE])


def keeps_order(released, current):
    """Return whether every released item is still there, in order, whatever lies between."""
    rest = iter(current)
    return all(item in rest for item in released)


def name_differences(released, current):
    """Yield each removal, renaming and reordering. New keys and new items are allowed."""
    for key, names in released.items():
        if key not in current:
            yield f"{key}: is gone"
        elif key.endswith(REQUIRED):
            if new := [name for name in current[key] if name not in names]:
                yield f"{key}: {', '.join(new)} must have a default"
        elif gone := [name for name in names if name not in current[key]]:
            yield f"{key}: had {gone}, and now has {[n for n in current[key] if n not in names]}"
        elif not keeps_order(names, current[key]):
            yield f"{key}: was in the order {names}, and is now {current[key]}"


def value_differences(released, current, path=""):
    """Yield each way in which JSON data has changed. New fields are allowed."""
    if isinstance(released, dict) and isinstance(current, dict):
        for key, value in released.items():
            if key in current:
                yield from value_differences(value, current[key], f"{path}.{key}")
            else:
                yield f"{path}.{key}: is gone"
    elif isinstance(released, list) and isinstance(current, list):
        if len(released) != len(current):
            yield f"{path}: had {len(released)} items, and now has {len(current)}"
        else:
            for index, value in enumerate(released):
                yield from value_differences(value, current[index], f"{path}[{index}]")
    elif isinstance(released, float) and isinstance(current, int | float):
        if not math.isclose(released, current, rel_tol=1e-9, abs_tol=1e-9):
            yield f"{path}: was {released}, and is now {current}"
    elif released != current:
        yield f"{path}: was {released!r}, and is now {current!r}"


def rounded(value):
    """Keep five figures of each float, since the last few differ from one processor to another."""
    if isinstance(value, float):
        # Adding zero turns -0.0 into 0.0.
        return f"{round(value * _OFF_THE_TIE, 6) + 0.0:.5g}"
    if isinstance(value, list | tuple):
        return [rounded(item) for item in value]
    return value


def _digest(lines):
    return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()[:10]


def digests(rows_by_subject, fields):
    """Digest these fields of some rows twice: by subject and by field.

    Together they say where a change is and what it touched. The order of rows is ignored.
    """
    found, columns = {}, {field: [] for field in fields}
    for subject, rows in rows_by_subject.items():
        lines = []
        for row in rows:
            cells = [json.dumps(rounded(row.get(field, "no such field"))) for field in fields]
            lines.append(" ".join(cells))
            for field, cell in zip(fields, cells, strict=True):
                columns[field].append(f"{subject} {cell}")
        found[subject] = f"{len(rows)} rows {_digest(lines)}"
    return {"fields": {field: _digest(columns[field]) for field in fields}, "subjects": found}


def digest_differences(released, rows_by_subject):
    """Yield the fields and the subjects whose digests have changed. New ones are allowed."""
    rows = {subject: rows_by_subject.get(subject, []) for subject in released["subjects"]}
    current = digests(rows, list(released["fields"]))
    if fields := [
        name for name, was in released["fields"].items() if current["fields"][name] != was
    ]:
        yield f"fields that differ: {', '.join(fields)}"
    for subject, was in released["subjects"].items():
        if current["subjects"][subject] != was:
            yield f"{subject}: was {was}, and is now {current['subjects'][subject]}"
