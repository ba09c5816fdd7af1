"""Help, the licence, and the commands that are about the shell itself."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

from shell.context import Context, ServerOptions
from shell.screen.figures import plural, span
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import (
    ALWAYS,
    REGISTERED,
    command,
)
from shell.syntax.kinds import Suggestion, Text
from shell.views.help import Help, Topic, help_on
from sim.core.tables import read_toml
from sim.core.units import DAY, MONTH, WEEK

TOPICS = read_toml(__file__, "topics", dict[str, Topic])


@cache
def _topics_under(options: ServerOptions) -> dict[str, Topic]:
    """Return the help topics, with this server's own figures filled in."""
    facts = {"{real_week}": "", "{real_month}": ""}
    if rate := options.rate:
        facts["{real_week}"] = f", which here is {span(WEEK / rate)} of real time"
        facts["{real_month}"] = f" ({span(MONTH / rate)} of real time)"
        facts["{clock}"] = (
            f"Here the clock runs at {rate:,.10g} times real time, so a game day takes "
            f"{span(DAY / rate)}. It runs while you are away, and stands still while the "
            "server is down."
        )
    else:
        mover = "you use wait" if options.practice else "the operator advances it"
        facts["{clock}"] = f"Here the clock moves only when {mover}."
    return {
        name: Topic(topic.summary, re.sub(r"{\w+}", lambda found: facts[found[0]], topic.text))
        for name, topic in TOPICS.items()
    }


def _subjects(context: Context) -> Iterator[Suggestion]:
    yield from ((name, each.summary) for name, each in sorted(command.commands.items()))
    yield from ((name, topic.summary) for name, topic in TOPICS.items())


@command("help", topic="Shell", when=ALWAYS, example="help take")
def show_help(
    context: Context,
    subject: Annotated[str | None, Text("a command, group or topic", suggest=_subjects)] = None,
) -> Help:
    """List the commands, or explain one.

    With --json, this describes every argument, and gives the schema of every result.
    """
    return help_on(command, _topics_under(context.options), subject, context.situation)


class Licence(Result, frozen=True):
    text: str

    def show(self, page: Page) -> None:
        # Only UTF-8 has the sign, and a notice must not read "Copyright ?".
        for paragraph in self.text.replace("\N{COPYRIGHT SIGN}", "(c)").split("\n\n"):
            page.blank()
            page.say(" ".join(paragraph.split()))


@command("license", topic="Shell", when=ALWAYS, example="license")
def show_licence(context: Context) -> Licence:
    """Show the Open Game License and its notices."""
    path = Path(__file__).parent / "data" / "OPEN_GAME_LICENSE.txt"
    return Licence(path.read_text(encoding="utf-8"))


class Online(Result, frozen=True):
    players: list[str]

    def show(self, page: Page) -> None:
        page.say(f"{plural(len(self.players), 'player')} connected: {', '.join(self.players)}")


@command("who", topic="Shell", when=REGISTERED, example="who")
def who(context: Context, *, _online: tuple[str, ...] = ()) -> Online:
    """List the players who are connected.

    This is outside the game, so it says nothing of where they are.
    """
    return Online(sorted(_online, key=str.lower))
