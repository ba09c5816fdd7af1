"""Captain, ship, crew, title, finance and stores, made together.

Rulebook: Creating a command.
"""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Struct

from models.money import Account, Kind, Ledger
from models.people import Captain, Career, Person
from models.players import Player
from models.ships import FlightPlan, Ship
from sim.core.facts import Refusal
from sim.core.names import clean_name
from sim.core.units import DAY
from sim.core.universe import Universe
from sim.estate import choices
from sim.estate.starters import Starter, starter
from sim.money import journal
from sim.people.traits import ROLES, STARTING_RECORDS, person_names
from sim.ships import consumption, stores
from sim.ships.names import vessel_name
from sim.worlds import atlas

_CREW_RECORDS = {
    Career.TRADER: "trader_crew",
    Career.PRIVATEER: "privateer_crew",
    Career.NAVY: "naval_crew",
}


class NoSuchPosition(Refusal):
    role: str
    choices: list[str]


class Wishes(Struct, frozen=True):
    """What the player asked for. Everything left out has a default."""

    career: Career = Career.TRADER
    name: str | None = None
    ship_name: str | None = None
    endurance_refit: bool = False
    characteristics: Sequence[int] | None = None
    skills: Mapping[int, Sequence[str]] = {}
    course: str | None = None
    crew_names: Mapping[str, str] = {}
    crew_courses: Mapping[str, str] = {}


class Recruit(Struct, frozen=True):
    name: str
    role: str
    positions: int
    characteristics: dict[str, int]
    skills: dict[str, int]
    course: str


class Charter(Struct, frozen=True):
    starter: Starter
    home_id: int
    ship_name: str
    captain: Recruit
    crew: tuple[Recruit, ...]


def draw_up(universe: Universe, player: Player, wishes: Wishes) -> Charter:
    offer = starter(wishes.career, wishes.endurance_refit)
    for role in (*wishes.crew_names, *wishes.crew_courses):
        if role not in offer.crew:
            raise NoSuchPosition(role, list(offer.crew))
    name = player.name if wishes.name is None else clean_name(wishes.name)
    skills = choices.skills(wishes.career, wishes.skills)
    scores = choices.characteristics(wishes.career, wishes.characteristics)
    course = choices.course(name, skills, wishes.course)
    crew = []
    names = person_names(universe.stream("crew names", player.id))
    for (role, positions), unnamed in zip(offer.crew.items(), names, strict=False):
        package = ROLES[role]
        hand = clean_name(wishes.crew_names.get(role, unnamed))
        study = choices.course(hand, package.skills, wishes.crew_courses.get(role))
        crew.append(Recruit(hand, role, positions, package.characteristics, package.skills, study))
    ship_name = vessel_name(universe.stream("ship name", player.id))
    return Charter(
        starter=offer,
        home_id=atlas.SOL,
        ship_name=ship_name if wishes.ship_name is None else clean_name(wishes.ship_name),
        captain=Recruit(name, offer.captain_role, 1, scores, skills, course),
        crew=tuple(crew),
    )


def create(universe: Universe, player: Player, charter: Charter) -> None:
    offer, now = charter.starter, universe.now
    captain = Captain.create(id=player.id, career=offer.career, home_id=charter.home_id)
    ship = Ship.create(
        captain_id=captain.id,
        name=charter.ship_name,
        class_name=offer.ship.name,
        design=msgspec.json.encode(offer.ship.design).decode(),
        endurance_refit=offer.endurance_refit,
        title=offer.title,
        price=offer.spec.price_credits,
        ammunition=offer.spec.ammunition,
        system_id=charter.home_id,
        position=atlas.system(charter.home_id).position_pc,
        berthed_at=now,
        settled_at=now,
        refined=offer.spec.fuel_millitons,
        provisions=stores.package_person_days(offer.spec),
        fed_day=now // DAY,
    )
    FlightPlan.create(id=ship.id)
    captain.ship_id = ship.id
    captain.person_id = _sign_on(ship, charter.captain, "captain", 0, 0).id
    for recruit in charter.crew:
        salary = offer.salary_per_position * recruit.positions
        _sign_on(ship, recruit, _CREW_RECORDS[offer.career], salary, offer.prize_share_percent)
    consumption.muster(universe, ship)

    Ledger.create(id=captain.id)
    journal.post(universe, ship, Account.LIQUID, Kind.OPENING, offer.cash, "starting cash")
    journal.post(
        universe, ship, Account.RESTRICTED, Kind.OPENING, offer.restricted, "ship's credit"
    )
    journal.post(universe, ship, Account.PRINCIPAL, Kind.FINANCING, offer.debt, "lien on the ship")


def _sign_on(ship: Ship, recruit: Recruit, origin: str, salary: int, share_percent: int) -> Person:
    record = STARTING_RECORDS[origin]
    return Person.create(
        captain_id=ship.captain_id,
        ship_id=ship.id,
        name=recruit.name,
        role=recruit.role,
        strength=recruit.positions,
        complement=recruit.positions,
        characteristics=recruit.characteristics,
        skills=recruit.skills,
        course=recruit.course,
        course_began=ship.berthed_at,
        salary=salary,
        prize_share_percent=share_percent,
        morale=record.morale,
        loyalty=record.loyalty,
        risk_tolerance=record.risk_tolerance,
    )
