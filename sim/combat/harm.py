"""Turn a weapon's damage into hits on a vessel. Rulebook: Damage, capture, and loss."""

from collections import Counter

from msgspec import Struct

from sim.combat import rules
from sim.combat.fittings import PULSE_TURNS, reflec_armor
from sim.combat.rules import WEAPONS
from sim.combat.vessel import Battle, CombatLogEntry, Status, Vessel
from sim.core.dice import Dice
from sim.core.resolution import TaskRoll, roll_task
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
        self._counts: Counter[tuple[int, int, str, int, str]] = Counter()
        self._step = 1

    def next_step(self) -> None:
        """Begin a new part of the turn, which the log tells after all that has happened so far."""
        self._step += 1

    def note(self, actor: int, what: str, target: int, detail: str = "", count: int = 1) -> None:
        """Add an event to the turn's log, where identical events of a step are counted together."""
        self._counts[self._step, actor, str(what), target, str(detail)] += count

    def roll(
        self, index: int, rule: str, modifiers: dict[str, int], target: int = rules.TARGET
    ) -> TaskRoll:
        """Roll a task for a vessel, and keep the roll for its captain."""
        roll = roll_task(self.dice, modifiers, target)
        self.battle.vessels[index].keep_roll(self.battle.turn, rule, roll)
        return roll

    def log_entries(self) -> list[CombatLogEntry]:
        return [
            CombatLogEntry(
                turn=self.battle.turn,
                actor=actor,
                what=what,
                target=target,
                detail=detail,
                count=count,
                step=step,
            )
            for (step, actor, what, target, detail), count in self._counts.items()
        ]

    def end(self, index: int, status: Status, victor: int | None = None) -> None:
        """Take a vessel out of the fight, unless it is already out."""
        vessel = self.battle.vessels[index]
        if vessel.is_fighting:
            vessel.status, vessel.victor = status, victor
            self.note(index, status, index if victor is None else victor)


def strike(
    record: TurnRecord, source: int, target: int, weapon: str, damage: TaskRoll, *, radiation: bool
) -> None:
    """Apply a weapon's damage: subtract armor, then roll a location for each group of hits."""
    battle, meson = record.battle, "meson" in WEAPONS[weapon].traits
    vessel = battle.vessels[target]
    armor = WEAPONS[weapon].armor_met(vessel.left("armor"))
    reflec = reflec_armor(weapon, vessel.build.fittings.reflec)
    groups = rules.hit_groups(damage.total - armor - reflec)
    vessel.struck += sum(groups)
    plating = {"armor": -armor, "reflec": -reflec}
    _keep_damage(battle, source, target, weapon, damage, plating=plating, hits=sum(groups))
    record.note(source, "penetrated" if groups else "glanced", target)
    if reflec and groups != rules.hit_groups(damage.total - armor):
        record.note(target, "reflected", source)
    for hits in groups:
        column = rules.column_for(vessel.build.tons, vessel.left("hull"), meson, battle.house_rules)
        roll = roll_task(record.dice, {}, target=0)
        place = _installation(vessel, rules.location(column, roll.total), record.dice)
        vessel.keep_roll(battle.turn, "hit_location", roll, outcome=place)
        for _ in range(hits):
            hit(record, source, target, place)
    if groups and radiation:
        _irradiate(record, source, target, meson=meson)


def _keep_damage(
    battle: Battle,
    source: int,
    target: int,
    weapon: str,
    damage: TaskRoll,
    *,
    plating: dict[str, int],
    hits: int,
) -> None:
    """Keep a damage roll for both captains.

    The attacker learns nothing of a screen, nor of the armor of a vessel that is unidentified.
    """
    attacker, outcome = battle.vessels[source], f"{hits or 'no'} hit{'' if hits == 1 else 's'}"
    seen = damage.modifiers | {"screen": 0} | (plating if attacker.has_identified(target) else {})
    views = (
        (source, "damage_dealt", target, seen),
        (target, "damage_taken", source, damage.modifiers | plating),
    )
    for index, rule, other, modifiers in views:
        roll = TaskRoll(damage.faces, modifiers, target=0)
        battle.vessels[index].keep_roll(
            battle.turn, rule, roll, weapon=weapon, other=other, outcome=outcome
        )


def _irradiate(record: TurnRecord, source: int, target: int, *, meson: bool) -> None:
    """Apply a weapon's radiation to the crew and the computer. Mesons decay inside any shield."""
    vessel = record.battle.vessels[target]
    fitted = vessel.build.fittings
    if fitted.radiation_shielding and not meson:
        return record.note(target, "shielded", source)
    _crew_hit(record, source, target, radiation=True)
    if fitted.has_programs and vessel.is_fighting:
        record.note(target, "programs_survived" if fitted.fib else "programs_stopped", source)
        vessel.programs_down = 0 if fitted.fib else PULSE_TURNS
    return None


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
        case "fuel", 1 if vessel.build.fittings.self_sealing:
            record.note(target, "sealed", target)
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
    """Leak a turn's fuel from a holed tank, at 1D6 tons an hour, unless the hull seals it."""
    vessel = record.battle.vessels[index]
    if vessel.uncovered("fuel") and not vessel.build.fittings.self_sealing:
        record.losses[index].fuel_leaked += (
            record.dice.roll() * MILLITONS_PER_TON * KILOSECOND // HOUR
        )
