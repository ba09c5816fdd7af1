"""Filters, CSV, and what a row number means."""

import csv

import pytest

from shell.commands.flight import systems
from sim.core.units import DAY
from tests.shell.stage import NEAR, screen


def names(game, tests):
    return [each["name"] for each in game.run(f"systems --where {tests}")["systems"]]


@pytest.mark.parametrize(
    ("tests", "keep"),
    [
        ("jump_number<=2", lambda s: s["jump_number"] <= 2),
        ("tech_level>9", lambda s: (s["tech_level"] or 0) > 9),
        ("distance_pc<1.5", lambda s: s["distance_pc"] < 1.5),
        ("STARPORT=a,law!=5", lambda s: s["starport"] == "A" and s["law"] != 5),
        ("name~centauri", lambda s: "Centauri" in s["name"]),
        ('name="Ross 154"', lambda s: s["name"] == "Ross 154"),
        ('"law >= 7, fuel = refined"', lambda s: (s["law"] or 0) >= 7 and s["fuel"] == "refined"),
    ],
)
def test_filters(game, tests, keep):
    everything = game.run("systems")["systems"]
    expected = [each["name"] for each in everything if keep(each)]
    assert 0 < len(expected) < len(everything)
    assert names(game, tests) == expected


def test_a_number_may_be_typed_as_screens_show_it(game):
    grouped = game.run("work --where net_credits>300,000,hops>=1")["options"]
    assert grouped and grouped == game.run("work --where net_credits>300000")["options"]


@pytest.mark.parametrize(
    "line",
    [
        "systems --where colour=red",
        "systems --where law",
        "systems --where law<high",
        "systems --where law==5",
        "systems --where law<1e3",
        "keys --where read_only=yes",
    ],
)
def test_a_test_that_cannot_apply_is_not_understood(game, line):
    assert game.refused(line)["code"] == "bad_value"


def test_an_empty_value_tests_for_null(game):
    game.run(f"take {NEAR} --yes")
    assert game.run("tasks --where delivered_at=") == game.run("tasks")
    assert game.run("tasks --where delivered_at<99")["tasks"] == []


def test_filters_and_exports_see_past_the_first_page(game):
    game.set_ship(refined=0)
    for _ in range(25):
        game.run("fuel buy 1")
    assert game.run("journal")["more"]
    assert game.run("journal --where kind=opening")["entries"]
    assert len(game.screen("journal --csv")) == 1 + len(game.journal())


def test_a_filter_never_adds_rows(game):
    game.run(f"take {NEAR} --yes")
    game.run("wait paid")
    assert game.run("tasks --where origin=Sol")["tasks"] == []
    assert game.run("tasks --all --where origin=Sol")["tasks"]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\uff1d1+1"])
def test_a_players_text_does_not_become_a_formula(game, name):
    game.run(f"ship rename {name}")
    game.run("provisions buy")
    row = list(csv.DictReader(game.screen("journal --csv")))[-1]
    assert row["ship_name"] == f"'{name}"
    assert int(row["amount_credits"]) < 0


def test_csv_survives_commas_and_quotes(game):
    game.run("""ship rename 'Say "when", Zoë'""")
    assert next(csv.DictReader(game.screen("journal --csv")))["ship_name"] == 'Say "when", Zoë'


def test_a_filtered_listing_keeps_its_row_numbers(game):
    option = game.run("work --where hops=2")["options"][0]
    assert option["number"] > 1
    assert game.screen("work --where hops=2")[-1].split()[:3] == [
        "Next:",
        "take",
        str(option["number"]),
    ]
    voyage = game.run(f"take {option['number']} --preview")
    assert [lot["id"] for lot in voyage["offers"]] == option["offers"]


def test_a_row_number_needs_a_listing_of_ones_own(game):
    game.enlist("bob")
    game.run("work", "bob")
    game.run("work --preview")
    assert game.refused("take 1 --yes")["code"] == "stale"
    rows = len(game.run("work")["options"])
    assert game.refused(f"take {rows + 1} --yes")["rows"] == rows


@pytest.mark.parametrize(
    "change",
    [
        lambda game: game.advance(8 * DAY),
        lambda game: (game.enlist("bob"), game.run("work", "bob"), game.run("take 1 -y", "bob")),
        lambda game: (game.run(f"go {NEAR} --yes"), game.run("wait docked")),
    ],
    ids=["the offers close", "a rival takes them", "the ship moves"],
)
def test_a_row_number_is_stale_once_the_listing_has_changed(game, change):
    game.run("work")
    change(game)
    error = game.refused("take 1 --yes")
    assert (error["code"], error["command"]) == ("stale", "work")
    assert game.run("tasks")["tasks"] == []


def test_a_rows_identifier_needs_no_listing(game):
    option = game.run("work --preview")["options"][1]
    voyage = game.run(f"take {option['id']} --yes")
    assert [lot["id"] for lot in voyage["offers"]] == option["offers"]


def test_a_row_of_an_empty_listing_is_not_called_changed(game):
    assert game.run("work --max 1 --passengers 0")["options"] == []
    error = game.refused("take 1")
    assert (error["code"], error["command"]) == ("empty_listing", "work")


def test_lots_are_taken_by_their_codes(game):
    freight = game.run(f"offers {NEAR} --where kind=freight")["offers"]
    first, second = (lot["id"] for lot in freight[-2:])
    for typed in (f"{first} {second}", f"{first.lower()}, {second},{first}"):
        voyage = game.run(f"take {typed} --preview")
        assert [lot["id"] for lot in voyage["offers"]] == [first, second]
    game.run(f"take {second} --yes")
    assert [task["id"] for task in game.run("tasks")["tasks"]] == [second]
    game.enlist("bob")
    for typed in (second, f"{first} {second}"):
        assert game.refused(f"take {typed}", "bob")["code"] == "no_such_offer"
    assert game.refused("take PROCYON --max 1", "bob")["code"] != "no_such_offer"


def test_codes_that_cannot_be_taken(game):
    near = [lot["id"] for lot in game.run(f"offers {NEAR}")["offers"]]
    other = game.run("offers Barnard's Star")["offers"][0]["id"]
    assert game.refused(f"take {near[0]} {other}")["code"] == "lots_diverge"
    assert game.refused(f"take {' '.join(near)}")["room_millitons"] == 83_000
    assert game.refused(f"take {near[0]} --max 1")["code"] == "lots_too_big"
    risky = next(o for o in game.run("work")["options"] if o["late_chance"])["offers"]
    assert game.refused(f"take {' '.join(risky)} --risk 0")["code"] == "lots_too_late"


@pytest.mark.parametrize("columns", [40, 60, 80])
def test_no_width_hides_the_terms_of_freight(game, columns):
    def shown(line):
        return " ".join(screen(game.reply(line), columns))

    lots = shown(f"offers {NEAR}")
    for lot in game.run(f"offers {NEAR}")["offers"]:
        terms = lots.partition(lot["id"])[2]
        assert f"(day {lot['deadline_at'] // DAY})" in terms
        assert f"{lot['penalty_credits'] + lot['liability_credits']:,}" in terms
    work, options = shown("work"), game.run("work")["options"]
    assert "Late" in work and work.count("%") >= len(options)
    assert "misjump" in shown("take 1 --preview")


def test_systems_stops_at_so_many_surveyed_unless_all_are_wanted(game, monkeypatch):
    monkeypatch.setattr(systems, "MOST_SURVEYED", 25)
    page, whole = game.run("systems"), game.run("systems --all")["systems"]
    assert sum(row["surveyed"] for row in page["systems"]) == 25
    assert page["systems"] == whole[: len(page["systems"])] and page["charted"] == len(whole)
