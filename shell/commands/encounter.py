"""The encounter in hand, and the loss of a command."""

from typing import Annotated

from msgspec import Struct

from models.encounters import Cause, Encounter, LossReport, Meeting
from models.people import Captain
from shell.bridge import Bridge
from shell.commands.contacts import ContactRow, row_for
from shell.screen.figures import game_time, money, plural, tons, words
from shell.screen.page import Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import ENGAGED, LOST, Proposal, command
from shell.syntax.kinds import Choice, Several, Suggestion, Text
from shell.wording.encounters import MEETINGS, RESPONSES
from sim.careers import status
from sim.core.names import clean_name
from sim.core.units import Credits, Millitons, Seconds
from sim.encounters import hostile, loss, responses, scan
from sim.encounters.responses import FIGHT, REFUSE
from sim.estate import abandonment
from sim.law import warrants
from sim.voyage.orders import FALLBACKS
from sim.worlds import atlas


class Option(Struct, frozen=True):
    response: str
    about: str
    bounty_credits: Credits
    """Of the warrants that it would bring."""

    @property
    def text(self) -> str:
        crime = (
            f" A crime: a bounty of {money(self.bounty_credits)}." if self.bounty_credits else ""
        )
        return self.about + crime


class EncounterView(Result, frozen=True):
    meeting: Meeting
    contact: ContactRow
    demand_millitons: Millitons | None
    options: list[Option]
    response: str | None
    """The one being carried out."""
    standing_response: str | None
    fallbacks: tuple[str, ...]
    turn: int
    due_at: Seconds | None

    def show(self, page: Page) -> None:
        contact = self.contact
        page.heading(MEETINGS[self.meeting].format(contact.name))
        page.field(
            "Claims",
            f"{contact.declared_class or 'nothing'}{f' ({contact.flag})' * bool(contact.flag)}",
            8,
        )
        page.field("Sensed", f"{contact.sensed}; {contact.confidence_percent}% sure", 8)
        page.field("Outlook", contact.odds, 8)
        if self.demand_millitons is not None:
            page.field("Demand", f"{tons(self.demand_millitons)} of your cargo", 8)
            page.field("If lost", ", ".join(map(words, self.fallbacks)) or "hold out", 8)
        for option in self.options:
            page.bullet("-", f"{option.response}: {option.text}")
        if self.due_at is None:
            page.say("It waits for your response.")
        else:
            doing = self.response or self.standing_response
            what = (
                f"{'Doing' if self.response else 'Unless you respond'}: {words(doing)},"
                if doing
                else "Next step"
            )
            page.say(f"{what} {page.calendar.countdown(self.due_at)}.", Style.WARNING)
        page.next("respond RESPONSE" + ", or wait" * (self.due_at is not None))


def _option(bridge: Bridge, encounter: Encounter, response: str) -> Option:
    meeting, contact, bounty = encounter.meeting, encounter.contact, 0
    if response in (FIGHT, REFUSE) and meeting in responses.CHALLENGES:
        bounty += warrants.REFUSAL.bounty
    if response == FIGHT and responses.is_crime(bridge.universe, bridge.ship, meeting, contact):
        # By the hull that it claims, since its true value may be hidden.
        bounty += status.interception(scan.declared_value(contact)).bounty
    duel = "flee" if response == "flee" else "board" if response == "board" else None
    return Option(
        response, RESPONSES[f"{duel}_player" if duel and contact.ship_id else response], bounty
    )


@command("encounter", topic="Combat", when=ENGAGED, example="encounter")
def show_encounter(bridge: Bridge) -> EncounterView:
    """Show who has stopped you, and what you can do.

    The outlook is a coarse estimate from your sensors, and no promise. See: help encounters
    """
    ship, encounter = bridge.ship, Encounter.get_by_id(bridge.ship.id)
    meeting, sought = encounter.meeting, encounter.meeting is Meeting.INTERCEPT
    demand = (
        sum(amount for _, amount in hostile.demanded(ship, encounter))
        if meeting is Meeting.HOSTILE
        else None
    )
    return EncounterView(
        meeting=meeting,
        contact=row_for(bridge, encounter.contact, near=True),
        demand_millitons=demand,
        options=[_option(bridge, encounter, each) for each in responses.open_to(meeting)],
        response=encounter.purpose if sought else encounter.response or None,
        standing_response=None
        if sought
        else responses.standing(bridge.universe, ship, meeting, encounter.contact),
        fallbacks=encounter.fallbacks,
        turn=encounter.turn,
        due_at=encounter.due,
    )


class Responded(Result, frozen=True):
    vessel: str
    option: Option

    def show(self, page: Page) -> None:
        page.say(f"{words(self.option.response).capitalize()}: {self.option.text}")

    def done(self, page: Page) -> None:
        page.say(f"Your response to {self.vessel}: {words(self.option.response)}.", Style.GOOD)
        page.next(
            {FIGHT: "combat", REFUSE: "combat", "surrender": "loss"}.get(
                self.option.response, "wait"
            )
        )


def _open_responses(bridge: Bridge) -> list[Suggestion]:
    encounter = Encounter.find(bridge.ship.id)
    return (
        [(each, RESPONSES[each]) for each in responses.open_to(encounter.meeting)]
        if encounter
        else []
    )


class _Response(Choice):
    def fixed(self) -> list[Suggestion]:
        return []


@command("respond", topic="Combat", when=ENGAGED, example="respond flee")
def respond(
    bridge: Bridge,
    response: Annotated[
        str, _Response("one that encounter lists", responses.ALL, suggest=_open_responses)
    ],
    *,
    fallbacks: Annotated[
        list[str] | None,
        Several("for this encounter, in order, or none", Choice("", (*FALLBACKS, "none"))),
    ] = None,
) -> Proposal[Responded]:
    """Answer the encounter in hand.

    You can change your response between the turns of a hostile encounter. Surrender, and any
    response that is a crime, asks first: a script gives --yes.
    """
    universe, ship, encounter = bridge.universe, bridge.ship, Encounter.get_by_id(bridge.ship.id)
    responses.check(universe, ship, encounter.meeting, encounter.contact, response)
    option = _option(bridge, encounter, response)

    def commit() -> None:
        if fallbacks is not None:
            encounter.fallbacks = tuple(each for each in dict.fromkeys(fallbacks) if each != "none")
        responses.respond(universe, ship, encounter, response)

    grave = response == "surrender" or bool(option.bounty_credits)
    return Proposal(
        Responded(encounter.contact.name, option), commit, (encounter.contact.code, option), grave
    )


class Loss(Result, frozen=True):
    ship_name: str
    cause: Cause
    opponent: str
    system: str
    lost_at: Seconds
    captain_lives: bool
    dead: int
    survivors: int
    cargo_millitons: Millitons
    tasks: int
    recovers_at: Seconds
    home: str
    lien_credits: Credits
    """On the replacement."""
    outfit_credits: Credits
    acknowledged: bool

    def show(self, page: Page) -> None:
        page.heading(f"Command Loss Report: {self.ship_name}")
        page.field(
            "Cause",
            f"{self.cause}, against {self.opponent} in {self.system}, {game_time(self.lost_at)}",
            8,
        )
        fate = "Your captain lives" if self.captain_lives else "Your captain is dead"
        page.field(
            "People",
            f"{fate}; {plural(self.survivors, 'survivor')}, {self.dead} lost with the ship",
            8,
        )
        claims = f"; {plural(self.tasks, 'task')} claimed as lost or cancelled" * bool(self.tasks)
        page.field("Cargo", f"{tons(self.cargo_millitons)} lost{claims}", 8)
        lien = (
            f"under a lien of {money(self.lien_credits)}" if self.lien_credits else "issued to you"
        )
        page.field(
            "Next",
            f"a ship of the same design at {self.home}, {lien}; its stores cost "
            f"{money(self.outfit_credits)}",
            8,
        )
        page.field(
            "Return",
            f"{page.calendar.countdown(self.recovers_at)}; your bills stand still until then",
            8,
        )
        page.next(
            "wait" if self.acknowledged else "loss accept" + " SUCCESSOR" * (not self.captain_lives)
        )

    def done(self, page: Page) -> None:
        home = self.recovers_at <= page.calendar.now
        page.say(
            "Acknowledged."
            + f" You will be home {page.calendar.countdown(self.recovers_at)}." * (not home)
        )
        page.next("status" if home else "wait")


def _loss(bridge: Bridge, captain: Captain, report: LossReport) -> Loss:
    ship = bridge.ship
    return Loss(
        ship_name=ship.name,
        cause=report.cause,
        opponent=report.opponent,
        system=atlas.system(report.system_id).name,
        lost_at=report.time,
        captain_lives=report.captain_lives,
        dead=report.dead,
        survivors=report.survivors,
        cargo_millitons=report.cargo,
        tasks=report.tasks,
        recovers_at=report.recovers,
        home=atlas.system(captain.home_id).name,
        lien_credits=abandonment.replacement_for(bridge.universe, ship).debt,
        outfit_credits=abandonment.outfit_price(ship),
        acknowledged=report.acknowledged,
    )


@command("loss", topic="Combat", when=LOST, example="loss")
def show_loss(bridge: Bridge) -> Loss:
    """Read the report on your lost command.

    For the fight itself, see: combat log
    """
    return _loss(bridge, bridge.captain, LossReport.get_by_id(bridge.captain.id))


@command("loss accept", topic="Combat", when=LOST, example="loss accept")
def accept_loss(
    bridge: Bridge, successor: Annotated[str | None, Text("a name, if your captain is dead")] = None
) -> Proposal[Loss]:
    """Acknowledge the report, so that you can take a new command.

    A captain returns 7 game days after abandoning ship, 14 after its destruction, and 30 after
    capture or surrender. A successor begins at once.
    """
    report, name = LossReport.get_by_id(bridge.captain.id), successor and clean_name(successor)
    loss.check_acknowledgment(report, name)
    return Proposal(
        _loss(bridge, bridge.captain, report),
        lambda: loss.acknowledge(bridge.universe, report, name),
    )
