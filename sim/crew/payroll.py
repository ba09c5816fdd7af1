"""Wages and arrears. Rulebook: Watches, condition, and morale."""

from collections import Counter
from collections.abc import Sequence

from models.money import TransactionKind
from models.people import OUT_OF_SERVICE, Captain, Person, claimants_of
from models.ships import ISSUED_TITLES, Ship
from sim.core.facts import Notice, Refusal
from sim.core.units import MONTH, Credits, Seconds, ceil_div
from sim.core.universe import Universe
from sim.money import finance, journal
from sim.money.journal import Charge
from sim.people import daily_check, morale
from sim.players.notices import notify


class NoArrears(Refusal):
    pass


class PayrollShort(Notice):
    paid_credits: Credits
    arrears_credits: Credits


def hired_salary(level: int) -> Credits:
    return 1000 * (1 + level) ** 2


def earned(person: Person, until: Seconds) -> Credits:
    """Return a person's or team's wages so far this accounting month, in proportion to time."""
    if person.place in OUT_OF_SERVICE:
        return 0
    return int(person.salary * person.strength * (until - _earning_since(person)) // MONTH)


def add_positions(person: Person, positions: int, now: Seconds) -> None:
    """Add members to a team.

    Its starting date becomes its members' mean, so that nobody is paid for time not served.
    """
    served = person.strength * (now - _earning_since(person))
    person.strength += positions
    person.signed_on = now - ceil_div(served, person.strength)


def _earning_since(person: Person) -> Seconds:
    return int(max(person.signed_on, Captain.get_by_id(person.captain_id).payday - MONTH))


def payable(captain_id: int, people: Sequence[Person], claims: Sequence[Credits]) -> list[Credits]:
    """Return how much of each person's claim the captain's funds could pay now."""
    funds = journal.funds_of(captain_id)
    if sum(claims) <= funds.liquid:
        return list(claims)
    # Restricted credit goes first, and only to those who serve on the ship that it is for.
    issued = [
        claim if Ship.get_by_id(person.ship_id).title in ISSUED_TITLES else 0
        for person, claim in zip(people, claims, strict=True)
    ]
    if issued == list(claims):
        return finance.shares(funds.liquid + funds.restricted, claims)
    first = finance.shares(funds.restricted, issued)
    rest = finance.shares(funds.liquid, [c - paid for c, paid in zip(claims, first, strict=True)])
    return [one + other for one, other in zip(first, rest, strict=True)]


def pass_payday(universe: Universe, captain: Captain) -> None:
    """Pay the month's wages and any arrears as far as funds allow. The unpaid lose morale."""
    people = claimants_of(captain.id)
    claims = [person.arrears + earned(person, universe.now) for person in people]
    paid = payable(captain.id, people, claims)
    _pay(universe, people, claims, paid)
    if unpaid := [person for person in people if person.arrears]:
        for person in unpaid:
            morale.shift_when_met(person, morale.UNPAID_MONTH, universe.now)
        if any(person.place not in OUT_OF_SERVICE for person in unpaid):
            notify(universe, captain.id, PayrollShort(sum(paid), sum(claims) - sum(paid)))
        daily_check.schedule_daily_check(universe, captain.id)


def quote_arrears(captain_id: int) -> list[Credits]:
    """Return what paying arrears now would give each person, in the order of `claimants_of`."""
    people = claimants_of(captain_id)
    claims = [person.arrears for person in people]
    if not any(claims):
        raise NoArrears
    paid = payable(captain_id, people, claims)
    if not any(paid):
        raise journal.InsufficientFunds(TransactionKind.PAYROLL, sum(claims), 0, sum(claims))
    return paid


def pay_arrears(universe: Universe, people: Sequence[Person], paid: Sequence[Credits]) -> None:
    _pay(universe, people, [person.arrears for person in people], paid)


def _pay(
    universe: Universe, people: Sequence[Person], claims: Sequence[Credits], paid: Sequence[Credits]
) -> None:
    by_ship: Counter[int] = Counter()
    for person, claim, amount in zip(people, claims, paid, strict=True):
        by_ship[person.ship_id] += amount
        if person.arrears and claim == amount:
            morale.shift_when_met(person, morale.ARREARS_CLEARED, universe.now)
        if person.arrears != claim - amount:
            person.arrears = claim - amount
    for ship_id, amount in by_ship.items():
        ship = Ship.get_by_id(ship_id)
        journal.pay(universe, ship, Charge(TransactionKind.PAYROLL, amount), ship.name)
