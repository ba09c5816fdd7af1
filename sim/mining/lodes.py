"""Finding lodes, which all captains share, and mining them.

Rulebook: Belt prospecting and mining.
"""

from models.mining import Lode, LodeObservation, lode_observations_of, lodes_in
from models.ships import CargoLot, Ship, lots_aboard
from sim.core.dice import Dice
from sim.core.units import Credits, Millitons, Seconds
from sim.core.universe import Universe
from sim.mining import rules
from sim.worlds.planets import Body

CODE_LENGTH = 5
REDISCOVERY_IN_SIX = 2
"""The chance in six that a strike is a lode that another crew has found, if there is one."""


def composition_of(universe: Universe, system_id: int, belt: Body) -> dict[str, int]:
    return rules.composition(belt.icy, universe.stream("belt", system_id, belt.name).roll(2))


def known_lodes(captain_id: int) -> list[tuple[LodeObservation, Lode]]:
    """Return each lode that the captain has found, after their latest observation of it."""
    return [(seen, Lode.get_by_id(seen.lode_id)) for seen in lode_observations_of(captain_id)]


def best_known(captain_id: int, system_id: int, belt: str) -> Lode | None:
    """Return the belt's richest lode that had feedstock when the captain last saw it, or None."""
    known = (
        lode
        for seen, lode in known_lodes(captain_id)
        if seen.remaining and (lode.system_id, lode.belt) == (system_id, belt)
    )
    return max(known, key=lambda lode: lode.grade_percent, default=None)


def strike(universe: Universe, ship: Ship, belt: Body, dice: Dice, effect: int) -> Lode:
    """Return the lode that a successful watch finds: a new one, or one that others have found.

    Finding a lode does not reserve it.
    """
    assert ship.system_id is not None
    mine = {seen.lode_id for seen in lode_observations_of(ship.captain_id)}
    others = [lode for lode in lodes_in(ship.system_id, belt.name) if lode.id not in mine]
    if dice.roll() <= REDISCOVERY_IN_SIX and others:
        return dice.pick(others)
    find = rules.roll_find(dice, composition_of(universe, ship.system_id, belt), effect)
    return Lode.create(
        code=dice.code(CODE_LENGTH),
        system_id=ship.system_id,
        belt=belt.name,
        kind=find.kind,
        grade_percent=find.grade_percent,
        extent=find.extent,
        remaining=find.extent,
    )


def observe(captain_id: int, lode: Lode, now: Seconds) -> None:
    """Record how much of a lode the captain sees remaining."""
    seen = next(
        (each for each in lode_observations_of(captain_id) if each.lode_id == lode.id), None
    )
    if seen is None:
        LodeObservation.create(
            captain_id=captain_id, lode_id=lode.id, remaining=lode.remaining, time=now
        )
    else:
        seen.remaining, seen.time = lode.remaining, now


def stow(ship: Ship, lode: Lode, commodity: str, amount: Millitons, unit_price: Credits) -> None:
    """Add mined cargo to the hold, in one lot for each lode and commodity."""
    if not amount:
        return
    for lot in lots_aboard(ship.id):
        if (lot.lode_id, lot.commodity) == (lode.id, commodity):
            lot.millitons += amount
            return
    earlier = sum(lot.lode_id == lode.id for lot in lots_aboard(ship.id))
    CargoLot.create(
        code=f"{lode.code}-{earlier + 1}" if earlier else lode.code,
        unit_price=unit_price,
        ship_id=ship.id,
        commodity=commodity,
        millitons=amount,
        origin_id=lode.system_id,
        task_id=None,
        lode_id=lode.id,
    )
