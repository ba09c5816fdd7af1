"""The results of `help`, for the game's commands or those of any other command table."""

from collections import defaultdict
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.screen.rows import columns_of
from shell.syntax.declaration import (
    ACTIVE,
    DOCKED,
    ENGAGED,
    FIGHTING,
    FOR_ALL,
    FOR_CHANGES,
    FOR_LISTS,
    IN_COMMAND,
    IN_PORT,
    LAID_UP,
    LOST,
    REGISTERED,
    REQUIRED,
    STOPPED,
    Command,
    CommandTable,
    Parameter,
    Situation,
)
from shell.syntax.kinds import Choice, Count, Several
from shell.syntax.matching import choose, key

GROUPS = (
    "Starting",
    "Ship",
    "Crew",
    "Flying",
    "Planning",
    "Frontier",
    "Trading",
    "Combat",
    "Career",
    "Law",
    "Money",
    "Shipyard",
    "Mail",
    "Happenings",
    "Shell",
    "Logins",
    "Operating",
)
_DAILY = "status", "work", "take", "routine set", "accounts", "mail", "quit"
_ALSO_CALLED = {
    "batch": "scripting",  # an SSH request, and not a command
    "trader": "freight",
    **dict.fromkeys(("navy", "privateer", "pirate", "piracy"), "service"),
}
_AFTER = {
    Situation.LAID_UP: "after the lay-up",
    Situation.ENGAGED: "after the encounter",
    Situation.FIGHTING: "after the fight",
    Situation.LOST: "once you are home",
}
_WHEN = {
    frozenset({Situation.GUEST}): "before you register",
    frozenset({Situation.NO_CAPTAIN}): "once you have registered",
    REGISTERED: "once you have registered",
    IN_COMMAND: "once you have a captain",
    STOPPED: "docked, or holding",
    DOCKED: "while docked",
    IN_PORT: "while docked",
    ACTIVE: "once you have a captain",
    ACTIVE | ENGAGED | FIGHTING: "once you have a captain",
    LAID_UP: "while laid up",
    ENGAGED: "in an encounter",
    FIGHTING: "in combat",
    LOST: "when your command is lost",
    IN_COMMAND - LOST: "once you have a captain",
}


class Topic(Struct, frozen=True):
    summary: str
    text: str


class ArgumentHelp(Struct, frozen=True):
    name: str
    syntax: str
    kind: str
    required: bool
    help: str
    default: Any
    choices: list[str] | None
    range: tuple[int, int] | None
    common: bool
    """Whether it is one of the options that commands share."""


class CommandHelp(Struct, frozen=True):
    name: str
    example: str
    topic: str
    summary: str
    details: list[str]
    usage: str
    when: list[Situation]
    changes: bool
    asks: bool
    arguments: list[ArgumentHelp]
    result: dict[str, Any]
    """The JSON Schema of the command's result."""
    columns: list[str]
    """The columns of the command's list, for `--where` and `--csv`."""

    @property
    def works(self) -> str | None:
        """Return the phrase that says when the command can be used, if there is one."""
        return _WHEN.get(frozenset(self.when))


class Help(Result, frozen=True):
    commands: list[CommandHelp]
    topics: dict[str, str]
    subject: str | None = None
    paragraphs: tuple[str, ...] = ()
    see_also: tuple[str, ...] = ()
    situation: Situation | None = None

    def show(self, page: Page) -> None:
        for paragraph in self.paragraphs:
            page.blank()
            for line in paragraph.splitlines() if paragraph.startswith("- ") else [paragraph]:
                if line.startswith("- "):
                    page.bullet("-", line[2:])
                else:
                    page.say(" ".join(line.split()))
        if self.subject is None:
            self._show_index(page)
        elif len(self.commands) == 1 and not self.paragraphs:
            _show_command(page, self.commands[0])
        elif self.commands:
            page.blank()
            page.table(_INDEX, ((each.name, each.summary) for each in self.commands))
        if self.see_also:
            page.items("See also", self.see_also, 9)

    def _show_index(self, page: Page) -> None:
        now: dict[str, list[str]] = defaultdict(list)
        later: dict[str, list[str]] = defaultdict(list)
        situation = self.situation
        for each in self.commands:
            # The settings are many, and `help set` lists them.
            if each.name.startswith("set "):
                continue
            if situation is None or situation in each.when:
                now[each.topic].append(each.name)
            elif situation is Situation.GUEST or IN_COMMAND.intersection(each.when):
                held = _AFTER.get(situation) if ACTIVE.intersection(each.when) else None
                later[held or each.works or ""].append(each.name)
        if situation in ACTIVE:
            page.items("Most days", _DAILY, 11)
            page.blank()
        for topic, names in now.items():
            page.items(topic, names, 11)
        if self.topics:
            page.items("Topics", self.topics, 11)
        page.blank()
        if situation is not None and situation not in IN_COMMAND:
            # A newcomer has one thing to do, which a list of the rest would bury.
            count = sum(map(len, later.values()))
            page.say(f"{count} more commands come with a ship. For a first voyage: help start")
            later.clear()
        for when, names in later.items():
            page.say(f"{when.capitalize()}:")
            page.items("", names, 2)
            page.blank()
        page.say("For more, put a command, a group or a topic after help.")


_INDEX = Column(""), Column("", wraps=True)


def _show_command(page: Page, shown: CommandHelp) -> None:
    page.heading(shown.usage)
    page.say(shown.summary + ".")
    for paragraph in shown.details:
        page.blank()
        page.say(paragraph)
    page.blank()
    own = [(a.syntax, a.help) for a in shown.arguments if not a.common]
    if own:
        page.table(_INDEX, own)
    page.field("Options", " ".join(a.syntax.split()[0] for a in shown.arguments if a.common), 9)
    if shown.columns:
        page.items("Columns", shown.columns, 9)
    if shown.works:
        page.field("Works", shown.works, 9)
    page.field("Example", shown.example, 9)


def argument_help(parameter: Parameter) -> ArgumentHelp:
    kind = parameter.kind
    each = kind.each if isinstance(kind, Several) else kind
    return ArgumentHelp(
        name=parameter.name.rstrip("_"),
        syntax=parameter.syntax,
        kind=kind.name,
        required=parameter.default is REQUIRED,
        help=kind.help,
        default=None if parameter.default is REQUIRED else parameter.default,
        choices=[str(value) for value in each.values] if isinstance(each, Choice) else None,
        range=(each.least, each.most) if isinstance(each, Count) else None,
        common=parameter in FOR_ALL + FOR_CHANGES + FOR_LISTS,
    )


@cache
def described(declared: Command) -> CommandHelp:
    return CommandHelp(
        name=declared.name,
        example=declared.example,
        topic=declared.topic,
        summary=declared.summary,
        details=declared.paragraphs[1:],
        usage=declared.usage,
        when=[situation for situation in Situation if situation in declared.when],
        changes=declared.changes,
        asks=declared.confirm,
        arguments=[argument_help(p) for p in declared.positionals + declared.offered],
        result=msgspec.json.schema(declared.result),
        columns=list(columns_of(declared.result)) if declared.result.rows_field else [],
    )


def _place_in_help(declared: Command) -> tuple[int, bool]:
    """Order commands by group, with those of a daily visit first in theirs."""
    return GROUPS.index(declared.topic), declared.name not in _DAILY


def help_on(
    table: CommandTable,
    topics: dict[str, Topic],
    subject: str | None,
    situation: Situation | None = None,
) -> Help:
    """Return the help on a command, group or topic, or the index if there is no subject.

    Given a situation, the index lists separately the commands that cannot be used in it.
    """
    everything = sorted(table.commands.values(), key=_place_in_help)
    if subject is None:
        summaries = {name: topic.summary for name, topic in topics.items()}
        return Help([described(c) for c in everything], summaries, situation=situation)
    if topics:
        subject = _ALSO_CALLED.get(key(subject), subject)
    groups = {c.topic.lower() for c in everything}
    subjects = [*table.commands, *table.groups, *topics, *sorted(groups)]
    subject = choose("command or topic", subject, {name: name for name in subjects})
    related = [c for c in everything if subject in (c.name.split()[0], key(c.topic))]
    if subject in topics:
        text = topics[subject].text
        return Help([described(c) for c in related], {}, subject, tuple(text.strip().split("\n\n")))
    if subject in table.commands and subject != "set":
        group = table.groups[subject.split()[0]].values()
        others = tuple(c.name for c in group if c.name != subject)
        return Help([described(table.commands[subject])], {}, subject, see_also=others)
    return Help([described(c) for c in related], {}, subject)
