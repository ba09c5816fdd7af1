"""The state of a battle between turns: its vessels, missiles, boardings and log."""

import enum
from collections.abc import Iterator
from functools import lru_cache
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from sim.combat import rules
from sim.combat.fittings import DRONES_DM, Fittings, fittings_of
from sim.combat.rules import TASKS, WEAPONS, Action, Reaction
from sim.core.resolution import TaskRoll
from sim.people.duty import team_dm
from sim.ships import damage
from sim.ships.catalogue import catalogue_ship
from sim.ships.construction import parts
from sim.ships.construction.calculator import Specification
from sim.ships.construction.design import Design

COMPUTER_THRESHOLD = 55
USUAL_HOPE, COMPUTER_HOPE = 20, 50
"""The `Vessel.least_hope` of a player's ship, and of a computer crew, which yields sooner."""
IDENTIFIED = 10
"""The lowest sensor total that reveals a vessel's class."""
ROLLS_KEPT = 100
"""The number of a player's latest rolls that a fight keeps for `why`."""
STATIONS = {
    "pilot": "pilot",
    "navigator": "astrogator",
    "sensors_operator": "sensors",
    "engineer": "engineer",
    "turret_gunner": "gunner",
    "bay_gunner": "gunner",
    "screen_operator": "screens",
    "marine": "marine",
}
"""The combat station for each duty. The captain may fill any station."""
_WORKING = damage.State.SOUND, damage.State.DAMAGED


class Status(enum.StrEnum):
    FIGHTING = "fighting"
    WITHDRAWN = "withdrawn"
    DESTROYED = "destroyed"
    ABANDONED = "abandoned"
    SURRENDERED = "surrendered"
    CAPTURED = "captured"


class Objective(enum.StrEnum):
    DEFEAT = "defeat"
    """Destroy the enemy or drive it off."""
    CAPTURE = "capture"
    """Fight at close range, and board a prize that the guns would destroy."""
    ESCAPE = "escape"


class VesselStats(Struct, frozen=True):
    """The combat figures of a design, before any damage."""

    tons: int
    thrust: int
    hull: int
    structure: int
    armor: int
    sensor_dm: int
    mounts: tuple[tuple[str, ...], ...]
    """The weapons in each turret and bay."""
    screens: tuple[str, ...]
    installations: tuple[str, ...]
    fittings: Fittings = Fittings()

    @property
    def weapons(self) -> int:
        return sum(map(len, self.mounts))

    @property
    def power(self) -> int:
        """Return the combat power, by which the strength of vessels is compared."""
        return self.tons // 10 + 75 * self.thrust + 20 * self.armor + 250 * self.weapons


def build_of(design: Design, spec: Specification) -> VesselStats:
    turrets = [each.weapons for each in design.mounts if each.weapons for _ in range(each.count)]
    bays = [(name,) for name, bays in design.bays.items() for _ in range(bays)]
    return VesselStats(
        tons=spec.hull_tons,
        thrust=spec.thrust,
        hull=spec.hull_points,
        structure=spec.structure_points,
        armor=spec.armor_points,
        sensor_dm=spec.sensor_dm,
        mounts=(*turrets, *bays),
        screens=tuple(design.screens),
        installations=spec.installations,
        fittings=fittings_of(design),
    )


@lru_cache(128)
def build_of_class(class_id: str) -> VesselStats:
    ship = catalogue_ship(class_id)
    return build_of(ship.design, ship.spec)


class CrewUnit(Struct, frozen=True):
    """A person or a team, with one action a turn. In a team of gunners, each mans a mount."""

    name: str
    stations: tuple[str, ...]
    dms: dict[str, int]
    """The unit's DM for each task in `rules.TASKS`."""
    positions: int = 1
    """The number of people in the unit."""
    screens: int = 0
    """The unit's level of Gunner (Screens), which adds to the damage that a screen stops."""

    @property
    def is_captain(self) -> bool:
        return "captain" in self.stations


class Order(Struct, frozen=True):
    target: int
    actions: tuple[Action, ...] = ()
    reactions: tuple[Reaction, ...] = tuple(Reaction)


class Decision(Struct, frozen=True):
    """The order that the controller chose, with its estimates of the odds."""

    order: Order
    win: float
    """The chance that the vessel is left with no enemy, if it fights on to the end."""
    capture: float
    """The chance of capturing the enemy, if the vessel tries to."""
    escape: float
    """The chance of keeping the ship, if it runs."""
    pursues: bool
    """Whether the vessel means to fight, and `win` meets its threshold."""


class CombatRoll(Struct, frozen=True, array_like=True):
    """A roll as one captain may know it. One that is not against a number has a target of 0."""

    turn: int
    rule: str
    weapon: str
    other: int | None
    """The index of the other vessel that the roll concerns, if there is one."""
    faces: tuple[int, ...]
    modifiers: dict[str, int]
    target: int
    outcome: str


class Vessel(Struct):
    name: str
    side: int
    build: VesselStats
    hands: list[CrewUnit]
    ammunition: dict[str, int]
    hits: dict[str, int] = {}
    cover: dict[str, int] = {}
    """The number of hits on each installation that battlefield repairs have covered."""
    initiative: int = rules.LATE_INITIATIVE
    attack_dm: int = 0
    """The attack DM from the ship's worst quirk."""
    status: Status = Status.FIGHTING
    victor: int | None = None
    """The index of the vessel that destroyed or took this one."""
    objective: Objective = Objective.DEFEAT
    threshold: int = COMPUTER_THRESHOLD
    """The lowest percent chance of winning at which the controller fights."""
    least_hope: int = COMPUTER_HOPE
    """The percent chance that flight or fight must offer, or the controller surrenders."""
    order: Order | None = None
    advice: Decision | None = None
    """The controller's decision for a player's turn, kept so that it does what was shown."""
    joined: int = 1
    """The turn in which the vessel joined the battle."""
    shots: int = 0
    """The most shots that the vessel has been seen to fire in one turn."""
    struck: int = 0
    """The number of hits that the vessel has been seen to take."""
    claims: str = ""
    """The id of the class that its transponder gives. An aggressor's is empty: it may lie."""
    jump_number: int = 0
    """The number of the Jump that the vessel could escape by, or 0 if it has none ready."""
    complement: int = 0
    """The size of a computer crew. It is 0 for a player, whose people are database rows."""
    casualties: int = 0
    ranges: dict[int, int] = {}
    """The range band to each enemy, by the enemy's index."""
    sensed: dict[int, int] = {}
    """The sensor total for each enemy, by the enemy's index."""
    inspected: list[int] = []
    # The next five fields last until the vessel's next activation.
    evasion: int = 0
    targeting: int = 0
    jamming: int | None = None
    """The sensor operator's total for electronic warfare, or None if it is not jamming."""
    plotted: bool = False
    fleeing: bool = False
    offered_surrender: int = 0
    """The number of turns in a row in which the vessel has offered to surrender."""
    programs_down: int = 0
    """The number of turns, counting this one, for which radiation has stopped the programs."""
    rolls: list[CombatRoll] = []
    """The latest rolls that the captain knows of. A computer crew keeps none."""

    def keep_roll(
        self,
        turn: int,
        rule: str,
        roll: TaskRoll,
        *,
        weapon: str = "",
        other: int | None = None,
        outcome: str = "",
    ) -> None:
        """Keep a roll for `why`, without its modifiers of 0, and forget the oldest if need be."""
        if self.complement:
            return
        modifiers = {name: dm for name, dm in roll.modifiers.items() if dm}
        outcome = outcome or ("success" if roll.succeeded else "failure")
        kept = CombatRoll(
            turn=turn,
            rule=str(rule),
            weapon=weapon,
            other=other,
            faces=roll.faces,
            modifiers=modifiers,
            target=roll.target,
            outcome=outcome,
        )
        self.rolls = [*self.rolls[1 - ROLLS_KEPT :], kept]

    def has_identified(self, other: int) -> bool:
        return self.sensed.get(other, 0) >= IDENTIFIED

    @property
    def is_fighting(self) -> bool:
        return self.status is Status.FIGHTING

    @property
    def is_aggressor(self) -> bool:
        """Return whether the vessel is on side 0, which began the fight."""
        return not self.side

    def uncovered(self, name: str) -> int:
        """Return the hits on an installation that battlefield repairs have not covered."""
        return max(0, self.hits.get(name, 0) - self.cover.get(name, 0))

    def left(self, plating: str) -> int:
        """Return the points left of the vessel's "hull", "structure" or "armor"."""
        return max(0, int(getattr(self.build, plating)) - self.hits.get(plating, 0))

    def works(self, name: str) -> bool:
        return name not in self.hits or damage.state(name, self.uncovered(name)) in _WORKING

    @property
    def thrust(self) -> float:
        try:
            hits = {name: taken for name in self.hits if (taken := self.uncovered(name))}
            return damage.effective_thrust(self.build.thrust, hits)
        except damage.Disabled:
            return 0

    def _running(self, level: int) -> int:
        return level if level and not self.programs_down and self.works("power_plant") else 0

    @property
    def evade_level(self) -> int:
        """Return the level of Evade that is in effect. It needs thrust."""
        level = self._running(self.build.fittings.evade)
        return level if level and self.thrust else 0

    @property
    def fire_control_level(self) -> int:
        return self._running(self.build.fittings.fire_control)

    @property
    def auto_repair_level(self) -> int:
        """Return the level of Auto-Repair that is in effect. It needs repair drones."""
        return self._running(self.build.fittings.auto_repair) if self.drones_dm else 0

    @property
    def drones_dm(self) -> int:
        return DRONES_DM if self.build.fittings.repair_drones else 0

    @property
    def crew(self) -> list[CrewUnit]:
        """Return the crew units that can act. A computer crew has none once all are casualties."""
        return [] if self.complement and self.casualties >= self.complement else self.hands

    def dm(self, unit: CrewUnit, task: str) -> int:
        """Return a crew unit's DM for a task, allowing for damaged sensors and casualties."""
        dm = unit.dms[task] + team_dm(self.complement - self.casualties, self.complement)
        if TASKS[task].station == ("sensors",) and self.uncovered("sensors") > 0:
            dm += rules.DAMAGED_DM
        return dm

    def mount_dm(self, mount: str) -> int:
        """Return the DM that damage and quirks add to an attack from a mount."""
        impairments = self.uncovered(mount) + (not self.works("bridge"))
        return self.attack_dm + rules.DAMAGED_DM * impairments

    def hits_to_stop(self, name: str) -> int:
        """Return how many more hits would stop an installation from working."""
        return next(n for n in count() if not self._with_more_hits(name, n).works(name))

    def hits_to_strand(self) -> int:
        """Return how many more hits on the maneuver drive would leave no thrust."""
        return next(n for n in count() if not self._with_more_hits("maneuver_drive", n).thrust)

    def _with_more_hits(self, name: str, more: int) -> Vessel:
        return replace(self, hits=self.hits | {name: self.hits.get(name, 0) + more})

    def best_dm(self, task: str, station: str) -> int | None:
        """Return the best DM for a task at a station, or None if nobody can man the station."""
        manned = (unit for unit in self.crew if station in unit.stations or unit.is_captain)
        return max((self.dm(unit, task) for unit in manned), default=None)

    def round_for(self, weapon: str) -> str | None:
        """Return the ammunition that a weapon fires next: "" if it needs none, None if out."""
        if (kind := WEAPONS[weapon].ammunition) is None:
            return ""
        stocked = (name for name, rounds in self.ammunition.items() if rounds)
        fits = (name for name in stocked if kind in (name, parts.AMMUNITION[name].stands_in_for))
        return min(fits, key=lambda name: name != kind, default=None)

    def usable_mounts(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        for number, weapons in enumerate(self.build.mounts if self.works("power_plant") else (), 1):
            if self.works(name := f"weapon_mount_{number}"):
                yield name, weapons


def computer_vessel(name: str, side: int, class_id: str, skill: int) -> Vessel:
    """Return a catalogue ship with a computer crew, whose whole DM on every task is `skill`."""
    spec, dms = catalogue_ship(class_id).spec, dict.fromkeys(TASKS, skill)
    units = [
        CrewUnit(role, (STATIONS[role],), dms, positions=n, screens=skill)
        for role, n in spec.crew.items()
        if role in STATIONS
    ]
    units.append(CrewUnit("captain", ("captain",), dms))
    return Vessel(
        name=name,
        side=side,
        build=build_of_class(class_id),
        hands=units,
        ammunition=dict(spec.ammunition),
        complement=sum(spec.crew.values()),
    )


class Missile(Struct, frozen=True):
    source: int
    target: int
    weapon: str
    round: str
    needs: int
    """The 2D6 roll that the missile needs to hit."""
    strikes: int
    """The turn in which the missile arrives."""


class Boarding(Struct):
    attacker: int
    defender: int
    edge: int = 0
    """The attacker's DM from the last round, which is negative if the attacker lost it."""


class CombatLogEntry(Struct, frozen=True, array_like=True):
    turn: int
    actor: int
    what: str
    target: int
    detail: str
    count: int
    step: int = 0
    """The entry's part of the turn, counted from 1. It is 0 in a fight saved by format 1."""


class Battle(Struct):
    house_rules: bool
    turn: int = 1
    """The turn for which orders are being taken."""
    vessels: list[Vessel] = []
    missiles: list[Missile] = []
    boardings: list[Boarding] = []
    deeds: list[CombatLogEntry] = []
    """The combat log."""

    def join(self, vessel: Vessel, band: int = rules.SHORT) -> int:
        """Add a vessel at `band` from each of its enemies, and return its index.

        Vessels on one side identify themselves to each other.
        """
        index, vessel.joined = len(self.vessels), self.turn
        for other, each in enumerate(self.vessels):
            if each.side != vessel.side:
                vessel.ranges[other] = each.ranges[index] = band
            else:
                vessel.sensed[other] = each.sensed[index] = IDENTIFIED
        if index > 1:
            self.deeds.append(
                CombatLogEntry(
                    turn=self.turn, actor=index, what="joined", target=index, detail="", count=1
                )
            )
        self.vessels.append(vessel)
        return index

    def enemies(self, index: int) -> list[int]:
        """Return the indexes of a vessel's enemies that are still fighting, nearest first."""
        ranges = self.vessels[index].ranges
        return sorted(
            (i for i in ranges if self.vessels[i].is_fighting), key=lambda i: (ranges[i], i)
        )

    def is_grappled(self, index: int) -> bool:
        return any(index in (each.attacker, each.defender) for each in self.boardings)

    @property
    def is_over(self) -> bool:
        sides = {vessel.side for vessel in self.vessels if vessel.is_fighting}
        return len(sides) < 2 or self.turn > rules.MOST_TURNS
