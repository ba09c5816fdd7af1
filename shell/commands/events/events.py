"""What has happened, and why."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Struct

from models.players import RollRow, latest_rolls
from shell.context import Context
from shell.screen.figures import game_time, plural, words
from shell.screen.page import Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import REGISTERED, ListPart, RunAgain, command, in_parts
from shell.syntax.kinds import Count, Flag, Span, Unpaged
from shell.syntax.misuse import OptionNeeded
from shell.wording.combat_log import hit_location_text
from shell.wording.digest import DigestLine, summary_lines
from shell.wording.notices import Importance
from shell.wording.rolls import RULES
from shell.wording.sentences import WEIGHTS, sentence
from sim.combat.vessel import CombatRoll
from sim.core.facts import Report
from sim.core.units import KILOSECOND, Seconds
from sim.core.universe import Posted
from sim.encounters import fights
from sim.players import notices

RECENT_EVENTS = 20
EVENTS_PAGE = 500
RECENT_ROLLS = 3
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
    """The total that was needed, or 0 for a roll such as damage, which needs none."""
    effect: int
    outcome: str
    explanation: str


class Rolls(Result, frozen=True):
    rows_field = "rolls"
    rolls: list[RollShown]

    def show(self, page: Page) -> None:
        if not self.rolls:
            page.say("No roll of yours has been recorded yet.")
        explained = set()
        for roll in self.rolls:
            title, _ = RULES[roll.rule]
            page.blank()
            page.heading(f"{title}, {roll.actor}, {game_time(roll.time)}: {roll.outcome}")
            parts = [f"dice {'+'.join(map(str, roll.dice)) or 'none'}"]
            parts += [f"{name} {dm:+}" for name, dm in roll.modifiers.items()]
            against = f" against {roll.target}, Effect {roll.effect:+}" if roll.target else ""
            page.bullet(" ", f"{', '.join(parts)} = {roll.total}{against}")
            if roll.rule not in explained:
                page.bullet(" ", roll.explanation)
            explained.add(roll.rule)


def _shown(roll: RollRow | CombatRoll, time: Seconds, actor: str, outcome: str) -> RollShown:
    modifiers = dict(roll.modifiers)
    total = sum(roll.faces) + sum(modifiers.values())
    return RollShown(
        time=time,
        rule=roll.rule,
        actor=actor,
        dice=roll.faces,
        modifiers=modifiers,
        total=total,
        target=roll.target,
        effect=total - roll.target,
        outcome=outcome,
        explanation=RULES[roll.rule][1],
    )


def _fight_rolls(context: Context) -> list[RollShown]:
    """Return the rolls that the captain knows of from their latest fight, oldest first."""
    if (latest := fights.latest_of(context.captain)) is None:
        return []
    fight, index = latest
    vessels, rolls = fights.battle_of(fight).vessels, []
    for roll in vessels[index].rolls:
        actor = words(roll.weapon) or vessels[index].name
        if roll.other is not None:
            link = "from" if roll.rule == "damage_taken" else "against"
            actor = f"{actor} {link} {vessels[roll.other].name}"
        time = fight.began + roll.turn * KILOSECOND
        rolls.append(_shown(roll, time, actor, hit_location_text(roll.outcome)))
    return rolls


@command("why", topic="Happenings", example="why")
def why(
    context: Context,
    count: Annotated[
        int | None, Count("how many rolls; by default 3, or a fight's last turn", 1, 100)
    ] = None,
) -> Rolls:
    """Show the dice and rules behind recent results.

    From your latest fight between ships, it shows your own side of the last 100 rolls: your
    crew's tasks, your attacks, and the damage dealt and taken. See also: combat log
    """
    rows = reversed(latest_rolls(context.player.id, count or RECENT_ROLLS))
    fought = _fight_rolls(context)
    others = [_shown(row, row.time, row.actor, row.outcome) for row in rows]
    rolls = sorted(fought + others, key=lambda roll: roll.time)
    if count is None and fought and fought[-1].time == rolls[-1].time:
        return Rolls([roll for roll in rolls if roll.time == rolls[-1].time])
    return Rolls(rolls[-(count or RECENT_ROLLS) :])
