"""Hiring at a port's personnel exchange, whose candidates follow from the system and day.

Rulebook: Finance and title.
"""

from msgspec import Struct

from models.core import TakenOffer
from models.people import Person, ServiceTerms, people_aboard, people_of
from models.ships import Ship
from sim.core.facts import Refusal
from sim.core.units import DAY, Credits
from sim.core.universe import Universe
from sim.crew import payroll, roster
from sim.crew.roster import Contract, Recruit
from sim.people import duty
from sim.people.traits import CHARACTERISTICS, person_names
from sim.ships import berth, consumption
from sim.worlds import local_events

CANDIDATES = 6
CODE_LENGTH = 7
SCORES = dict(zip(CHARACTERISTICS, (8, 9, 8, 10, 7, 6), strict=True))
SPECIALTIES = {
    "pilot": "pilot_spacecraft",
    "navigator": "astrogation",
    "engineer": "engineer_jump",
    "medic": "medicine",
    "steward": "etiquette",
    "turret_gunner": "gunner_turrets",
}
LOYALTY_PER_PERSUADE = 5


class NoExchange(Refusal):
    pass


class AtFullStrength(Refusal):
    name: str


class Candidate(Struct, frozen=True):
    code: str
    name: str
    role: str
    skill: str
    level: int

    @property
    def salary(self) -> Credits:
        return payroll.hired_salary(self.level)


def candidates(universe: Universe, ship: Ship) -> list[Candidate]:
    """Return today's candidates at this port whom nobody has hired."""
    _check_exchange(universe, ship)
    dice = universe.stream("hiring", berth.docked_at(ship).id, universe.now // DAY)
    found, names = [], person_names(dice)
    for _ in range(CANDIDATES):
        role, level = dice.pick(list(SPECIALTIES)), dice.below(3)
        found.append(Candidate(dice.code(CODE_LENGTH), next(names), role, SPECIALTIES[role], level))
    return [candidate for candidate in found if not TakenOffer.find(candidate.code)]


def check_hire(ship: Ship) -> None:
    roster.check_quarters(ship, 1)
    if len(people_of(ship.captain_id)) >= roster.MOST_PEOPLE:
        raise roster.TooManyPeople(roster.MOST_PEOPLE)


def hire(universe: Universe, ship: Ship, candidate: Candidate) -> None:
    TakenOffer.create(id=candidate.code)
    persuade = (p.skills.get("persuade", 0) for p in people_aboard(ship.id) if duty.is_fit(p))
    extra_loyalty = 0
    if universe.rules.house_rules:
        extra_loyalty = LOYALTY_PER_PERSUADE * max(persuade, default=0)
    skills = {candidate.skill: candidate.level}
    recruit = Recruit(
        name=candidate.name,
        role=candidate.role,
        positions=1,
        characteristics=SCORES,
        skills=skills,
        course=None,
    )
    contract = Contract("hired", ServiceTerms.SALARIED, candidate.salary)
    person = roster.sign_on(universe, ship, recruit, contract)
    person.loyalty = min(100, person.loyalty + extra_loyalty)
    consumption.recount_aboard(universe, ship)


def quote_reinforcement(universe: Universe, flagship: Ship, person: Person) -> int:
    """Return how many positions a team lacks, or refuse if they cannot be filled here."""
    _check_exchange(universe, flagship)
    roster.check_assignment(flagship, person)
    if not (missing := person.complement - person.strength):
        raise AtFullStrength(person.name)
    roster.check_quarters(Ship.get_by_id(person.ship_id), missing)
    return int(missing)


def reinforce(universe: Universe, person: Person) -> None:
    payroll.add_positions(person, person.complement - person.strength, universe.now)
    consumption.recount_aboard(universe, Ship.get_by_id(person.ship_id))


def _check_exchange(universe: Universe, ship: Ship) -> None:
    if not berth.port_of(ship).personnel:
        raise NoExchange
    local_events.check_open(
        universe, berth.docked_at(ship).id, local_events.LocalEventKind.HALL_CLOSED
    )
