"""Check the habits of plain code for which ruff has no rule."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = "bench", "examples", "keys", "models", "server", "shell", "sim", "tests"
# The peer is not our code, and the tests of the released format are frozen.
LEFT_ALONE = ROOT / "bench" / ".peer", ROOT / "tests" / "format"
MAX_POSITIONAL_VALUES = 5
MAX_MODULES_IN_A_FOLDER = 26
# A docstring that begins with one of these continues the name above it, and cannot stand alone.
CONTINUATIONS = re.compile(
    r"(After|Against|Also|And|As|At|Before|But|By|For|From|In|Into|Of|On|Only|Or|Per|So|To|Until"
    r"|With|Without),? "
)


@cache
def modules(folder):
    found = (ROOT / folder).rglob("*.py")
    paths = (path for path in found if not any(map(path.is_relative_to, LEFT_ALONE)))
    return [(path, ast.parse(path.read_bytes())) for path in sorted(paths)]


def is_group(node):
    return isinstance(node, ast.Starred) and isinstance(node.value, ast.Tuple | ast.List)


def is_condition(node):
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name(id="bool")):
            return True
        case ast.BoolOp(values=values):
            return any(map(is_condition, values))
    return False


def multiplies_by_a_condition(node):
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
        return False
    return is_condition(node.left) or is_condition(node.right)


def constructs_by_position(node):
    if not (isinstance(node, ast.Call) and len(node.args) > MAX_POSITIONAL_VALUES):
        return False
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    return name == "cls" or name.lstrip("_")[:1].isupper()


def docstrings(tree):
    """Yield every docstring but those that players see: a command's and a worded report's."""
    shown = set()
    for node in ast.walk(tree):
        for decorator in getattr(node, "decorator_list", []):
            name = getattr(getattr(decorator, "func", decorator), "id", "")
            if name == "worded" or name.endswith("command"):
                shown.add(node.body[0])
        match node:
            case ast.Expr(value=ast.Constant(value=str())) if node not in shown:
                yield node


def faults(folder):
    for path, tree in modules(folder):
        name = path.relative_to(ROOT)
        uses_numpy = "import numpy" in path.read_text(encoding="utf-8")
        for node in ast.walk(tree):
            if is_group(node):
                yield f"{name}:{node.lineno}: write the values out, not as *(a, b)"
            if multiplies_by_a_condition(node) and not uses_numpy:
                yield f"{name}:{node.lineno}: use `if`, and do not multiply by a condition"
            if constructs_by_position(node):
                yield f"{name}:{node.lineno}: give this many values by keyword"
        for node in docstrings(tree):
            # A test's docstring states a fact, which may begin with its condition.
            if folder != "tests" and CONTINUATIONS.match(node.value.value):
                yield f"{name}:{node.lineno}: begin the docstring so that it stands alone"


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_code_is_plainly_written(folder):
    found = list(faults(folder))
    assert not found, "\n".join(found)


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_folder_is_crowded(folder):
    for each in {path.parent for path, _ in modules(folder)}:
        assert len(list(each.glob("*.py"))) <= MAX_MODULES_IN_A_FOLDER, each
