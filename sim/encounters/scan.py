"""The vessels that a ship can find, players included, and what its sensors reveal of them.

Rulebook: Where traffic exists.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from models.damage import DAMAGE
from models.encounters import (
    Contact,
    Fight,
    RemovedVessel,
    VesselRole,
    player_ships_berthed,
    player_ships_in_space,
)
from models.flight import Station, StationSide, Trajectory, Vector
from models.people import Captain, people_aboard
from models.ships import FlightPlan, Phase, Ship
from sim.combat import vessel
from sim.combat.rules import BANDS, DISTANT
from sim.combat.vessel import VesselStats
from sim.contacts import background, sensors
from sim.core.dice import Dice
from sim.core.units import DAY, Credits, Seconds
from sim.core.universe import Universe
from sim.flight import intercept, stations
from sim.flight_plans.filed import filed
from sim.flight_plans.projection import ProjectedShip
from sim.people.duty import is_fit
from sim.ships.catalogue import all_ships, catalogue_ship
from sim.ships.construction.calculator import Specification, work_out
from sim.ships.construction.design import Design
from sim.ships.fitting import fitting

SOLUTION_KM = 36_000_000
"""The range, two light minutes, at which a ship away from the port and loci is tracked."""
REACH_KM = BANDS[DISTANT].km_min
"""The range within which one ship can engage another."""


class PlayerShip(NamedTuple):
    """Another player's ship, read as a plain tuple because a system may hold very many."""

    ship_id: int
    name: str
    class_name: str
    phase: str
    peril: str
    station: Station
    packed_trajectory: str

    @property
    def trajectory(self) -> Trajectory | None:
        return next(iter(FlightPlan.trajectory.python_value(self.packed_trajectory)), None)

    def is_posted(self, post: Station) -> bool:
        """Return whether the ship is at rest at a station."""
        return self.phase != Phase.TRANSFER and background.post_of(self.station) == post


@lru_cache(4096)
def _station(packed: str) -> Station:
    return msgspec.json.decode(packed, type=Station)


@lru_cache(4096)
def _transponder(secret: bytes, ship_id: int) -> str:
    return Dice(secret, "stream", "transponder", ship_id).code(background.CODE_LENGTH)


def contact_of(universe: Universe, ship: Ship | PlayerShip) -> Contact:
    ship_id = ship.id if isinstance(ship, Ship) else ship.ship_id
    return Contact(
        code=_transponder(universe.secret, ship_id),
        name=ship.name,
        calling=VesselRole.CAPTAIN,
        declared=ship.class_name,
        station=ship.station,
        berthed=ship.phase == Phase.DOCKED,
        ship_id=ship_id,
    )


@lru_cache(1024)
def _build(packed: str) -> VesselStats:
    design = msgspec.json.decode(packed, type=Design)
    return vessel.build_of(design, work_out(design))


def own_build(ship: Ship) -> VesselStats:
    """Return the combat figures of a player's ship."""
    return _build(ship.design)


def build_of(contact: Contact) -> VesselStats:
    """Return a contact's true combat figures, whatever sensors show."""
    if contact.ship_id:
        return own_build(Ship.get_by_id(contact.ship_id))
    return vessel.build_of_class(contact.class_id)


def spec_of(contact: Contact) -> Specification:
    """Return the true figures of a contact's design, whatever sensors show."""
    if contact.ship_id:
        return fitting(Ship.get_by_id(contact.ship_id))
    return catalogue_ship(contact.class_id).spec


def value_of(contact: Contact) -> Credits:
    return spec_of(contact).price_credits


def apparent_value(universe: Universe, ship: Ship, contact: Contact) -> Credits:
    """Return a contact's price if it is identified, or else that of the class it claims, or 0."""
    if sensed_by(universe, ship, contact) >= vessel.IDENTIFIED:
        return value_of(contact)
    claimed = (each.spec.price_credits for each in all_ships() if each.name == contact.declared)
    return next(claimed, 0)


def is_in_flight(ship: Ship) -> bool:
    return bool(FlightPlan.get_by_id(ship.id).trajectory)


class Positions:
    """The positions of a ship and of the stations in its system, at one moment."""

    def __init__(self, ship: Ship, now: Seconds) -> None:
        self._projected = ProjectedShip(ship, now)
        self._stations: dict[Station, Vector] = {}
        self.own = self._projected.motion.position

    def of_station(self, station: Station) -> Vector:
        if station not in self._stations:
            projected = self._projected.copy()
            projected.station, projected.trajectory = station, None
            self._stations[station] = projected.motion.position
        return self._stations[station]

    def tracks(self, other: PlayerShip) -> bool:
        """Return whether another ship is near enough to track, or is at the port or a locus."""
        if path := other.trajectory:
            there = intercept.motion_on(path, self._projected.now).position
        elif other.station.body or other.station.side is StationSide.PRIVATE:
            there = self.of_station(other.station)
        else:
            return True
        return math.dist(self.own, there) <= SOLUTION_KM


def km_apart(ship: Ship, other: Ship, now: Seconds) -> float:
    return math.dist(
        ProjectedShip(ship, now).motion.position, ProjectedShip(other, now).motion.position
    )


def ship_with(contact: Contact) -> Ship | None:
    """Return the player's ship that gives a contact its exact position, or None.

    That is the contact itself, or else a ship in the fight that a background vessel is in.
    """
    if contact.ship_id:
        return Ship.get_by_id(contact.ship_id)
    if (removed := RemovedVessel.find(contact.code)) is None or removed.fight_id is None:
        return None
    present = (c.contact for c in Fight.get_by_id(removed.fight_id).combatants if not c.settled)
    return next((Ship.get_by_id(each.ship_id) for each in present if each.ship_id), None)


def place_of(ship: Ship, now: Seconds) -> Station:
    """Return where a ship is, or is bound, as a station that is the same point for any ship.

    A published locus is not, since its distance depends on thrust.
    """
    station = ship.station
    if station.body or station.side not in stations.LOCI:
        return station
    projected = ProjectedShip(ship, now)
    offset = stations.offset_of(projected.here, station, projected.spec.thrust)
    return Station(station.side, offset_km=offset)


def place_for(ship: Ship, other: Ship, now: Seconds) -> Station:
    """Return the station to which one ship must fly to be where another is, or is bound."""
    alike = fitting(ship).thrust == fitting(other).thrust
    return other.station if alike else place_of(other, now)


def _is_in_same_system(ship: Ship, other: Ship) -> bool:
    return other.system_id == ship.system_id and other.phase is not Phase.RESCUE


def is_in_sensor_range(ship: Ship, contact: Contact, now: Seconds) -> bool:
    """Return whether a contact is at the same post as the ship, or else very near it."""
    if (other := ship_with(contact)) is None:
        return is_alongside(ship, contact, now)
    if not _is_in_same_system(ship, other):
        return False
    at_rest = not (is_in_flight(ship) or is_in_flight(other))
    if at_rest and background.post_of(ship.station) == background.post_of(other.station):
        return True
    return km_apart(ship, other, now) <= REACH_KM


def is_alongside(ship: Ship, contact: Contact, now: Seconds) -> bool:
    """Return whether a ship can engage a contact without flying to it.

    A player's ship or a wreck must really be within reach. A background vessel has no exact
    position, and is within reach of any ship at rest at its post.
    """
    if (other := ship_with(contact)) is None:
        if is_in_flight(ship):
            return False
        if not contact.wrecked:
            return background.post_of(ship.station) == contact.station
        positions = Positions(ship, now)
        return math.dist(positions.own, positions.of_station(contact.station)) <= REACH_KM
    if not _is_in_same_system(ship, other):
        return False
    at_rest = not (is_in_flight(ship) or is_in_flight(other))
    if at_rest and ship.station == place_for(ship, other, now):
        return True
    return km_apart(ship, other, now) <= REACH_KM


def in_space(ship: Ship) -> list[PlayerShip]:
    """Return the other players' ships in this system that are neither docked nor being rescued."""
    rows = player_ships_in_space(ship.system_id) if ship.system_id else ()
    return list(_others(ship, rows))


def _others(ship: Ship, rows: Iterable[tuple[Any, ...]]) -> Iterator[PlayerShip]:
    """Yield the ships in these rows, except this one and any whose stored station is corrupt."""
    for ship_id, name, class_name, phase, peril, packed_station, trajectory in rows:
        try:
            station = _station(packed_station)
        except DAMAGE:
            continue
        if ship_id != ship.id:
            yield PlayerShip(
                ship_id=ship_id,
                name=name,
                class_name=class_name,
                phase=phase,
                peril=peril,
                station=station,
                packed_trajectory=trajectory,
            )


def is_sound(ship_id: int) -> bool:
    """Return whether every record that an encounter with a player's ship reads is intact."""
    try:
        ship, plan = Ship.get_by_id(ship_id), FlightPlan.get_by_id(ship_id)
        own_build(ship)
        filed(plan)
        rows = ship, plan, Captain.get_by_id(ship.captain_id), *people_aboard(ship_id)
    except DAMAGE:
        return False
    return all(row.is_sound for row in rows)


def tracked(universe: Universe, ship: Ship) -> Iterator[Contact]:
    """Yield the other players in space whom the ship can track, those at its station first."""
    if others := in_space(ship):
        post, positions = background.post_of(ship.station), Positions(ship, universe.now)
        others.sort(key=lambda other: not other.is_posted(post))
        for other in others:
            with suppress(*DAMAGE):
                if positions.tracks(other):
                    yield contact_of(universe, other)


def berthed(universe: Universe, ship: Ship) -> Iterator[Contact]:
    rows = player_ships_berthed(ship.system_id) if ship.system_id else ()
    return (contact_of(universe, other) for other in _others(ship, rows))


def background_vessels(universe: Universe, ship: Ship) -> list[Contact]:
    if ship.system_id is None:
        return []
    post = None if is_in_flight(ship) else background.post_of(ship.station)
    return background.in_system(universe, ship.system_id, ship.captain_id, post)


def contacts(universe: Universe, ship: Ship) -> Iterator[Contact]:
    """Yield every vessel that the ship can find. Players come last, since they may be many."""
    yield from background_vessels(universe, ship)
    yield from tracked(universe, ship)
    yield from berthed(universe, ship)


def sense(universe: Universe, observer: Contact, contact: Contact) -> int:
    """Return the observer's sensor total for a contact. The roll is the same all day."""
    dm = build_of(observer).sensor_dm + sensors.size_dm(build_of(contact).tons)
    dm += build_of(contact).fittings.sensing_dm
    if observer.ship_id:
        dm += sensors.HIT_DM * Ship.get_by_id(observer.ship_id).hits.get("sensors", 0)
        people = filter(
            is_fit, people_aboard(observer.ship_id) if universe.rules.house_rules else ()
        )
        dm += max((person.skills.get("electronics", 0) for person in people), default=0)
    return universe.stream("sensors", observer.code, contact.code, universe.now // DAY).roll(2) + dm


def sensed_by(universe: Universe, ship: Ship, contact: Contact) -> int:
    return sense(universe, contact_of(universe, ship), contact)


def outlook(universe: Universe, ship: Ship, contact: Contact) -> sensors.Outlook:
    return sensors.outlook(own_build(ship), build_of(contact), sensed_by(universe, ship, contact))
