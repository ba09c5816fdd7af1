"""A practice fight, which has no lasting effect on the ship, its people or its record."""

from models.encounters import Combatant, Contact, VesselRole
from models.ships import Ship
from sim.combat.vessel import Objective
from sim.core.universe import Universe
from sim.encounters import fights, scan
from sim.ships.catalogue import CatalogueShip


def start(universe: Universe, ship: Ship, opponent: CatalogueShip, skill: int) -> None:
    code = universe.dice("drill", ship.id).code(6)
    name = f"Drill {opponent.name}"
    target = Contact(
        code=code,
        name=name,
        calling=VesselRole.NAVY,
        class_id=opponent.id,
        declared=opponent.name,
        skill=skill,
    )
    own = Combatant(scan.contact_of(universe, ship), lawful=True)
    fights.start(
        universe, ship, own, Combatant(target, lawful=True, objective=Objective.DEFEAT), drill=True
    )
