"""What has happened, and why."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Struct

from models.players import latest_rolls
from shell.context import Context
from shell.screen.figures import game_time, plural
from shell.screen.page import Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import REGISTERED, ListPart, RunAgain, command, in_parts
from shell.syntax.kinds import Count, Flag, Span, Unpaged
from shell.syntax.misuse import OptionNeeded
from shell.wording.digest import DigestLine, summary_lines
from shell.wording.notices import Importance
from shell.wording.rolls import RULES
from shell.wording.sentences import WEIGHTS, sentence
from sim.core.facts import Report
from sim.core.units import Seconds
from sim.core.universe import Posted
from sim.players import notices

RECENT_EVENTS = 20
EVENTS_PAGE = 500
TIMEOUT = Span("give up after this much real time", label="TIME")
_MARKS = {
    Importance.DECISION: ("!", Style.WARNING),
    Importance.LOSS: ("!", Style.BAD),
    Importance.INCOME: ("+", Style.GOOD),
    Importance.NEWS: ("*", None),
}


def show_line(page: Page, line: DigestLine) -> None:
    mark, style = _MARKS[line.weight]
    page.bullet(mark, line.text, style)


class Event(Result, frozen=True):
    cursor: int
    time: Seconds
    code: str
    message: str
    facts: dict[str, Any]

    def show(self, page: Page) -> None:
        text = sentence(Report(self.code, self.facts), page.calendar)
        show_line(page, DigestLine(WEIGHTS[self.code], f"{game_time(self.time)}: {text}", 1))


def _event(posted: Posted) -> Event:
    report = posted.report
    return Event(posted.cursor, posted.time, report.code, sentence(report), report.facts)


class Events(Result, frozen=True):
    rows_field = "events"
    events: list[Event]
    cursor: int
    """The value to give to `--since`, to carry on from here."""
    more: bool

    def show(self, page: Page) -> None:
        self.show_rows(page)
        if not self.events:
            page.say("Nothing more has happened." if self.cursor else "Nothing has happened.")
        if self.more:
            page.next(f"events --since {self.cursor}")

    def show_rows(self, page: Page) -> None:
        for event in self.events:
            event.show(page)


@command("events", topic="Happenings", when=REGISTERED, example="events --since 0")
def events(
    context: Context,
    *,
    since: Annotated[int | None, Count("only those after this", 0, 10**15, label="CURSOR")] = None,
    all_: Annotated[bool, Unpaged(f"every one, not a page of {EVENTS_PAGE}")] = False,
    follow: Annotated[bool, Flag("keep sending them as they happen")] = False,
    count: Annotated[int | None, Count("stop following after this many", label="N")] = None,
    timeout: Annotated[int | None, TIMEOUT] = None,
) -> ListPart[Events] | RunAgain[Event]:
    """List what has happened to you, oldest first.

    Without --since or --all, this is the last 20. With --follow, each event is sent as it
    happens, in JSON as an envelope of its own, until Ctrl-C, the count or the timeout.
    """
    if count and not follow:
        raise OptionNeeded("--count", "--follow")
    player_id, latest = context.player.id, context.player.notices
    if since is None:
        since = 0 if all_ else max(0, latest - RECENT_EVENTS)
    cursor = min(since, latest)
    last = latest if all_ else min(latest, cursor + EVENTS_PAGE)

    def read(cursors: Sequence[int]) -> Events:
        found = notices.since(player_id, cursors[0] - 1, len(cursors)) if cursors else []
        return Events([_event(posted) for posted in found], last, more=last < latest)

    first = in_parts(range(cursor + 1, last + 1), read)
    if not follow:
        return first
    found = tuple(first.result.events)
    cursor = found[-1].cursor if found else cursor
    until = context.now if found and cursor < latest else None
    return RunAgain({"since": cursor}, until, timeout=timeout, results=found, most_results=count)


class Digest(Result, frozen=True):
    events: list[Event]
    """The unseen events, in the order decisions, losses, income, news."""
    since: int
    left_out: int = 0
    """How many earlier events are left out. The `events` command still lists them."""

    def show(self, page: Page) -> None:
        if not self.events:
            page.say("Nothing new has happened.")
            return
        page.heading("While you were away")
        # Leave room for the count of the rest, the prompt and the status line.
        room, remaining = page.rows - 3, len(self.events) + self.left_out
        lines = summary_lines(
            [Report(event.code, event.facts) for event in self.events], page.calendar
        )
        for shown, line in enumerate(lines):
            before = len(page.lines)
            show_line(page, line)
            if len(page.lines) > room and shown:
                del page.lines[before:]
                page.say(f"{plural(remaining, 'more event')}: events --since {self.since}")
                return
            remaining -= line.events
        if len(lines) < len(self.events) + self.left_out:
            page.say(f"In full: events --since {self.since}")


@command("digest", topic="Happenings", when=REGISTERED, example="digest")
def digest(context: Context) -> Digest:
    """Sum up what you have not yet seen, decisions first.

    The shell shows this when you connect. Notices of one kind are added up, and only the latest
    of the ship's movements is told. The JSON lists the latest 500 events.
    """
    player, since = context.player, context.player.notices_seen
    recent = notices.since(player.id, max(since, player.notices - EVENTS_PAGE), EVENTS_PAGE)
    # Within each weight the latest matters most, and comes first.
    ordered = sorted(recent, key=lambda posted: (WEIGHTS[posted.report.code], -posted.cursor))
    if recent and not context.no_writes:
        player.notices_seen = player.notices
    return Digest(
        [_event(posted) for posted in ordered], since, player.notices - since - len(recent)
    )


class RollShown(Struct, frozen=True):
    time: Seconds
    rule: str
    actor: str
    dice: tuple[int, ...]
    modifiers: dict[str, int]
    total: int
    target: int
    effect: int
    outcome: str
    explanation: str


class Rolls(Result, frozen=True):
    rows_field = "rolls"
    rolls: list[RollShown]

    def show(self, page: Page) -> None:
        if not self.rolls:
            page.say("No roll of yours has been recorded yet.")
        for roll in self.rolls:
            title, _ = RULES[roll.rule]
            page.blank()
            page.heading(f"{title}, {roll.actor}, {game_time(roll.time)}: {roll.outcome}")
            parts = [f"dice {'+'.join(map(str, roll.dice))}"]
            parts += [f"{name} {dm:+}" for name, dm in roll.modifiers.items()]
            sums = f"= {roll.total} against {roll.target}, Effect {roll.effect:+}"
            page.bullet(" ", f"{', '.join(parts)} {sums}")
            page.bullet(" ", roll.explanation)


@command("why", topic="Happenings", example="why")
def why(context: Context, count: Annotated[int, Count("how many rolls", 1, 100)] = 3) -> Rolls:
    """Show the dice and rules behind recent results.

    The dice of a fight between ships are not recorded. For that, see: combat log
    """
    rolls = []
    for row in reversed(latest_rolls(context.player.id, count)):
        modifiers = dict(row.modifiers)
        total = sum(row.faces) + sum(modifiers.values())
        rolls.append(
            RollShown(
                time=row.time,
                rule=row.rule,
                actor=row.actor,
                dice=row.faces,
                modifiers=modifiers,
                total=total,
                target=row.target,
                effect=total - row.target,
                outcome=row.outcome,
                explanation=RULES[row.rule][1],
            )
        )
    return Rolls(rolls)
