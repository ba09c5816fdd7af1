"""Turn a weapon's damage into hits on a vessel. Rulebook: Damage, capture, and loss."""

from collections import Counter

from msgspec import Struct

from sim.combat import rules
from sim.combat.rules import WEAPONS
from sim.combat.vessel import Battle, CombatLogEntry, Status, Vessel
from sim.core.dice import Dice
from sim.core.units import HOUR, KILOSECOND, MILLITONS_PER_TON, Millitons
from sim.ships.damage import DESTROYED_AT, kind_of

LETHAL_CREW_ROLL = 9
"""The lowest roll at which a crew hit kills one of a computer crew: it does 4D6, or hits all."""


class TurnLosses(Struct):
    """A turn's harm to a vessel's people, fuel and cargo, which a `Battle` does not track."""

    crew_hits: list[bool] = []
    """An entry for each hit on the crew, which is True if the hit was radiation."""
    fuel_leaked: Millitons = 0
    fuel_lost_percents: list[int] = []
    cargo_lost_percents: list[int] = []


class TurnRecord:
    """The log entries, losses and boarding rounds of one turn, collected as it is resolved."""

    def __init__(self, battle: Battle, dice: Dice) -> None:
        self.battle, self.dice = battle, dice
        self.losses = [TurnLosses() for _ in battle.vessels]
        self.boarding_rounds: list[tuple[int, int, bool]] = []
        """The attacker, the defender, and whether the attacker won."""
        self._counts: Counter[tuple[int, str, int, str]] = Counter()

    def note(self, actor: int, what: str, target: int, detail: str = "", count: int = 1) -> None:
        """Add an event to the turn's log, where identical events are counted together."""
        self._counts[actor, str(what), target, str(detail)] += count

    def log_entries(self) -> list[CombatLogEntry]:
        return [
            CombatLogEntry(
                turn=self.battle.turn,
                actor=actor,
                what=what,
                target=target,
                detail=detail,
                count=count,
            )
            for (actor, what, target, detail), count in self._counts.items()
        ]

    def end(self, index: int, status: Status, victor: int | None = None) -> None:
        """Take a vessel out of the fight, unless it is already out."""
        vessel = self.battle.vessels[index]
        if vessel.is_fighting:
            vessel.status, vessel.victor = status, victor
            self.note(index, status, index if victor is None else victor)


def strike(
    record: TurnRecord, source: int, target: int, weapon: str, damage: int, *, radiation: bool
) -> None:
    """Apply a weapon's damage: subtract armor, then roll a location for each group of hits."""
    vessel, meson = record.battle.vessels[target], "meson" in WEAPONS[weapon].traits
    groups = rules.hit_groups(WEAPONS[weapon].penetrating(damage, vessel.left("armor")))
    vessel.struck += sum(groups)
    record.note(source, "penetrated" if groups else "glanced", target)
    for hits in groups:
        column = rules.column_for(
            vessel.build.tons, vessel.left("hull"), meson, record.battle.house_rules
        )
        place = _installation(vessel, rules.location(column, record.dice.roll(2)), record.dice)
        for _ in range(hits):
            hit(record, source, target, place)
    if groups and radiation:
        _crew_hit(record, source, target, radiation=True)


def _installation(vessel: Vessel, place: str, dice: Dice) -> str:
    if place == "weapon_mount" and vessel.build.mounts:
        return f"weapon_mount_{dice.between(1, len(vessel.build.mounts))}"
    return place


def hit(record: TurnRecord, source: int, target: int, place: str) -> None:
    """Apply one hit to a place on the target, with its effects on crew, fuel and cargo."""
    vessel = record.battle.vessels[target]
    if place == "crew":
        return _crew_hit(record, source, target, radiation=False)
    place = _overflow(vessel, place)
    if place == "structure" and not vessel.left(place):
        return None
    vessel.hits[place] = taken = vessel.hits.get(place, 0) + 1
    record.note(source, "damaged", target, place)
    losses, roll = record.losses[target], record.dice.roll
    match place, taken:
        case "structure", _ if not vessel.left("structure"):
            record.end(target, Status.DESTROYED, source)
        case ("power_plant", 2) | ("bridge", 1):
            _crew_hit(record, source, target, radiation=place == "power_plant")
        case "fuel", 2 | 3:
            losses.fuel_lost_percents.append(100 if taken == DESTROYED_AT else 10 * roll())
        case "hold", _:
            losses.cargo_lost_percents.append(100 if taken == DESTROYED_AT else 10 * roll())
    return None


def _overflow(vessel: Vessel, place: str) -> str:
    """Return the place that takes a hit: hull or structure if `place` is missing or used up."""
    if place == "armor":
        place = place if vessel.left(place) else "hull"
    elif place not in ("hull", "structure") and (
        place not in vessel.build.installations or vessel.hits.get(place, 0) >= DESTROYED_AT
    ):
        to_hull = kind_of(place) in rules.OVERFLOWS_TO_HULL and not _is_bay(vessel, place)
        place = "hull" if to_hull else "structure"
    return "structure" if place == "hull" and not vessel.left(place) else place


def _is_bay(vessel: Vessel, place: str) -> bool:
    number = place.removeprefix("weapon_mount_")
    return number.isdecimal() and "bay" in WEAPONS[vessel.build.mounts[int(number) - 1][0]].traits


def _crew_hit(record: TurnRecord, source: int, target: int, radiation: bool) -> None:
    vessel = record.battle.vessels[target]
    record.note(source, "damaged", target, "crew")
    if not vessel.complement:
        record.losses[target].crew_hits.append(radiation)
    elif record.dice.roll(2) >= LETHAL_CREW_ROLL:
        vessel.casualties = min(vessel.complement, vessel.casualties + 1)


def leak(record: TurnRecord, index: int) -> None:
    """Leak a turn's fuel from a holed tank, at 1D6 tons an hour."""
    if record.battle.vessels[index].uncovered("fuel"):
        record.losses[index].fuel_leaked += (
            record.dice.roll() * MILLITONS_PER_TON * KILOSECOND // HOUR
        )
