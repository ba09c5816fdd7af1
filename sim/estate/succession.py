"""Bankruptcy, and succeeding a dead captain. Rulebook: Finance and title.

The player's career, journal and warrants stay; only the person changes.
"""

from collections.abc import Container

import msgspec
from msgspec import Struct

from models.careers import UNSETTLED, PrizeState, prizes_of
from models.legal_orders import prisoners_aboard
from models.money import Account, Ledger, TransactionKind
from models.people import (
    Captain,
    Career,
    Person,
    PersonPlace,
    claimants_of,
    people_aboard,
    people_of,
)
from models.ships import CargoLot, FlightPlan, PaymentStatus, Phase, Ship, Title, fleet_of
from sim.core.facts import Notice, Refusal
from sim.core.units import Credits, Seconds
from sim.core.universe import Universe
from sim.crew import day, payroll, roster, shore
from sim.crew.roster import Recruit
from sim.estate import bills, creation, fleet, mortgage, navy, starters
from sim.estate.fleet import Hull
from sim.estate.history import record
from sim.mail import post
from sim.mail.envelopes import Party, Role
from sim.money import finance, journal
from sim.news import standings
from sim.people.traits import CHARACTERISTICS, JACK
from sim.ships import berth, consumption, upkeep
from sim.ships.catalogue import catalogue_ship
from sim.ships.construction.calculator import work_out
from sim.ships.construction.design import Design
from sim.ships.names import vessel_name
from sim.trade import cargo, errands, tasks

SUCCESSOR_SCORE = 9
SUCCESSOR_SKILLS = {
    JACK: 2,
    "leadership": 1,
    "pilot_spacecraft": 0,
    "astrogation": 0,
    "engineer_jump": 0,
}


class NotInDefault(Refusal):
    pass


class CanStillPay(Refusal):
    ship: str


class CaptainLives(Refusal):
    pass


class StillFlying(Refusal):
    ready_at: Seconds


class WentBankrupt(Notice):
    ship: str


class Succeeded(Notice):
    name: str
    predecessor: str


class PrizeForfeited(Notice):
    vessel: str


class Succession(Struct, frozen=True):
    name: str
    system_id: int | None
    hull: Hull | None = None
    """The replacement ship, or None if the successor keeps the old one."""
    advance: Credits = 0
    """The starting cash. It is added to the new lien, so that failing earns nothing."""


def _replacement(
    universe: Universe, captain: Captain, class_name: str, design: Design, issued: bool
) -> tuple[Hull, Credits]:
    spec = work_out(design)
    price = spec.price_credits
    name = vessel_name(universe.stream("ship name", captain.id, captain.ships))
    if issued:
        return Hull(name, class_name, design, price, Title.INSTITUTION_OWNED), 0
    wages = starters.SALARY_PER_POSITION * sum(starters.split_positions(spec)[1].values())
    advance = starters.operating_month(spec, insured=True, payroll=wages)
    advance += finance.monthly_principal(price)
    debt = finance.secured_debt(price) + advance
    hull = Hull(
        name=name,
        class_name=class_name,
        design=design,
        price=price,
        title=Title.OWNED_WITH_LIEN,
        debt=debt,
    )
    return hull, advance


def quote_bankruptcy(universe: Universe, captain: Captain, name: str) -> Succession:
    flagship = Ship.get_by_id(captain.ship_id)
    here = berth.docked_at(flagship)
    defaulted = [ship for ship in fleet_of(captain.id) if ship.lapse is PaymentStatus.DEFAULT]
    if not defaulted:
        raise NotInDefault
    if payable := next(filter(mortgage.can_pay, defaulted), None):
        raise CanStillPay(payable.name)
    first = catalogue_ship(captain.starter_id)
    issued = captain.career is Career.NAVY
    terms = _replacement(universe, captain, first.name, first.design, issued)
    return Succession(name, here.id, *terms)


def go_bankrupt(universe: Universe, captain: Captain, succession: Succession) -> None:
    flagship = Ship.get_by_id(captain.ship_id)
    for person in people_of(captain.id):
        shore.discharge(universe, person)
    # Wages come before the lender, and whatever cannot be paid stays a claim.
    people = claimants_of(captain.id)
    paid = payroll.payable(captain.id, people, [person.arrears for person in people])
    payroll.pay_arrears(universe, people, paid)
    for ship in fleet_of(captain.id):
        write_off(universe, ship)
    # Otherwise a captain could keep an awarded prize unsold until the debts were gone.
    _forfeit_prizes(universe, captain.id, *UNSETTLED)
    record(universe, captain.id, WentBankrupt(flagship.name))
    cash = journal.funds_of(captain.id).liquid
    journal.post(
        universe,
        flagship,
        Account.LIQUID,
        kind=TransactionKind.LIQUIDATION,
        amount=-cash,
        memo="to the lender",
    )
    deferred = Ledger.get_by_id(captain.id).deferred
    journal.post(
        universe,
        flagship,
        Account.DEFERRED,
        kind=TransactionKind.LIQUIDATION,
        amount=-deferred,
        memo="written off",
    )
    news = standings.Bankrupted(Party(Role.CAPTAIN, captain.id).name, flagship.name)
    standings.announce(universe, berth.docked_at(flagship).id, news)
    _begin_again(universe, captain, succession)


def quote_succession(universe: Universe, captain: Captain, name: str) -> Succession:
    """Return the terms on which a successor would follow a dead captain.

    The successor takes over the flagship, unless it is in space with nobody alive aboard. Then it
    is lost, and they start at home with a replacement.
    """
    if Person.get_by_id(captain.person_id).place is not PersonPlace.DEAD:
        raise CaptainLives
    ship = Ship.get_by_id(captain.ship_id)
    if ship.phase is Phase.DOCKED or people_aboard(ship.id):
        return Succession(name, ship.system_id)
    if busy_until := FlightPlan.get_by_id(ship.id).due:
        raise StillFlying(busy_until)
    design = msgspec.json.decode(ship.design, type=Design)
    issued = ship.title is Title.INSTITUTION_OWNED
    terms = _replacement(universe, captain, ship.class_name, design, issued)
    return Succession(name, captain.home_id, *terms)


def succeed(universe: Universe, captain: Captain, succession: Succession) -> None:
    ship = Ship.get_by_id(captain.ship_id)
    if succession.hull is None:
        role = Person.get_by_id(captain.person_id).role
        _appoint(universe, captain, ship, successor(succession.name, role))
        consumption.recount_aboard(universe, ship)
        return
    stranded = [person for person in people_of(captain.id) if person.ship_id == ship.id]
    post.leave_beacon(universe, captain.id)
    write_off(universe, ship)
    _begin_again(universe, captain, succession)
    for person in stranded:
        person.ship_id = captain.ship_id
    catch_up_at_port(universe, Ship.get_by_id(captain.ship_id))


def catch_up_at_port(universe: Universe, flagship: Ship) -> None:
    """Catch up on crew, neglect checks and mail at the port where a new flagship is supplied."""
    day.leave_behind(universe, flagship)
    day.meet_again(universe, flagship)
    for other in bills.in_service(flagship.captain_id):
        if upkeep.is_in_captains_system(other):
            upkeep.check_neglect(universe, other)
    post.collect(universe, flagship.captain_id)


def successor(name: str, role: str) -> Recruit:
    scores = dict.fromkeys(CHARACTERISTICS, SUCCESSOR_SCORE)
    return Recruit(
        name=name,
        role=role,
        positions=1,
        characteristics=scores,
        skills=SUCCESSOR_SKILLS,
        course=None,
    )


def _appoint(universe: Universe, captain: Captain, ship: Ship, heir: Recruit) -> None:
    record(universe, captain.id, Succeeded(heir.name, Person.get_by_id(captain.person_id).name))
    creation.appoint(universe, captain, ship, heir)


def _forfeit_prizes(universe: Universe, captain_id: int, *states: PrizeState) -> None:
    for prize in prizes_of(captain_id):
        if prize.state in states:
            prize.state = PrizeState.LOST
            record(universe, captain_id, PrizeForfeited(prize.name))


def lose_custody(universe: Universe, ship: Ship) -> None:
    """Delete a lost ship's prisoners and, if it is the flagship, forfeit the prizes in custody."""
    for prisoner in prisoners_aboard(ship.id):
        prisoner.delete_instance()
    if Captain.get_by_id(ship.captain_id).ship_id == ship.id:
        _forfeit_prizes(universe, ship.captain_id, PrizeState.CUSTODY)


def write_off(universe: Universe, ship: Ship, saved: Container[CargoLot] = ()) -> None:
    """Remove a ship from the fleet with its prisoners, Tasks and cargo, and cancel its lien.

    The caller must move the `saved` lots to another ship.
    """
    lose_custody(universe, ship)
    tasks.forfeit(universe, ship)
    errands.abandon(ship.captain_id)
    for lot in cargo.own_lots(ship):
        if lot not in saved:
            cargo.take_from(universe, lot, lot.millitons)
    mortgage.change_lien(universe, ship, TransactionKind.LIQUIDATION, -ship.principal)
    fleet.dispose(universe, ship)


def _begin_again(universe: Universe, captain: Captain, succession: Succession) -> None:
    assert succession.hull and succession.system_id
    ship = fleet.add_ship(universe, captain, succession.hull, succession.system_id)
    captain.ship_id = ship.id
    fleet.deliver(universe, ship)
    role, positions = starters.split_positions(work_out(succession.hull.design))
    _appoint(universe, captain, ship, successor(succession.name, role))
    dice = universe.stream("crew names", captain.id, ship.number)
    issued = ship.title is Title.INSTITUTION_OWNED
    # The navy supplies people only to its own ships.
    career = Career.TRADER if captain.career is Career.NAVY and not issued else captain.career
    for recruit in creation.recruits(dice, positions, names={}, courses={}):
        roster.sign_on(universe, ship, recruit, starters.CONTRACTS[career])
    consumption.recount_aboard(universe, ship)
    if issued:
        navy.top_up(universe, ship)
    journal.post(
        universe,
        ship,
        Account.LIQUID,
        kind=TransactionKind.FINANCING,
        amount=succession.advance,
        memo="advance",
    )
    bills.reschedule(universe, captain.id)
