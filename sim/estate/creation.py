"""Creating a new captain, together with their ship, crew, title, finance and stores.

Rulebook: Creating a command.
"""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from models.mail import Mailbox
from models.money import Account, Ledger, TransactionKind
from models.people import Captain, Career, ServiceTerms
from models.players import Player
from models.polities import Polity
from models.ships import Ship
from sim.core.dice import Dice
from sim.core.facts import Refusal
from sim.core.names import clean_name
from sim.core.units import MONTH, WEEK
from sim.core.universe import Universe
from sim.crew import roster
from sim.crew.roster import Contract, Recruit
from sim.estate import accounting, choices, fleet
from sim.estate.starters import CONTRACTS, Starter, outlook_of, starter
from sim.mail import post
from sim.money import journal
from sim.news import standings
from sim.people.traits import ROLES, person_names
from sim.players import bbs_users
from sim.ships import consumption
from sim.ships.names import vessel_name
from sim.worlds import atlas, charts, polities


class NoSuchPosition(Refusal):
    role: str
    choices: list[str]


class CaptainOptions(Struct, frozen=True):
    """The player's choices for a new captain. Everything left out has a default."""

    career: Career = Career.TRADER
    name: str | None = None
    ship_name: str | None = None
    endurance_refit: bool = False
    characteristics: Sequence[int] | None = None
    skills: Mapping[int, Sequence[str]] = {}
    course: str | None = None
    crew_names: Mapping[str, str] = {}
    crew_courses: Mapping[str, str] = {}


class Charter(Struct, frozen=True):
    """The checked terms of a new captain, ready to pass to `create`."""

    starter: Starter
    home_id: int
    ship_name: str
    captain: Recruit
    crew: tuple[Recruit, ...]


def draw_up(universe: Universe, player: Player, options: CaptainOptions) -> Charter:
    """Check the player's choices and fill in the defaults, without storing anything."""
    home = polities.home_polity(player.home_polity_id)
    offer = starter(options.career, options.endurance_refit, outlook_of(home))
    for role in (*options.crew_names, *options.crew_courses):
        if role not in offer.crew:
            raise NoSuchPosition(role, list(offer.crew))
    name = bbs_users.captain_name(player) if options.name is None else clean_name(options.name)
    skills = choices.skills(options.career, options.skills)
    scores = choices.characteristics(options.career, options.characteristics)
    course = choices.course(name, skills, options.course)
    dice = universe.stream("crew names", player.id)
    crew = recruits(dice, offer.crew, options.crew_names, options.crew_courses)
    ship_name = vessel_name(universe.stream("ship name", player.id))
    return Charter(
        starter=offer,
        home_id=home.capital_id,
        ship_name=ship_name if options.ship_name is None else clean_name(options.ship_name),
        captain=Recruit(
            name=name,
            role=offer.captain_role,
            positions=1,
            characteristics=scores,
            skills=skills,
            course=course,
        ),
        crew=tuple(crew),
    )


def recruits(
    dice: Dice, positions: Mapping[str, int], names: Mapping[str, str], courses: Mapping[str, str]
) -> list[Recruit]:
    """Return one named recruit for each role, with that role's standard scores and skills."""
    crew = []
    for (role, count), default_name in zip(positions.items(), person_names(dice), strict=False):
        package, name = ROLES[role], clean_name(names.get(role, default_name))
        study = choices.course(name, package.skills, courses.get(role))
        crew.append(
            Recruit(
                name=name,
                role=role,
                positions=count,
                characteristics=package.characteristics,
                skills=package.skills,
                course=study,
            )
        )
    return crew


def create(universe: Universe, player: Player, charter: Charter) -> None:
    offer = charter.starter
    captain = Captain.create(
        id=player.id,
        career=offer.career,
        home_id=charter.home_id,
        starter_id=offer.ship.id,
        payday=universe.now + MONTH,
    )
    Ledger.create(id=captain.id)
    Mailbox.create(id=captain.id)
    if player.home_polity_id:
        _issue_records(universe, captain, Polity.get_by_id(player.home_polity_id))
    hull = fleet.Hull(
        name=charter.ship_name,
        class_name=offer.ship.name,
        design=offer.ship.design,
        price=offer.spec.price_credits,
        title=offer.title,
        debt=offer.debt,
        endurance_refit=offer.endurance_refit,
    )
    ship = fleet.add_ship(universe, captain, hull, charter.home_id)
    captain.ship_id = ship.id
    fleet.deliver(universe, ship)
    appoint(universe, captain, ship, charter.captain)
    for recruit in charter.crew:
        roster.sign_on(universe, ship, recruit, CONTRACTS[offer.career])
    consumption.recount_aboard(universe, ship)
    journal.post(
        universe,
        ship,
        Account.LIQUID,
        kind=TransactionKind.OPENING,
        amount=offer.cash,
        memo="starting cash",
    )
    journal.post(
        universe,
        ship,
        Account.RESTRICTED,
        kind=TransactionKind.OPENING,
        amount=offer.restricted,
        memo="ship's credit",
    )
    accounting.record_worth(universe, captain.id)
    accounting.file_standing(universe, ship)
    news = standings.Commissioned(player.name, ship.name, offer.career)
    standings.announce(universe, charter.home_id, news)
    post.collect(universe, captain.id)


def _issue_records(universe: Universe, captain: Captain, home: Polity) -> None:
    """Give a captain their polity's surveys, and the news that its founders brought from Sol."""
    for system_id in polities.polity_members(home.capital_id):
        charts.add_survey(captain.id, system_id, universe.now)
    capital = atlas.system(home.capital_id)
    charts.observe(captain.id, capital.position_pc, system_id=None, now=universe.now)
    sailed = home.policies[0].ordered - len(home.route) * WEEK
    Mailbox.get_by_id(captain.id).beacons = ((atlas.SOL, sailed),)


def appoint(universe: Universe, captain: Captain, ship: Ship, recruit: Recruit) -> None:
    """Sign a recruit on as the person who is the captain."""
    contract = Contract("captain", ServiceTerms.CAPTAIN)
    captain.person_id = roster.sign_on(universe, ship, recruit, contract).id
