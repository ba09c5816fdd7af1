"""A fight from its first turn to its last. Rulebook: Vessel combat."""

from collections import Counter

import msgspec
from msgspec.structs import replace

from models.encounters import Cause, Combatant, Contact, Fight, RemovedVessel
from models.people import Captain
from models.ships import Peril, Ship
from sim.careers import commissions
from sim.careers.commissions import Evidence
from sim.combat import beliefs, controller, turn
from sim.combat.harm import TurnRecord
from sim.combat.rules import BANDS
from sim.combat.vessel import Battle, Decision, Objective, Order, Status
from sim.contacts import background
from sim.core import events
from sim.core.dice import Dice
from sim.core.facts import Notice, Refusal
from sim.core.units import KILOSECOND, Seconds
from sim.core.universe import Universe
from sim.crew import melee
from sim.encounters import aftermath, combatants, distress, meetings, scan, spoils
from sim.flight_plans import pilot
from sim.law import warrants
from sim.players.notices import notify
from sim.ships import wear

_KEPT = Status.FIGHTING, Status.WITHDRAWN


class FightTurn(events.Event, frozen=True, tag="fight_turn"):
    pass


class TurnIsOver(Refusal):
    turn: int


class CombatBegan(Notice):
    vessel: str
    turn: int
    auto_actions: list[str]
    turn_ends_at: Seconds


class JoinedFight(Notice):
    vessel: str
    on_your_side: bool


class TurnFought(Notice):
    """A summary of the last turn, with enough detail to choose the next order."""

    turn: int
    """The turn that now begins."""
    hits_taken: dict[str, int]
    dealt: int
    hull: int
    structure: int
    vessel: str
    band: str
    enemy_doing: str
    missiles_incoming: int
    auto_actions: list[str]
    win_percent: int
    escape_percent: int
    turn_ends_at: Seconds


class CombatEnded(Notice):
    turns: int
    outcome: str


def battle_of(fight: Fight) -> Battle:
    return msgspec.json.decode(fight.battle, type=Battle)


def store(fight: Fight, battle: Battle) -> None:
    fight.battle = msgspec.json.encode(battle).decode()


def latest_of(captain: Captain) -> tuple[Fight, int] | None:
    """Return the captain's latest fight and their index in its combatants, or None."""
    if captain.fight_id is None:
        return None
    fight = Fight.get_by_id(captain.fight_id)
    return fight, max(i for i, c in enumerate(fight.combatants) if c.captain_id == captain.id)


def involving(contact: Contact) -> tuple[Fight, int] | None:
    """Return the fight that a vessel is in now and its index in the combatants, or None."""
    if contact.ship_id:
        ship = Ship.get_by_id(contact.ship_id)
        return latest_of(Captain.get_by_id(ship.captain_id)) if ship.peril is Peril.COMBAT else None
    if (removed := RemovedVessel.find(contact.code)) is None or removed.fight_id is None:
        return None
    fight = Fight.get_by_id(removed.fight_id)
    return fight, [each.contact.code for each in fight.combatants].index(contact.code)


def start(
    universe: Universe, ship: Ship, attacker: Combatant, defender: Combatant, drill: bool = False
) -> None:
    """Start a fight, in which `ship` is either combatant. A lawful defender calls for help."""
    now, battle = universe.now, Battle(universe.rules.house_rules)
    fight = Fight.create(
        system_id=ship.system_id, began=now, due=now + KILOSECOND, battle="", drill=drill
    )
    dice = universe.stream("initiative", fight.id, now)
    for side, combatant in enumerate((attacker, defender)):
        index = _enter(universe, fight, battle, combatant, side)
        combatants.roll_initiative(dice, combatant, battle.vessels[index])
    advise(universe, fight, battle)
    for index in (0, 1):
        _announce(universe, fight, battle, index)
    if defender.lawful and not drill:
        distress.call(universe, fight.id, ship, defender.contact, attacker.contact)
        fight.coming = distress.responders(universe, ship, defender.contact.code)
    store(fight, battle)
    events.schedule(universe, FightTurn(fight.id), now + KILOSECOND)


def join(universe: Universe, fight: Fight, combatant: Combatant, against: int) -> None:
    """Add a combatant to a fight, on the side opposed to the vessel at index `against`."""
    battle = battle_of(fight)
    index = _enter(universe, fight, battle, combatant, 1 - battle.vessels[against].side)
    advise(universe, fight, battle)
    _announce(universe, fight, battle, index)
    store(fight, battle)


def _enter(
    universe: Universe, fight: Fight, battle: Battle, combatant: Combatant, side: int
) -> int:
    contact = combatant.contact
    if contact.ship_id:
        meetings.leave(ship := Ship.get_by_id(contact.ship_id))
        pilot.suspend(universe, ship, Peril.COMBAT)
        captain = Captain.get_by_id(ship.captain_id)
        earlier, captain.fight_id = captain.fight_id, fight.id
        if earlier is not None:
            _delete_if_unused(Fight.get_by_id(earlier))
        combatant = replace(combatant, captain_id=captain.id)
        if not fight.drill:
            wear.manifest(universe, ship, "combat")
    elif not fight.drill:
        RemovedVessel.create(id=contact.code, fight_id=fight.id)
    index = battle.join(vessel := combatants.vessel_for(universe, combatant, side))
    for other in vessel.ranges:
        theirs = fight.combatants[other].contact
        vessel.sensed[other] = scan.sense(universe, contact, theirs)
        battle.vessels[other].sensed[index] = scan.sense(universe, theirs, contact)
    for other, each in enumerate(battle.vessels[:index] if index > 1 else ()):
        if each.is_fighting and (present := _ship_at(fight, other)):
            joined = JoinedFight(vessel.name, each.side == side)
            meetings.notify_if_connected(universe, present.captain_id, joined)
    fight.combatants = (*fight.combatants, combatant)
    return index


def _delete_if_unused(fight: Fight) -> None:
    """Delete a fight if it is over and is no captain's latest."""
    captains = (Captain.find(each.captain_id) for each in fight.combatants if each.captain_id)
    if fight.due is None and not any(each and each.fight_id == fight.id for each in captains):
        fight.delete_instance()


def _ship_at(fight: Fight, index: int) -> Ship | None:
    """Return the player's ship at an index, or None if it has left or is a background vessel."""
    combatant = fight.combatants[index]
    return (
        Ship.get_by_id(combatant.contact.ship_id)
        if combatant.contact.ship_id and not combatant.settled
        else None
    )


def _announce(universe: Universe, fight: Fight, battle: Battle, index: int) -> None:
    if ship := _ship_at(fight, index):
        foe = battle.vessels[battle.enemies(index)[0]]
        auto = list(map(str, advice_for(battle, index).order.actions))
        notify(universe, ship.captain_id, CombatBegan(foe.name, battle.turn, auto, fight.due or 0))


def submit(fight: Fight, index: int, order: Order | None) -> None:
    """Store a vessel's order for this turn. None leaves the turn to the controller."""
    battle = battle_of(fight)
    battle.vessels[index].order = order
    store(fight, battle)


def _decide(universe: Universe, fight: Fight, battle: Battle, index: int) -> Decision:
    dice = universe.stream("projection", fight.id, fight.began, battle.turn, index)
    return controller.decide(battle, index, dice.below(2**63))


def advise(universe: Universe, fight: Fight, battle: Battle) -> None:
    """Decide what each player's controller will do this turn, and put it in `Vessel.advice`."""
    for index, vessel in enumerate(battle.vessels):
        if vessel.is_fighting and _ship_at(fight, index):
            vessel.advice = _decide(universe, fight, battle, index)


def advice_for(battle: Battle, index: int) -> Decision:
    advice = battle.vessels[index].advice
    assert advice is not None
    return advice


def set_aims(universe: Universe, fight: Fight, index: int, aim: Objective, threshold: int) -> None:
    """Change the objective and threshold of a vessel's controller, and decide the turn again."""
    battle = battle_of(fight)
    battle.vessels[index].objective, battle.vessels[index].threshold = aim, threshold
    advise(universe, fight, battle)
    store(fight, battle)


@events.on_event(FightTurn)
def _play_turn(universe: Universe, event: FightTurn) -> None:
    fight = Fight.get_by_id(event.subject)
    battle = battle_of(fight)
    for index, vessel in enumerate(battle.vessels):
        if vessel.is_fighting and vessel.order is None:
            vessel.order = (vessel.advice or _decide(universe, fight, battle, index)).order
        if not fight.drill and (ship := _ship_at(fight, index)):
            vessel.hits = dict(ship.hits)  # wear and yard work do not wait for the fight
    # A deleted fight's id can be reused, so its start time is part of every dice key.
    dice = universe.stream("combat", fight.id, fight.began, battle.turn)
    record = turn.resolve(battle, dice)
    if not fight.drill:
        _apply_turn(universe, fight, record, dice)
    if not battle.is_over:
        _reinforce(universe, fight, battle)
    fight.due = None if battle.is_over else universe.now + KILOSECOND
    # Settle the beaten first, while their captors are still in the fight to take them.
    for index, vessel in sorted(
        enumerate(battle.vessels), key=lambda each: each[1].status in _KEPT
    ):
        if fight.combatants[index].settled:
            continue
        if battle.is_over or not vessel.is_fighting:
            _settle(universe, fight, battle, index)
        elif ship := _ship_at(fight, index):
            combatants.refresh_vessel(universe, ship, vessel)
    if fight.due:
        advise(universe, fight, battle)
        for index in range(len(battle.vessels)):
            if ship := _ship_at(fight, index):
                meetings.notify_if_connected(
                    universe, ship.captain_id, _summary(battle, index, fight.due)
                )
        events.schedule(universe, event, fight.due)
    elif not fight.drill:
        aftermath.send_rescuer(universe, fight, battle)
    store(fight, battle)
    _delete_if_unused(fight)


def _apply_turn(universe: Universe, fight: Fight, record: TurnRecord, dice: Dice) -> None:
    """Apply a turn to the players' ships, credit inspections and roll boarding casualties."""
    vessels = record.battle.vessels
    for index, vessel in enumerate(vessels):
        if ship := _ship_at(fight, index):
            combatants.apply_losses(universe, dice, ship, vessel, record.losses[index])
            for other in vessel.inspected:
                commissions.record_evidence(
                    universe,
                    ship.captain_id,
                    fight.combatants[other].contact,
                    Evidence.SENSOR_INSPECTION,
                )
    for *sides, won in record.boarding_rounds:
        attackers, defenders = (combatants.party_of(fight.combatants[i], vessels[i]) for i in sides)
        for index, lost in zip(
            sides,
            melee.boarding_round(universe, dice, attackers, defenders, bool(won)),
            strict=True,
        ):
            vessel = vessels[index]
            vessel.casualties = min(
                vessel.complement, vessel.casualties + lost.wounded + lost.killed
            )


def _reinforce(universe: Universe, fight: Fight, battle: Battle) -> None:
    """Add the responders that have arrived, on the side of the defender who called them."""
    for time, contact in fight.coming:
        if time <= universe.now and RemovedVessel.find(contact.code) is None:
            _enter(
                universe,
                fight,
                battle,
                Combatant(contact, lawful=True, objective=Objective.DEFEAT),
                side=1,
            )
    fight.coming = tuple(each for each in fight.coming if each[0] > universe.now)


def _summary(battle: Battle, index: int, due: Seconds) -> TurnFought:
    me, advice, foe = battle.vessels[index], advice_for(battle, index), battle.enemies(index)[0]
    hits = [d for d in battle.deeds if d.turn == battle.turn - 1 and d.what == "damaged"]
    taken: Counter[str] = Counter()
    for entry in hits:
        if entry.target == index:
            taken[entry.detail] += entry.count
    return TurnFought(
        turn=battle.turn,
        hits_taken=dict(taken),
        dealt=sum(entry.count for entry in hits if entry.actor == index),
        hull=me.left("hull"),
        structure=me.left("structure"),
        vessel=battle.vessels[foe].name,
        band=BANDS[me.ranges[foe]].id,
        enemy_doing=beliefs.doing(battle, foe),
        missiles_incoming=sum(each.target == index for each in battle.missiles),
        auto_actions=list(map(str, advice.order.actions)),
        win_percent=round(100 * advice.win),
        escape_percent=round(100 * advice.escape),
        turn_ends_at=due,
    )


def outcome_for(battle: Battle, index: int) -> str:
    vessel = battle.vessels[index]
    return vessel.status if not vessel.is_fighting else "drawn" if battle.enemies(index) else "won"


def _settle(universe: Universe, fight: Fight, battle: Battle, index: int) -> None:
    """Release a vessel from the fight, or hand it to its victor if it was lost."""
    combatant, vessel, ship = fight.combatants[index], battle.vessels[index], _ship_at(fight, index)
    if ship:
        notify(universe, ship.captain_id, CombatEnded(battle.turn - 1, outcome_for(battle, index)))
    if not fight.drill and not vessel.is_fighting:
        for foe in filter(None, (_ship_at(fight, other) for other in vessel.ranges)):
            commissions.record_evidence(
                universe, foe.captain_id, combatant.contact, Evidence.ENGAGEMENT_LOG
            )
    if not fight.drill and vessel.status not in _KEPT:
        _lose(universe, fight, battle, index)
    elif ship:
        if not fight.drill:
            combatants.stand_down(universe, ship)
            aftermath.await_responder(universe, fight, ship)
        meetings.end(universe, ship)
    elif not fight.drill:
        background.remove_from_traffic(combatant.contact)
    vessel.hands = []
    fight.combatants = tuple(
        replace(c, settled=True) if i == index else c for i, c in enumerate(fight.combatants)
    )


def _lose(universe: Universe, fight: Fight, battle: Battle, index: int) -> None:
    """Deal with a vessel that was destroyed or taken, or arrest its captain if that was the aim."""
    vessel, contact = battle.vessels[index], fight.combatants[index].contact
    assert vessel.victor is not None
    cause, victor = Cause(vessel.status), fight.combatants[vessel.victor]
    captor = _ship_at(fight, vessel.victor) if battle.vessels[vessel.victor].is_fighting else None
    if (ship := _ship_at(fight, index)) is None:
        spoils.leave_wreck(
            universe, fight.system_id, contact, cause, victor=victor.contact, captor=captor
        )
        return spoils.defeat(
            universe,
            fight.system_id,
            contact,
            cause=cause,
            hits=vessel.hits,
            captor=captor,
            lawful=victor.lawful,
            ammunition=vessel.ammunition,
        )
    wanted = warrants.in_force(universe, ship.captain_id, fight.system_id)
    if captor and victor.arresting and wanted and cause in (Cause.SURRENDERED, Cause.CAPTURED):
        return spoils.arrest(universe, ship, wanted[0], victor.contact)
    return spoils.take_command(
        universe,
        ship,
        cause,
        victor=victor.contact,
        captor=captor,
        lawful=victor.lawful,
        resisted=True,
    )
