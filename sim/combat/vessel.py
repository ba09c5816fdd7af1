"""A fight as it stands between turns."""

import enum
from collections.abc import Iterator
from functools import lru_cache
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from sim.combat import rules
from sim.combat.rules import TASKS, WEAPONS, Action, Reaction
from sim.people.duty import team_dm
from sim.ships import damage
from sim.ships.catalogue import catalogue_ship
from sim.ships.construction import parts
from sim.ships.construction.calculator import Specification
from sim.ships.construction.design import Design

USUAL_THRESHOLD = 70
COMPUTER_THRESHOLD = 55
USUAL_HOPE, COMPUTER_HOPE = 20, 50
"""A hired crew gives up its owner's ship sooner than a captain's controller gives up their own."""
IDENTIFIED = 10
"""The least sensor total that tells a vessel's class."""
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
"""By duty. The captain may fill any."""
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
    """Driving the enemy off is enough."""
    CAPTURE = "capture"
    """The same, but it closes in, and spares a prize that its guns would destroy."""
    ESCAPE = "escape"


class VesselStats(Struct, frozen=True):
    tons: int
    thrust: int
    hull: int
    structure: int
    armor: int
    sensor_dm: int
    mounts: tuple[tuple[str, ...], ...]
    screens: tuple[str, ...]
    installations: tuple[str, ...]

    @property
    def weapons(self) -> int:
        return sum(map(len, self.mounts))

    @property
    def power(self) -> int:
        return self.tons // 10 + 75 * self.thrust + 20 * self.armor + 250 * self.weapons


def build_of(design: Design, spec: Specification) -> VesselStats:
    turrets = [each.weapons for each in design.mounts if each.weapons for _ in range(each.count)]
    bays = [(name,) for name, bays in design.bays.items() for _ in range(bays)]
    plating = spec.hull_points, spec.structure_points, spec.armor_points
    fitted = (*turrets, *bays), tuple(design.screens), spec.installations
    return VesselStats(spec.hull_tons, spec.thrust, *plating, spec.sensor_dm, *fitted)


@lru_cache(128)
def build_of_class(class_id: str) -> VesselStats:
    ship = catalogue_ship(class_id)
    return build_of(ship.design, ship.spec)


class CrewUnit(Struct, frozen=True):
    """A person, or a team. Each has one action a turn, but a team of gunners mans a mount each."""

    name: str
    stations: tuple[str, ...]
    dms: dict[str, int]
    """By task."""
    positions: int = 1
    screens: int = 0
    """Its level of Gunner (Screens), which adds to what a screen stops."""

    @property
    def is_captain(self) -> bool:
        return "captain" in self.stations


class Order(Struct, frozen=True):
    target: int
    actions: tuple[Action, ...] = ()
    reactions: tuple[Reaction, ...] = tuple(Reaction)


class Decision(Struct, frozen=True):
    """The controller's."""

    order: Order
    win: float
    """The chance that it is left with no enemy, if it fights on to the end."""
    capture: float
    """Of taking the enemy whole, if it tries to."""
    escape: float
    """The chance of keeping the ship, if it runs."""
    pursues: bool


class Vessel(Struct):
    name: str
    side: int
    build: VesselStats
    hands: list[CrewUnit]
    ammunition: dict[str, int]
    hits: dict[str, int] = {}
    cover: dict[str, int] = {}
    """Battlefield repairs."""
    initiative: int = rules.LATE_INITIATIVE
    attack_dm: int = 0
    """Of a quirk."""
    status: Status = Status.FIGHTING
    victor: int | None = None
    objective: Objective = Objective.DEFEAT
    threshold: int = COMPUTER_THRESHOLD
    least_hope: int = COMPUTER_HOPE
    """Below this percent chance of keeping the ship, by flight or fight, the crew come first."""
    order: Order | None = None
    advice: Decision | None = None
    """A player's, for the turn in hand, so that the controller does what the screen said."""
    joined: int = 1
    """The turn."""
    shots: int = 0
    """The most that it has been seen to fire in one turn."""
    struck: int = 0
    """The hits that it has been seen to take."""
    claims: str = ""
    """The class that its transponder gives, unless it began the fight and so is not believed."""
    jump_number: int = 0
    """Of the Jump that it could escape by, if it is clear of every zone."""
    complement: int = 0
    """Of a computer crew. A player's people are rows, and their hands are renewed each turn."""
    casualties: int = 0
    ranges: dict[int, int] = {}
    sensed: dict[int, int] = {}
    """The sensor total for each enemy."""
    inspected: list[int] = []
    evasion: int = 0
    """This lasts until its next activation, as do the next four."""
    targeting: int = 0
    jamming: int | None = None
    """Its operator's total."""
    plotted: bool = False
    fleeing: bool = False
    offered_surrender: int = 0
    """For how many turns running."""

    @property
    def is_fighting(self) -> bool:
        return self.status is Status.FIGHTING

    @property
    def is_aggressor(self) -> bool:
        """Side 0 began the fight."""
        return not self.side

    def uncovered(self, name: str) -> int:
        return max(0, self.hits.get(name, 0) - self.cover.get(name, 0))

    def left(self, plating: str) -> int:
        """Of its hull, structure or armor."""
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

    @property
    def crew(self) -> list[CrewUnit]:
        return [] if self.complement and self.casualties >= self.complement else self.hands

    def dm(self, hand: CrewUnit, task: str) -> int:
        sensing = TASKS[task].station == ("sensors",) and self.uncovered("sensors") > 0
        short = team_dm(self.complement - self.casualties, self.complement)
        return hand.dms[task] + rules.DAMAGED_DM * sensing + short

    def mount_dm(self, mount: str) -> int:
        """What the vessel's own condition adds to an attack."""
        impairments = self.uncovered(mount) + (not self.works("bridge"))
        return self.attack_dm + rules.DAMAGED_DM * impairments

    def hits_to_stop(self, name: str) -> int:
        """How many more would leave an installation useless."""
        return next(n for n in count() if not self._after(name, n).works(name))

    def hits_to_strand(self) -> int:
        return next(n for n in count() if not self._after("maneuver_drive", n).thrust)

    def _after(self, name: str, more: int) -> Vessel:
        return replace(self, hits=self.hits | {name: self.hits.get(name, 0) + more})

    def best_dm(self, task: str, station: str) -> int | None:
        manned = (hand for hand in self.crew if station in hand.stations or hand.is_captain)
        return max((self.dm(hand, task) for hand in manned), default=None)

    def round_for(self, weapon: str) -> str | None:
        """The ammunition that it would fire next: empty if it needs none, None if there is none."""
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
    """`skill` is its crew's whole DM on every task."""
    spec, dms = catalogue_ship(class_id).spec, dict.fromkeys(TASKS, skill)
    hands = [
        CrewUnit(role, (STATIONS[role],), dms, n, skill)
        for role, n in spec.crew.items()
        if role in STATIONS
    ]
    hands.append(CrewUnit("captain", ("captain",), dms))
    build, complement = build_of_class(class_id), sum(spec.crew.values())
    return Vessel(name, side, build, hands, dict(spec.ammunition), complement=complement)


class Missile(Struct, frozen=True):
    source: int
    target: int
    weapon: str
    round: str
    needs: int
    strikes: int
    """The turn."""


class Boarding(Struct):
    attacker: int
    defender: int
    edge: int = 0
    """The attacker's, from the last round."""


class CombatLogEntry(Struct, frozen=True, array_like=True):
    turn: int
    actor: int
    what: str
    target: int
    detail: str
    count: int


class Battle(Struct):
    house_rules: bool
    turn: int = 1
    """The one that orders are being taken for."""
    vessels: list[Vessel] = []
    missiles: list[Missile] = []
    boardings: list[Boarding] = []
    deeds: list[CombatLogEntry] = []

    def join(self, vessel: Vessel, band: int = rules.SHORT) -> int:
        index, vessel.joined = len(self.vessels), self.turn
        for other, each in enumerate(self.vessels):
            if each.side != vessel.side:
                vessel.ranges[other] = each.ranges[index] = band
        if index > 1:
            self.deeds.append(CombatLogEntry(self.turn, index, "joined", index, "", 1))
        self.vessels.append(vessel)
        return index

    def enemies(self, index: int) -> list[int]:
        """Nearest first."""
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
