"""Advising a stranded captain, and carrying out the rescue they choose. All are house rules."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from models.encounters import LossReport
from models.money import TransactionKind
from models.people import Captain
from models.ships import FlightPlan, PaymentStatus, Peril, Phase, Ship
from sim.advice import stranding
from sim.advice.rescue_actions import RescueAction, RescueOption
from sim.advice.rescue_search import LONGEST_ADVISED, RescueSearch
from sim.core.facts import Refusal
from sim.core.universe import Universe
from sim.estate import mortgage, succession
from sim.flight_plans import pilot
from sim.flight_plans.items import RescueItem
from sim.flight_plans.rescue_steps import Help
from sim.law import enforcement
from sim.money import debts, journal
from sim.money.journal import Charge
from sim.ships import berth

__all__ = ["RescueAction", "RescueAdvice", "RescueOption", "assess", "take"]


class RescueAdvice(Struct, frozen=True):
    trouble: Refusal | None
    """What stops the ship, or None if nothing needs explaining."""
    exits: list[RescueOption]
    """The ways out, with the advised one first."""


_PERILS = {
    Peril.ENCOUNTER: RescueAction.RESPOND,
    Peril.COMBAT: RescueAction.FIGHT,
    Peril.LOST: RescueAction.REPORT,
}


def assess(universe: Universe, ship: Ship) -> RescueAdvice:
    """Return what stops a ship from flying on, if anything, and the ways out."""
    plan, captain = FlightPlan.get_by_id(ship.id), Captain.get_by_id(ship.captain_id)
    if ship.peril is Peril.LOST and (report := LossReport.get_by_id(captain.id)).acknowledged:
        return RescueAdvice(
            trouble=None,
            exits=[RescueOption(RescueAction.WAIT, wait=report.recovers - universe.now)],
        )
    if ship.peril is not Peril.NONE:
        return RescueAdvice(trouble=None, exits=[RescueOption(_PERILS[ship.peril])])
    if captain.laid_up_at is not None:
        return RescueAdvice(trouble=None, exits=[RescueOption(RescueAction.END_LAYUP)])
    if plan.due:
        return RescueAdvice(
            trouble=None,
            exits=[RescueOption(RescueAction.WAIT, wait=(plan.arrival or plan.due) - universe.now)],
        )
    try:
        if ship.phase is Phase.DOCKED:
            enforcement.check_free(ship, universe.now)
    except enforcement.Detained as held:
        return RescueAdvice(
            held,
            [
                RescueOption(RescueAction.SETTLE),
                RescueOption(RescueAction.WAIT, wait=held.ready_at - universe.now),
            ],
        )
    except enforcement.Impounded as held:
        return RescueAdvice(held, list(_out_of_default(universe, ship, captain)))
    trouble: Refusal | None = None
    exits: list[RescueOption] = []
    try:
        trial = stranding.quote_trial(ship, universe.now)
    except Refusal as refusal:
        trouble, exits = refusal, list(RescueSearch(universe, ship).out_of(refusal))
        exits.sort(key=lambda each: each.longest > LONGEST_ADVISED)
    else:
        if not (trial.start.docked and trial.start.port.sells_fuel):
            trouble = stranding.NoFuelHere() if trial.start.docked else stranding.InOpenSpace()
            exits = [
                RescueOption(
                    RescueAction.GO, wait=trial.arrives - universe.now, subject=trial.end.here.name
                )
            ]
    if ship.lapse is PaymentStatus.DEFAULT:
        trouble = trouble or stranding.LienInDefault()
        exits += _out_of_default(universe, ship, captain)
    return RescueAdvice(trouble, exits)


def _out_of_default(universe: Universe, ship: Ship, captain: Captain) -> Iterator[RescueOption]:
    if mortgage.can_pay(ship):
        yield RescueOption(RescueAction.PAY, mortgage.installment_total(ship))
    with suppress(Refusal):
        succession.quote_bankruptcy(universe, captain, "")
        yield RescueOption(RescueAction.BANKRUPTCY)


def take(universe: Universe, ship: Ship, option: RescueOption) -> None:
    """Carry out an option that calls for help, or that has this port's charges deferred."""
    if isinstance(option.action, Help):
        return pilot.file_plan(universe, ship, [(RescueItem(option.action), option.steps)])
    port, plan = berth.docked_at(ship).name, FlightPlan.get_by_id(ship.id)
    debts.cover(universe, ship, option.price, port)
    before = journal.funds_for(ship).available(TransactionKind.BERTHING)
    for step in option.steps:
        step.begin(universe, ship, plan)
    # What is left of the price pays for the berth, up to the hour of leaving.
    fee = option.price - (before - journal.funds_for(ship).available(TransactionKind.BERTHING))
    journal.pay(universe, ship, Charge(TransactionKind.BERTHING, fee), port)
    ship.berth_paid += fee
    return None
