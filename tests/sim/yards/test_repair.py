"""Rulebook: Damage, repair, refit, and replacement."""

import pytest

from models.ships import Quirk, Use
from sim.core.units import DAY
from sim.yards.repair import recovery_order
from tests.sim.estate.support import NEAR, ledger, load_dice, postings, rebuild_sol


@pytest.fixture
def afield(game, monkeypatch):
    rebuild_sol(monkeypatch, "D")
    return game


def hands_off(game, *but):
    """Take everyone else's Mechanic skill away."""
    for row in game.run("crew")["crew"]:
        person = game.person(row["id"])
        if person.role not in but:
            game.set_person(row["id"], skills={"admin": 0}, course=None)


def test_a_shop_takes_a_day_a_hit_and_charges_only_the_berth(game):
    use = Use(operating_seconds=9, jumps=3)
    game.set_ship(hits={"hold": 2, "bridge": 1, "sensors": 3}, use=use)
    game.advance(7 * DAY)
    before = ledger(game).entries
    assert game.run("repair")["ready_at"] == 10 * DAY
    game.advance(3 * DAY - 1)
    assert len(game.ship().hits) == 3
    game.advance(1)
    assert (game.ship().hits, game.ship().use, game.ship().built_at) == ({"sensors": 3}, use, 0)
    assert postings(game, before) == [("liquid", "berthing", -200)]
    assert game.refused("repair")["code"] == "nothing_to_repair"


def test_the_condition_report_lists_every_hit_of_a_fight(game):
    hits = {"structure": 3, "armor": 4, "hull": 4}
    game.set_ship(hits=hits)
    listed = game.run("ship condition")["installations"]
    assert {each["id"]: each["hits"] for each in listed if each["hits"]} == hits
    assert game.screen("ship condition")[-1] == "Next: repair"


def test_the_berth_must_be_clear_first(game):
    game.set_ship(hits={"hold": 1})
    game.set_cash(99)
    assert game.refused("repair")["shortfall_credits"] == 1


def test_only_a_successful_departure_cancels_repair(game):
    game.set_ship(hits={"hold": 2})
    game.run("repair")
    game.advance(2 * DAY - 1)
    game.set_cash(0)
    game.set_ship(refined=0)
    assert game.refused(f"go {NEAR} --yes --ack 1")["code"] == "insufficient_funds"
    game.set_cash(10**6)
    assert game.refused(f"go {NEAR} --yes")["code"] == "unacknowledged"
    assert game.run("status")["work"] == "repair"
    game.run(f"go {NEAR} --yes --ack 1")
    game.advance(DAY)
    assert (game.ship().hits, game.run("status")["work"]) == ({"hold": 2}, None)


def test_warranty_cures_only_a_fault_that_has_shown(game):
    hidden = Quirk("thrust_vibration", "maneuver_drive")
    game.set_ship(quirks=(hidden, Quirk("slow_air_leak", "hull", manifested=True)))
    assert game.run("repair")["defects"] == ["hull"]
    game.advance(DAY)
    assert game.ship().quirks == (hidden,)


@pytest.mark.parametrize(
    ("starport", "tech_level", "shop"), [("C", 10, True), ("A", 9, False), ("D", 15, False)]
)
def test_a_shop_must_support_the_ships_tech_level(game, monkeypatch, starport, tech_level, shop):
    rebuild_sol(monkeypatch, starport, tech_level)
    game.set_ship(hits={"hold": 1})
    assert (game.run("repair")["mechanic"] is None) == shop


def test_recovery_follows_the_priorities_and_what_they_depend_on():
    order = ["power_plant", "life_support", "bridge", "fuel", "maneuver_drive", "jump_drive"]
    order += ["weapon_mount_2", "weapon_mount_10", "hold"]
    assert recovery_order(dict.fromkeys(sorted(order), 2) | {"sensors": 3}) == order


@pytest.mark.parametrize(("faces", "left"), [((3, 4), 1), ((3, 3), 2)])
def test_a_days_recovery_removes_one_hit_on_eight(afield, faces, left):
    # The engineer has EDU 10 (+1) and Mechanic 1, and field tools are -1.
    afield.set_rules(house_rules=False)
    afield.set_ship(hits={"jump_drive": 2, "hold": 1})
    load_dice(afield, "field recovery", *faces)
    begun = afield.run("repair")
    assert begun["chance"] == pytest.approx(21 / 36)
    assert begun["mechanic"] == afield.person("engineer").name
    afield.advance(DAY - 1)
    assert afield.ship().hits["jump_drive"] == 2
    afield.advance(1)
    assert afield.ship().hits == {"jump_drive": left, "hold": 1}


def test_recovery_goes_on_until_only_the_destroyed_is_left(afield):
    afield.set_ship(hits={"jump_drive": 2, "hold": 1, "sensors": 3})
    load_dice(afield, "field recovery", 6)
    afield.run("repair")
    afield.run("wait repaired")
    assert (afield.now, afield.ship().hits) == (3 * DAY, {"sensors": 3})


def test_recovery_suffers_from_fatigue_and_stops_without_a_mechanic(afield):
    hands_off(afield, "engineer")
    afield.set_ship(hits={"hold": 1})
    afield.set_person("engineer", fatigue=1)
    assert afield.run("repair")["chance"] == pytest.approx(10 / 36)
    afield.injure("engineer", 99)
    afield.advance(DAY)
    assert "recovery_stopped" in afield.codes()
    assert afield.refused("repair")["code"] == "nobody_fit"


@pytest.mark.parametrize(("house_rules", "ways"), [(True, 30), (False, 21)])
@pytest.mark.parametrize(
    ("installation", "skill"),
    [
        ("life_support", "engineer_life_support"),
        ("power_plant", "engineer_power"),
        ("maneuver_drive", "engineer_maneuver"),
        ("jump_drive", "engineer_jump"),
    ],
)
def test_an_engineers_specialty_counts_only_under_house_rules(
    afield, house_rules, ways, installation, skill
):
    afield.set_rules(house_rules=house_rules)
    afield.teach("engineer", **{skill: 3})
    afield.set_ship(hits={installation: 1})
    assert afield.run("repair")["chance"] == pytest.approx(ways / 36)


@pytest.mark.parametrize(("house_rules", "ways"), [(True, 26), (False, 21)])
def test_a_workshop_spares_the_field_tools_dm_under_house_rules(afield, house_rules, ways):
    afield.set_rules(house_rules=house_rules)
    afield.become("orrery")
    afield.set_ship(hits={"hold": 1})
    assert afield.run("repair")["chance"] == pytest.approx(ways / 36)
