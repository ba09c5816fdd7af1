"""Make a battle's vessels from ships and contacts, and apply each turn to players' ships."""

from collections.abc import Mapping

from models.encounters import Combatant, Contact, VesselRole
from models.people import Person, ServiceTerms, people_aboard
from models.ships import FlightPlan, Ship
from sim.combat.harm import TurnLosses
from sim.combat.rules import MOST_TURNS, TASKS
from sim.combat.vessel import STATIONS, USUAL_HOPE, CrewUnit, Objective, Vessel, computer_vessel
from sim.core.dice import Dice
from sim.core.facts import Refusal
from sim.core.resolution import roll_task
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
"""The objective of a background vessel that was given none. The navy's is to defeat."""
_SKILLS = {(task.characteristic, task.skill) for task in TASKS.values() if task.skill}


def _stations(person: Person) -> tuple[str, ...]:
    stations = [STATIONS[duty] for duty in person.duties if duty in STATIONS]
    if person.terms is ServiceTerms.CAPTAIN:
        stations.append("captain")
    return tuple(stations)


def _crew_unit(person: Person, swaps: Mapping[str, str]) -> CrewUnit:
    by_skill = {
        (trait, skill): assignment(person, trait, swaps.get(skill, skill), discretionary=False).dm
        for trait, skill in _SKILLS
    }
    dms = {id: by_skill.get((task.characteristic, task.skill), 0) for id, task in TASKS.items()}
    screens = person.skills.get("gunner_screens", 0)
    return CrewUnit(person.name, _stations(person), dms, person.strength, screens)


def crew_units_of(universe: Universe, ship: Ship) -> list[CrewUnit]:
    """Return a crew unit for each fit person or team that has a combat station.

    House rule: a small craft is flown with Pilot (Small Craft).
    """
    small = universe.rules.house_rules and is_small_craft(scan.own_build(ship).tons)
    swaps = {"pilot_spacecraft": "pilot_small_craft"} if small else {}
    posted = (person for person in people_aboard(ship.id) if _stations(person) and is_fit(person))
    return [_crew_unit(person, swaps) for person in posted]


def vessel_for(universe: Universe, combatant: Combatant, side: int) -> Vessel:
    contact = combatant.contact
    if not contact.ship_id:
        vessel = computer_vessel(contact.name, side, contact.class_id, contact.skill)
        vessel.objective = Objective(
            combatant.objective or _OBJECTIVES.get(contact.calling, Objective.DEFEAT)
        )
        # Like a player's ship, it has a Jump ready only if it was about to leave.
        leaving = 0 < contact.leaves <= universe.now + MOST_TURNS * KILOSECOND
        ready = leaving and contact.station == DEPARTURE
        vessel.jump_number = catalogue_ship(contact.class_id).spec.jump if ready else 0
        vessel.claims = _claim(contact, side)
        return vessel
    ship = Ship.get_by_id(contact.ship_id)
    return Vessel(
        name=ship.name,
        side=side,
        build=scan.own_build(ship),
        hands=crew_units_of(universe, ship),
        ammunition=dict(ship.ammunition),
        hits=dict(ship.hits),
        attack_dm=min((wear.QUIRKS[quirk.id].attack_dm for quirk in ship.quirks), default=0),
        objective=Objective(combatant.objective or ship.objective),
        threshold=ship.threshold,
        least_hope=USUAL_HOPE,
        claims=_claim(contact, side),
        jump_number=_next_jump(ship, universe.now),
    )


def _claim(contact: Contact, side: int) -> str:
    """Return the id of the class that a vessel declares, or "" if it is unknown or on side 0."""
    named = (each.id for each in all_ships() if side and each.name == contact.declared)
    return next(named, "")


def refresh_vessel(universe: Universe, ship: Ship, vessel: Vessel) -> None:
    """Update the vessel's crew and Jump, after a turn that may have cost it people or fuel."""
    vessel.hands = crew_units_of(universe, ship)
    vessel.jump_number = _next_jump(ship, universe.now)


def roll_initiative(dice: Dice, combatant: Combatant, vessel: Vessel) -> None:
    """Roll a vessel's initiative. Only the ship's worst quirk counts, since quirks do not stack."""
    quirks = Ship.get_by_id(combatant.contact.ship_id).quirks if combatant.contact.ship_id else ()
    dms = {
        "quirk": min((wear.QUIRKS[quirk.id].initiative_dm for quirk in quirks), default=0),
        "briefing room": vessel.build.fittings.initiative_dm,
    }
    roll = roll_task(dice, dms, target=0)
    vessel.initiative = roll.total
    vessel.keep_roll(0, "initiative", roll, outcome=str(roll.total))


def _next_jump(ship: Ship, now: int) -> int:
    """Return the number of the Jump that the ship's plan is about to make, or 0 if it cannot."""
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
    """Return the people who fight for a vessel in a boarding."""
    contact = combatant.contact
    if contact.ship_id:
        return Ship.get_by_id(contact.ship_id)
    return melee.ComputerCrew(vessel.complement - vessel.casualties, contact.skill, contact.calling)


def apply_losses(
    universe: Universe, dice: Dice, ship: Ship, vessel: Vessel, lost: TurnLosses
) -> None:
    """Apply a turn's hits, spent ammunition and losses of crew, cargo and fuel to a ship."""
    ship.hits, ship.ammunition = dict(vessel.hits), dict(vessel.ammunition)
    for radiation in lost.crew_hits:
        melee.crew_hit(universe, dice, ship, radiation)
    for percent in lost.cargo_lost_percents:
        losses.lose_share(universe, ship, percent, {"resistance": 1})
    consumption.settle(ship, universe.now)
    tank = consumption.tank_at(ship, universe.now)
    for percent in lost.fuel_lost_percents:
        tank = tank.less(tank.fuel * percent // 100)
    consumption.set_tank(ship, tank.less(min(tank.fuel, lost.fuel_leaked)))


def stand_down(universe: Universe, ship: Ship) -> None:
    """Roll for fatigue after a fight (a house rule), and schedule the crew's daily check."""
    dice = universe.dice("battle fatigue", ship.id)
    for person in people_aboard(ship.id) if universe.rules.house_rules else ():
        person.fatigue += not roll_task(dice, health.endurance_modifiers(person)).succeeded
    daily_check.schedule_daily_check(universe, ship.captain_id)
