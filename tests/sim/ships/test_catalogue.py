from collections import Counter
from fractions import Fraction
from math import ceil

import pytest

from sim.ships.catalogue import CELLS, ShipLine, all_ships, catalogue_ship, cell_of, starter_for
from sim.ships.construction.parts import AMMUNITION, BAYS, SCREENS, WEAPONS

CAREERS = ("trader", "privateer", "navy")


def line(*lines):
    return [ship for ship in all_ships() if ship.line in lines]


def starters(*careers, cells=CELLS):
    offered = (starter_for(career, cell) for career in careers for cell in cells)
    return list({ship.id: ship for ship in offered}.values())


def each(ships):
    return pytest.mark.parametrize("ship", ships, ids=lambda ship: ship.id)


def weapons(ship):
    mounted = {name for mount in ship.design.mounts for name in mount.weapons}
    return mounted | ship.design.bays.keys()


def monthly_costs(spec):
    """Two Jumps at full range and four weeks of power, on refined fuel."""
    price = spec.price_credits
    jump_fuel = 2 * spec.jump * Fraction(spec.hull_tons, 10)
    fuel_tons = jump_fuel + Fraction(4 * spec.power_millitons_per_week, 1000)
    costs = {
        "principal": ceil(Fraction(price, 240)),
        "insurance": ceil(Fraction(ceil(price * Fraction(102, 10_000)) + 15_000, 12)),
        "upkeep": ceil(Fraction(price, 12_000)),
        "payroll": 1000 * sum(spec.crew.values()),
        "fuel": 500 * fuel_tons,
        "provisions": spec.monthly_provisions_credits,
        "berthing": 200,
    }
    return sum(costs.values())


def takings_when_full(spec, refit_tons=0):
    """Two hops of freight, less the mean brokerage, and of middle passengers."""
    cargo_tons = Fraction(spec.cargo_millitons, 1000) - refit_tons
    return 2 * (cargo_tons * (3500 - 200) + spec.passenger_berths * 10_000)


@each(all_ships())
def test_every_class_is_a_legal_standard_design(ship):
    assert ship.spec.problems == ()
    assert ship.design.standard_design
    assert catalogue_ship(ship.id) is ship


@each(all_ships())
def test_a_class_has_a_one_word_name_and_a_one_line_summary(ship):
    assert ship.name.isalpha()
    assert ship.id == ship.name.lower()
    assert 0 < len(ship.summary) <= 70
    assert ship.summary.isprintable()


def test_three_letters_pick_out_a_class():
    prefixes = Counter(ship.id[:3] for ship in all_ships())
    assert [prefix for prefix, count in prefixes.items() if count > 1] == []


def test_an_unknown_class_is_a_key_error():
    with pytest.raises(KeyError):
        catalogue_ship("coracle")


def test_classes_are_listed_line_by_line_and_smallest_first():
    order = [(list(ShipLine).index(ship.line), ship.spec.hull_tons) for ship in all_ships()]
    assert order == sorted(order)


def test_every_line_is_stocked():
    assert len(all_ships()) >= 48
    assert {ship.line for ship in all_ships()} == set(ShipLine)
    assert len(line(ShipLine.CRAFT)) >= 6
    assert line(ShipLine.CRAFT) == [ship for ship in all_ships() if ship.spec.hull_tons < 100]


def test_tech_levels_run_from_9_to_14_and_modest_yards_have_starships_to_sell():
    levels = Counter(ship.spec.tech_level for ship in all_ships() if ship.spec.jump)
    assert levels.keys() == set(range(9, 15))
    assert min(levels[9], levels[10], levels[11]) >= 5
    assert levels[13] + levels[14] < levels.total() / 4


@each([ship for ship in all_ships() if ship.design.jump_drive])
def test_a_starship_can_make_its_longest_jump_and_refuel_in_the_wild(ship):
    spec = ship.spec
    jump_fuel = spec.loaded_tons * 100 * spec.jump
    assert spec.fuel_millitons >= jump_fuel + 4 * spec.power_millitons_per_week
    assert spec.has_scoops
    assert spec.processor_tons >= 1
    assert spec.cargo_millitons >= 10_000
    # Jump-3 comes at TL12, and each further parsec a level later.
    assert spec.jump <= max(2, spec.tech_level - 9)


@each([ship for ship in all_ships() if weapons(ship)])
def test_every_weapon_has_something_to_fire(ship):
    fired = {(WEAPONS if name in WEAPONS else BAYS)[name].ammunition for name in weapons(ship)}
    stocked = {AMMUNITION[name].stands_in_for or name for name in ship.spec.ammunition}
    assert stocked == fired - {None}


@each([ship for ship in all_ships() if ship.design.carried_craft])
def test_carried_craft_are_catalogue_craft_at_the_catalogue_price(ship):
    billed = {item.id: item.price_credits for item in ship.spec.items}
    for carried in ship.design.carried_craft:
        craft = catalogue_ship(carried.id)
        assert craft.line is ShipLine.CRAFT
        assert craft.spec.tech_level <= ship.spec.tech_level
        assert carried.hull_tons == craft.spec.hull_tons
        assert billed[craft.id] == carried.count * craft.spec.price_credits
    assert ship.spec.crew["flight_crew"] >= sum(kind.count for kind in ship.design.carried_craft)


@each([ship for ship in all_ships() if ship.spec.hull_tons > 1000])
def test_a_large_ship_is_crewed_for_every_watch(ship):
    crew = ship.spec.crew
    drives = ("jump_drive", "maneuver_drive", "power_plant")
    drive_tons = sum(item.millitons for item in ship.spec.items if item.id in drives) / 1000
    assert crew["command"] >= 2
    assert crew["pilot"] == 3
    assert crew["engineer"] >= drive_tons / 35
    assert crew["medic"] >= sum(crew.values()) / 120
    assert crew.get("screen_operator", 0) == 4 * sum(ship.design.screens.values())
    assert crew.get("marine", 0) <= 30 * ship.spec.hull_tons / 1000


def test_traders_run_from_a_cheap_hull_to_a_bulk_carrier():
    traders = line(ShipLine.TRADER)
    cheapest = min(traders, key=lambda ship: ship.spec.price_credits).spec
    assert cheapest.hull_tons <= 200
    assert all(cheapest.price_credits < ship.spec.price_credits for ship in starters("trader"))
    assert max(ship.spec.hull_tons for ship in traders) >= 2000
    assert sum(ship.design.fuel.jumps >= 2 for ship in traders) >= 2
    assert any(ship.spec.jump == 3 for ship in traders)


@each(line(ShipLine.TRADER, ShipLine.LINER))
def test_a_full_merchant_ship_pays_its_way(ship):
    assert monthly_costs(ship.spec) < takings_when_full(ship.spec)


@each(line(ShipLine.LINER))
def test_a_liner_has_stewards_for_its_passengers(ship):
    suites = ship.design.accommodation.get("high_class_stateroom", 0)
    cabins = ship.spec.passenger_berths - suites
    assert cabins >= 10
    assert ship.spec.crew["steward"] >= Fraction(suites, 4) + Fraction(cabins, 10)


@each(line(ShipLine.MINER))
def test_a_miner_has_drones_and_a_refinery(ship):
    assert "mining_drones" in ship.design.components
    assert any(name.startswith("mineral_refinery") for name in ship.design.components)


@each(line(ShipLine.PRIVATEER))
def test_a_privateer_can_catch_board_and_plunder(ship):
    assert ship.spec.thrust >= 3
    assert weapons(ship)
    assert ship.spec.crew["marine"] >= 1
    assert ship.spec.cargo_millitons >= 20_000


def test_every_naval_grade_has_a_starship_at_its_limit():
    tonnages = {ship.spec.hull_tons for ship in line(ShipLine.WARSHIP) if ship.spec.jump}
    assert {400, 1000, 3000, 5000} <= tonnages


def test_warships_between_them_carry_every_weapon_screen_and_round():
    warships = line(ShipLine.WARSHIP)
    assert {name for ship in warships for name in weapons(ship)} == {*WEAPONS, *BAYS}
    assert {name for ship in warships for name in ship.design.screens} == {*SCREENS}
    assert {name for ship in warships for name in ship.spec.ammunition} == {*AMMUNITION}


@pytest.mark.parametrize(
    ("trade_combat", "outlook"),
    [(0, "trade"), (33, "trade"), (34, "mixed"), (66, "mixed"), (67, "combat"), (100, "combat")],
)
@pytest.mark.parametrize(
    ("chaos_order", "order"),
    [
        (0, "chaotic"),
        (33, "chaotic"),
        (34, "contested"),
        (66, "contested"),
        (67, "orderly"),
        (100, "orderly"),
    ],
)
def test_orientations_are_cut_into_three_bands(trade_combat, outlook, chaos_order, order):
    assert cell_of(trade_combat, chaos_order) == f"{outlook}_{order}"


def test_there_are_nine_cells():
    assert tuple(cell_of(x, y) for x in (0, 50, 100) for y in (100, 50, 0)) == CELLS


@pytest.mark.parametrize("orientations", [(-1, 50), (101, 50), (50, -1), (50, 101)])
def test_an_orientation_off_the_scale_has_no_cell(orientations):
    with pytest.raises(ValueError, match="0 to 100"):
        cell_of(*orientations)


@pytest.mark.parametrize("cell", CELLS)
def test_every_cell_offers_a_ship_for_each_career(cell):
    offered = [starter_for(career, cell).line for career in CAREERS]
    assert offered == [ShipLine.TRADER, ShipLine.PRIVATEER, ShipLine.WARSHIP]


def test_the_middle_cell_is_the_default():
    assert [starter_for(career).id for career in CAREERS] == ["samphire", "quillon", "lychgate"]


@each(starters(*CAREERS))
def test_a_starter_is_ready_to_sail(ship):
    spec = ship.spec
    assert spec.jump == 2
    assert spec.thrust >= 2
    assert spec.fuel_millitons == spec.hull_tons * 200 + 4 * spec.power_millitons_per_week
    assert {"pilot", "navigator", "engineer"} <= spec.crew.keys()
    mounts = [name for name in spec.installations if name.startswith("weapon_mount_")]
    assert spec.crew["turret_gunner"] >= len(mounts) >= 1


@each(starters("trader"))
def test_a_starter_trader_carries_freight_and_passengers(ship):
    spec = ship.spec
    assert spec.price_credits * 1000 < 850_000 * spec.cargo_millitons
    assert 4 <= spec.passenger_berths <= 10
    assert spec.crew["steward"] >= 1


@each(starters("trader"))
@pytest.mark.parametrize("refit_tons", [0, 10])
def test_a_starter_trader_breaks_even_seven_tenths_full(ship, refit_tons):
    assert monthly_costs(ship.spec) <= Fraction(7, 10) * takings_when_full(ship.spec, refit_tons)


@each(starters("navy"))
def test_a_naval_starter_suits_a_lieutenant(ship):
    assert ship.spec.hull_tons <= 400
    assert ship.spec.crew["command"] >= 1


@pytest.mark.parametrize(
    ("career", "outlook", "prospects"),
    [
        ("trader", "trade", lambda spec: takings_when_full(spec) - monthly_costs(spec)),
        ("privateer", "mixed", lambda spec: spec.price_credits),
        ("navy", "combat", lambda spec: spec.price_credits),
    ],
)
def test_a_career_does_best_in_the_polities_that_match_it(career, outlook, prospects):
    matching = [cell for cell in CELLS if cell.startswith(outlook)]
    others = [cell for cell in CELLS if cell not in matching]
    worst_at_home = min(prospects(ship.spec) for ship in starters(career, cells=matching))
    assert worst_at_home > max(prospects(ship.spec) for ship in starters(career, cells=others))
