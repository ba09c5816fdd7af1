"""A hostile encounter short of vessel combat. Rulebook: Encounter posture and fallback."""

from collections.abc import Mapping

from models.careers import Goods
from models.encounters import Cause, Contact, Encounter
from models.people import Captain, Person
from models.rows import not_null
from models.ships import Ship, lots_aboard
from sim.contacts import background, sensors, standoff
from sim.contacts.standoff import ONE_INTERVENTION_IN, Standoff
from sim.core.facts import Notice
from sim.core.resolution import TaskRoll, roll_task
from sim.core.units import Millitons
from sim.core.universe import Universe
from sim.crew import melee
from sim.encounters import loss, meetings, scan, spoils
from sim.players.notices import notify, record_roll
from sim.ships.catalogue import catalogue_ship
from sim.ships.fitting import cargo_aboard, hold_room
from sim.trade import losses, stowage
from sim.trade.commodities import UNIQUE
from sim.worlds import atlas

LEAST_DEMAND_PERCENT, PERSUADE_PERCENT, JETTISON_PERCENT = 10, 5, 50
_CAUSES = {
    standoff.DESTROYED: Cause.DESTROYED,
    "surrender": Cause.SURRENDERED,
    "abandon": Cause.ABANDONED,
}


class Outran(Notice):
    vessel: str


class Mauled(Notice):
    vessel: str
    hits: int
    turn: int


class BrokeAway(Notice):
    vessel: str


class Jettisoned(Notice):
    vessel: str
    cargo_millitons: Millitons


class DemandMet(Notice):
    vessel: str
    cargo_millitons: Millitons


class Plundered(Notice):
    vessel: str
    cargo_millitons: Millitons


def _skills(ship: Ship) -> Mapping[str, int]:
    return Person.get_by_id(Captain.get_by_id(ship.captain_id).person_id).skills


def demand_percent(universe: Universe, pirate: Contact, ship: Ship) -> int | None:
    """Return the percentage of owned cargo that a pirate would demand, or None if it holds off."""
    sensed = scan.sense(universe, pirate, scan.contact_of(universe, ship))
    percent = sensors.demand_of(scan.build_of(pirate), scan.own_build(ship), sensed)
    if percent is None:
        return None
    persuade = _skills(ship).get("persuade", 0) if universe.rules.house_rules else 0
    talked_down = PERSUADE_PERCENT * persuade
    return max(1, percent + universe.stream("demand", pirate.code).between(-1, 1) - talked_down)


def demanded(ship: Ship, encounter: Encounter) -> list[tuple[int, Millitons]]:
    """Return the id of each lot that the pirate demands, and how much of it.

    The pirate takes all freight and unique objects and a share of the rest, dearest first, until
    its hold is full. It cannot reach what is in a vault or a concealed compartment.
    """
    pirate, taken = encounter.contact, []
    if pirate.ship_id:
        room = hold_room(Ship.get_by_id(pirate.ship_id))
    else:
        room = catalogue_ship(pirate.class_id).spec.cargo_millitons
    safe = stowage.kept_from_pirates(ship)
    for lot in sorted(lots_aboard(ship.id), key=lambda lot: -lot.unit_price):
        unique, exposed = lot.commodity == UNIQUE.id, lot.millitons - safe.get(lot.id, 0)
        wanted = exposed if lot.task_id or unique else exposed * encounter.demand_percent // 100
        if (amount := min(wanted, room)) > 0 and not (unique and amount < wanted):
            taken.append((lot.id, amount))
            room -= amount
    return taken


def meet_demand(universe: Universe, ship: Ship, encounter: Encounter) -> None:
    pirate, lots = encounter.contact, {lot.id: lot for lot in lots_aboard(ship.id)}
    dms = loss.claim_dms(universe, ship, pirate, resisted=encounter.turn > 0)
    goods = [
        losses.take(universe, lots[id], amount, dms) for id, amount in demanded(ship, encounter)
    ]
    notify(universe, ship.captain_id, DemandMet(pirate.name, sum(each.millitons for each in goods)))
    if pirate.ship_id:
        plunder(universe, Ship.get_by_id(pirate.ship_id), ship.name, goods)
    else:
        background.remove_from_traffic(pirate)
    meetings.end(universe, ship)


def plunder(universe: Universe, ship: Ship, victim: str, goods: list[Goods]) -> None:
    """Stow as much of the stolen goods as fits in the robber's ship, and tell its captain."""
    before = cargo_aboard(ship)
    losses.stow(universe, ship, goods, not_null(ship.system_id))
    notify(universe, ship.captain_id, Plundered(victim, cargo_aboard(ship) - before))


def give_up(universe: Universe, ship: Ship, encounter: Encounter, cause: Cause) -> None:
    """Lose the ship to the pirate. A player takes it as a prize, unless it was destroyed."""
    pirate = encounter.contact
    captor = Ship.get_by_id(pirate.ship_id) if pirate.ship_id else None
    if captor is None:
        background.remove_from_traffic(pirate)
    spoils.take_command(
        universe,
        ship,
        cause,
        victor=pirate,
        captor=captor,
        lawful=encounter.lawful,
        resisted=encounter.turn > 0,
    )


def standoff_of(
    ship: Ship, posture: str, law: int, fallbacks: tuple[str, ...], turn: int = 1
) -> Standoff:
    build, skill = scan.own_build(ship), standoff.best_skill(_skills(ship))
    hull = build.hull - ship.hits.get("hull", 0)
    structure = build.structure - ship.hits.get("structure", 0)
    return Standoff(
        posture=posture,
        skill=skill,
        law=law,
        hull=max(0, hull),
        structure=structure,
        fallbacks=fallbacks,
        turn=turn,
    )


def next_turn(universe: Universe, ship: Ship, encounter: Encounter, posture: str) -> Standoff:
    """Return the state of the standoff before its next turn, without changing anything."""
    laden = bool(lots_aboard(ship.id))
    law = atlas.system(not_null(ship.system_id)).profile.law
    fallbacks = standoff.usable(encounter.orders.fallbacks, laden, universe.rules.house_rules)
    return standoff_of(ship, posture, law, fallbacks, encounter.turn + 1)


def _contest(universe: Universe, ship: Ship, faced: Standoff) -> TaskRoll:
    dice, dms = universe.dice("hostile", ship.id), faced.modifiers
    if faced.law_may_come and not universe.dice("intervention", ship.id).below(ONE_INTERVENTION_IN):
        dms["the law intervenes"] = standoff.INTERVENTION_DM
    contest = roll_task(dice, dms, dice.roll(2) + standoff.OPPONENT_DM + standoff.MARGIN)
    record_roll(universe, ship.captain_id, "hostile", ship.name, contest)
    return contest


def take_turn(universe: Universe, ship: Ship, encounter: Encounter) -> None:
    """Play one turn of fleeing from a background pirate, or of boarding it."""
    pirate, faced = encounter.contact, next_turn(universe, ship, encounter, encounter.response)
    encounter.turn = faced.turn
    contest = _contest(universe, ship, faced)
    if faced.posture == "board":
        # The opposed roll has decided the turn. The fighting decides only who is hurt.
        hands = sum(scan.spec_of(pirate).crew.values())
        defenders = melee.ComputerCrew(hands, pirate.skill, pirate.calling)
        dice = universe.dice("hostile boarding", ship.id)
        melee.boarding_round(universe, dice, ship, defenders, contest.succeeded)
    if not contest.succeeded:
        return _lose_turn(universe, ship, encounter, faced, -contest.effect - standoff.MARGIN)
    if faced.posture == "board":
        spoils.defeat(
            universe,
            not_null(ship.system_id),
            pirate,
            cause=Cause.CAPTURED,
            hits={},
            captor=ship,
            lawful=True,
        )
    else:
        notify(universe, ship.captain_id, Outran(pirate.name))
    return meetings.end(universe, ship)


def _lose_turn(
    universe: Universe, ship: Ship, encounter: Encounter, faced: Standoff, lead: int
) -> None:
    pirate, (after, ending) = encounter.contact, faced.lost_by(lead)
    lost = {"hull": faced.hull - after.hull, "structure": faced.structure - after.structure}
    ship.hits = dict(ship.hits) | {
        name: ship.hits.get(name, 0) + n for name, n in lost.items() if n
    }
    notify(universe, ship.captain_id, Mauled(pirate.name, sum(lost.values()), faced.turn))
    if ending is None:
        encounter.response = after.posture
        return meetings.queue(universe, encounter)
    if ending in _CAUSES:
        return give_up(universe, ship, encounter, _CAUSES[ending])
    if ending == "jettison":
        dms = loss.claim_dms(universe, ship, pirate, resisted=True)
        dropped = losses.lose_share(universe, ship, JETTISON_PERCENT, dms)
        notify(universe, ship.captain_id, Jettisoned(pirate.name, dropped))
    else:
        notify(universe, ship.captain_id, BrokeAway(pirate.name))
    return meetings.end(universe, ship)
