"""Engineering Casualty Reports, which stay until they are acknowledged.

Rulebook: Jump range and fuel.
"""

from collections.abc import Iterable
from typing import Any

from models.people import Captain
from models.ships import Ship
from models.yards import CasualtyReport
from sim.core.dice import Dice
from sim.core.facts import Notice
from sim.core.universe import Universe
from sim.players.notices import notify
from sim.ships import damage
from sim.ships.fitting import fitting


class Casualty(Notice):
    """A notice of damage. Each cause is a subclass, which adds facts of its own."""

    number: int
    ship: str
    installation: str
    hits: int
    effect: str
    """The installation's kind and its state, as in jump_drive:disabled."""


def damage_at_random(
    universe: Universe, ship: Ship, dice: Dice, hits: int, cause: type[Casualty], **facts: Any
) -> None:
    """Damage one random installation that is not yet destroyed, and file a report."""
    if whole := [n for n in fitting(ship).installations if not damage.is_destroyed(ship.hits, n)]:
        damage_installation(universe, ship, dice.pick(whole), hits, cause, **facts)


def damage_installation(
    universe: Universe, ship: Ship, struck: str, hits: int, cause: type[Casualty], **facts: Any
) -> None:
    """Damage the named installation, and file one report for all of the hits."""
    ship.hits = dict(ship.hits) | {
        struck: min(ship.hits.get(struck, 0) + hits, damage.DESTROYED_AT)
    }
    captain = Captain.get_by_id(ship.captain_id)
    total = ship.hits[struck]
    captain.casualties += 1
    effect = f"{damage.kind_of(struck)}:{damage.state(struck, total)}"
    casualty = cause(captain.casualties, ship.name, struck, total, effect, **facts)
    filed = casualty.report()
    CasualtyReport.create(
        captain_id=captain.id,
        number=captain.casualties,
        time=universe.now,
        code=filed.code,
        facts=filed.facts,
    )
    notify(universe, captain.id, casualty)


def acknowledge(reports: Iterable[CasualtyReport]) -> None:
    for report in reports:
        report.acknowledged = True
