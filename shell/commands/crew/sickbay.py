"""Treating the wounded."""

from typing import Annotated

from shell.arguments.people import WHO, WHO_FIRST, find_person
from shell.commands.crew.shore import DAYS
from shell.context import Context
from shell.screen.figures import money, percent, plural
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import ACTIVE, DOCKED, ENGAGED, FIGHTING, Proposal, Situation, command
from sim.core.resolution import success_chance
from sim.core.units import Credits
from sim.crew import care, shore
from sim.flight_plans.quote import UnderWay
from sim.people import health
from sim.ships import berth


class FirstAid(Result, frozen=True):
    name: str
    medic: str
    chance: float
    """The chance that first aid restores any points."""

    def show(self, page: Page) -> None:
        odds = f"The chance that it helps is {percent(self.chance)}."
        page.say(f"{self.medic} would tend {self.name}. {odds}")

    def done(self, page: Page) -> None:
        # The outcome is reported by a separate notice.
        page.say(f"That was the one try for these wounds, with odds of {percent(self.chance)}.")


@command("crew aid", topic="Crew", when=ACTIVE | ENGAGED | FIGHTING, example="crew aid steward")
def first_aid(context: Context, who: Annotated[str, WHO]) -> Proposal[FirstAid]:
    """Give first aid for a fresh wound.

    The best medic aboard tries once, within a game hour of the injury, and need not wait for a
    fight to end. It restores the task's Effect in points, or twice that within five minutes. It
    cannot close a serious wound that has a location.
    """
    person = find_person(context, who)
    medic = care.medic_for(context.universe, context.ship, person)
    result = FirstAid(person.name, medic.name, success_chance(medic.dm - 1))
    return Proposal(result, lambda: care.give_first_aid(context.universe, person, medic))


class Treatment(Result, frozen=True):
    name: str
    points_lost: int
    most_credits: Credits
    reserved_credits: Credits

    def show_cost(self, page: Page) -> None:
        rate = f"{money(care.CREDITS_PER_POINT)} a point restored"
        page.field("Cost", f"{rate}, {money(self.most_credits)} at most")
        if (covered := self.most_credits // care.CREDITS_PER_POINT) < self.points_lost:
            page.warn(f"You can pay for only {covered} of the {self.points_lost} points lost.")
        if self.reserved_credits:
            page.field("Now", f"reserve {money(self.reserved_credits)}; what is unused comes back")

    def done(self, page: Page) -> None:
        page.say(f"{self.name} has gone ashore for treatment.")
        page.next("wait crew")


class Stay(Treatment, frozen=True):
    days: int
    first_day_points: int

    def show(self, page: Page) -> None:
        lost = plural(self.points_lost, "point")
        page.say(f"{self.name} has lost {lost}, and stays up to {plural(self.days, 'day')}.")
        if self.first_day_points:
            page.field("Heals", f"{plural(self.first_day_points, 'point')} a day at this END")
        else:
            page.warn("With END so low, this hospital can restore nothing.")
        self.show_cost(page)


@command(
    "crew hospital", topic="Crew", when=DOCKED, confirm=True, example="crew hospital steward 5"
)
def hospital(
    context: Context,
    who: Annotated[str, WHO_FIRST],
    days: Annotated[int, DAYS] = shore.LONGEST_BOOKING_DAYS,
) -> Proposal[Stay]:
    """Book inpatient care at this port.

    Each day restores the facility's Medical rating, plus 1, plus the patient's END DM. They
    come back as soon as they are well.
    """
    person = find_person(context, who)
    quote = care.quote_hospital(context.ship, person)
    rate = health.facility_recovery(
        health.endurance_dm(person), berth.port_of(context.ship).medical
    )
    result = Stay(
        name=person.name,
        points_lost=health.points_lost(person),
        most_credits=quote.most,
        reserved_credits=quote.hold,
        days=days,
        first_day_points=rate,
    )
    return Proposal(result, lambda: care.admit(context.universe, person, quote, days))


class Surgery(Treatment, frozen=True):
    surgeon: str
    chance: float
    aboard: bool = False
    """Whether it is done in the ship's own operating theater."""

    def show(self, page: Page) -> None:
        page.say(f"{self.name} would be 1 to 6 game hours in the hands of {self.surgeon}.")
        page.field("Odds", f"{percent(self.chance)}; a failure deepens the wound, and can kill")
        if self.aboard:
            return page.field("Cost", "none, in your own operating theater")
        return self.show_cost(page)

    def done(self, page: Page) -> None:
        if not self.aboard:
            return super().done(page)
        page.say(f"{self.surgeon} has begun to operate on {self.name}.")
        return page.next("wait crew")


@command("crew surgery", topic="Crew", when=ACTIVE, confirm=True, example="crew surgery steward")
def surgery(context: Context, who: Annotated[str, WHO]) -> Proposal[Surgery]:
    """Operate on someone who is seriously wounded.

    That is someone down in STR, DEX and END, who will not heal on duty and may worsen at
    rest, or with a serious wound from a fight. It needs a port of class A or B, or a ship with an
    operating theater. Success restores twice the Effect, at least 2.
    """
    person = find_person(context, who)
    if own := care.surgeon_aboard(context.ship, person):
        quote, surgeon = care.CareQuote(most=0, hold=0), own
    elif context.situation is Situation.UNDER_WAY:
        raise UnderWay(context.plan.arrival or context.now)
    else:
        quote, surgeon = care.quote_surgery(context.ship, person)
    lost, chance = health.points_lost(person), success_chance(surgeon.dm)
    result = Surgery(
        name=person.name,
        points_lost=lost,
        most_credits=quote.most,
        reserved_credits=quote.hold,
        surgeon=surgeon.name,
        chance=chance,
        aboard=own is not None,
    )
    if own:
        return Proposal(result, lambda: care.begin_surgery_aboard(context.universe, person, own))
    return Proposal(result, lambda: care.begin_surgery(context.universe, person, quote, surgeon))
