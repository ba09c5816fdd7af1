"""Leave, recall, transfer, discharge and back pay."""

from typing import Annotated

from msgspec import field

from models.people import PersonPlace, claimants_of
from shell.arguments.people import WHO, WHO_FIRST, find_person
from shell.arguments.ships import find_ship, ship_argument
from shell.commands.crew.crew import vacancies_left_by
from shell.context import Context
from shell.screen.figures import money
from shell.screen.page import Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import DOCKED, Proposal, command
from shell.syntax.kinds import Count
from shell.views.people import uncovered, warn_of_vacancies
from sim.core.units import DAY, Credits, Seconds
from sim.crew import payroll, roster, shore
from sim.people import morale

DAYS = Count("game days", 1, shore.LONGEST_BOOKING_DAYS)


class Leave(Change, frozen=True):
    name: str
    back_at: Seconds
    uncovered: list[str]
    vacancies: dict[str, int] = field(default_factory=dict)

    def describe(self, page: Page, will: str) -> None:
        page.say(f"{self.name} {will} be on leave until {page.calendar.countdown(self.back_at)}.")
        warn_of_vacancies(page, self.vacancies)


@command("crew leave", topic="Crew", when=DOCKED, example="crew leave steward 3")
def leave(
    context: Context, who: Annotated[str, WHO_FIRST], days: Annotated[int, DAYS] = 1
) -> Proposal[Leave]:
    """Send someone on shore leave.

    Completed leave is +5 morale, and is full rest. If you depart without them, they wait at
    this port, on full pay, until the ship docks here again.
    """
    person, until = find_person(context, who), context.now + days * DAY
    shore.check_leave(context.ship, person)
    empty = vacancies_left_by(context.ship, person)
    return Proposal(
        Leave(person.name, until, uncovered(empty), empty),
        lambda: shore.go_ashore(context.universe, person, PersonPlace.LEAVE, until),
        (person.id, days),
    )


class Recall(Change, frozen=True):
    name: str
    morale_change: int

    def describe(self, page: Page, will: str) -> None:
        cost = f", and lose {-self.morale_change} morale" if self.morale_change else ""
        page.say(f"{self.name} {will} come aboard at once{cost}.")


@command("crew recall", topic="Crew", when=DOCKED, example="crew recall steward")
def recall(context: Context, who: Annotated[str, WHO]) -> Proposal[Recall]:
    """Bring someone back early from leave or hospital.

    Cutting leave short is -5 morale.
    """
    person = find_person(context, who)
    shore.check_recall(context.ship, person)
    change = morale.RECALLED_EARLY if person.place is PersonPlace.LEAVE else 0
    return Proposal(Recall(person.name, change), lambda: shore.recall(context.universe, person))


class Transfer(Change, frozen=True):
    name: str
    ship_name: str
    uncovered: list[str]
    vacancies: dict[str, int] = field(default_factory=dict)

    def describe(self, page: Page, will: str) -> None:
        page.say(f"{self.name} {will} serve on {self.ship_name}.")
        warn_of_vacancies(page, self.vacancies)


@command("crew transfer", topic="Crew", when=DOCKED, example="crew transfer steward Petrel")
def transfer(
    context: Context,
    who: Annotated[str, WHO_FIRST],
    ship: Annotated[str | None, ship_argument("by default, the one you command")] = None,
) -> Proposal[Transfer]:
    """Move someone to another of your ships at this port."""
    person, to = find_person(context, who), find_ship(context, ship)
    roster.check_transfer(context.ship, person, to)
    empty = vacancies_left_by(context.ship, person)
    result = Transfer(person.name, to.name, uncovered(empty), empty)
    return Proposal(result, lambda: roster.transfer(context.universe, [person], to))


class Discharge(Result, frozen=True):
    name: str
    positions: int
    paid_credits: Credits
    arrears_credits: Credits
    uncovered: list[str]
    vacancies: dict[str, int] = field(default_factory=dict)

    def show(self, page: Page) -> None:
        team = f"'s whole team of {self.positions}" if self.positions > 1 else ""
        page.say(
            f"{self.name}{team} would leave for good, with {money(self.paid_credits)} in wages."
        )
        if self.arrears_credits:
            page.warn(f"You would still owe them {money(self.arrears_credits)}.")
        warn_of_vacancies(page, self.vacancies)

    def done(self, page: Page) -> None:
        page.say(f"{self.name} has signed off.")


@command(
    "crew discharge", topic="Crew", when=DOCKED, confirm=True, example="crew discharge steward"
)
def discharge(context: Context, who: Annotated[str, WHO]) -> Proposal[Discharge]:
    """End someone's service, and pay what they have earned.

    Whatever you cannot pay stays a claim on your later payrolls.
    """
    person = find_person(context, who)
    owed, paid = shore.quote_discharge(context.ship, person, context.now)
    empty = vacancies_left_by(context.ship, person)
    result = Discharge(
        person.name, person.strength, paid, owed - paid, uncovered=uncovered(empty), vacancies=empty
    )
    # Wages accrue by the second. If the terms included them, every preview would be stale.
    terms = person.id, person.strength, person.arrears
    return Proposal(result, lambda: shore.discharge(context.universe, person, paid), terms)


class BackPay(Change, frozen=True):
    paid_credits: Credits
    arrears_credits: Credits

    def describe(self, page: Page, will: str) -> None:
        left = (
            f"leaves {money(self.arrears_credits)} owed"
            if self.arrears_credits
            else "is all they are owed"
        )
        page.say(f"The crew {will} get {money(self.paid_credits)} of back pay, which {left}.")


@command("crew pay", topic="Crew", example="crew pay")
def pay(context: Context) -> Proposal[BackPay]:
    """Pay wage arrears now.

    Wages are paid each month by themselves. When funds fall short, they are shared in
    proportion, and each unpaid month is -10 morale. Clearing someone's arrears is +5.
    """
    people = claimants_of(context.captain.id)
    paid = payroll.quote_arrears(context.captain.id)
    result = BackPay(sum(paid), sum(person.arrears for person in people) - sum(paid))
    return Proposal(result, lambda: payroll.pay_arrears(context.universe, people, paid))
