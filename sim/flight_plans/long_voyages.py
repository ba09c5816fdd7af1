"""Fitting a long voyage to the limit on a plan's length, and to the captain's funds."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from sim.core.facts import Refusal
from sim.flight.stations import PORT
from sim.flight_plans.items import Crossing, Leg, PlanItem, Supply
from sim.flight_plans.planning import Planner
from sim.flight_plans.quote import MOST_ITEMS, PlanQuote, QuoteWith
from sim.money.journal import InsufficientFunds


def first_stage(planner: Planner, items: list[PlanItem]) -> list[PlanItem]:
    """Return the items, or if they are too many, those up to the last port with fuel that fits."""
    room = MOST_ITEMS - len(planner.before)
    for count in range(room, 0, -1) if len(items) > room else ():
        last = items[count - 1]
        port = isinstance(last, Leg) and last.station == PORT and last.system_id
        if port and planner.present.charted(port).sells_fuel:
            return items[:count]
    return items


def affordable(planner: Planner, items: list[PlanItem]) -> tuple[PlanQuote, QuoteWith]:
    """Return the items' preview, with savings if funds are short, and a way to add a load to it.

    The savings are to refine unrefined fuel, then to plot aboard, and last, for a naval ship, to
    wait on the way for its monthly credit.
    """
    try:
        return planner.quote(items), partial(planner.quote, items)
    except InsufficientFunds:
        cheap = [replace(i, supply=Supply.CHEAP) if i.supply is Supply.BEST else i for i in items]
        untaped = [replace(i, tape=False) if isinstance(i, Crossing) else i for i in cheap]
        patient = planner.copy()
        patient.present.may_wait_for_payday = True
        for quoter, cheaper in (planner, cheap), (planner, untaped), (patient, untaped):
            with suppress(Refusal):
                return quoter.quote(cheaper), partial(quoter.quote, cheaper)
        raise
