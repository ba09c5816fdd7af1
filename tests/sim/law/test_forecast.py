"""What a wanted captain is told of the road ahead."""

import pytest

from models.polities import Polity
from models.ships import lots_aboard
from sim.core.units import DAY, MONTH
from sim.legal_orders import filing
from sim.polities import founding
from sim.worlds import atlas
from tests.sim.trade.support import facts, give_lot
from tests.support import fighting, polities
from tests.support.carrying import jump
from tests.support.fighting import accuse
from tests.support.justice import LAX, NEAR, dock_at, mail_reaches
from tests.support.stranding import put

QUIET, REMOTE = "Luhman 16 B", "WISE 0855-0714"


def reach(game, player="ada"):
    return {row["system"]: row for row in game.run("warrants reach --all", player)["systems"]}


def is_warned(game, system):
    return "wanted_there" in [c["code"] for c in game.run(f"go {system} --preview")["cautions"]]


def test_the_estimate_is_the_timetable_and_says_who_would_act(game):
    fighting.put_at(game)
    accuse(game, 20_000_000)
    rows = reach(game)
    assert all(rows[name]["warrant_at"] == mail_reaches(name) for name in (NEAR, LAX, "Sol"))
    ports = "Sol", "Wolf 359", "Proxima Centauri"  # Law 5, Law 4, and no authority
    assert [rows[name]["acts"] for name in ports] == [True, False, False]


def test_a_preview_warns_of_a_port_that_the_warrant_reaches_first(game):
    assert not is_warned(game, NEAR)
    game.advance_to(26 * DAY + DAY // 2)  # the carrier for QUIET is two days off
    put(game, REMOTE)
    fighting.put_at(game)
    accuse(game)
    assert is_warned(game, QUIET)  # in her own bag
    game.run("mail carry off")
    assert game.run(f"go {QUIET} --preview")["arrives_at"] < mail_reaches(QUIET, REMOTE, game.now)
    assert not is_warned(game, QUIET)
    game.advance(10 * DAY)
    assert is_warned(game, QUIET)
    assert not is_warned(game, "Procyon B")  # it has no authority


def test_a_resolution_in_the_bag_ends_the_warning(watchful):
    accuse(watchful)
    watchful.advance(10 * DAY)
    watchful.run("warrants pay --yes")
    assert not is_warned(watchful, QUIET)


def test_a_warrant_that_has_not_reached_the_captain_gives_no_warning(game):
    put(game, NEAR)
    game.do(
        lambda u: filing.file_warrant(
            u,
            game.ship(),
            "a test",
            1,
            complainant="a test",
            office_id=atlas.SOL,
            severity=10,
        )
    )
    assert not is_warned(game, "Sol")


def test_the_routine_does_not_fly_into_an_arrest(game):
    game.teach("captain", stealth=20)
    accuse(game)
    game.run("routine set --voyages 2")
    game.advance(DAY)
    (stopped,) = facts(game, "routine_stopped")
    assert stopped["reason"].facts["reason"].code == "wanted_there"


@pytest.mark.parametrize("order", [0, 100])
def test_no_screen_betrays_an_order_that_is_still_in_the_mail(game, order):
    polities.enlist(game, polities.found(game, "Marches", chaos_order=100 - order), "bo")
    polity = Polity.get_by_id(1)
    capital = atlas.system(polity.capital_id)
    game.advance(MONTH)
    jump(game, polity.route[0], "bo", seconds=1)
    dock_at(game, polity.route[0], "bo")
    give_lot(game, "military_supplies", 1)
    game.do(lambda _: setattr(lots_aboard(game.ship().id)[0], "ship_id", game.ship("bo").id))
    (lot,) = game.run("cargo", "bo")["lots"]
    lines = (
        "market report --all",
        f"market report {capital.name}",
        f"market odds {lot['id']}",
        "systems --all",
        f"system {capital.name}",
        f"go {capital.name} --preview",
        "work --all",
    )
    before = [game.run(line, "bo") for line in lines]

    game.do(lambda universe: founding.reorient(universe, Polity.get_by_id(1), 50, order))
    assert atlas.system(capital.id).profile.law == capital.profile.law
    assert [game.run(line, "bo") for line in lines] == before
