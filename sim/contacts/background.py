"""The background vessels in a system. Rulebook: Where traffic exists.

These are the vessels that no player commands. They are computed from the system and the day. One
gets a row only when it enters a fight or is removed from traffic.
"""

import math
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from models.careers import Goods
from models.encounters import Contact, RemovedVessel, VesselRole
from models.flight import Station, StationSide
from models.trade import Task, TaskKind, TaskState, open_tasks
from models.worlds import System
from sim.contacts.security import Policing, policing_of
from sim.core.cache import derived
from sim.core.dice import Dice
from sim.core.units import DAY, MILLITONS_PER_TON
from sim.core.universe import Universe
from sim.flight.stations import ARRIVAL, DEPARTURE, LOCI, PORT
from sim.people.traits import person_names
from sim.ships.catalogue import CatalogueShip, ShipLine, all_ships, catalogue_ship
from sim.ships.names import vessel_name
from sim.trade.commodities import COMMODITIES
from sim.traffic import services
from sim.traffic.lanes import daily_departures
from sim.worlds import atlas
from sim.worlds.ephemeris import ephemeris
from sim.worlds.planets import BodyKind

CODE_LENGTH = 6
STAY_DAYS = 4, 7
AT_PORT, AT_LOCI = 55, 30
"""The percentages of local traffic at the port and at the Jump loci. The rest is at bodies."""
POLICE_PERCENT, NAVY_PERCENT = 12, 8
ONE_RUNNER_IN, ONE_FUGITIVE_IN, ONE_HOSPITAL_IN = 6, 8, 4
_CLASSES = {
    VesselRole.MERCHANT: ((ShipLine.TRADER, ShipLine.LINER, ShipLine.MINER, ShipLine.SCOUT), 1000),
    VesselRole.PIRATE: ((ShipLine.PRIVATEER,), 400),
    VesselRole.POLICE: ((ShipLine.WARSHIP,), 400),
    VesselRole.NAVY: ((ShipLine.WARSHIP,), 3000),
}
"""The lines of ship that each role flies, and its largest hull in tons."""
_COMMON_GOODS = tuple(each for each in COMMODITIES.values() if each.common)


@cache
def _classes(role: VesselRole) -> tuple[CatalogueShip, ...]:
    lines, most_tons = _CLASSES[role]
    fit = (ship for ship in all_ships() if ship.line in lines and ship.spec.hull_tons <= most_tons)
    return tuple(sorted(fit, key=lambda ship: (ship.spec.hull_tons, ship.id)))


def _vessel(dice: Dice, role: VesselRole, station: Station, leaves: int) -> Contact:
    # The lower of two draws, since small hulls are commoner.
    classes = _classes(role)
    ship = classes[min(dice.below(len(classes)), dice.below(len(classes)))]
    declared = dice.pick(_classes(VesselRole.MERCHANT)) if role is VesselRole.PIRATE else ship
    return Contact(
        code=dice.code(CODE_LENGTH),
        name=vessel_name(dice),
        calling=role,
        class_id=ship.id,
        declared=declared.name,
        station=station,
        leaves=leaves,
        skill=dice.below(2) + (role is VesselRole.NAVY),
        hospital=ship.line is ShipLine.LINER and not dice.below(ONE_HOSPITAL_IN),
    )


def _station(dice: Dice, system_id: int) -> Station:
    roll = dice.below(100)
    if roll < AT_PORT:
        return PORT
    if roll >= AT_PORT + AT_LOCI:
        sources = ephemeris(atlas.system(system_id)).sources()
        if bodies := [body.name for body in sources if not body.is_primary]:
            return Station(body=dice.pick(bodies))
    return dice.pick((ARRIVAL, DEPARTURE))


def _role(dice: Dice, policing: Policing, berthed: bool) -> VesselRole:
    roll, pirates = dice.below(100), 0 if berthed else max(0, 80 - policing.security) // 3
    if roll < POLICE_PERCENT + NAVY_PERCENT and policing.law:
        return VesselRole.POLICE if roll < POLICE_PERCENT else VesselRole.NAVY
    return VesselRole.PIRATE if roll >= 100 - pirates else VesselRole.MERCHANT


@derived()
def _arrivals(universe: Universe, system_id: int, day: int) -> tuple[tuple[int, Contact], ...]:
    """Return the local vessels that arrive on a day, each with its time of arrival.

    Their number grows as the square root of departures, or a busy port would hold hundreds.
    """
    dice, policing = universe.stream("local traffic", system_id, day), policing_of(system_id)
    rate = math.sqrt(daily_departures(atlas.system(system_id).profile)) / 2
    found = []
    for _ in range((int(rate * 1000) + dice.below(1000)) // 1000):
        arrives, station = day * DAY + dice.below(DAY), _station(dice, system_id)
        role = _role(dice, policing, station == PORT)
        vessel = _vessel(dice, role, station, arrives + dice.between(*STAY_DAYS) * DAY)
        civil = station != PORT and role in (VesselRole.MERCHANT, VesselRole.PIRATE)
        vessel = replace(
            vessel,
            berthed=station == PORT and role is not VesselRole.POLICE,
            runner=civil and not vessel.hospital and not dice.below(ONE_RUNNER_IN),
            fugitive=next(person_names(dice)) if civil and not dice.below(ONE_FUGITIVE_IN) else "",
        )
        found.append((arrives, vessel))
    return tuple(found)


def local(universe: Universe, system_id: int) -> list[Contact]:
    """Return the local traffic now in a system, including vessels that have been removed.

    None arrives before the system's first visit. The catalogue's systems count as always visited.
    """
    now, opened = universe.now, System.get_by_id(system_id).visited_at
    if opened is None:
        return []
    since = opened or -math.inf
    days = range(now // DAY - STAY_DAYS[1], now // DAY + 1)
    came = (each for day in days for each in _arrivals(universe, system_id, day))
    return [vessel for arrives, vessel in came if since <= arrives <= now < vessel.leaves]


def scheduled(universe: Universe, system_id: int) -> Iterator[Contact]:
    """Yield the vessels of scheduled services that are in sight at the Jump loci."""
    for seen in services.in_sight(universe, system_id):
        station, leaves = ARRIVAL if seen.inbound else DEPARTURE, seen.edge + services.IN_SIGHT
        dice = universe.stream("scheduled class", *sorted(seen.sailing[:2]), seen.vessel)
        code = universe.stream("sailing", system_id, *seen.sailing).code(CODE_LENGTH)
        vessel = _vessel(dice, VesselRole.MERCHANT, station, leaves)
        yield replace(vessel, code=code, name=seen.vessel, sailing=seen.sailing)


def post_of(station: Station) -> Station:
    """Return the station whose background traffic a ship meets.

    A standard emergence off the primary world counts as at the arrival locus. A locus lies at a
    distance that depends on thrust, and counts as one post at any distance.
    """
    if station.side is StationSide.EMERGED and not station.body:
        return ARRIVAL
    pinned = station.offset_km and station.side in LOCI
    return Station(station.side, station.body) if pinned else station


def picket(universe: Universe, system_id: int, post: Station) -> Contact | None:
    """Return the customs or pirate vessel that waits at a station today, or None.

    A system with no departures has no pickets.
    """
    system, policing, day = atlas.system(system_id), policing_of(system_id), universe.now // DAY
    if not daily_departures(system.profile):
        return None
    role, percent = VesselRole.PIRATE, 0
    if post == ARRIVAL and policing.inspection_percent:
        role, percent = VesselRole.POLICE, policing.inspection_percent
    elif post == ARRIVAL:
        percent = policing.pirates_at_arrival(len(local(universe, system_id)))
    elif post == PORT:
        percent = policing.pirates_at_port
    elif (
        post.side is StationSide.AT and ephemeris(system).body(post.body).kind is BodyKind.GAS_GIANT
    ):
        percent = policing.pirates_at_giant
    dice = universe.stream("picket", system_id, day, post.side, post.body)
    if dice.below(100) >= percent:
        return None
    vessel = _vessel(dice, role, post, (day + 1) * DAY)
    return replace(vessel, declared="") if role is VesselRole.PIRATE else vessel


def bounty_target_of(universe: Universe, task: Task) -> Contact:
    """Return the raider that a combat bounty names, which stays until the Task's deadline."""
    dice = universe.stream("quarry", task.offer)
    return replace(_vessel(dice, VesselRole.PIRATE, DEPARTURE, task.deadline), task_id=task.id)


def bounty_targets(universe: Universe, system_id: int | None, captain_id: int) -> list[Contact]:
    """Return the raiders in a system that the captain's open combat bounties name."""
    return [
        bounty_target_of(universe, task)
        for task in open_tasks(captain_id)
        if (task.kind, task.state) == (TaskKind.COMBAT_BOUNTY, TaskState.AWARDED)
        and task.destination_id == system_id
    ]


def in_system(
    universe: Universe, system_id: int, captain_id: int, post: Station | None
) -> list[Contact]:
    """Return the background vessels that a captain can find.

    A picket is included only if it waits at `post`, which is None for a ship in flight.
    """
    hunted = bounty_targets(universe, system_id, captain_id)
    waiting = filter(None, [picket(universe, system_id, post) if post else None])
    found = *waiting, *hunted, *local(universe, system_id), *scheduled(universe, system_id)
    return [vessel for vessel in found if not has_gone(vessel)]


def has_gone(vessel: Contact) -> bool:
    """Return whether a vessel has been removed from traffic, and is not in a fight."""
    removed = RemovedVessel.find(vessel.code)
    return removed is not None and removed.fight_id is None


def remove_from_traffic(vessel: Contact) -> None:
    """Remove a vessel from traffic. A bounty's raider is put back, to be tried again."""
    removed = RemovedVessel.find(vessel.code) or RemovedVessel.create(id=vessel.code)
    if vessel.task_id:
        removed.delete_instance()
    else:
        removed.fight_id = None


def manifest(universe: Universe, vessel: Contact) -> list[Goods]:
    """Return the cargo that a background vessel carries."""
    dice, hold = universe.stream("manifest", vessel.code), catalogue_ship(vessel.class_id).spec
    tons = hold.cargo_millitons // MILLITONS_PER_TON * dice.between(20, 90) // 100
    goods = dice.pick(_COMMON_GOODS)
    return [Goods(goods.id, tons * MILLITONS_PER_TON, goods.base_credits_per_ton)] if tons else []
