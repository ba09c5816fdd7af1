"""A player's ship as a vessel in a battle, and what each turn does to the real one."""

from collections.abc import Mapping

from models.encounters import Combatant, Contact, VesselRole
from models.people import Person, ServiceTerms, people_aboard
from models.ships import FlightPlan, Ship
from sim.combat.harm import Toll
from sim.combat.rules import MOST_TURNS, TASKS
from sim.combat.vessel import STATIONS, USUAL_HOPE, CrewUnit, Objective, Vessel, computer_vessel
from sim.core.dice import Dice
from sim.core.facts import Refusal
from sim.core.resolution import throw
from sim.core.units import KILOSECOND, jump_number
from sim.core.universe import Universe
from sim.crew import melee
from sim.encounters import scan
from sim.flight.stations import DEPARTURE
from sim.flight_plans.filed import filed
from sim.flight_plans.projection import ProjectedShip
from sim.flight_plans.space_steps import Jump, Plot
from sim.people import daily_check, health
from sim.people.duty import assignment, is_fit
from sim.ships import consumption, wear
from sim.ships.catalogue import all_ships, catalogue_ship
from sim.ships.construction.parts import is_small_craft
from sim.trade import losses
from sim.worlds import atlas

_OBJECTIVES = {
    VesselRole.MERCHANT: Objective.ESCAPE,
    VesselRole.PIRATE: Objective.CAPTURE,
    VesselRole.POLICE: Objective.ESCAPE,
}
"""Of a vessel that did not seek the fight."""
_SKILLS = {(task.characteristic, task.skill) for task in TASKS.values() if task.skill}


def _stations(person: Person) -> tuple[str, ...]:
    stations = [STATIONS[duty] for duty in person.duties if duty in STATIONS]
    return (*stations, *["captain"] * (person.terms is ServiceTerms.CAPTAIN))


def _hand(person: Person, swaps: Mapping[str, str]) -> CrewUnit:
    by_skill = {
        (trait, skill): assignment(person, trait, swaps.get(skill, skill), discretionary=False).dm
        for trait, skill in _SKILLS
    }
    dms = {id: by_skill.get((task.characteristic, task.skill), 0) for id, task in TASKS.items()}
    screens = person.skills.get("gunner_screens", 0)
    return CrewUnit(person.name, _stations(person), dms, person.strength, screens)


def hands_of(universe: Universe, ship: Ship) -> list[CrewUnit]:
    """House rule: a small craft is flown with its own Pilot skill."""
    small = universe.rules.house_rules and is_small_craft(scan.own_build(ship).tons)
    swaps = {"pilot_spacecraft": "pilot_small_craft"} if small else {}
    posted = (person for person in people_aboard(ship.id) if _stations(person) and is_fit(person))
    return [_hand(person, swaps) for person in posted]


def vessel_for(universe: Universe, combatant: Combatant, side: int) -> Vessel:
    contact = combatant.contact
    if not contact.ship_id:
        vessel = computer_vessel(contact.name, side, contact.class_id, contact.skill)
        vessel.objective = Objective(
            combatant.objective or _OBJECTIVES.get(contact.calling, Objective.DEFEAT)
        )
        # Like a player's, it has a Jump ready only if it was about to leave.
        leaving = 0 < contact.leaves <= universe.now + MOST_TURNS * KILOSECOND
        ready = leaving and contact.station == DEPARTURE
        vessel.jump_number = catalogue_ship(contact.class_id).spec.jump * ready
        vessel.claims = _claim(contact, side)
        return vessel
    ship = Ship.get_by_id(contact.ship_id)
    return Vessel(
        *(
            ship.name,
            side,
            scan.own_build(ship),
            hands_of(universe, ship),
            dict(ship.ammunition),
            dict(ship.hits),
        ),
        attack_dm=min((wear.QUIRKS[quirk.id].attack_dm for quirk in ship.quirks), default=0),
        objective=Objective(combatant.objective or ship.objective),
        threshold=ship.threshold,
        least_hope=USUAL_HOPE,
        claims=_claim(contact, side),
        jump_number=_next_jump(ship, universe.now),
    )


def _claim(contact: Contact, side: int) -> str:
    named = (each.id for each in all_ships() if side and each.name == contact.declared)
    return next(named, "")


def renew(universe: Universe, ship: Ship, vessel: Vessel) -> None:
    """After a turn that may have cost it people, or the fuel for its Jump."""
    vessel.hands, vessel.jump_number = hands_of(universe, ship), _next_jump(ship, universe.now)


def initiative_dm(combatant: Combatant) -> int:
    """Quirks do not stack."""
    quirks = Ship.get_by_id(combatant.contact.ship_id).quirks if combatant.contact.ship_id else ()
    return min((wear.QUIRKS[quirk.id].initiative_dm for quirk in quirks), default=0)


def _next_jump(ship: Ship, now: int) -> int:
    """A ship can escape only by the Jump that its plan was about to make."""
    plan = FlightPlan.get_by_id(ship.id)
    ahead = (step for step in filed(plan).steps[plan.cursor :] if not isinstance(step, Plot))
    if not isinstance(step := next(ahead, None), Jump):
        return 0
    try:
        step.project(ProjectedShip(ship, now))
    except Refusal:
        return 0
    return jump_number(atlas.distance_pc(ship.position, step.position))


def party_of(combatant: Combatant, vessel: Vessel) -> melee.Party:
    contact = combatant.contact
    if contact.ship_id:
        return Ship.get_by_id(contact.ship_id)
    return melee.Strangers(vessel.complement - vessel.casualties, contact.skill, contact.calling)


def suffer(universe: Universe, dice: Dice, ship: Ship, vessel: Vessel, toll: Toll) -> None:
    ship.hits, ship.ammunition = dict(vessel.hits), dict(vessel.ammunition)
    for radiation in toll.crew_hits:
        melee.crew_hit(universe, dice, ship, radiation)
    for percent in toll.cargo_lost_percents:
        losses.lose_share(universe, ship, percent, {"resistance": 1})
    consumption.settle(ship, universe.now)
    tank = consumption.tank_at(ship, universe.now)
    for percent in toll.fuel_lost_percents:
        tank = tank.less(tank.fuel * percent // 100)
    consumption.set_tank(ship, tank.less(min(tank.fuel, toll.fuel_leaked)))


def stand_down(universe: Universe, ship: Ship) -> None:
    """House rule: a fight tires whoever fails an END check."""
    dice = universe.dice("battle fatigue", ship.id)
    for person in people_aboard(ship.id) if universe.rules.house_rules else ():
        person.fatigue += not throw(dice, health.endurance_modifiers(person)).succeeded
    daily_check.schedule_daily_check(universe, ship.captain_id)
