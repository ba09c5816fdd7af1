"""The ships for sale at a port, derived from system and day. Rulebook: Finance and title."""

from fractions import Fraction

from msgspec import Struct

from models.core import TakenOffer
from models.ships import Quirk, Ship, Use
from sim.core.dice import Dice
from sim.core.units import DAY, MONTH, Credits, Seconds
from sim.core.universe import Universe
from sim.ships import damage, wear
from sim.ships.catalogue import CatalogueShip, all_ships
from sim.ships.fitting import fitting
from sim.ships.names import vessel_name
from sim.worlds import atlas
from sim.yards.jobs import NoYard

OFFERS = {"A": 7, "B": 5, "C": 3}
CODE_LENGTH = 7
USED_MONTHS = 12, 239
USED_CONDITION = 65, 95
USED_PRICE_PERCENT = 80
TRADE_IN_PERCENT = 55
HIT_PERCENT = 25
SECONDS_PER_TRANSIT: Seconds = 8 * DAY


class UsedHistory(Struct, frozen=True):
    """The age, use and faults of a used ship. A buyer learns the damage only after buying."""

    months: int
    condition_percent: int
    use: Use
    hits: dict[str, int]
    quirk: Quirk


class ShipOffer(Struct, frozen=True):
    code: str
    name: str
    ship: CatalogueShip
    past: UsedHistory | None

    @property
    def price(self) -> Credits:
        listed = self.ship.spec.price_credits
        return used_price(listed, self.past.condition_percent) if self.past else listed


def used_price(listed: Credits, condition_percent: int) -> Credits:
    return listed * condition_percent * USED_PRICE_PERCENT // 10_000


def condition(ship: Ship) -> Fraction:
    """Return a ship's condition from 0 to 1, as the mean over its installations.

    It is capped by the share of plating left, and by the condition advertised when the ship was
    bought. Repair is free, so without that cap a worn ship could be bought and sold at a profit.
    """
    spec = fitting(ship)
    each = [max(0, 100 - HIT_PERCENT * ship.hits.get(name, 0)) for name in spec.installations]
    plating = damage.plating_percent(spec.hull_points + spec.structure_points, ship.hits)
    cap = Fraction(min(plating, ship.advertised_percent))
    return min(Fraction(sum(each), len(each)), cap) / 100


def trade_in_value(ship: Ship) -> Credits:
    return int(fitting(ship).price_credits * condition(ship) * TRADE_IN_PERCENT / 100)


def ships_for_sale(universe: Universe, system_id: int) -> list[ShipOffer]:
    profile = atlas.system(system_id).profile
    if profile.starport not in OFFERS:
        raise NoYard
    classes = [c for c in all_ships() if c.spec.jump and c.spec.tech_level <= profile.tech_level]
    dice = universe.stream("ship exchange", system_id, universe.now // DAY)
    offers = [_offer(dice, dice.pick(classes)) for _ in range(OFFERS[profile.starport]) if classes]
    return sorted((o for o in offers if not TakenOffer.find(o.code)), key=lambda offer: offer.price)


def _offer(dice: Dice, ship: CatalogueShip) -> ShipOffer:
    code = dice.code(CODE_LENGTH)
    name = vessel_name(dice)
    used = dice.below(3) > 0
    return ShipOffer(code, name, ship, _roll_history(dice, ship) if used else None)


def _roll_history(dice: Dice, ship: CatalogueShip) -> UsedHistory:
    months, percent = dice.between(*USED_MONTHS), dice.between(*USED_CONDITION)
    jumps = dice.between(months, months * MONTH // (2 * SECONDS_PER_TRANSIT))
    use = Use(jumps * SECONDS_PER_TRANSIT, jumps, 2 * jumps)
    # Up to one hit for each ten points of condition lost, never two on one installation.
    struck = (dice.pick(ship.spec.installations) for _ in range(dice.below(11 - percent // 10)))
    return UsedHistory(
        months, percent, use, dict.fromkeys(struck, 1), wear.random_quirk(ship.spec, dice)
    )


def apply_history(ship: Ship, past: UsedHistory) -> None:
    """Give a newly delivered ship the age, use and faults of the used ship that was offered."""
    ship.built_at -= past.months * MONTH
    ship.advertised_percent, ship.use = past.condition_percent, past.use
    ship.hits, ship.quirks = past.hits, (past.quirk,)
