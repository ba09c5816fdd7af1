"""Tab completion: which kind of word belongs at the cursor, and which candidates fit it."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from shell.console.console import Candidate
from shell.screen.rows import columns_of
from shell.syntax import parser
from shell.syntax.declaration import Command, CommandTable, Parameter, Situation
from shell.syntax.kinds import Flag, Pairs, Several, Suggestion, Tests
from shell.syntax.matching import key, matches
from shell.syntax.misuse import Misuse

MOST_CANDIDATES = 200
_WORD = re.compile(r""""[^"]*"?|\S+""")


class Slot(Struct, frozen=True):
    """The word at the cursor, and where its candidates come from."""

    partial: str
    """The part of the word that has been typed."""
    fixed: list[Suggestion]
    """The candidates that are known without asking the game."""
    command: Command | None = None
    parameter: Parameter | None = None
    """The parameter of `command` whose candidates the game must supply. None if it need not."""
    quote: bool = False
    """Whether a candidate with spaces needs quotes here."""


def slot_at(
    table: CommandTable, text: str, situation: Situation, aliases: Mapping[str, str]
) -> Slot:
    """Return the slot at the cursor, judged only from the text before it."""
    first, space, rest = text.lstrip().partition(" ")
    if space and first.lower() in aliases:
        text = f"{aliases[first.lower()]} {rest}"
    words = list(_WORD.finditer(text))
    unfinished = bool(words) and words[-1].end() == len(text)
    start = words.pop().start() if unfinished else len(text)
    partial = text[start:]
    if not words:
        return Slot(partial, _first_words(table, situation) + list(aliases.items()))
    group = _group(table, words[0][0])
    if len(words) == 1 and not partial.startswith("-"):
        second = [(word, c.summary) for word, c in group.items() if word and situation in c.when]
        if second or not ("" in group and group[""].positionals):
            return Slot(partial, second)
    try:
        command, used = parser.find_command(table, [word[0] for word in words[:2]])
        return _argument_slot(command, words[used:], text, start)
    except Misuse:
        return Slot(partial, [])


def _group(table: CommandTable, word: str) -> dict[str, Command]:
    found = matches(word, table.groups)
    return table.groups[found[0]] if len(found) == 1 else {}


def _first_words(table: CommandTable, situation: Situation) -> list[Suggestion]:
    firsts = []
    for word, group in sorted(table.groups.items()):
        usable = [command for _, command in sorted(group.items()) if situation in command.when]
        if usable:
            firsts.append((word, usable[0].summary))
    return firsts


def _argument_slot(command: Command, words: list[re.Match[str]], text: str, start: int) -> Slot:
    partial = text[start:]
    starts: list[int] = []
    given: list[Parameter] = []
    awaiting: Parameter | None = None
    for word in words:
        if awaiting:
            awaiting = None
        elif word[0].startswith("--") and word[0] != "--":
            given.append(parser.option_named(command, word[0].partition("=")[0]))
            takes_value = not isinstance(given[-1].kind, Flag) and "=" not in word[0]
            awaiting = given[-1] if takes_value else None
        elif word[0] not in ("--", *parser.SHORT_OPTIONS):
            starts.append(word.start())
    if awaiting:
        return _value_slot(command, awaiting, partial, quote=True)
    options = Slot(partial, [(p.option, p.kind.help) for p in command.offered if p not in given])
    if partial.startswith("-"):
        return options
    for index, parameter in enumerate(command.positionals):
        if index == len(starts):
            return _value_slot(command, parameter, partial, quote=not parameter.kind.greedy)
        if parameter.kind.greedy:
            # A name with spaces is completed as a whole.
            return _value_slot(command, parameter, text[starts[index] :], quote=False)
    return options


def _value_slot(command: Command, parameter: Parameter, partial: str, quote: bool) -> Slot:
    kind = parameter.kind
    if isinstance(kind, Several | Pairs | Tests):
        partial = partial.rpartition(",")[2]
    if isinstance(kind, Tests):
        return Slot(partial, [(column, "") for column in columns_of(command.result)])
    if isinstance(kind, Pairs) and "=" in partial:
        kind, partial = kind.each, partial.partition("=")[2]
    elif kind.suggest:
        return Slot(partial, [], command, parameter, quote)
    return Slot(partial, list(kind.fixed()), quote=quote)


def wanted_prefix(partial: str) -> str:
    """Return the prefix that a name's `key`, or a later word in that key, must have to fit."""
    wanted = key(partial.lstrip('"'))
    return wanted + " " if wanted and partial.endswith(" ") else wanted


def matching_suggestions(partial: str, suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """Return the suggestions that begin as typed or, failing any, have a later word that does."""
    wanted = wanted_prefix(partial)
    first: list[Suggestion] = []
    later: list[Suggestion] = []
    for text, about in suggestions:
        if (name := key(str(text))).startswith(wanted):
            first.append((str(text), about))
            if len(first) == MOST_CANDIDATES:
                break
        elif f" {wanted}" in name.replace("/", " "):
            later.append((str(text), about))
    return first or later[:MOST_CANDIDATES]


def candidates(slot: Slot, suggestions: Iterable[Suggestion]) -> list[Candidate]:
    quote = slot.quote or slot.partial.startswith('"')
    return [
        Candidate(f'"{text}"' if quote and " " in text else text, about, len(slot.partial))
        for text, about in matching_suggestions(slot.partial, suggestions)
    ]
