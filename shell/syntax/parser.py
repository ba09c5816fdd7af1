"""The parser, which turns a typed line into a command and its arguments."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from shell.screen import rows
from shell.syntax import misuse
from shell.syntax.declaration import (
    FOR_ALL,
    FOR_CHANGES,
    FOR_LISTS,
    REQUIRED,
    Command,
    CommandTable,
    Parameter,
)
from shell.syntax.kinds import Flag, Unpaged, Unreadable
from shell.syntax.matching import key, matches, near_misses
from shell.syntax.misuse import HIDDEN, quoted
from sim.core.names import is_text

MAX_LINE = 4096
SHORT_OPTIONS = {"-y": "--yes", "-h": "--help"}
ANSWERS = frozenset({"y", "yes", "n", "no"})
"""The words that answer a question. None of them is taken as a command, a prefix or an alias."""

# A quote opens only at the start of a word or after `=` or `~`, so Barnard's Star needs none.
_TOKEN = re.compile(
    r"""(?P<lead>[^\s"']+[=~])?(?:"(?P<double>(?:[^"\\]|\\.)*)"|'(?P<single>[^']*)')(?!\S)|\S+"""
)
# Controls that Python counts as blanks. Two lines sent as one command must not run together.
_BREAK = re.compile(r"[\n-\r\x1c-\x1f\x85]")
# French and Japanese keyboards type these.
_OTHER_SPACE = re.compile(r"[\xa0\u2000-\u200a\u202f\u3000]")
_ESCAPE = re.compile(r'\\(["\\])')
_COMMON = frozenset(parameter.name for parameter in FOR_ALL + FOR_CHANGES + FOR_LISTS)


class Token(NamedTuple):
    text: str
    literal: bool = False
    """Whether it was in quotes, and so is never an option."""


class Invocation(Struct, frozen=True):
    """A parsed line: the command's name, its own arguments, and the common options."""

    command: str
    arguments: dict[str, Any]
    json: bool = False
    yes: bool = False
    preview: bool = False
    once: str | None = None
    revision: str | None = None
    csv: bool = False
    where: Sequence[str] = ()


def tokenize(line: str) -> list[Token]:
    if len(line) > MAX_LINE:
        raise misuse.LineTooLong(MAX_LINE)
    if not line.isprintable() and (
        _BREAK.search(line.strip()) or not is_text("".join(line.split()))
    ):
        raise misuse.NotText
    if '"' not in line and "'" not in line:
        return [Token(word) for word in line.split()]
    tokens = []
    for found in _TOKEN.finditer(line):
        lead, double, single = found["lead"] or "", found["double"], found["single"]
        if double is not None or single is not None:
            text = single if double is None else _ESCAPE.sub(r"\1", double)
            if not is_text(text := _OTHER_SPACE.sub(" ", text)):
                raise misuse.NotText
            tokens.append(Token(lead + text, literal=not lead.startswith("--")))
        elif found[0].startswith('"'):
            raise misuse.UnclosedQuote
        else:
            tokens.append(Token(found[0]))
    return tokens


def wants_json(line: str) -> bool:
    """Return whether a line that could not be parsed asks for its error in JSON."""
    words = line.lower().split()
    return "--json" in words[: words.index("--") if "--" in words else None]


def find_command(table: CommandTable, words: Sequence[str]) -> tuple[Command, int]:
    """Return the command that some words begin with, and how many of the words name it."""
    spelt_out = table.commands.get(" ".join(words))
    if spelt_out and " " not in words[0]:
        return spelt_out, len(words)
    if key(words[0]) in ANSWERS:
        raise misuse.NoQuestion(quoted(words[0]))
    first = _match_word(words[0], table.groups, table.commands, words[0])
    group = table.groups[first]
    bare, second = group.get(""), words[1] if len(words) > 1 else None
    if second is None or second.startswith("-"):
        if bare is None:
            raise misuse.AmbiguousCommand(quoted(first), [c.name for c in group.values()])
        return bare, 1
    subcommands = [name for name in group if name]
    if bare and (not subcommands or (bare.positionals and not matches(second, subcommands))):
        return bare, 1
    names = [command.name for command in group.values()]
    typed = f"{first} {HIDDEN if _takes_secret(group.values()) else second}"
    return group[_match_word(second, subcommands, names, typed, f"{first} ")], 2


def _takes_secret(group: Iterable[Command]) -> bool:
    return any(command.secrets for command in group)


def named(table: CommandTable, tokens: Sequence[Token]) -> Command | None:
    """Return the command that a line names, however wrong its arguments are, or None."""
    try:
        return find_command(table, [token.text for token in tokens[:2]])[0]
    except misuse.Misuse:
        return None


def _match_word(
    word: str, among: Collection[str], names: Collection[str], typed: str, lead: str = ""
) -> str:
    """Return the one word of `among` that `word` abbreviates, or raise a `Misuse`."""
    if word in among:
        return word
    found = matches(word, among)
    if not found:
        raise misuse.UnknownCommand(quoted(typed), near_misses(typed, names))
    if len(found) > 1:
        raise misuse.AmbiguousCommand(quoted(typed), [lead + name for name in sorted(found)])
    return found[0]


def parse(table: CommandTable, tokens: Sequence[Token], json: bool = False) -> Invocation:
    """Parse a line's tokens, or raise a `Misuse`. `json` is the default for a whole batch."""
    lead = next((i for i, token in enumerate(tokens) if token.text != "--json"), len(tokens))
    if not tokens[lead:] or tokens[lead].text in ("--help", "-h", "?"):
        return Invocation("help", {}, json=json or lead > 0)
    command, used = find_command(table, [token.text for token in tokens[lead : lead + 2]])
    try:
        return _invocation(command, tokens[lead + used :], json or lead > 0)
    except (misuse.UnknownOption, misuse.ExtraArgument, misuse.BadValue) as error:
        # Any word here may be part of a secret, even after `password remove`.
        if _takes_secret(table.groups[command.name.split()[0]].values()):
            error.typed = quoted(HIDDEN)
        raise


def _invocation(command: Command, tokens: Sequence[Token], json: bool) -> Invocation:
    words, options = _split(command, tokens)
    common = {name: options.pop(name) for name in _COMMON.intersection(options)}
    common["json"] = json or "json" in common
    if common.pop("help", False):
        return Invocation("help", {"subject": command.name}, json=common["json"])
    if "csv" in common and common["json"]:
        raise misuse.OptionsConflict("--csv", "--json")
    if "csv" in common and "follow" in options:
        raise misuse.OptionsConflict("--csv", "--follow")
    for test in common.get("where", ()):
        if expected := rows.fault_in(command.result, test):
            raise misuse.BadValue("--where", quoted(test), expected)
    if ("where" in common or "csv" in common) and "follow" not in options:
        options |= {p.name: True for p in command.parameters if isinstance(p.kind, Unpaged)}
    return Invocation(command.name, _positionals(command, words) | options, **common)


def _split(command: Command, tokens: Sequence[Token]) -> tuple[list[str], dict[str, Any]]:
    words: list[str] = []
    options: dict[str, Any] = {}
    rest = deque(tokens)
    while rest:
        text, literal = rest.popleft()
        if literal or not (text.startswith("--") or text in SHORT_OPTIONS):
            words.append(text)
        elif text == "--":
            words += [token.text for token in rest]
            break
        else:
            name, equals, value = text.partition("=")
            parameter = option_named(command, name)
            if parameter.name in options and not isinstance(parameter.kind, Flag):
                raise misuse.RepeatedOption(parameter.option)
            if isinstance(parameter.kind, Flag):
                if equals:
                    raise misuse.BadValue(parameter.option, quoted(value), "no value")
                options[parameter.name] = True
                continue
            if not equals:
                value = _take_value(command, parameter, rest)
            options[parameter.name] = read(parameter, value)
    return words, options


def _take_value(command: Command, option: Parameter, rest: deque[Token]) -> str:
    if not rest or (rest[0].text.startswith("--") and not rest[0].literal):
        raise misuse.MissingArgument(f"a value after {option.option}", command.usage)
    value, in_quotes = rest.popleft()
    while rest and not (in_quotes or rest[0].literal or rest[0].text.startswith("-")):
        if not option.kind.runs_on(f"{value} {rest[0].text}"):
            break
        value += f" {rest.popleft().text}"
    return value


def option_named(command: Command, name: str) -> Parameter:
    # No prefixes here: a new option must not change what an old script means.
    parameter = command.options.get(SHORT_OPTIONS.get(name) or name.lower())
    if parameter is None:
        offered = [parameter.option for parameter in command.offered]
        raise misuse.UnknownOption(quoted(name), near_misses(name, offered), command.usage)
    return parameter


def _positionals(command: Command, words: list[str]) -> dict[str, Any]:
    arguments = {}
    skipped: misuse.BadValue | None = None
    for parameter in command.positionals:
        if words:
            taken = len(words) if parameter.kind.greedy else 1
            try:
                arguments[parameter.name] = read(parameter, " ".join(words[:taken]))
            except misuse.BadValue as error:
                # An optional word may have been left out, as in `fuel buy 10`. If nothing
                # fits, a word is blamed on the first parameter and a figure on the last.
                skipped = skipped if skipped and words[0][:1].isalpha() else error
                if parameter.default is REQUIRED:
                    break
            else:
                words, skipped = words[taken:], None
        elif parameter.default is REQUIRED:
            raise misuse.MissingArgument(parameter.label, command.usage)
    if words:
        raise skipped or misuse.ExtraArgument(quoted(words[0]), command.usage)
    return arguments


def read(parameter: Parameter, text: str) -> Any:
    try:
        return parameter.kind.read(text)
    except Unreadable as error:
        raise misuse.BadValue(parameter.title, quoted(text), str(error)) from None
