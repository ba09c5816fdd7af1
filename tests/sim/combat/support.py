"""Plain vessels with no DMs, and dice that show what a test says."""

from msgspec.structs import replace

from sim.combat import turn
from sim.combat.rules import BANDS, TASKS, Reaction
from sim.combat.vessel import Battle, CrewUnit, Order, Vessel, VesselStats
from sim.core.dice import Dice

ADJACENT, CLOSE, SHORT, MEDIUM, LONG, VERY_LONG, DISTANT = range(len(BANDS))
SYSTEMS = "jump_drive", "maneuver_drive", "power_plant", "bridge", "sensors", "fuel", "hold"
POSTS = "captain", "pilot", "astrogator", "sensors", "engineer", "gunner", "screens", "marine"
HULL, ARMOR = 6, 7
"""Rolls on the external column."""
HIT, MISS = 8, 7


class Totals(Dice):
    """Each roll is the next of these totals. A (dice, total) pair also says how many are due."""

    def __init__(self, *totals):
        self.left = list(totals)

    def roll(self, number=1):
        if not number:
            return 0
        total = self.left.pop(0)
        if isinstance(total, tuple):
            assert total[0] == number
            total = total[1]
        assert number <= total <= 6 * number
        return total

    def faces(self, number):
        total = self.roll(number)
        return tuple((total + n) // number for n in range(number))

    def between(self, low, high):
        return low


def hand(station, dm=0, positions=1, **dms):
    return CrewUnit(station, (station,), dict.fromkeys(TASKS, dm) | dms, positions)


def vessel(*mounts, dm=0, side=0, **fields):
    """Each mount is a weapon, or a tuple of them. A field may be its build's."""
    mounts = tuple((each,) if isinstance(each, str) else each for each in mounts)
    fitted = *SYSTEMS, *(f"weapon_mount_{n + 1}" for n in range(len(mounts)))
    build = VesselStats(
        tons=1000,
        thrust=3,
        hull=20,
        structure=20,
        armor=0,
        sensor_dm=0,
        mounts=mounts,
        screens=(),
        installations=fitted,
    )
    build = replace(
        build, **{k: fields.pop(k) for k in VesselStats.__struct_fields__ if k in fields}
    )
    hands = [hand(post, dm, max(1, len(mounts))) for post in POSTS]
    return Vessel(**{"name": "", "hands": hands, "ammunition": {}} | fields, side=side, build=build)


def battle_of(first, *enemies, band=SHORT, house_rules=True):
    """They act in the order given, with two reactions each, unless an initiative is set."""
    battle = Battle(house_rules)
    for index, each in enumerate((first, *enemies)):
        each.side = int(index > 0)
        if each.initiative == 7:
            each.initiative = 8 - index
        battle.join(each, band)
    return battle


def play(battle, *orders, rolls=(), reactions=()):
    """One turn, which must use every roll. An order may be just its actions."""
    for index, each in enumerate(battle.vessels):
        given = orders[index] if index < len(orders) else ()
        if each.is_fighting and not isinstance(given, Order):
            given = Order(battle.enemies(index)[0], tuple(given), tuple(map(Reaction, reactions)))
        each.order = given if each.is_fighting else None
    dice = Totals(*rolls)
    record = turn.resolve(battle, dice)
    assert dice.left == []
    return record


def happened(battle, what):
    """How often, with success, in the latest turn."""
    latest = (d for d in battle.deeds if d.turn == battle.turn - 1 and d.detail != "failed")
    return sum(deed.count for deed in latest if deed.what == what)
