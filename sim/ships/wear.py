"""Age, use, hidden quirks and warranty. Rulebook: Routine upkeep, wear, and warranty."""

from collections.abc import Collection
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import astuple, replace

from models.ships import Quirk, Ship, Use
from sim.core.dice import Dice
from sim.core.facts import Notice
from sim.core.tables import read_table
from sim.core.units import YEAR, Seconds
from sim.core.universe import Universe
from sim.players.notices import notify
from sim.ships.construction.calculator import Specification
from sim.ships.damage import kind_of
from sim.ships.fitting import fitting

REFERENCE_AGE: Seconds = 5 * YEAR
REFERENCE_TRANSITS = 200
SHAKEDOWN = Fraction(1, 5)
WEAR_OUT = Fraction(9, 5)
MILLION = 1_000_000
HULL = "hull"


class QuirkKind(Struct, frozen=True):
    id: str
    installation: str
    shows_on: tuple[str, ...]
    minor: bool
    """Whether a refit clears the quirk. It does not clear those of the drives."""
    attack_dm: int
    initiative_dm: int


QUIRKS = {row.id: row for row in read_table(__file__, "quirks", QuirkKind)}
_BY_INSTALLATION = {row.installation: row for row in QUIRKS.values()}


class QuirkShows(Notice):
    ship: str
    installation: str
    symptom: str


def life_used(age: Seconds, use: Use) -> Fraction:
    """Return the share used of five years or of 200 transits, whichever is greater.

    A skim counts as a transit.
    """
    return max(Fraction(age, REFERENCE_AGE), Fraction(use.jumps + use.skims, REFERENCE_TRANSITS))


def quirk_odds(life: float) -> int:
    """Return the chance in a million of a new quirk in one month, given the life used."""
    shakedown, wear_out = max(0, 1 - life / float(SHAKEDOWN)), max(0, life - float(WEAR_OUT))
    return round(20 + 1980 * shakedown**2 + 1000 * wear_out**2)


def service_record(ship: Ship, installation: str, now: Seconds) -> tuple[Seconds, Use]:
    """Return an installation's age and use, which are the ship's unless it has been replaced."""
    renewal = ship.renewals.get(installation)
    if renewal is None:
        return now - ship.built_at, ship.use
    since = (n - then for n, then in zip(astuple(ship.use), astuple(renewal.ship_use), strict=True))
    return now - renewal.fitted_at, Use(*since)


def is_worn_out(ship: Ship, installation: str, now: Seconds) -> bool:
    return life_used(*service_record(ship, installation, now)) > WEAR_OUT


def warranty_until(ship: Ship, installation: str, now: Seconds) -> Seconds | None:
    """Return the date when an installation's warranty ends, or None if it has none now."""
    dates = [renewal.warranty_until] if (renewal := ship.renewals.get(installation)) else []
    if not ship.use.skims and ship.use.jumps < REFERENCE_TRANSITS:
        dates.append(ship.built_at + REFERENCE_AGE)
    return max((date for date in dates if date > now), default=None)


def random_quirk(spec: Specification, dice: Dice) -> Quirk:
    prone = [name for name in (*spec.installations, HULL) if kind_of(name) in _BY_INSTALLATION]
    installation = dice.pick(prone)
    return Quirk(_BY_INSTALLATION[kind_of(installation)].id, installation)


def age_a_month(universe: Universe, ship: Ship) -> None:
    """Roll for a new hidden quirk."""
    # A stream stores no count of attempts, which could give away a hidden quirk.
    dice = universe.stream("quirk", ship.id, universe.now)
    quirk = random_quirk(fitting(ship), dice)
    life = life_used(*service_record(ship, quirk.installation, universe.now))
    fresh = all(held.installation != quirk.installation for held in ship.quirks)
    if dice.below(MILLION) < quirk_odds(float(life)) and fresh:
        ship.quirks = (*ship.quirks, quirk)


def manifest(universe: Universe, ship: Ship, occasion: str) -> None:
    """Reveal the hidden quirks that show on this occasion, such as "departure" or "combat"."""
    shown = [q for q in ship.quirks if not q.manifested and occasion in QUIRKS[q.id].shows_on]
    if shown:
        ship.quirks = tuple(replace(q, manifested=True) if q in shown else q for q in ship.quirks)
    for quirk in shown:
        notify(universe, ship.captain_id, QuirkShows(ship.name, quirk.installation, quirk.id))


def symptoms(ship: Ship) -> list[Quirk]:
    """Return the quirks that have manifested, which are the only ones a captain may see."""
    return [quirk for quirk in ship.quirks if quirk.manifested]


def remove_quirks(ship: Ship, installations: Collection[str]) -> None:
    if any(quirk.installation in installations for quirk in ship.quirks):
        ship.quirks = tuple(q for q in ship.quirks if q.installation not in installations)
