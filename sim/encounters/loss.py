"""Losing a ship, the loss report, and the return home. Rulebook: Damage, capture, and loss."""

import msgspec

from models.careers import Particulars
from models.encounters import Cause, Contact, LossReport
from models.mail import Mailbag
from models.money import TransactionKind
from models.people import Captain, Person, PersonPlace, people_aboard
from models.ships import Peril, Phase, Ship
from models.trade import Routine
from sim.careers import commissions
from sim.careers.prizes import TakenVessel
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.resolution import Difficulty, roll_task
from sim.core.units import DAY, Seconds
from sim.core.universe import Universe
from sim.crew import day
from sim.encounters import meetings, scan
from sim.estate import abandonment, layup, succession
from sim.estate.history import record
from sim.flight_plans import pilot
from sim.flight_plans.rescue_steps import CameHome
from sim.mail import post
from sim.mail.envelopes import Message
from sim.money import debts
from sim.money.journal import Charge
from sim.news import standings
from sim.people import health
from sim.players.notices import notify
from sim.ships import berth, consumption
from sim.ships.fitting import cargo_aboard, fitting, obligations
from sim.trade import errands, losses
from sim.worlds import atlas

RETURN_DAYS = {Cause.ABANDONED: 7, Cause.DESTROYED: 14, Cause.CAPTURED: 30, Cause.SURRENDERED: 30}
INJURY_DICE = {Cause.DESTROYED: 4, Cause.ABANDONED: 1}
"""The dice of damage for one who leaves a ship with no escape pod, and fails an END check."""
FIRST_AID_DICE = 2


class NeedsASuccessor(Refusal):
    pass


class AlreadyAcknowledged(Refusal):
    ready_at: Seconds


class CommandLost(Notice):
    ship: str
    cause: str
    vessel: str
    system: str


class PickedUp(Notice):
    vessel: str
    ready_at: Seconds


class VesselLost(Message, frozen=True, tag="vessel-lost"):
    vessel: str
    cause: str


class Recovery(events.Event, frozen=True, tag="recovery"):
    pass


def claim_dms(universe: Universe, ship: Ship, contact: Contact, resisted: bool) -> dict[str, int]:
    """Return the DMs for a claim to be excused from a Task whose load was lost to a contact."""
    dms = {
        "resistance": int(resisted),
        "the odds": scan.outlook(universe, ship, contact).loss_claim_dm,
    }
    return {name: dm for name, dm in dms.items() if dm}


def lose_command(
    universe: Universe, ship: Ship, cause: Cause, opponent: Contact, resisted: bool
) -> TakenVessel:
    """Take the ship from its captain, file the loss report, and return the vessel for a captor."""
    assert ship.system_id is not None
    captain, system = Captain.get_by_id(ship.captain_id), atlas.system(ship.system_id)
    head_count, carried, tasks = _head_count(ship), cargo_aboard(ship), len(obligations(ship))
    dms = claim_dms(universe, ship, opponent, resisted)
    goods = losses.lose_all(universe, ship, dms, wrecked=cause is Cause.DESTROYED)
    carried -= cargo_aboard(ship)  # what a vault has saved
    consumption.settle(ship, universe.now)
    particulars = msgspec.convert(ship, Particulars, from_attributes=True)
    # Cap the prize at the equity lost, or two friends could turn a loan into prize money.
    most = abandonment.equity_lost(universe, ship)
    vessel = TakenVessel(
        class_name=ship.class_name,
        design=ship.design,
        hits=dict(ship.hits),
        cargo=goods,
        particulars=particulars,
        most=most,
    )
    if cause in INJURY_DICE:
        _evacuate(universe, ship, INJURY_DICE[cause])
    commissions.give_up(universe, captain.id)
    succession.lose_custody(universe, ship)
    if routine := Routine.find(captain.id):
        routine.voyages = 0
    if bag := Mailbag.find(ship.id):
        bag.delete_instance()
    standings.announce(universe, system.id, VesselLost(ship.name, cause))
    _set_adrift(universe, ship)
    lives = Person.get_by_id(captain.person_id).place is not PersonPlace.DEAD
    LossReport.create(
        id=captain.id,
        cause=cause,
        opponent=opponent.name,
        system_id=system.id,
        time=universe.now,
        captain_lives=lives,
        dead=head_count - _head_count(ship),
        survivors=_head_count(ship),
        cargo=carried,
        tasks=tasks,
        recovers=universe.now + RETURN_DAYS[cause] * DAY if lives else universe.now,
        successor=None,
    )
    record(universe, captain.id, CommandLost(ship.name, cause, opponent.name, system.name))
    return vessel


def _head_count(ship: Ship) -> int:
    return sum(person.strength for person in people_aboard(ship.id))


def _evacuate(universe: Universe, ship: Ship, damage_dice: int) -> None:
    """Injure everyone aboard who has no escape pod and fails an END check.

    The pods go to the hurt first. A team stays together, so it needs one for each member.
    """
    dice, pods = universe.dice("wreck", ship.id), fitting(ship).count_of("escape_pod")
    for person in sorted(people_aboard(ship.id), key=lambda each: not health.is_hurt(each)):
        if person.strength <= pods:
            pods -= person.strength
        elif not roll_task(dice, health.endurance_modifiers(person), Difficulty.ROUTINE).succeeded:
            health.injure(universe, person, dice.roll(damage_dice))


def _set_adrift(universe: Universe, ship: Ship) -> None:
    """Cut the survivors off from the mail until they are home."""
    meetings.leave(ship)
    ship.peril, ship.hits = Peril.LOST, {}
    pilot.abort(universe, ship)
    post.leave_beacon(universe, ship.captain_id)
    day.leave_behind(universe, ship)
    ship.system_id = None
    berth.set_phase(universe, ship, Phase.RESCUE)
    errands.abandon(ship.captain_id)


def pick_up(universe: Universe, captain_id: int, rescuer: str) -> None:
    """Give first aid to the survivors of a loss, unless they are home already.

    House rule: being picked up also halves what is left of the wait for a new command.
    """
    if (report := LossReport.find(captain_id)) is None:
        return
    dice = universe.dice("rescue first aid", captain_id)
    for person in filter(health.is_hurt, people_aboard(Captain.get_by_id(captain_id).ship_id)):
        health.restore_scores(person, dice.roll(FIRST_AID_DICE))
    if universe.rules.house_rules and report.recovers > universe.now:
        report.recovers = (universe.now + report.recovers) // 2
        if report.acknowledged:
            events.schedule(universe, Recovery(captain_id), report.recovers)
    notify(universe, captain_id, PickedUp(rescuer, max(report.recovers, universe.now)))


def check_acknowledgment(report: LossReport, successor: str | None) -> None:
    if report.acknowledged:
        raise AlreadyAcknowledged(report.recovers)
    if not report.captain_lives and successor is None:
        raise NeedsASuccessor
    if report.captain_lives and successor is not None:
        raise succession.CaptainLives


def acknowledge(universe: Universe, report: LossReport, successor: str | None) -> None:
    """Accept the loss report, and bring the captain home now or schedule their return."""
    report.acknowledged, report.successor = True, successor
    if report.recovers <= universe.now:
        return _recover(universe, Recovery(report.id))
    return events.schedule(universe, Recovery(report.id), report.recovers)


@events.on_event(Recovery)
def _recover(universe: Universe, event: Recovery) -> None:
    captain, report = Captain.get_by_id(event.subject), LossReport.get_by_id(event.subject)
    old = Ship.get_by_id(captain.ship_id)
    if captain.laid_up_at is not None:  # version 0.1.0 laid a captain up with each loss
        layup.end(universe, captain)
    ship = abandonment.replace_ship(universe, old)
    debts.pay(
        universe, ship, Charge(TransactionKind.RESCUE, abandonment.outfit_price(ship)), "outfit"
    )
    if report.successor:
        succession.succeed(
            universe, captain, succession.Succession(report.successor, ship.system_id)
        )
    report.delete_instance()
    notify(universe, captain.id, CameHome(old.name, ship.name, berth.docked_at(ship).name))
