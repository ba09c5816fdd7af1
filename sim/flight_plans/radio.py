"""Radio within a system, which anyone there can hear. Rulebook: Light and carriage."""

import math
from contextlib import suppress

from models.damage import DAMAGE
from models.flight import Vector
from models.mail import (
    Reception,
    Transmission,
    blocks_of,
    forget_receptions,
    player_ships_in,
    transmissions_since,
)
from models.ships import Phase, Ship
from sim.core import events
from sim.core.facts import Notice, Refusal
from sim.core.units import HOUR, WEEK, Seconds
from sim.core.universe import Posted, Universe
from sim.flight import stations
from sim.flight_plans.projection import ProjectedShip
from sim.mail.envelopes import Party, Role
from sim.players.moderation import check_voice
from sim.worlds import atlas
from sim.worlds.ephemeris import ORIGIN, Motion, along

LIGHT_KM_PER_SECOND = 299_792.458
MOST_AN_HOUR = 20
LONGEST_TEXT = 300
KEPT: Seconds = WEEK


class NobodyToHear(Refusal):
    pass


class TooMuchRadio(Refusal):
    most: int


class RadioHeard(Notice):
    """A radio message. It is shown live and kept in the radio log, not among a captain's events."""

    captain: str
    ship: str
    text: str


class RadioWave(events.Event, frozen=True, tag="radio_wave"):
    """The event in which a transmission reaches its next listeners, or is finally deleted."""

    listeners: tuple[tuple[Seconds, int], ...]
    """The arrival time and captain's id for each listener who has yet to hear it."""


def check(ship: Ship, now: Seconds) -> None:
    """Raise a refusal if the ship may not transmit now."""
    check_voice(ship.captain_id)
    if ship.system_id is None:
        raise NobodyToHear
    if len(transmissions_since(ship.captain_id, now - HOUR)) >= MOST_AN_HOUR:
        raise TooMuchRadio(MOST_AN_HOUR)


def hearers(ship: Ship, now: Seconds) -> list[tuple[Seconds, int]]:
    """Return when a signal would reach each captain in the system, and their id, soonest first."""
    assert ship.system_id is not None
    source, found = ProjectedShip(ship, now).motion.position, []
    port = stations.motion_at(atlas.system(ship.system_id), "", ORIGIN, now)
    for captain_id, ship_id, phase in player_ships_in(ship.system_id):
        with suppress(*DAMAGE):
            at = (
                port
                if phase == Phase.DOCKED
                else ProjectedShip(Ship.get_by_id(ship_id), now).motion
            )
            lag = 0 if ship_id == ship.id else light_seconds(source, at)
            found.append((now + lag, captain_id))
    return sorted(found)


def light_seconds(source: Vector, listener: Motion) -> Seconds:
    """Return how long a signal takes to reach a moving listener."""
    # The listener moves on while the signal crosses.
    crossing = math.dist(source, listener.position) / LIGHT_KM_PER_SECOND
    moved = along(listener.position, listener.velocity, crossing)
    return math.ceil(math.dist(source, moved) / LIGHT_KM_PER_SECOND)


def transmit(universe: Universe, ship: Ship, text: str) -> None:
    now = universe.now
    blocking = {block.captain_id for block in blocks_of(ship.captain_id)}
    listeners = tuple(each for each in hearers(ship, now) if each[1] not in blocking)
    sent = Transmission.create(
        system_id=ship.system_id,
        captain_id=ship.captain_id,
        ship_name=ship.name,
        time=now,
        text=text,
    )
    _spread(universe, RadioWave(sent.id, listeners))


@events.on_event(RadioWave)
def _spread(universe: Universe, wave: RadioWave) -> None:
    sent, now = Transmission.get_by_id(wave.subject), universe.now
    if not wave.listeners:
        forget_receptions(sent.id)
        sent.delete_instance()
        return
    present = {captain_id for captain_id, *_ in player_ships_in(sent.system_id)}
    reached = [id for time, id in wave.listeners if time <= now and id in present]
    Reception.create_many(
        ("captain_id", "transmission_id", "time"), ((id, sent.id, now) for id in reached)
    )
    report = RadioHeard(
        Party(Role.CAPTAIN, sent.captain_id).name, sent.ship_name, sent.text
    ).report()
    universe.outbox += [
        Posted(id, cursor=0, time=now, report=report) for id in reached if id != sent.captain_id
    ]
    farther = tuple(each for each in wave.listeners if each[0] > now)
    due = farther[0][0] if farther else now + KEPT
    events.schedule(universe, RadioWave(sent.id, farther), due)
