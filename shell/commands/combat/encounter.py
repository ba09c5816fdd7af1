"""The current encounter, and the loss of a ship."""

from functools import partial
from typing import Annotated

from msgspec import Struct

from models.encounters import Cause, Encounter, LossReport, Meeting
from models.people import Captain
from shell.commands.combat.contacts import ContactRow, row_for
from shell.context import Context
from shell.screen.figures import game_time, money, percent, plural, tons, words
from shell.screen.page import Page, Style
from shell.screen.result import Result
from shell.syntax.declaration import ENGAGED, LOST, Proposal, command
from shell.syntax.kinds import Choice, Several, Suggestion, Text
from shell.wording.encounters import CAUSES, MEETINGS, RESPONSES, fallbacks_text
from sim.advice import alerts
from sim.contacts import standoff
from sim.contacts.standoff import LAST_TURN, POSTURE_DMS
from sim.core.names import clean_name
from sim.core.units import Credits, Millitons, Seconds
from sim.encounters import hostile, loss, responses, scan
from sim.encounters.responses import FIGHT, REFUSE
from sim.estate import abandonment
from sim.flight_plans.orders import FALLBACKS, with_fallbacks
from sim.law import warrants
from sim.worlds import atlas


class Option(Struct, frozen=True):
    response: str
    about: str
    is_crime: bool = False
    bounty_credits: Credits | None = None
    """The total bounty that the response would bring, or None if there is none or it is unknown."""
    success_chance: float | None = None
    """The chance that fleeing or boarding succeeds in the turns that are left."""
    loss_chance: float | None = None
    """The chance of losing the ship in those turns, with the present fallbacks."""

    @property
    def text(self) -> str:
        if self.is_crime:
            bounty = f" of about {money(self.bounty_credits)}" if self.bounty_credits else ""
            return f"{self.about} A crime: it puts a bounty{bounty} on you."
        if self.success_chance is None or self.loss_chance is None:
            return self.about
        success, loss = percent(self.success_chance), percent(self.loss_chance)
        return f"{self.about} {success} to succeed, {loss} to lose the ship."


class EncounterView(Result, frozen=True):
    meeting: Meeting
    contact: ContactRow
    demand_millitons: Millitons | None
    options: list[Option]
    response: str | None
    """The response that is being carried out, or None."""
    standing_response: str | None
    fallbacks: tuple[str, ...]
    turn: int
    """How many turns of the encounter are over."""
    due_at: Seconds | None
    peaceful: bool
    """Whether the captain sought the encounter, and need only wait for it to end."""

    def show(self, page: Page) -> None:
        contact, field = self.contact, partial(page.field, width=9)
        page.heading(MEETINGS[self.meeting].format(contact.name))
        field("Claims", contact.claim + contact.flagged)
        field("Sensed", f"{contact.sensed}; {contact.confidence_percent}% sure")
        field("Outlook", contact.odds)
        if self.demand_millitons is not None:
            taken = self.demand_millitons
            field("Demand", f"{tons(taken)} of your cargo" if taken else "cargo, and you have none")
        if any(option.success_chance is not None for option in self.options):
            field("Turn", f"{self.turn + 1} of {LAST_TURN}; each that you lose costs hits")
            field("Fallback", fallbacks_text(self.fallbacks))
        for option in self.options:
            page.bullet("-", f"{option.response}: {option.text}")
        if self.due_at is None:
            page.say("It waits for your response.")
            return page.next("respond RESPONSE")
        doing = words(self.response or self.standing_response or "")
        lead = f"In hand: {doing}, until" if self.response else f"Unless you respond: {doing}, at"
        due = f"{lead} {page.calendar.countdown(self.due_at)}."
        if self.peaceful:
            page.say(f"{due} It needs no response.")
            return page.next("wait")
        page.say(due, Style.WARNING)
        return page.next("respond RESPONSE, or wait")


def _option(context: Context, encounter: Encounter, response: str) -> Option:
    universe, ship, contact = context.universe, context.ship, encounter.contact
    if response in POSTURE_DMS and contact.ship_id:
        return Option(response, RESPONSES[f"{response}_player"])
    about, bounties = RESPONSES[response], []
    if response in POSTURE_DMS:
        odds = standoff.odds(hostile.next_turn(universe, ship, encounter, response))
        return Option(response, about, success_chance=odds.success, loss_chance=odds.loss)
    if response in (FIGHT, REFUSE) and encounter.meeting in responses.CHALLENGES:
        bounties.append(warrants.REFUSAL.bounty)
    if response == FIGHT and responses.is_crime(universe, ship, encounter.meeting, contact):
        bounties.append(warrants.interception(scan.apparent_value(universe, ship, contact)).bounty)
    known = bounties and all(bounties)
    return Option(
        response, about, is_crime=bool(bounties), bounty_credits=sum(bounties) if known else None
    )


@command("encounter", topic="Combat", when=ENGAGED, example="encounter")
def show_encounter(context: Context) -> EncounterView:
    """Show who has stopped you, and what you can do.

    The outlook is a coarse estimate from your sensors, and no promise. The odds of fleeing and
    boarding are exact. See: help encounters
    """
    ship, encounter = context.ship, Encounter.get_by_id(context.ship.id)
    meeting, contact, orders = encounter.meeting, encounter.contact, encounter.orders
    response, standing, demand = encounter.response or None, None, None
    if meeting is Meeting.INTERCEPT:
        response = encounter.purpose
    else:
        standing = responses.standing_response(context.universe, ship, meeting, contact, orders)
    if meeting is Meeting.HOSTILE:
        demand = sum(amount for _, amount in hostile.demanded(ship, encounter))
    return EncounterView(
        meeting=meeting,
        contact=row_for(context, contact, near=True),
        demand_millitons=demand,
        options=[_option(context, encounter, each) for each in responses.open_to(meeting)],
        response=response,
        standing_response=standing,
        fallbacks=orders.fallbacks,
        turn=encounter.turn,
        due_at=encounter.due,
        peaceful=alerts.alongside(ship) is not None,
    )


class Responded(Result, frozen=True):
    vessel: str
    option: Option
    begins_combat: bool

    def show(self, page: Page) -> None:
        page.say(f"{words(self.option.response).capitalize()}: {self.option.text}")

    def done(self, page: Page) -> None:
        page.say(f"Your response to {self.vessel}: {words(self.option.response)}.", Style.GOOD)
        if self.begins_combat or self.option.response == "surrender":
            return page.next("combat" if self.begins_combat else "loss")
        return page.next("wait" if responses.takes_time(self.option.response) else "status")


def _open_responses(context: Context) -> list[Suggestion]:
    encounter = Encounter.find(context.ship.id)
    open_ = responses.open_to(encounter.meeting) if encounter else ()
    return [(each, RESPONSES[each]) for each in open_]


class _Response(Choice):
    def fixed(self) -> list[Suggestion]:
        return []


@command("respond", topic="Combat", when=ENGAGED, example="respond flee")
def respond(
    context: Context,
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
    universe, ship, encounter = context.universe, context.ship, Encounter.get_by_id(context.ship.id)
    responses.check(universe, ship, encounter.meeting, encounter.contact, response)
    orders = encounter.orders if fallbacks is None else with_fallbacks(encounter.orders, fallbacks)
    option = _option(context, Encounter(**encounter.__data__ | {"orders": orders}), response)
    result = Responded(encounter.contact.name, option, responses.opens_fire(encounter, response))

    def commit() -> None:
        encounter.orders = orders
        responses.respond(universe, ship, encounter, response)

    confirm = response == "surrender" or option.is_crime
    return Proposal(result, commit, (encounter.contact.code, option), confirm)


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
    """The lien on the replacement ship."""
    outfit_credits: Credits
    acknowledged: bool
    bills_paused: bool = False
    """Whether the captain's bills stand still, as they do for a loss under version 0.1.0."""

    def show(self, page: Page) -> None:
        field = partial(page.field, width=8)
        back = page.calendar.countdown(self.recovers_at)
        page.heading(f"Command Loss Report: {self.ship_name}")
        cause = CAUSES[self.cause].format(self.opponent)
        field("Cause", f"{cause} in {self.system}, {game_time(self.lost_at)}")
        fate = "your captain lives" if self.captain_lives else "your captain is dead"
        field("People", f"{fate}; {plural(self.survivors, 'survivor')}, {self.dead} dead")
        claims = (
            f"; {plural(self.tasks, 'task')} claimed as lost or cancelled" if self.tasks else ""
        )
        field("Cargo", f"{tons(self.cargo_millitons) if self.cargo_millitons else 'none'}{claims}")
        lien = self.lien_credits
        title = f"under a lien of {money(lien)}" if lien else "issued to you"
        stores = f"its stores cost {money(self.outfit_credits)}"
        field("Ship", f"another of the same design at {self.home}, {title}; {stores}")
        if self.recovers_at > page.calendar.now:
            field("Return", back)
        else:
            field("Return", "as soon as you accept this report")
        running = "wages and installments still fall due, before and after you accept"
        field("Bills", "paused until you return" if self.bills_paused else running)
        accept = "loss accept" if self.captain_lives else "loss accept SUCCESSOR"
        page.next("wait" if self.acknowledged else accept)

    def done(self, page: Page) -> None:
        away = self.recovers_at > page.calendar.now
        back = page.calendar.countdown(self.recovers_at)
        page.say(f"Acknowledged. You will be home {back}." if away else "Acknowledged.")
        page.next("wait" if away else "status")


def _loss(context: Context, captain: Captain, report: LossReport) -> Loss:
    ship = context.ship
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
        lien_credits=abandonment.replacement_for(context.universe, ship).debt,
        outfit_credits=abandonment.outfit_price(ship),
        acknowledged=report.acknowledged,
        bills_paused=captain.laid_up_at is not None,
    )


@command("loss", topic="Combat", when=LOST, example="loss")
def show_loss(context: Context) -> Loss:
    """Read the report on your lost command.

    For the fight itself, see: combat log
    """
    return _loss(context, context.captain, LossReport.get_by_id(context.captain.id))


@command("loss accept", topic="Combat", when=LOST, example="loss accept")
def accept_loss(
    context: Context,
    successor: Annotated[str | None, Text("a name, if your captain is dead")] = None,
) -> Proposal[Loss]:
    """Acknowledge the report, so that you can take a new command.

    A captain returns 7 game days after abandoning ship, 14 after its destruction, and 30 after
    capture or surrender. A successor begins at once.
    """
    report = LossReport.get_by_id(context.captain.id)
    name = successor and clean_name(successor)
    loss.check_acknowledgment(report, name)
    return Proposal(
        _loss(context, context.captain, report),
        lambda: loss.acknowledge(context.universe, report, name),
    )
