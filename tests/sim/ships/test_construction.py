import json
from dataclasses import fields
from decimal import Decimal
from pathlib import Path
from string import Formatter

import msgspec
import pytest

from shell.wording.designs import PROBLEMS
from sim.ships.construction import problems as p
from sim.ships.construction.calculator import BillItem, UnknownPart, work_out
from sim.ships.construction.design import Design

VESSELS_FILE = Path(__file__).parents[4] / "shared" / "ships" / "srd-vessels.json"
VESSELS = (
    json.loads(VESSELS_FILE.read_text(encoding="utf-8"), parse_float=Decimal)["vessels"]
    if VESSELS_FILE.exists()
    else []
)
ILLEGAL_AS_PRINTED = {
    "raider": (
        p.PartAboveTechLevel("Jump-4 drive", 13, 9).report(),
        p.JumpControlTooLow(4).report(),
    ),
    "destroyer": (p.JumpFuelBeyondDrive(2, 1).report(),),
}

TRADER = {
    "tl": 9,
    "hull_tons": 200,
    "configuration": "streamlined",
    "standard_design": True,
    "jump_drive": "B",
    "maneuver_drive": "B",
    "power_plant": "B",
    "fuel": {"jump_number": 2, "jumps": 1, "power_weeks": 4},
    "computer": "model_2",
    "software": {"jump_control": 2},
    "electronics": "basic_civilian",
    "accommodation": {"stateroom": 6},
    "components": {"fuel_processor": 2},
    "mounts": [
        {"id": "double_turret", "weapons": ["pulse_laser"]},
        {"id": "reserved_fire_control"},
    ],
}
BOAT = {
    "tl": 9,
    "hull_tons": 30,
    "configuration": "standard",
    "maneuver_drive": "sB",
    "power_plant": "sB",
    "fuel": {"power_weeks": 1},
    "controls": "cockpit_1",
    "computer": "model_1",
}
MINIMUM = {"pilot": 1, "navigator": 1, "engineer": 1, "turret_gunner": 1}


def trader(**changes):
    return work_out(msgspec.convert(TRADER | changes, Design))


def boat(**changes):
    return work_out(msgspec.convert(BOAT | changes, Design))


def craft(tons, count=1):
    return {"id": "gig", "hull_tons": tons, "count": count, "unit_price_cr": 1_000_001}


def turret(mount, *weapons, count=1):
    return {"id": mount, "count": count, "weapons": weapons}


def item(spec, name):
    (found,) = (item for item in spec.items if item.id == name)
    return found


@pytest.mark.skipif(not VESSELS, reason="the published vessels are not at hand")
@pytest.mark.parametrize("vessel", VESSELS, ids=[vessel["id"] for vessel in VESSELS])
def test_published_vessel(vessel):
    spec = work_out(msgspec.convert(vessel["design"], Design))
    differing = {name: vessel["recomputed"][name] for name in vessel["fields_that_differ"]}
    expected = vessel["printed"] | differing

    assert spec.cargo_millitons == expected["cargo_tons"] * 1000
    assert spec.fuel_millitons == expected["fuel_tons"] * 1000
    assert abs(spec.price_credits - expected["price_cr"]) <= 500
    assert spec.price_credits == vessel["recomputed"]["price_cr"]
    for name in expected.keys() - {"cargo_tons", "fuel_tons", "price_cr", "crew"}:
        assert getattr(spec, name) == expected[name], name
    assert sum(spec.minimum_crew.values()) <= expected["crew"]
    assert spec.problems == ILLEGAL_AS_PRINTED.get(vessel["id"], ())


def test_worked_example():
    spec = trader(crew=MINIMUM | {"steward": 1})
    assert (spec.cargo_millitons, spec.price_credits) == (88_000, 52_479_000)
    assert (spec.jump, spec.thrust, spec.build_weeks) == (2, 2, 44)
    assert (spec.fuel_millitons, spec.power_millitons_per_week) == (48_000, 2000)
    assert (spec.awake_places, spec.passenger_berths) == (12, 3)
    assert spec.monthly_provisions_credits == 12_000
    assert (spec.has_scoops, spec.processor_tons, spec.sensor_dm) == (True, 2, -2)
    assert item(spec, "stateroom") == BillItem("stateroom", 6, 24_000, 3_000_000)
    assert spec.problems == ()


def test_only_a_standard_design_is_discounted():
    assert trader(standard_design=False).price_credits == 58_310_000


def test_ammunition_and_craft_are_never_discounted():
    spec = trader(
        mounts=[turret("double_turret", "pulse_laser", "missile_rack")],
        ammunition_rounds={"smart_missile": 1},
        hangars={"air_raft_hangar": 1},
        carried_craft=[craft(4)],
    )
    assert item(spec, "smart_missile") == BillItem("smart_missile", 1, 84, 2500)
    rack_and_hangar = (750_000 + 1_000_000) * 9 // 10
    assert spec.price_credits == 52_479_000 + rack_and_hangar + 2500 + 1_000_001
    assert spec.problems == ()


def test_the_final_price_rounds_up():
    plain = boat().price_credits
    assert plain == 1_300_000 + 2_000_000 + 3_500_000 + 200_000 + 30_000
    assert boat(ammunition_rounds={"turret_railgun_basic": 2}).price_credits == plain + 334


def test_armor_is_priced_on_the_base_hull_and_takes_a_ton_a_layer_at_least():
    armor = {"id": "titanium_steel", "points": 3}
    name = "titanium_steel_armor"
    assert item(trader(armor=armor), name) == BillItem(name, 3, 15_000, 600_000)
    assert item(boat(hull_tons=10, armor=armor), name) == BillItem(name, 3, 1500, 82_500)


def test_scoops_are_free_with_a_streamlined_hull():
    scoops = {"fuel_scoops": 1}
    assert item(trader(components=scoops), "fuel_scoops").price_credits == 0
    bought = trader(configuration="standard", components=scoops)
    assert item(bought, "fuel_scoops").price_credits == 1_000_000
    assert bought.has_scoops
    assert not trader(configuration="standard").has_scoops


@pytest.mark.parametrize(
    ("fitted", "millitons", "price"),
    [
        ({"id": "repair_drones"}, 2000, 400_000),
        ({"id": "module_berth", "basis_tons": 15}, 16_500, 3_300_000),
        ({"id": "close_hangar", "basis_tons": 15, "count": 2}, 34_000, 6_800_000),
        ({"id": "close_hangar", "basis_tons": 4}, 4000, 800_000),
        ({"id": "launch_tube"}, 100_000, 50_000_000),
    ],
)
def test_scaled_components(fitted, millitons, price):
    found = item(trader(scaled_components=[fitted], carried_craft=[craft(4)]), fitted["id"])
    assert (found.millitons, found.price_credits) == (millitons, price)


def test_clamped_craft_weigh_on_the_drives_and_the_jump_fuel():
    spec = trader(
        hangars={"docking_clamp_30": 1},
        carried_craft=[craft(20)],
        fuel={"jump_number": 1, "jumps": 1, "power_weeks": 4},
    )
    assert (spec.loaded_tons, spec.jump, spec.thrust) == (220, 1, 1)
    assert (spec.fuel_millitons, spec.hull_points, spec.problems) == (30_000, 4, ())


def test_the_largest_craft_gets_the_hangar():
    spec = trader(
        hangars={"docking_clamp_30": 1, "ships_boat_hangar": 1},
        carried_craft=[craft(10), craft(30)],
    )
    assert spec.loaded_tons == 210


def test_bis_helps_jump_control_only():
    spec = trader(
        computer="model_1", computer_options=["bis"], software={"jump_control": 2, "evade": 1}
    )
    assert spec.problems == (p.ProgramTooLarge("evade", 1, 10, 5).report(),)


@pytest.mark.parametrize(
    ("accommodation", "crew_size", "berths"),
    [
        ({"stateroom": 6}, 4, 4),
        ({"stateroom": 6, "crew_berth": 1}, 8, 6),
        ({"stateroom": 6, "crew_berth": 1, "barracks": 2}, 11, 5),
        ({"stateroom": 1, "compact_stateroom": 2}, 5, 0),
        ({"stateroom": 2, "high_class_stateroom": 1, "steerage": 3}, 4, 4),
    ],
)
def test_rooms_the_crew_leave_are_passenger_berths(accommodation, crew_size, berths):
    spec = trader(accommodation=accommodation, crew=MINIMUM | {"pilot": crew_size - 3})
    assert (spec.passenger_berths, spec.problems) == (berths, ())


def test_emergency_berths_are_provisioned_but_not_for_sale():
    spec = trader(accommodation={"stateroom": 2, "low_berth": 3, "emergency_low_berth": 2})
    assert (spec.low_berths, spec.monthly_provisions_credits) == (3, 4000 + 300 + 800)


def test_crew_of_a_trader():
    spec = trader()
    assert spec.crew == spec.minimum_crew == MINIMUM
    assert spec.full_crew == MINIMUM | {"pilot": 3, "sensors_operator": 1, "medic": 1, "steward": 1}


def test_crew_of_a_large_warship():
    spec = trader(
        hull_tons=2000,
        jump_drive="N",
        maneuver_drive="N",
        power_plant="N",
        mounts=[turret("single_turret", "pulse_laser", count=4), turret("single_turret")],
        bays={"particle_beam_barbette": 1, "missile_bank": 2},
        screens={"meson_screen": 1},
        carried_craft=[craft(10, count=6)],
        accommodation={"crew_berth": 2, "high_class_stateroom": 8, "stateroom": 30},
    )
    minimum = MINIMUM | {"turret_gunner": 5, "bay_gunner": 2, "screen_operator": 1}
    assert spec.minimum_crew == minimum
    assert spec.full_crew == {
        "command": 5,
        "pilot": 3,
        "navigator": 1,
        "engineer": 4,
        "sensors_operator": 1,
        "screen_operator": 4,
        "turret_gunner": 5,
        "bay_gunner": 4,
        "flight_crew": 8,
        "medic": 2,
        "marine": 60,
        "steward": 5,
    }
    assert spec.installations[-1] == "weapon_mount_7"


def test_a_small_craft_above_fifty_tons_needs_a_second_hand():
    large = {"maneuver_drive": "sC", "power_plant": "sC", "controls": "cockpit_2"}
    assert boat(hull_tons=50, **large).crew == {"pilot": 1}
    assert boat(hull_tons=55, **large).crew == {"pilot": 2}
    assert boat(hull_tons=55, crew={"pilot": 1, "engineer": 1}, **large).problems == ()
    assert boat(hull_tons=55, crew={"pilot": 1}, **large).problems == (
        p.CrewBelowMinimum("pilot", 1, 2).report(),
    )


def test_installations_are_those_fitted():
    common = ("maneuver_drive", "power_plant", "bridge", "sensors", "fuel", "hold", "life_support")
    assert boat().installations == common
    assert trader().installations == ("jump_drive", *common, "weapon_mount_1")
    assert "hold" not in trader(components={"fuel_processor": 90}).installations


ILLEGAL = [
    (trader, {"hull_options": ["stealth"]}, p.PartAboveTechLevel("stealth", 11, 9)),
    (trader, {"components": {"luxuries": 91}}, p.HullOverfilled(1000)),
    (trader, {"tl": 10, "armor": {"id": "crystaliron", "points": 11}}, p.ArmorTooThick(11, 10)),
    (boat, {"tl": 12, "armor": {"id": "titanium_steel", "points": 10}}, p.ArmorTooThick(10, 9)),
    (
        trader,
        {"maneuver_drive": "G", "power_plant": "G"},
        p.DriveUnsuitedToHull("maneuver_drive", "G", 200),
    ),
    (
        boat,
        {"hangars": {"docking_clamp_90": 1}, "carried_craft": [craft(90)]},
        p.DriveUnsuitedToHull("maneuver_drive", "sB", 120),
    ),
    (trader, {"maneuver_drive": "C"}, p.PowerPlantTooSmall("B", "C")),
    (trader, {"maneuver_drive": "A", "power_plant": "A"}, p.PowerPlantTooSmall("A", "B")),
    (boat, {"power_plant": "sA"}, p.PowerPlantTooSmall("sA", "sB")),
    (trader, {"fuel": {"power_weeks": 1}}, p.TooLittlePowerFuel(1, 2)),
    (boat, {"fuel": {"power_weeks": 0}}, p.TooLittlePowerFuel(0, 1)),
    (trader, {"jump_drive": "A"}, p.JumpFuelBeyondDrive(2, 1)),
    (trader, {"software": {}}, p.JumpControlTooLow(2)),
    (trader, {"computer": "model_1"}, p.ProgramTooLarge("jump_control", 2, 10, 5)),
    (
        boat,
        {"controls": None, "accommodation": {"stateroom": 1}},
        p.ControlsMissing(["cockpit_1", "cockpit_2", "control_cabin_1", "control_cabin_2"]),
    ),
    (boat, {"jump_drive": "A"}, p.PartForShipsOnly("jump_drive")),
    (trader, {"controls": "cockpit_1"}, p.PartForSmallCraftOnly("cockpit_1")),
    (trader, {"components": {"airlock": 1}}, p.PartForSmallCraftOnly("airlock")),
    (trader, {"hull_options": ["self_sealing"] * 2}, p.PartOverLimit("self_sealing", 2, 1)),
    (trader, {"computer_options": ["fib"] * 2}, p.PartOverLimit("fib", 2, 1)),
    (trader, {"components": {"fuel_scoops": 2}}, p.PartOverLimit("fuel_scoops", 2, 1)),
    (
        trader,
        {"components": {"concealed_compartment": 11}},
        p.PartOverLimit("concealed_compartment", 11, 10),
    ),
    (
        trader,
        {"components": {"sickbay_extra_bed": 1}},
        p.PartNeedsAnother("sickbay_extra_bed", "sickbay"),
    ),
    (
        trader,
        {"configuration": "distributed", "components": {"fuel_scoops": 1}},
        p.ScoopsUnsuitedToHull("distributed"),
    ),
    (
        trader,
        {"hangars": {"launch_hangar": 1, "atv_hangar": 1}, "carried_craft": [craft(20, count=3)]},
        p.CraftUnhoused("gig", 2, 20),
    ),
    (trader, {"bays": {"railgun_barbette": 1}}, p.TooFewHardpoints(3, 2)),
    (boat, {"mounts": [turret("single_fixed", count=2)]}, p.TooFewHardpoints(2, 1)),
    (
        trader,
        {"mounts": [turret("single_turret", "pulse_laser", "sandcaster")]},
        p.MountOverloaded("single_turret", 2, 1),
    ),
    (
        trader,
        {"tl": 11, "mounts": [turret("double_turret", *["turret_plasma_gun"] * 2)]},
        p.WeaponTooBulky("turret_plasma_gun", "double_turret", 1),
    ),
    (
        boat,
        {"mounts": [turret("double_fixed", "pulse_laser", "missile_rack")]},
        p.TooManyEnergyWeapons(1, "sB", 0),
    ),
    (boat, {"bays": {"particle_beam_barbette": 1}}, p.TooManyEnergyWeapons(1, "sB", 0)),
    (
        trader,
        {"ammunition_rounds": {"smart_missile": 12}},
        p.AmmunitionWithoutWeapon("smart_missile"),
    ),
    (
        trader,
        {"crew": {"pilot": 1, "navigator": 1, "engineer": 1}},
        p.CrewBelowMinimum("turret_gunner", 0, 1),
    ),
    (
        trader,
        {"accommodation": {"stateroom": 1, "high_class_stateroom": 2}},
        p.CrewUnquartered(4, 2),
    ),
    (boat, {"crew": {"pilot": 2}}, p.CrewUnquartered(2, 1)),
]


@pytest.mark.parametrize(
    ("build", "changes", "problem"), ILLEGAL, ids=[case[2].code for case in ILLEGAL]
)
def test_an_illegal_design_lists_its_problem(build, changes, problem):
    assert build(**changes).problems == (problem.report(),)


def test_every_problem_is_tested_and_worded():
    kinds = set(p.Problem.__subclasses__())
    assert {type(problem) for _, _, problem in ILLEGAL} == kinds
    assert set(PROBLEMS) == kinds | {UnknownPart}
    for kind, template in PROBLEMS.items():
        named = {name for _, name, _, _ in Formatter().parse(template) if name}
        assert named == {field.name for field in fields(kind)}


@pytest.mark.parametrize(
    ("changes", "field", "value", "a_choice"),
    [
        ({"hull_tons": 250}, "hull_tons", "250", "300"),
        ({"configuration": "round"}, "configuration", "round", "standard"),
        ({"jump_drive": "I"}, "jump_drive", "I", "J"),
        ({"maneuver_drive": "sA"}, "maneuver_drive", "sA", "A"),
        ({"power_plant": "b"}, "power_plant", "b", "B"),
        ({"software": {"chess": 1}}, "software", "chess", "evade"),
        ({"software": {"evade": 4}}, "software.evade", "4", "3"),
        ({"components": {"smelter": 1}}, "components", "smelter", "vault"),
        ({"mounts": [turret("single_turret", "sling")]}, "weapons", "sling", "pulse_laser"),
        ({"crew": {"cook": 1}}, "crew", "cook", "steward"),
    ],
)
def test_an_unknown_part_is_refused(changes, field, value, a_choice):
    with pytest.raises(UnknownPart) as refused:
        trader(**changes)
    assert (refused.value.field, refused.value.value) == (field, value)
    assert a_choice in refused.value.choices


@pytest.mark.parametrize("junk", [-1, 10**30, 1e30, float("nan"), "many"])
@pytest.mark.parametrize(
    ("key", "holding"),
    [
        ("hull_tons", lambda junk: junk),
        ("tl", lambda junk: junk),
        ("fuel", lambda junk: {"power_weeks": junk}),
        ("components", lambda junk: {"vault": junk}),
        ("ammunition_rounds", lambda junk: {"smart_missile": junk}),
        ("mounts", lambda junk: [turret("single_turret", count=junk)]),
        ("crew", lambda junk: {"pilot": junk}),
    ],
)
def test_junk_numbers_are_rejected_by_key(key, holding, junk):
    with pytest.raises(msgspec.ValidationError, match=rf"\$\.{key}"):
        trader(**{key: holding(junk)})


def test_a_misspelt_key_is_rejected():
    with pytest.raises(msgspec.ValidationError, match="armour"):
        trader(armour={"id": "crystaliron", "points": 4})
