"""A hostile encounter short of vessel combat. Rulebook: Encounter posture and fallback."""

from models.careers import Goods
from models.encounters import Cause, Contact, Encounter
from models.people import Captain, Person
from models.ships import Ship, lots_aboard
from sim.contacts import sensors, traffic
from sim.core.facts import Notice
from sim.core.resolution import UNTRAINED_DM, Throw, throw
from sim.core.units import Millitons
from sim.core.universe import Universe
from sim.encounters import loss, meetings, scan, spoils
from sim.players.notices import notify, record_roll
from sim.ships.catalogue import catalogue_ship
from sim.ships.fitting import cargo_aboard, hold_room
from sim.trade import losses
from sim.trade.commodities import UNIQUE
from sim.worlds import atlas

SKILLS = "pilot_spacecraft", "tactics_naval", "gunner_turrets"
POSTURE_DMS = {"flee": 2, "board": 1}
OPPONENT_DM, MARGIN, LAST_TURN = 2, 2, 4
INTERVENTION_LAW, ONE_INTERVENTION_IN, INTERVENTION_DM = 6, 4, 3
LEAST_DEMAND_PERCENT, PERSUADE_PERCENT = 10, 5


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


def _skills(ship: Ship) -> dict[str, int]:
    return Person.get_by_id(Captain.get_by_id(ship.captain_id).person_id).skills


def asking(universe: Universe, pirate: Contact, ship: Ship) -> int | None:
    """The percentage that a vessel would demand, or None if it would not dare."""
    sensed = scan.sense(universe, pirate, scan.contact_of(universe, ship))
    percent = sensors.demand_of(scan.build_of(pirate), scan.own_build(ship), sensed)
    if percent is None:
        return None
    talked_down = PERSUADE_PERCENT * _skills(ship).get("persuade", 0) * universe.house_rules
    return max(1, percent + universe.stream("demand", pirate.code).between(-1, 1) - talked_down)


def demanded(ship: Ship, encounter: Encounter) -> list[tuple[int, Millitons]]:
    """By lot: all that is entrusted or unique, and a share of the rest, up to the pirate's hold."""
    pirate, taken = encounter.contact, []
    if pirate.ship_id:
        room = hold_room(Ship.get_by_id(pirate.ship_id))
    else:
        room = catalogue_ship(pirate.class_id).spec.cargo_millitons
    for lot in sorted(lots_aboard(ship.id), key=lambda lot: -lot.unit_price):
        unique = lot.commodity == UNIQUE.id
        wanted = (
            lot.millitons
            if lot.task_id or unique
            else lot.millitons * encounter.demand_percent // 100
        )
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
        traffic.send_away(pirate)
    meetings.end(universe, ship)


def plunder(universe: Universe, ship: Ship, victim: str, goods: list[Goods]) -> None:
    before = cargo_aboard(ship)
    losses.stow(universe, ship, goods, ship.system_id or 0)
    notify(universe, ship.captain_id, Plundered(victim, cargo_aboard(ship) - before))


def give_up(universe: Universe, ship: Ship, encounter: Encounter, cause: Cause) -> None:
    pirate = encounter.contact
    captor = Ship.get_by_id(pirate.ship_id) if pirate.ship_id else None
    if captor is None:
        traffic.send_away(pirate)
    spoils.take_command(
        universe, ship, cause, pirate, captor, lawful=False, resisted=encounter.turn > 0
    )


def posture_dms(ship: Ship, posture: str) -> dict[str, int]:
    skills = _skills(ship)
    best = max((skills[skill] for skill in SKILLS if skill in skills), default=UNTRAINED_DM)
    return {"best skill": best, posture: POSTURE_DMS[posture]}


def hits_for(lead: int) -> int:
    """`lead` is the opponent's."""
    return 1 + max(0, lead) // 3


def _contest(universe: Universe, ship: Ship, encounter: Encounter) -> Throw:
    dice, dms = universe.dice("hostile", ship.id), posture_dms(ship, encounter.response)
    lawful = atlas.system(ship.system_id or 0).profile.law >= INTERVENTION_LAW
    if encounter.turn > 1 and lawful and not dice.below(ONE_INTERVENTION_IN):
        dms["the law intervenes"] = INTERVENTION_DM
    contest = throw(dice, dms, dice.roll(2) + OPPONENT_DM + MARGIN)
    record_roll(universe, ship.captain_id, "hostile", ship.name, contest)
    return contest


def take_turn(universe: Universe, ship: Ship, encounter: Encounter) -> None:
    pirate = encounter.contact
    encounter.turn += 1
    if (contest := _contest(universe, ship, encounter)).succeeded:
        if encounter.response == "board":
            spoils.defeat(
                universe, ship.system_id or 0, pirate, Cause.CAPTURED, {}, ship, lawful=True
            )
        else:
            notify(universe, ship.captain_id, Outran(pirate.name))
        return meetings.end(universe, ship)
    hits, build = hits_for(-contest.effect - MARGIN), scan.own_build(ship)
    hull = min(build.hull, ship.hits.get("hull", 0) + hits)
    structure = min(
        build.structure, ship.hits.get("structure", 0) + hits - (hull - ship.hits.get("hull", 0))
    )
    ship.hits = ship.hits | {name: n for name, n in (("hull", hull), ("structure", structure)) if n}
    notify(universe, ship.captain_id, Mauled(pirate.name, hits, encounter.turn))
    if structure == build.structure:
        return give_up(universe, ship, encounter, Cause.DESTROYED)
    return _fall_back(universe, ship, encounter, holed=hull == build.hull)


def _fall_back(universe: Universe, ship: Ship, encounter: Encounter, holed: bool) -> None:
    last, pirate = encounter.turn >= LAST_TURN, encounter.contact
    for fallback in encounter.fallbacks:
        if fallback == "jettison" and lots_aboard(ship.id):
            dropped = losses.lose_share(
                universe, ship, 50, loss.claim_dms(universe, ship, pirate, True)
            )
            notify(universe, ship.captain_id, Jettisoned(pirate.name, dropped))
            return meetings.end(universe, ship)
        if fallback == "surrender" and last:
            return give_up(universe, ship, encounter, Cause.SURRENDERED)
        if fallback == "abandon" and holed and universe.house_rules:
            return give_up(universe, ship, encounter, Cause.ABANDONED)
        if fallback == "break_off" and universe.house_rules:
            encounter.response = "flee"
    if not last:
        return meetings.queue(universe, encounter)
    notify(universe, ship.captain_id, BrokeAway(pirate.name))
    return meetings.end(universe, ship)
