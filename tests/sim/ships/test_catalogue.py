from fractions import Fraction

import pytest

from sim.core.units import ceil_div
from sim.ships.catalogue import all_ships, catalogue_ship, starter_for
from sim.ships.construction.parts import WEAPONS


@pytest.mark.parametrize("ship", all_ships(), ids=lambda ship: ship.id)
def test_every_class_is_legal(ship):
    assert ship.spec.problems == ()
    assert catalogue_ship(ship.id) is ship


@pytest.mark.parametrize("career", ["trader", "privateer", "navy"])
def test_a_starter_is_ready_to_sail(career):
    ship = starter_for(career)
    spec = ship.spec
    assert spec.jump == 2
    assert spec.thrust >= 2
    assert spec.has_scoops
    assert spec.processor_tons >= 1
    assert spec.fuel_millitons == spec.hull_tons * 200 + 4 * spec.power_millitons_per_week
    assert {"pilot", "navigator", "engineer"} <= spec.crew.keys()

    mounts = [name for name in spec.installations if name.startswith("weapon_mount_")]
    assert spec.crew["turret_gunner"] >= len(mounts) >= 1
    fired = {WEAPONS[name].ammunition for mount in ship.design.mounts for name in mount.weapons}
    assert spec.ammunition.keys() == fired - {None}


def test_the_trader_carries_freight_and_passengers():
    spec = starter_for("trader").spec
    assert spec.hull_tons == 200
    assert 80_000 <= spec.cargo_millitons <= 90_000
    assert spec.price_credits * 1000 < 850_000 * spec.cargo_millitons
    assert spec.passenger_berths >= 4
    assert spec.crew["steward"] == 1


def test_the_trader_breaks_even_seven_tenths_full_on_two_jumps_a_month():
    spec = starter_for("trader").spec
    price = spec.price_credits
    fuel_millitons = 2 * spec.hull_tons * 200 + 4 * spec.power_millitons_per_week
    costs = {
        "principal": ceil_div(price, 240),
        "insurance": ceil_div(ceil_div(price * 102, 10_000) + 15_000, 12),
        "upkeep": ceil_div(price, 12_000),
        "payroll": 1000 * sum(spec.crew.values()),
        "fuel": ceil_div(fuel_millitons * 500, 1000),
        "provisions": spec.monthly_provisions_credits,
        "berthing": 200,
    }
    freight = Fraction(spec.cargo_millitons, 1000) * (3500 - 200)
    takings_when_full = 2 * (freight + spec.passenger_berths * 10_000)
    assert sum(costs.values()) <= takings_when_full * Fraction(7, 10)


def test_the_privateer_has_room_for_plunder():
    spec = starter_for("privateer").spec
    assert spec.hull_tons == 300
    assert spec.cargo_millitons >= 20_000


def test_the_navy_ship_suits_a_lieutenant():
    spec = starter_for("navy").spec
    assert spec.hull_tons <= 400
    assert spec.crew["command"] >= 1
