"""Which actions a vessel's order for a turn may hold, and who carries out each one.

Rulebook: Turns, initiative, and orders.
"""

from collections.abc import Iterable

from msgspec import Struct

from sim.combat import rules
from sim.combat.fittings import GRAPPLING_DM, STATION_DM
from sim.combat.rules import WEAPONS, Action, station_of
from sim.combat.vessel import Battle, CrewUnit, Order, Vessel
from sim.core.facts import Refusal

_MOVES = Action.CLOSE_RANGE, Action.OPEN_RANGE, Action.BREAK_PURSUIT


class NoHandFree(Refusal):
    action: str


class OneAStation(Refusal):
    action: str
    other_action: str


class CannotNow(Refusal):
    action: str
    hitch: str


class CrewDms(Struct, frozen=True):
    """The DMs of the crew who are assigned to an order's actions."""

    dms: dict[Action, int]
    gunners: dict[str, int]
    """The gunner's DM at each mount that is manned."""


class Shot(Struct):
    """A weapon that is to fire, with the DMs of whoever or whatever aims it, by name."""

    mount: str
    weapon: str
    dms: dict[str, int]


def obstacle_to(battle: Battle, index: int, target: int, action: Action) -> str | None:
    """Return a code for why a vessel cannot take an action now, or None if it can."""
    me, station = battle.vessels[index], station_of(action)
    if station in ("pilot", "sensors") and not me.works("bridge"):
        return "bridge"
    if (station == "pilot" or action in _MOVES) and not me.thrust:
        return "thrust"
    if action in (*_MOVES, Action.BOARD, Action.PREPARE_JUMP) and battle.is_grappled(index):
        return "grappled"
    if station == "sensors" and not (me.works("sensors") and me.works("power_plant")):
        return "sensors"
    band = me.ranges[target]
    match action:
        case Action.BOARD if band != rules.ADJACENT:
            return "not_adjacent"
        case Action.CLOSE_RANGE if band == rules.ADJACENT:
            return "adjacent"
        case Action.ATTACK if not any(
            can_fire(me, w, band) for _, own in me.usable_mounts() for w in own
        ):
            return "no_weapon"
        case Action.DAMAGE_CONTROL if next_to_cover(me) is None:
            return "no_damage"
        case Action.PREPARE_JUMP if battle.house_rules and not can_jump(me):
            return "no_jump"
        case Action.ACCEPT_SURRENDER if not any(
            battle.vessels[i].offered_surrender for i in battle.enemies(index)
        ):
            return "no_offer"
    return None


def holder_of(battle: Battle, index: int) -> int | None:
    """Return an adjacent enemy whose grappling arm holds a vessel, or None."""
    for other, band in battle.vessels[index].ranges.items():
        enemy = battle.vessels[other]
        if band == rules.ADJACENT and enemy.is_fighting and has_hold(enemy):
            return other
    return None


def has_hold(vessel: Vessel) -> bool:
    """Return whether a vessel would hold an adjacent enemy. One that is running lets go."""
    fitted = vessel.build.fittings.grappling_arm
    return bool(fitted) and vessel.works("power_plant") and not vessel.fleeing


def grappling_dm(action: Action, *, held: bool) -> int:
    return GRAPPLING_DM if held and action in (Action.OPEN_RANGE, Action.BREAK_PURSUIT) else 0


def can_jump(vessel: Vessel) -> bool:
    return vessel.jump_number > 0 and all(
        map(vessel.works, ("jump_drive", "bridge", "power_plant", "fuel"))
    )


def can_fire(vessel: Vessel, weapon: str, band: int) -> bool:
    sighted = band == rules.ADJACENT or vessel.works("sensors")
    return (
        sighted
        and WEAPONS[weapon].range_dm(band) is not None
        and vessel.round_for(weapon) is not None
    )


def next_to_cover(vessel: Vessel) -> str | None:
    """Return the installation that damage control would repair next, or None."""
    mounts = (f"weapon_mount_{n}" for n in range(1, len(vessel.build.mounts) + 1))
    return next((name for name in (*rules.COVER_ORDER, *mounts) if vessel.uncovered(name)), None)


def _assign_units(vessel: Vessel, actions: Iterable[Action]) -> dict[Action, list[CrewUnit]]:
    """Give each action its best free crew unit, or all the gunners for an attack.

    An action is left out if its station is taken or nobody is free. The captain is used only where
    nobody else can act. Fire Control can attack with nobody.
    """
    free, posted, stations = vessel.crew, {}, set()
    automatic = vessel.fire_control_level if free else 0
    if automatic and not any("gunner" in unit.stations for unit in free):
        # The captain is wanted at the guns first only if the computer cannot fire them all.
        covered = automatic >= vessel.build.weapons
        actions = sorted(actions, key=lambda action: covered and action is Action.ATTACK)
    for action in actions:
        station = station_of(action)
        able = [unit for unit in free if station in unit.stations and not unit.is_captain]
        able = able or [unit for unit in free if unit.is_captain]
        if station in stations or not (able or (automatic and action is Action.ATTACK)):
            continue
        if action is not Action.ATTACK:
            able = [max(able, key=lambda unit: unit.dms[action])]
        posted[action], taken = able, set(map(id, able))
        free = [unit for unit in free if id(unit) not in taken]
        stations.add(station)
    return posted


def dms_of(vessel: Vessel, actions: Iterable[Action]) -> dict[Action, int]:
    """Return the DM for each action that can be manned, except an attack, whose DM is by mount."""
    posted = _assign_units(vessel, actions).items()
    return {a: vessel.dm(units[0], a) for a, units in posted if a is not Action.ATTACK}


def assign_crew(vessel: Vessel, actions: tuple[Action, ...]) -> CrewDms:
    """Assign the crew to the actions, or raise `NoHandFree` if one cannot be manned."""
    posted = _assign_units(vessel, actions)
    for action in actions:
        if action not in posted:
            raise NoHandFree(action)
    return CrewDms(dms_of(vessel, actions), _man_mounts(vessel, posted.get(Action.ATTACK, [])))


def _man_mounts(vessel: Vessel, gunners: list[CrewUnit]) -> dict[str, int]:
    """Give the best gunners to the heaviest mounts, and return the DM at each manned mount."""
    left, manned = [unit.positions for unit in gunners], {}
    mounts = sorted(
        vessel.usable_mounts(), key=lambda m: -sum(WEAPONS[w].damage_dice for w in m[1])
    )
    for name, weapons in mounts:
        task = "attack_bay" if "bay" in WEAPONS[weapons[0]].traits else "attack_turret"
        spare = (n for n in range(len(gunners)) if left[n])
        if (best := max(spare, key=lambda n: gunners[n].dms[task], default=None)) is None:
            break
        left[best] -= 1
        manned[name] = vessel.dm(gunners[best], task)
    return manned


def shots_of(vessel: Vessel, gunners: dict[str, int], band: int | None = None) -> list[Shot]:
    """Return the shots of an attack, in the order of the mounts. With no band, all are in range.

    Fire control stations take the heaviest mounts that have no gunner, and Fire Control goes next.
    """
    shots = [
        Shot(mount, weapon, {"crew": gunners[mount]} if mount in gunners else {})
        for mount, weapons in vessel.usable_mounts()
        for weapon in weapons
        if band is None or can_fire(vessel, weapon, band)
    ]
    heaviest = sorted(shots, key=lambda shot: -WEAPONS[shot.weapon].damage_dice)
    if gunners and (stations := vessel.build.fittings.fire_control_station):
        remote = [*dict.fromkeys(shot.mount for shot in heaviest if not shot.dms)][:stations]
        for shot in (each for each in shots if each.mount in remote):
            shot.dms = {"crew": max(gunners.values()), "fire control station": STATION_DM}
    for _ in range(vessel.fire_control_level if shots else 0):
        _use_fire_control(heaviest)
    return [shot for shot in shots if shot.dms]


def _use_fire_control(shots: list[Shot]) -> None:
    """Spend one level of Fire Control where it does most, favouring the earlier shots.

    It fires an idle weapon at DM 0, or takes over from a gunner at -2 or worse, or else adds 1.
    """
    worst = min(shots, key=lambda shot: (bool(shot.dms), sum(shot.dms.values())))
    if not worst.dms or sum(worst.dms.values()) < -1:
        worst.dms = {"fire control": 0}
    else:
        least = min(shots, key=lambda shot: shot.dms.get("fire control", 0))
        least.dms["fire control"] = least.dms.get("fire control", 0) + 1


def check(battle: Battle, index: int, order: Order) -> CrewDms:
    """Refuse an order that cannot be carried out, or return the DMs of its crew."""
    for action in order.actions:
        if hitch := obstacle_to(battle, index, order.target, action):
            raise CannotNow(action, hitch)
    return assign_crew(battle.vessels[index], order.actions)


def manned(vessel: Vessel, wanted: Iterable[Action]) -> tuple[Action, ...]:
    """Return the wanted actions that can be manned. Earlier actions get the crew first."""
    return tuple(_assign_units(vessel, wanted))


def as_far_as_legal(battle: Battle, index: int, target: int, wanted: Iterable[Action]) -> Order:
    """Return an order of those wanted actions that are possible now and can be manned."""
    legal = (action for action in wanted if not obstacle_to(battle, index, target, action))
    return Order(target, manned(battle.vessels[index], legal))


def amended(battle: Battle, index: int, order: Order, actions: Iterable[Action]) -> Order:
    """Return the order with each new action in place of whatever its station was to do.

    The order's other actions stay if they are still possible.
    """
    by_station: dict[str, Action] = {}
    for action in actions:
        if (other := by_station.setdefault(station_of(action), action)) is not action:
            raise OneAStation(other, action)
    wanted = tuple(by_station.values())
    check(battle, index, Order(order.target, wanted))
    kept = as_far_as_legal(battle, index, order.target, (*wanted, *order.actions))
    return Order(order.target, kept.actions, order.reactions)


def conservative(battle: Battle, index: int) -> Order:
    """Return the safe order: draw away, and fire only if stranded or grappled."""
    me, target = battle.vessels[index], battle.enemies(index)[0]
    cornered = not me.thrust or battle.is_grappled(index)
    wanted = [
        Action.ACCEPT_SURRENDER,
        Action.OPEN_RANGE,
        Action.EVASIVE_MANEUVERS,
        Action.DAMAGE_CONTROL,
        Action.ELECTRONIC_WARFARE,
    ]
    if cornered:
        wanted.append(Action.ATTACK)
    return as_far_as_legal(battle, index, target, wanted)
