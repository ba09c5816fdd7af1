"""The risk of losing the ship under a plan's standing orders, if pirates stop it."""

from msgspec import Struct

from models.flight import StationSide
from models.ships import lots_aboard
from sim.charting.affiliations import Affiliations
from sim.contacts import standoff
from sim.contacts.security import Policing, policing_under
from sim.encounters import hostile
from sim.flight_plans.cautions import StepQuote
from sim.flight_plans.orders import ALWAYS, response_to
from sim.flight_plans.quote import PlanQuote
from sim.flight_plans.space_steps import Transfer
from sim.traffic.lanes import daily_departures
from sim.worlds import atlas
from sim.worlds.planets import BodyKind


class Piracy(Struct, frozen=True):
    system: str | None
    """The first system where pirates are likely to wait, or None if only a stray may be met."""
    posture: str
    loss_chance: float
    """The chance of losing the ship, if a pirate stops it."""


def risk_of(quote: PlanQuote, house_rules: bool) -> Piracy | None:
    """Return a plan's risk from pirates, if its orders would resist and then surrender the ship.

    Return None for any other orders, or if the plan goes nowhere that pirates may be met.
    """
    ship, orders = quote.start.ship, quote.orders
    posture = response_to(orders, "hostile")
    laden = bool(quote.offers or lots_aboard(ship.id))
    fallbacks = standoff.usable(orders.fallbacks, laden, house_rules)
    resists = posture in standoff.POSTURE_DMS and orders.fight_at.get("hostile") != ALWAYS
    if not resists or "surrender" not in fallbacks or "jettison" in fallbacks:
        return None
    heard = Affiliations(ship.captain_id, quote.start.began)
    stray = None
    for quoted in quote.steps:
        if isinstance(quoted.step, Transfer) and (here := quoted.after.here).surveyed:
            profile = atlas.system(here.id).profile
            policing = policing_under(heard.of(here.id), profile.law)
            if policing.deters_pirates or not daily_departures(profile):
                continue
            loss = standoff.odds(hostile.standoff_of(ship, posture, profile.law, fallbacks)).loss
            if _are_pirates_likely(policing, quoted):
                return Piracy(here.name, posture, loss)
            stray = stray or Piracy(system=None, posture=posture, loss_chance=loss)
    return stray


def _are_pirates_likely(policing: Policing, quoted: StepQuote) -> bool:
    projected = quoted.after
    at_giant = (
        projected.station.side is StationSide.AT
        and projected.body(projected.station.body).kind is BodyKind.GAS_GIANT
    )
    return bool(policing.pirates_at_arrival(ships=0) or (at_giant and policing.pirates_at_giant))
