"""Wrecks, and the rescue and salvage that they allow. Rulebook: Interception and response."""

from collections.abc import Iterable

from msgspec.structs import replace

from models.careers import Goods
from models.encounters import Contact, VesselRole
from models.flight import Station
from models.ships import Ship
from models.traffic import Wreck, wrecks_in
from sim.core import events
from sim.core.facts import Notice
from sim.core.units import DAY, MILLITONS_PER_TON, Millitons, Seconds
from sim.core.universe import Universe
from sim.encounters import distress, loss, scan
from sim.players.notices import notify
from sim.ships.fitting import cargo_aboard
from sim.trade import losses
from sim.trade.commodities import THRESHOLDS

LASTS: Seconds = 3 * DAY
SALVAGE_PERCENT = 50


class WreckCleared(events.Event, frozen=True, tag="wreck_cleared"):
    rescuer: str = ""
    """The name of the police or naval vessel that clears it. Empty if it only drifts apart."""


class RescuedSurvivors(Notice):
    vessel: str


class Salvaged(Notice):
    vessel: str
    cargo_millitons: Millitons


def leave(
    universe: Universe,
    system_id: int,
    lost: Contact,
    *,
    scene: Station,
    victor: Contact,
    cargo: Iterable[Goods],
    captain_id: int | None = None,
    has_survivors: bool = True,
) -> None:
    """Leave a wreck at the scene of a loss, with the part of `cargo` that can be salvaged."""
    contact = Contact(
        code=lost.code,
        name=lost.name,
        calling=VesselRole.MERCHANT,
        declared=lost.declared,
        station=scene,
        leaves=universe.now + LASTS,
        wrecked=True,
    )
    # A ship that salvages under standing orders must not bring its captain a customs fine.
    uncontrolled = (each for each in cargo if each.commodity not in THRESHOLDS)
    wreck = Wreck.create(
        system_id=system_id,
        contact=contact,
        time=universe.now,
        victor=victor.code,
        captain_id=captain_id,
        has_survivors=has_survivors,
        cargo=tuple(each for each in map(_salvageable, uncontrolled) if each.millitons),
    )
    events.schedule(universe, WreckCleared(wreck.id), contact.leaves)


def _salvageable(goods: Goods) -> Goods:
    """Return the whole tons of a lot that outlast the ship."""
    tons = goods.millitons * SALVAGE_PERCENT // 100 // MILLITONS_PER_TON
    return replace(goods, millitons=tons * MILLITONS_PER_TON)


def seen_from(ship: Ship, now: Seconds) -> list[Contact]:
    """Return the wrecks in the ship's system whose light has reached it."""
    found = wrecks_in(ship.system_id) if ship.system_id else []
    return [
        each.contact for each in found if distress.has_reached(ship, now, each.contact, each.time)
    ]


def beside(ship: Ship, now: Seconds) -> list[Wreck]:
    """Return the wrecks that are within the ship's reach."""
    found = wrecks_in(ship.system_id) if ship.system_id else []
    return [each for each in found if scan.is_alongside(ship, each.contact, now)]


def recover(universe: Universe, ship: Ship, wreck: Wreck) -> None:
    """Have a player's ship pick up a wreck's survivors, and as much of its cargo as fits.

    A wreck with cargo left in it stays for the next ship.
    """
    name, before = wreck.contact.name, cargo_aboard(ship)
    if wreck.has_survivors:
        notify(universe, ship.captain_id, RescuedSurvivors(name))
    left = losses.stow(universe, ship, list(wreck.cargo), wreck.system_id)
    if wreck.cargo or not wreck.has_survivors:
        notify(universe, ship.captain_id, Salvaged(name, cargo_aboard(ship) - before))
    _pick_up(universe, wreck, ship.name)
    wreck.cargo = tuple(left)
    if not left:
        events.cancel(WreckCleared, wreck.id)
        wreck.delete_instance()


def _pick_up(universe: Universe, wreck: Wreck, rescuer: str) -> None:
    if wreck.captain_id and wreck.has_survivors:
        loss.pick_up(universe, wreck.captain_id, rescuer)
    wreck.has_survivors = False


@events.on_event(WreckCleared)
def _clear(universe: Universe, event: WreckCleared) -> None:
    wreck = Wreck.get_by_id(event.subject)
    if event.rescuer:
        _pick_up(universe, wreck, event.rescuer)
    wreck.delete_instance()
