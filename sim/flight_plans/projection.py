"""A ship's state, projected step by step along a plan without changing the database.

A preview projects the whole plan, and the pilot projects each step just before flying it, so the
two cannot disagree about a price or a refusal.
"""

from contextlib import suppress

from models.flight import Station, StationSide, Trajectory
from models.money import TransactionKind
from models.people import Captain
from models.ships import FlightPlan, Phase, Ship, Title
from sim.charting import known
from sim.core.facts import Refusal
from sim.core.units import DAY, MONTH, Millitons, Seconds
from sim.crew import complement
from sim.estate import navy
from sim.flight import frontier_fuel, intercept, stations
from sim.money import finance
from sim.money.journal import Charge, funds_for
from sim.people.duty import Assignment
from sim.ships import consumption, damage
from sim.ships.berth import NotDocked
from sim.ships.fitting import fitting, hold_room
from sim.ships.stores import Tank
from sim.worlds import atlas, charts
from sim.worlds.charts import ChartedSystem
from sim.worlds.ephemeris import Motion, ephemeris
from sim.worlds.planets import Body
from sim.worlds.ports import Port


class Adrift(Refusal):
    """The ship is in empty space, and the step needs a system."""


class FuelShort(Refusal):
    needed_millitons: Millitons
    aboard_millitons: Millitons
    shortfall_millitons: Millitons


def next_naval_payday(ship: Ship) -> Seconds | None:
    """Return when the navy next tops up a ship's credit, or None if it is not the navy's."""
    if ship.title is not Title.INSTITUTION_OWNED:
        return None
    captain = Captain.get_by_id(ship.captain_id)
    return captain.payday if navy.issued_command(captain) is ship else None


class ProjectedShip:
    """A ship's place, stores and funds as they will be at some point of a plan."""

    def __init__(self, ship: Ship, now: Seconds) -> None:
        plan = FlightPlan.get_by_id(ship.id)
        self.ship = ship
        self.began = now
        """The real game time at which the projection starts. `now` is the projected time."""
        self.spec = fitting(ship)
        self.hits = ship.hits
        self.souls = ship.souls
        self._assignments: dict[str, Assignment] = {}

        self.now = now
        self.due = plan.due or now
        """The time at which the step under way ends."""
        self.system_id = ship.system_id
        self.position = ship.position
        self.station = ship.station
        self.trajectory: Trajectory | None = next(iter(plan.trajectory), None)
        self.exact = ship.phase is not Phase.JUMP
        """Whether the projected time is certain. It is not after a Jump, whose length is rolled."""
        self.courses = plan.courses
        self.bad_plot = plan.bad_plot
        self.turnaround_at = ship.turnaround_at
        self.docked = ship.phase is Phase.DOCKED
        self.berthed_at = ship.berthed_at
        self.berth_paid = ship.berth_paid
        self.tank = consumption.tank_at(ship, now)
        self.provisions = consumption.provisions_at(ship, now)
        self.room = hold_room(ship)
        self.funds = funds_for(ship)
        self.payday = next_naval_payday(ship)
        self.may_wait_for_payday = False
        """Whether the plan may wait at a port on the way for the navy to top up its credit."""

        self.charges: tuple[Charge, ...] = ()
        self.refined_burnt: Millitons = 0
        self.unrefined_burnt: Millitons = 0
        self.meals = 0
        self.misjump_chances: tuple[float, ...] = ()
        self.delay_chances: tuple[float, ...] = ()
        self.burns_unrefined = False
        """Whether the last projected Jump burns any unrefined fuel."""

    def copy(self) -> ProjectedShip:
        """Return a shallow copy. Previews make many, and `copy.copy` takes four times as long."""
        copied = object.__new__(type(self))
        copied.__dict__ = self.__dict__.copy()
        return copied

    def charted(self, system_id: int) -> ChartedSystem:
        return known.entry_for(self.ship.captain_id, system_id, self.began)

    @property
    def here(self) -> ChartedSystem:
        """Return the chart's entry for the ship's system, or raise `Adrift` in empty space."""
        if self.system_id is None:
            raise Adrift
        return self.charted(self.system_id)

    def body(self, name: str) -> Body:
        assert self.here.surveyed
        return ephemeris(atlas.system(self.here.id)).body(name)

    @property
    def port(self) -> Port:
        """Return the port where the ship is docked. An unsurveyed one is taken to offer nothing."""
        if not self.docked:
            raise NotDocked
        return self.here.port or charts.NO_PORT

    @property
    def thrust(self) -> float:
        return damage.effective_thrust(self.spec.thrust, self.hits)

    def check_can_fly(self) -> None:
        damage.effective_thrust(self.spec.thrust, self.hits)

    @property
    def refines_safely(self) -> bool:
        """Return whether the ship can refine with no risk of a mishap, and so may do it unasked."""
        with suppress(Refusal):
            safe = not frontier_fuel.mishap_chance(self.refiner.dm)
            return safe and self.spec.processor_tons > 0
        return False

    @property
    def refiner(self) -> Assignment:
        return self.assignment_for("engineer", "EDU", "engineer_power")

    def assignment_for(self, duty: str, characteristic: str, skill: str) -> Assignment:
        """Return who does a duty at the start of the projection, or refuse if nobody can."""
        if skill not in self._assignments:
            self._assignments[skill] = complement.on_duty(
                self.ship, duty, characteristic, skill, self.began
            )
        return self._assignments[skill]

    def check_complement(self) -> None:
        """Refuse unless the crew fill the positions that this port holds a ship to."""
        complement.check_departure(self.ship, self.port.personnel)

    def is_at(self, station: Station) -> bool:
        return self.system_id is not None and self.station == station and not self.trajectory

    @property
    def motion(self) -> Motion:
        if self.trajectory:
            return intercept.motion_on(self.trajectory, self.now)
        offset = stations.offset_of(self.here, self.station, self.spec.thrust)
        return stations.motion_at(atlas.system(self.here.id), self.station.body, offset, self.now)

    def flight_to(self, station: Station) -> Trajectory:
        offset = stations.offset_of(self.here, station, self.spec.thrust)
        return stations.flight_to(
            atlas.system(self.here.id),
            self.motion,
            station.body,
            offset=offset,
            thrust=self.thrust,
            now=self.now,
        )

    @property
    def jump_locus(self) -> Station:
        """Return the station from which the ship would Jump. In mid-flight, it may lie behind."""
        side = self.station.side
        if side is StationSide.NORTH or (side is StationSide.SOUTH and not self.trajectory):
            return self.station
        if not self.trajectory:
            return Station(StationSide.NORTH, self.station.body)
        near = ephemeris(atlas.system(self.here.id)).nearest_planet(self.motion.position, self.now)
        bodies = "", self.station.body, "" if near.is_primary else near.name
        return min((Station(StationSide.NORTH, body) for body in bodies), key=self.seconds_to)

    def seconds_to(self, station: Station) -> Seconds:
        if self.is_at(station):
            return 0
        if self.trajectory and station == self.station:
            return self.trajectory.began + self.trajectory.seconds - self.now
        if self.exact or station.body != self.station.body:
            return self.flight_to(station).seconds
        ends = self.station, station
        km = sum(stations.standoff_km(self.here, end, self.spec.thrust) for end in ends)
        return intercept.travel_seconds(km, self.thrust)

    def pay(self, kind: TransactionKind, amount: int) -> None:
        if amount:
            self.funds = self.funds.after(Charge(kind, amount))
            self.charges += (Charge(kind, amount),)

    def check_fuel(self, amount: Millitons) -> None:
        """Raise `FuelShort` unless this much fuel is aboard."""
        if amount > self.tank.fuel:
            raise FuelShort(amount, self.tank.fuel, amount - self.tank.fuel)

    def burn_to(self, tank: Tank) -> None:
        """Replace the tank with an emptier one, and count the difference as burnt."""
        self.refined_burnt += self.tank.refined - tank.refined
        self.unrefined_burnt += self.tank.unrefined - tank.unrefined
        self.tank = tank

    def pass_time(self, seconds: Seconds) -> None:
        """Advance the time, using up fuel and food.

        At a berth the power plant is shut down, and only the captain eats from the stores.
        """
        if not self.docked:
            self.burn_to(self.tank.after_running(self.spec.power_millitons_per_week, seconds))
        days = (self.now + seconds) // DAY - self.now // DAY
        meals = min(self.provisions, days * (1 if self.docked else self.souls))
        self.meals += meals
        self.provisions -= meals
        self.now += seconds
        while self.payday is not None and self.payday <= self.now:
            # The month's upkeep comes out of the credit that the navy has just topped up.
            upkeep = Charge(TransactionKind.UPKEEP, finance.monthly_upkeep(self.ship.price))
            self.funds = navy.after_payday(self.ship, self.funds).after(upkeep)
            self.payday += MONTH
