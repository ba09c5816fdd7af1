"""A ship's installed capacity. Rulebook: Capacity and stores; Creating a command."""

from functools import lru_cache

import msgspec

from models.ships import Ship, lots_aboard
from sim.core.units import MILLITONS_PER_TON, Millitons
from sim.ships.construction.calculator import Specification, work_out
from sim.ships.construction.design import Design

ENDURANCE_REFIT: Millitons = 10 * MILLITONS_PER_TON


def with_endurance_refit(spec: Specification) -> Specification:
    return msgspec.structs.replace(
        spec,
        cargo_millitons=spec.cargo_millitons - ENDURANCE_REFIT,
        fuel_millitons=spec.fuel_millitons + ENDURANCE_REFIT,
    )


def fitting(ship: Ship) -> Specification:
    return _fitting(ship.design, ship.endurance_refit)


@lru_cache(1024)
def _fitting(design: str, endurance_refit: bool) -> Specification:
    spec = work_out(msgspec.json.decode(design, type=Design))
    return with_endurance_refit(spec) if endurance_refit else spec


def cargo_aboard(ship: Ship) -> Millitons:
    return sum(lot.millitons for lot in lots_aboard(ship.id))


def hold_room(ship: Ship) -> Millitons:
    return fitting(ship).cargo_millitons - cargo_aboard(ship)
