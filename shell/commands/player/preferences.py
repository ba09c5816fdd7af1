"""How the shell looks and answers for one player."""

import re
import zoneinfo
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any

from msgspec.structs import replace

from models.players import Preferences
from shell.arguments.flight import AUTHORITY
from shell.context import Context
from shell.display import Charset
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import REGISTERED, Proposal, command
from shell.syntax.kinds import ArgumentKind, Choice, Count, Suggestion, Text, Unreadable, Word
from shell.syntax.matching import choose, key, near_misses
from shell.syntax.parser import ANSWERS, find_command, tokenize
from shell.views.plan_preview import authority
from shell.wording.sentences import worded
from sim.core.facts import Refusal

MAX_ALIASES = 50
MAX_EXPANSION = 200
_ALIAS_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,19}")
_SWITCH = {"on": True, "off": False, "auto": None}


@worded
class BadAlias(Refusal):
    """An alias is 1 to 20 letters or digits, not a command's name or a yes or no, and stands for up
    to 200 characters that begin with a command. It cannot hold a password.
    """


@worded
class TooManyAliases(Refusal):
    """You have {most} aliases, the most allowed. Remove one first with: unalias"""

    most: int


@cache
def _zones() -> dict[str, str]:
    return {key(name): name for name in sorted(zoneinfo.available_timezones())}


class _Zone(ArgumentKind):
    name = "time zone"
    greedy = True

    def read(self, text: str) -> str:
        wanted = key(text)
        by_city = [zone for name, zone in _zones().items() if name.endswith(f"/{wanted}")]
        if zone := _zones().get(wanted) or next(iter(by_city), None):
            return zone
        examples = near_misses(text, list(_zones().values())) or ["Europe/Paris"]
        raise Unreadable(f"a zone or its city, such as {' or '.join(examples)}")

    def fixed(self) -> Iterator[Suggestion]:
        return ((zone, "") for zone in _zones().values())


class _Width(Count):
    def read(self, text: str) -> int:
        return 0 if text.lower() == "auto" else super().read(text)


class Settings(Result, frozen=True):
    timezone: str
    charset: str
    colour: str
    cursor: str
    width: str
    pager: str
    statusline: str
    routes: str
    taskroutes: str

    def show(self, page: Page) -> None:
        for name in self.__struct_fields__:
            page.field(name, getattr(self, name), 12)


def _settings(chosen: Preferences) -> Settings:
    switch = {value: word for word, value in _SWITCH.items()}
    return Settings(
        timezone=chosen.timezone,
        charset=chosen.charset or "auto",
        colour=switch[chosen.colour],
        cursor=switch[chosen.cursor],
        width=str(chosen.columns or "auto"),
        pager=switch[chosen.pager],
        statusline=switch[chosen.status_line],
        routes=authority(chosen.hold_routes),
        taskroutes=authority(chosen.hold_task_routes),
    )


def _change(context: Context, **changes: Any) -> Proposal[Settings]:
    chosen = replace(context.player.preferences, **changes)
    return Proposal(_settings(chosen), lambda: setattr(context.player, "preferences", chosen))


_AUTO = Choice("auto follows your terminal", _SWITCH.keys(), label="on|off|auto")
_ON_OFF = Choice("on by default", ("on", "off"), label="on|off")


@command("set", topic="Shell", when=REGISTERED, example="set")
def show_settings(context: Context) -> Settings:
    """Show your settings."""
    return _settings(context.player.preferences)


@command("set timezone", topic="Shell", when=REGISTERED, example="set timezone Europe/Paris")
def set_timezone(context: Context, zone: Annotated[str, _Zone("or a city")]) -> Proposal[Settings]:
    """Choose the zone for real times."""
    return _change(context, timezone=zone)


@command("set charset", topic="Shell", when=REGISTERED, example="set charset auto")
def set_charset(
    context: Context, charset: Annotated[str, Choice("BBS terminals use cp437", ("auto", *Charset))]
) -> Proposal[Settings]:
    """Choose your terminal's character set."""
    return _change(context, charset=None if charset == "auto" else charset)


@command("set colour", topic="Shell", when=REGISTERED, example="set colour auto")
def set_colour(context: Context, choice: Annotated[str, _AUTO]) -> Proposal[Settings]:
    """Turn colour on or off."""
    return _change(context, colour=_SWITCH[choice])


@command("set cursor", topic="Shell", when=REGISTERED, example="set cursor auto")
def set_cursor(context: Context, choice: Annotated[str, _AUTO]) -> Proposal[Settings]:
    """Say whether your terminal obeys cursor controls.

    Off gives a plain line editor, for teletypes and screen readers.
    """
    return _change(context, cursor=_SWITCH[choice])


@command("set width", topic="Shell", when=REGISTERED, example="set width auto")
def set_width(
    context: Context, columns: Annotated[int, _Width("or auto", 20, 400)]
) -> Proposal[Settings]:
    """Fix the width of your screens."""
    return _change(context, columns=columns or None)


@command("set pager", topic="Shell", when=REGISTERED, example="set pager on")
def set_pager(context: Context, choice: Annotated[str, _ON_OFF]) -> Proposal[Settings]:
    """Pause long screens, or not."""
    return _change(context, pager=_SWITCH[choice])


@command("set statusline", topic="Shell", when=REGISTERED, example="set statusline on")
def set_status_line(context: Context, choice: Annotated[str, _ON_OFF]) -> Proposal[Settings]:
    """Show or hide the line under the prompt."""
    return _change(context, status_line=_SWITCH[choice])


@command("set routes", topic="Planning", when=REGISTERED, example="set routes through")
def set_routes(context: Context, choice: Annotated[str, AUTHORITY]) -> Proposal[Settings]:
    """Choose the authority that ordinary routes are given.

    Through flies on while you are away. Plans that are already filed do not change.
    """
    return _change(context, hold_routes=choice == "hold")


@command("set taskroutes", topic="Planning", when=REGISTERED, example="set taskroutes through")
def set_task_routes(context: Context, choice: Annotated[str, AUTHORITY]) -> Proposal[Settings]:
    """Choose the authority that routes for freight are given.

    Freight is delivered only on docking, so it can default while the ship holds for you.
    """
    return _change(context, hold_task_routes=choice == "hold")


class Aliases(Result, frozen=True):
    aliases: dict[str, str]

    def show(self, page: Page) -> None:
        if self.aliases:
            page.table((Column("Alias"), Column("Runs", wraps=True)), self.aliases.items())
        else:
            page.say("You have no aliases. Make one like this: alias s status")


def _with_aliases(context: Context, aliases: dict[str, str]) -> Proposal[Aliases]:
    aliases = dict(sorted(aliases.items()))
    return Proposal(Aliases(aliases), _change(context, aliases=aliases).commit)


@command(
    "alias", topic="Shell", when=REGISTERED, example='alias near "systems --where jump_number<3"'
)
def alias(
    context: Context,
    name: Annotated[str | None, Word("the short word; omit to list them")] = None,
    line: Annotated[str | None, Text("what it runs; quote it if it has options")] = None,
) -> Proposal[Aliases] | Aliases:
    """List your aliases, or make one.

    Whatever you type after an alias is added to its line. Aliases work only at the prompt,
    so that they cannot change what a script means.
    """
    aliases = dict(context.player.preferences.aliases)
    if name is None:
        return Aliases(aliases)
    if line is None:
        found = choose("alias", name, {each: each for each in aliases})
        return Aliases({found: aliases[found]})
    name, words = name.lower(), [token.text for token in tokenize(line)]
    taken = name in command.groups or name in ANSWERS
    if taken or not _ALIAS_NAME.fullmatch(name) or len(line) > MAX_EXPANSION:
        raise BadAlias
    if not words or find_command(command, words)[0].secrets:
        raise BadAlias
    if name not in aliases and len(aliases) >= MAX_ALIASES:
        raise TooManyAliases(MAX_ALIASES)
    return _with_aliases(context, aliases | {name: line})


def _aliases(context: Context) -> Iterator[Suggestion]:
    return iter(context.player.preferences.aliases.items())


@command("unalias", topic="Shell", when=REGISTERED, example="unalias near")
def unalias(
    context: Context, name: Annotated[str, Word("the alias", suggest=_aliases)]
) -> Proposal[Aliases]:
    """Remove an alias."""
    aliases = dict(context.player.preferences.aliases)
    del aliases[choose("alias", name, {each: each for each in aliases})]
    return _with_aliases(context, aliases)
