"""What to do with the chart of a system that you have surveyed."""

from collections.abc import Container, Iterator, Sequence
from typing import Annotated

from msgspec import Struct

from models.discoveries import ClaimState, Observation, observations_by
from shell.arguments.mail import AT, PLAYER, WEEKS, find_player
from shell.arguments.systems import system_or_here
from shell.context import Context
from shell.screen.figures import game_time, money
from shell.screen.page import Column, Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import ListPart, Proposal, command, in_parts
from shell.syntax.kinds import Suggestion, Text
from shell.views.postage import Posting, quote_posting
from sim.charting import discoveries, known
from sim.core.units import Credits, Seconds
from sim.flight_plans.filed import next_beacon
from sim.mail import letters
from sim.traffic import carriage
from sim.worlds import atlas


class SurveyRow(Struct, frozen=True):
    system: str
    uwp: str
    settled: bool
    surveyed_at: Seconds
    mapping: str
    """Who has the chart, as far as the captain knows: secret, shared or public."""
    claim: ClaimState


class Surveys(Result, frozen=True):
    rows_field = "surveys"
    surveys: list[SurveyRow]

    def show(self, page: Page) -> None:
        if not self.surveys:
            return page.say("You have surveyed no frontier system yet. See: help exploring")
        self.show_rows(page)
        open_ = (s for s in self.surveys if s.settled and s.mapping != "public")
        unclaimed = next((s.system for s in open_ if s.claim is ClaimState.NONE), None)
        return page.next(f"surveys claim {unclaimed}") if unclaimed else None

    def show_rows(self, page: Page) -> None:
        columns = (
            Column("System"),
            Column("Chart"),
            Column("Claim"),
            Column("Profile", optional=True),
            Column("Surveyed", optional=True),
        )
        rows = (
            (
                s.system,
                s.mapping,
                s.claim if s.settled else "empty",
                s.uwp,
                game_time(s.surveyed_at),
            )
            for s in self.surveys
        )
        page.table(columns, rows)


@command("surveys", topic="Frontier", example="surveys")
def surveys(context: Context) -> ListPart[Surveys]:
    """List the frontier systems that you have surveyed yourself, latest first.

    Each chart is secret until you share it, publish it or win a claim to it.
    """
    public = known.known_public(context.captain.id, context.now)

    def read(observations: Sequence[Observation]) -> Surveys:
        rows = []
        for seen in observations:
            system = atlas.system(seen.system_id)
            rows.append(
                SurveyRow(
                    system=system.name,
                    uwp=system.profile.uwp,
                    settled=system.profile.population > 0,
                    surveyed_at=seen.time,
                    mapping=_mapping(seen, public),
                    claim=seen.claim,
                )
            )
        return Surveys(rows)

    return in_parts(observations_by(context.captain.id)[::-1], read, uses_caches=True)


def _mapping(seen: Observation, public: Container[int]) -> str:
    return "public" if seen.system_id in public else "shared" if seen.shared else "secret"


def _surveyed(context: Context) -> Iterator[Suggestion]:
    public = known.known_public(context.captain.id, context.now)
    for seen in reversed(observations_by(context.captain.id)):
        yield atlas.system(seen.system_id).name, _mapping(seen, public)


_SYSTEM = Text(
    "one that you have surveyed; by default, where you are", suggest=_surveyed, label="SYSTEM"
)


def _own_survey(context: Context, typed: str | None) -> Observation:
    return discoveries.own_survey(
        context.captain.id, system_or_here(context, typed).id, context.now
    )


class Claimed(Result, frozen=True):
    system: str
    award_credits: Credits
    reaches_earth_at: Seconds | None
    """When the claim reaches Earth by the known timetable, or None if no service is known."""

    def show(self, page: Page) -> None:
        page.say(
            f"A sealed claim to {self.system} goes to Earth. If none gets there first it wins "
            f"{money(self.award_credits)}, and Earth publishes the chart."
        )
        if self.reaches_earth_at is None:
            page.warn("You know of no service to Earth. Take the mailbag, or file again nearer.")
        else:
            due = page.calendar.moment(self.reaches_earth_at)
            page.say(f"By the timetable it arrives {due}. A ship with the mailbag may be sooner.")

    def done(self, page: Page) -> None:
        page.say("The claim is filed.", Style.GOOD)


@command("surveys claim", topic="Frontier", confirm=True, example="surveys claim Drusador")
def claim(context: Context, system: Annotated[str | None, _SYSTEM] = None) -> Proposal[Claimed]:
    """File a sealed claim to have discovered a settled system.

    The first valid claim to reach Earth wins Cr218,000, whoever found it or filed first. A
    rival's public chart that gets there sooner defeats it. The award comes back by mail. Until
    you hear, you can file again from another system.
    """
    seen, now = _own_survey(context, system), context.now
    discoveries.check_claim(seen, now)
    arrival = None
    if posted := next_beacon(context.ship, now):
        timetable = known.timetable_of(context.captain.id, now)
        arrival = carriage.arrival(posted[0], atlas.SOL, posted[1], timetable)
    result = Claimed(atlas.system(seen.system_id).name, discoveries.AWARD, arrival)
    return Proposal(
        result, lambda: discoveries.claim(context.universe, context.ship, seen), result.system
    )


class Published(Result, frozen=True):
    system: str

    def show(self, page: Page) -> None:
        page.say(f"The chart of {self.system} spreads from here to every captain. It pays nothing.")

    def done(self, page: Page) -> None:
        page.say("The chart is on its way.", Style.GOOD)


@command("surveys publish", topic="Frontier", confirm=True, example="surveys publish Drusador")
def publish(context: Context, system: Annotated[str | None, _SYSTEM] = None) -> Proposal[Published]:
    """Make a chart public.

    It does not spoil your own claim, but once it reaches Earth it defeats any other.
    """
    seen = _own_survey(context, system)
    origin_id = discoveries.check_publishing(context.ship, seen, context.now)
    result = Published(atlas.system(seen.system_id).name)
    return Proposal(result, lambda: discoveries.publish(context.universe, seen, origin_id))


@command("surveys share", topic="Frontier", confirm=True, example="surveys share ada Drusador")
def share(
    context: Context,
    player: Annotated[str, PLAYER],
    system: Annotated[str | None, _SYSTEM] = None,
    *,
    at: Annotated[str | None, AT] = None,
    weeks: Annotated[int, WEEKS] = letters.USUAL_WEEKS,
) -> Proposal[Posting]:
    """Send a chart to one captain, as a sealed letter.

    They can then fly there as if they had surveyed it, but can claim it only after a visit.
    """
    to, seen = find_player(player), _own_survey(context, system)
    result, postage = quote_posting(context, to, letters.KIB, at, weeks)
    return Proposal(
        result,
        lambda: discoveries.share(context.universe, context.ship, seen, to.id, postage),
        (to.name, seen.system_id, postage.price, postage.held_at_id),
    )
