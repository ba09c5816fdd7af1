"""Steps taken at a berth."""

from models.money import Kind
from models.ships import Ship
from sim.core.facts import Notice, Refusal
from sim.core.units import Seconds
from sim.core.universe import Universe
from sim.crew import day
from sim.estate import bills, fleet
from sim.flight import jump
from sim.flight.legs import leg
from sim.money import journal
from sim.money.journal import Charge
from sim.players.notices import notify
from sim.ships import berth, damage, stores, upkeep, wear
from sim.ships.stores import Grade
from sim.trade import custody
from sim.voyage.reckoning import Reckoning
from sim.voyage.step import Step
from sim.worlds import atlas
from sim.yards import jobs


class ProvisionsShort(Refusal):
    needed: int
    aboard: int


class TapeNotSold(Refusal):
    system: str


class Docked(Notice):
    ship: str
    system: str


class BuyFuel(Step, frozen=True, tag="buy_fuel"):
    """Fill the tanks."""

    grade: Grade

    def reckon(self, reckoning: Reckoning) -> None:
        quote = stores.quote_fuel(reckoning.port, reckoning.tank, self.grade, None)
        reckoning.pay(Kind.FUEL, quote.price)
        reckoning.tank = reckoning.tank.plus(quote.grade, quote.amount)

    def begin(self, universe: Universe, ship: Ship) -> Seconds:
        berth.buy_fuel(universe, ship, berth.quote_fuel(ship, universe.now, self.grade, None))
        return 0


class BuyProvisions(Step, frozen=True, tag="buy_provisions"):
    packages: int

    def reckon(self, reckoning: Reckoning) -> None:
        r = reckoning
        quote = stores.quote_provisions(r.port, r.spec, r.provisions, self.packages)
        r.pay(Kind.PROVISIONS, quote.price)
        r.provisions += quote.person_days

    def begin(self, universe: Universe, ship: Ship) -> Seconds:
        quote = berth.quote_provisions(ship, universe.now, self.packages)
        berth.buy_provisions(universe, ship, quote)
        return 0


class Undock(Step, frozen=True, tag="undock"):
    """Clear the berth for a Jump, with or without buying its course tape."""

    destination_id: int
    tape_jump_number: int = 0

    def reckon(self, reckoning: Reckoning) -> None:
        # A ship that cannot make the leg is better held here than at the locus.
        r = reckoning
        damage.check_working(r.hits, "jump_drive", "bridge")
        fleet.check_captain(r.ship.captain_id)
        jobs.check_free_to_leave(r.ship)
        r.hand("pilot", "DEX", "pilot_spacecraft")
        ahead = leg(r.spec, r.thrust, r.position, r.here, self.destination_id)
        r.need_fuel(ahead.fuel)
        if r.provisions < r.souls * ahead.days:
            raise ProvisionsShort(r.souls * ahead.days, r.provisions)
        destination = atlas.system(self.destination_id)
        if self.tape_jump_number and not jump.tape_sold(r.port, destination):
            raise TapeNotSold(destination.name)
        r.pay(Kind.BERTHING, stores.berthing_charge(r.port, r.now - r.berthed_at) - r.berth_paid)
        r.pay(Kind.TAPE, jump.tape_price(self.tape_jump_number))
        r.docked = False

    def begin(self, universe: Universe, ship: Ship) -> Seconds:
        berth.undock(universe, ship)
        wear.manifest(universe, ship, "departure")
        tape = Charge(Kind.TAPE, jump.tape_price(self.tape_jump_number))
        journal.pay(universe, ship, tape, atlas.system(self.destination_id).name)
        return 0


class Dock(Step, frozen=True, tag="dock"):
    system_id: int

    def reckon(self, reckoning: Reckoning) -> None:
        assert reckoning.here == self.system_id
        reckoning.docked, reckoning.berthed_at, reckoning.berth_paid = True, reckoning.now, 0

    def begin(self, universe: Universe, ship: Ship) -> Seconds:
        berth.dock(universe, ship)
        custody.unload_closed(ship)
        notify(universe, ship.captain_id, Docked(ship.name, berth.docked_at(ship).name))
        day.meet_again(universe, ship)
        for other in bills.in_service(ship.captain_id):
            if other.system_id == self.system_id:
                upkeep.check_neglect(universe, other)
        return 0


class Deliver(Step, frozen=True, tag="deliver"):
    system_id: int

    def begin(self, universe: Universe, ship: Ship) -> Seconds:
        custody.deliver(universe, ship)
        return 0
