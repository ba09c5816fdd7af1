"""Refit, replacement and yard capacity. Rulebook: Damage, repair, refit, and replacement."""

import msgspec
import pytest

from models.ships import Quirk, Use
from sim.core.units import DAY, WEEK, YEAR
from sim.ships.catalogue import all_ships
from sim.yards.overhaul import Component, component_of, refit_weeks, replacement_terms
from tests.sim.estate.support import NEAR, UPKEEP, ledger, postings, rebuild_sol

DEEP = Quirk("jump_engagement_fault", "jump_drive")
MINOR = Quirk("temperature_drift", "life_support")


def code(game, line):
    return game.envelope(f"{line} --preview").get("error", {}).get("code")


def design_of(tons):
    return msgspec.json.encode(
        next(c for c in all_ships() if c.spec.hull_tons == tons).design
    ).decode()


def test_a_refit_takes_four_to_six_weeks():
    assert [refit_weeks(tons) for tons in (100, 800, 900, 2000, 3000)] == [4, 4, 5, 5, 6]


def test_a_refit_costs_four_upkeeps_and_keeps_age_use_and_deep_faults(game):
    use = Use(operating_seconds=9, jumps=300)
    game.set_ship(hits={"hold": 2, "sensors": 3}, quirks=(DEEP, MINOR), use=use)
    game.set_cash(4 * UPKEEP + 99)
    assert game.refused("refit --yes")["shortfall_credits"] == 1
    game.set_cash(10**6)
    before = ledger(game).entries
    game.run("refit --yes")
    assert postings(game, before) == [("liquid", "berthing", -100), ("liquid", "yard", -4 * UPKEEP)]
    game.advance(4 * WEEK - 1)
    for line in (f"go {NEAR}", "refit", "repair", "replace sensors"):
        assert code(game, line) == "work_in_hand"
    game.advance(1)
    ship = game.ship()
    assert (ship.hits, ship.quirks, ship.use, ship.built_at) == ({"sensors": 3}, (DEEP,), use, 0)


@pytest.mark.parametrize(
    ("starport", "tons", "refusal"),
    [
        ("D", 200, "no_yard"),
        ("C", 800, None),
        ("C", 1000, "beyond_yard"),
        ("B", 2000, None),
        ("B", 3000, "beyond_yard"),
        ("A", 5000, None),
    ],
)
def test_a_refit_is_limited_by_tonnage_alone(new_game, monkeypatch, starport, tons, refusal):
    game = new_game()
    game.enlist()
    rebuild_sol(monkeypatch, starport, tech_level=5)
    game.set_ship(design=design_of(tons))
    assert code(game, "refit") == refusal


@pytest.mark.parametrize(
    ("sort", "millitons", "new", "reconditioned", "weeks"),
    [
        ("jump_drive", 10_000, 1500, 1125, 1),
        ("maneuver_drive", 10_001, 1500, 1125, 2),
        ("power_plant", 31_000, 1500, 1125, 4),
        ("sensors", 50_000, 1250, 938, 1),
        ("turret", 0, 1000, 750, 1),
        ("barbette", 5_000, 1500, 1125, 1),
        ("bay", 51_000, 2000, 1500, 1),
        ("bridge", 20_000, 1100, 825, 2),
        ("life_support", 0, 1100, 825, 1),
    ],
)
def test_the_terms_for_a_cr1000_component(sort, millitons, new, reconditioned, weeks):
    terms = [replacement_terms(Component(sort, 1000, millitons), used) for used in (False, True)]
    assert terms == [(new, weeks), (reconditioned, weeks)]


@pytest.mark.parametrize(
    ("name", "price", "weeks"),
    [
        ("jump_drive", 30_000_000, 2),  # B: 15 t, MCr20
        ("maneuver_drive", 12_000_000, 1),
        ("power_plant", 24_000_000, 1),
        ("bridge", 1_100_000, 1),
        ("sensors", 62_500, 1),
        ("weapon_mount_1", 1_250_000, 1),  # the turret, a pulse laser and a sandcaster
        ("life_support", 3_520_000, 3),  # 28 t of accommodation, MCr3.2
        ("fuel", 2_323_200, 5),  # 48 t of a 200 t hull of MCr8.8
        ("hold", 4_017_200, 9),
    ],
)
def test_a_quote_uses_the_actual_component(game, name, price, weeks):
    game.set_cash(10**8)
    game.set_ship(hits={name: 3})
    quote = game.run(f"replace {name.replace('_', ' ')} --preview")
    assert (quote["price_credits"], quote["weeks"]) == (price, weeks)


def test_every_installation_of_every_class_has_a_component(game):
    for each in all_ships():
        ship = type(
            "Ship",
            (),
            {"design": msgspec.json.encode(each.design).decode(), "endurance_refit": False},
        )
        for name in each.spec.installations:
            free = name in ("sensors", "life_support")  # a hull may have only the standard ones
            assert component_of(ship, name).price > 0 or free, (each.name, name)


def test_carried_craft_are_replaced_with_the_hold(game):
    carrier = next(each for each in all_ships() if each.design.carried_craft)
    (craft,) = carrier.design.carried_craft
    prices = []
    for design in (msgspec.structs.replace(carrier.design, carried_craft=()), carrier.design):
        game.become(design)
        prices.append(component_of(game.ship(), "hold").price)
    assert prices[1] - prices[0] == craft.count * craft.unit_price_cr


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"hits": {"sensors": 2}}, "still_serviceable"),
        ({"hits": {"sensors": 3}}, None),
        ({"use": Use(jumps=360)}, "still_serviceable"),
        ({"use": Use(jumps=361)}, None),
        ({"built_at": -9 * YEAR}, "still_serviceable"),
        ({"built_at": -9 * YEAR - 1}, None),
    ],
)
def test_only_the_destroyed_or_exhausted_is_replaced(game, fields, refusal):
    game.set_ship(**fields)
    assert code(game, "replace sensors") == refusal


def test_a_replacement_needs_the_ships_tech_level(game, monkeypatch):
    rebuild_sol(monkeypatch, "A", tech_level=9)
    game.set_ship(hits={"sensors": 3})
    assert code(game, "replace sensors") == "beyond_local_tech"


@pytest.mark.parametrize(("option", "years"), [("", 5), ("--reconditioned", 1)])
def test_only_the_replaced_component_starts_afresh(game, option, years):
    game.set_cash(10**8)
    game.set_ship(hits={"jump_drive": 3, "hold": 1}, quirks=(DEEP, MINOR), use=Use(jumps=300))
    game.run(f"replace jump drive {option} --yes")
    game.advance(2 * WEEK + DAY)
    drive, *others = game.run("ship condition")["installations"]
    assert (drive["hits"], drive["age_seconds"], drive["jumps"]) == (0, DAY, 0)
    assert drive["warranty_until_at"] == 2 * WEEK + years * YEAR
    assert {(row["jumps"], row["warranty_until_at"]) for row in others} == {(300, None)}
    assert (game.ship().hits, game.ship().quirks) == ({"hold": 1}, (MINOR,))


def test_a_preview_says_when_repair_would_do(game):
    game.set_cash(10**8)
    game.set_ship(quirks=tuple(msgspec.structs.replace(q, manifested=True) for q in (DEEP, MINOR)))
    lines = "refit --preview", "replace jump drive --preview"
    assert [game.run(line)["repair_would_do"] for line in lines] == [True, True]
    game.set_ship(use=Use(skims=1))
    assert [game.run(line)["repair_would_do"] for line in lines] == [False, False]


def test_work_reserves_the_yard_until_it_ends_or_is_cancelled(game, monkeypatch):
    rebuild_sol(monkeypatch, "C", yard_max_tons=300)
    game.enlist("bo")
    game.set_cash(10**8, "bo")
    game.run("refit --yes")
    assert game.run("yard", "bo")["free_tons"] == 100
    full = game.refused("refit --yes", "bo")
    assert (full["code"], full["ready_at"]) == ("yard_full", 4 * WEEK)
    assert game.refused("ship commission comfrey --yes", "bo")["code"] == "beyond_yard"
    game.run("ship commission dulse --yes", "bo")

    cash = ledger(game).liquid
    game.run("yard cancel --yes")
    assert (ledger(game).liquid, game.run("yard")["free_tons"]) == (cash, 200)
    game.run("refit --yes", "bo")
    game.advance(4 * WEEK)
    assert (game.run("yard")["free_tons"], game.codes().count("refitted")) == (200, 1)
