"""The command reference, from the declarations: `python -m shell.reference`."""

import sys
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import shell.commands  # noqa: F401  (declares every command)
from shell.syntax.declaration import (
    FOR_ALL,
    FOR_CHANGES,
    FOR_LISTS,
    command,
    coordinator_command,
    operator_command,
    sysop_command,
)
from shell.syntax.matching import MOST_CHOICES
from shell.views.help import ArgumentHelp, CommandHelp, argument_help, help_on

_INTRODUCTION = """\
# Commands

`make docs` writes this page from the commands' declarations, as `help` does its screens.
Letter case does not matter, and any unique beginning of a command or a name will do. For
JSON, batches and exit statuses, see [Scripting](scripting.md).\
"""
_SHARED = (
    ("Any command takes:", FOR_ALL),
    ("A command that changes something takes:", FOR_CHANGES),
    ("A command with columns takes:", FOR_LISTS),
)
_OPERATING = "These run as `cepheus admin --data DIR COMMAND`, and take no `--once`."
_OFFICES = (
    ("Sysops", sysop_command, "sysop", "`cepheus door sysop COMMAND`, or over SSH as `sysop+TAG`"),
    ("League coordinators", coordinator_command, "coordinator", "`ssh league+TAG@HOST COMMAND`"),
)


def reference() -> str:
    return "\n\n".join(_blocks()) + "\n"


def _blocks() -> Iterator[str]:
    topics: dict[str, list[CommandHelp]] = {}
    for each in help_on(command, {}, None).commands:
        topics.setdefault(each.topic, []).append(each)
    yield _INTRODUCTION
    yield _table(
        ("Topic", "Commands"),
        ((topic, ", ".join(map(_link, group))) for topic, group in topics.items()),
    )
    yield "## Shared options"
    for lead, parameters in _SHARED:
        yield lead
        yield _arguments(map(argument_help, parameters))
    for topic, group in topics.items():
        yield f"## {topic}"
        for each in group:
            yield from _command(each, each.name)
    yield "## Operating"
    yield _OPERATING
    for each in help_on(operator_command, {}, None).commands:
        yield from _command(each, f"admin {each.name}")
    for title, table, lead, how in _OFFICES:
        yield f"## {title}"
        yield _wrapped(
            f"These run as {how}, and take no `--once`. See [the door](../run/sysop.md)."
        )
        for each in help_on(table, {}, None).commands:
            yield from _command(each, f"{lead} {each.name}")


def _link(shown: CommandHelp) -> str:
    return f"[{shown.name}](#{shown.name.replace(' ', '-')})"


def _command(shown: CommandHelp, title: str) -> Iterator[str]:
    yield f"### {title}"
    yield f"    {shown.usage}"
    for paragraph in (f"{shown.summary}.", *shown.details):
        yield _wrapped(paragraph)
    if own := [argument for argument in shown.arguments if not argument.common]:
        yield _arguments(own)
    facts = {
        "Works": shown.works,
        "Changes": shown.changes and ("yes, and asks first" if shown.asks else "yes"),
        "Data": _codes(_fields(shown.result)),
        "Columns": _codes(shown.columns),
    }
    notes = [_wrapped(f"- {label}: {text}", "  ") for label, text in facts.items() if text]
    yield "\n".join([*notes, f"- Example: `{shown.example}`"])


def _fields(schema: dict[str, Any]) -> Iterable[str]:
    fields: dict[str, Any] = schema["$defs"][schema["$ref"].rpartition("/")[2]]["properties"]
    return fields


def _arguments(arguments: Iterable[ArgumentHelp]) -> str:
    rows = ((f"`{argument.syntax}`", _takes(argument), argument.help) for argument in arguments)
    return _table(("Argument", "Takes", "Meaning"), rows)


def _takes(argument: ArgumentHelp) -> str:
    takes = "" if argument.kind == "flag" else argument.kind
    if argument.choices and len(argument.choices) <= MOST_CHOICES:
        takes += f": {_codes(argument.choices)}"
    if argument.range:
        takes += ", {:,} to {:,}".format(*argument.range)
    unsaid = argument.default and "by default" not in argument.help
    return f"{takes}; by default {argument.default}" if unsaid else takes


def _codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, 96, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _table(titles: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = (titles, ("---",) * len(titles), *rows)
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
