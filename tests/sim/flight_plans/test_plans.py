"""Rulebook: Flight plans."""

import msgspec
import pytest

from shell.display import Display
from sim.core.units import DAY, HOUR
from sim.ships.catalogue import catalogue_ship
from tests.sim.flight_plans.support import NEAR, cautions, fly_until, plan_of, steps

FAR = "Luhman 16 A"


def file(game, *edits):
    for edit in edits:
        game.run(edit)
    return game.run("plan file --yes")


def items(game, field="state"):
    return [item[field] for item in game.run("plan")["items"]]


def docked_at(game):
    return game.run("wait docked")["system"]


def test_go_needs_a_place_or_tasks_but_not_both(game):
    assert [game.reply(line).status for line in ("go", "go Sol --tasks")] == [2, 2]
    assert game.refused("go --tasks")["code"] == "no_tasks_aboard"


def test_routes_are_through_unless_preferred_otherwise_and_filed_plans_stand(game):
    def authorities(line):
        return {item["authority"] for item in game.run(f"{line} --preview")["items"]}

    assert authorities("go Tau Ceti") == authorities(f"take {NEAR}") == {"through"}
    game.run("set taskroutes hold")
    assert (authorities(f"go {NEAR}"), authorities(f"take {NEAR}")) == ({"through"}, {"hold"})
    game.run(f"go {NEAR} --yes")
    game.run("set routes hold")
    assert authorities("go Mars") == {"hold"}
    assert docked_at(game) == NEAR


def test_delivery_waits_for_the_watch_and_a_task_can_default_at_the_checkpoint(game):
    voyage = game.run(f"take {NEAR} --passengers 0 --authority hold --yes")
    assert cautions(voyage)["watch_needed"]["items"] == [1]
    assert game.run("wait")["at_checkpoint"]
    assert game.refused("wait docked")["reason"]["code"] == "awaits_watch"
    assert "delivered" not in game.codes()
    deadlines = sorted(lot["deadline_at"] for lot in voyage["offers"])
    game.advance_to(deadlines[0] + 1)
    game.run("plan resume --yes")
    assert game.codes().count("defaulted") == deadlines.count(deadlines[0]) < len(deadlines)
    assert "delivered" in game.codes()


def test_a_late_docking_is_marked_in_red(game):
    game.run(f"take {NEAR} --yes")
    game.run("go Pluto --yes")
    game.run(f"plan add {NEAR}")
    game.run("plan add Mercury --before 2")
    game.run("plan add Neptune --before 3")
    voyage = game.run("plan file --preview")
    assert cautions(voyage)["task_late"]["items"] == [voyage["items"][-1]["number"]]
    screen = game.screen("plan file --preview", display=Display(200, colour=True))
    assert any("31m" in line and "before you dock" in line for line in screen)


def test_taking_the_watch_keeps_the_finished_steps_and_the_draft(game):
    game.run(f"go {NEAR} --authority hold --yes")
    game.run("wait")
    game.run("plan add Sol")
    assert game.run("plan resume --yes")["items"][0]["text"] == f"Dock at {NEAR}"
    assert steps(game.run("plan")) == ["undock", "transfer", "jump", "transfer", "dock", "deliver"]
    game.run("plan file --yes")
    assert docked_at(game) == "Sol"


def test_finished_items_stay_visible_and_locked(game):
    file(game, f"plan add {NEAR}", "plan add Sol")
    game.advance(10 * DAY)
    for edit in "delete 1", "move 2 1", "replace 1 Sol", "set 1 --tape off", "fuel --before 1":
        assert game.refused(f"plan {edit}")["code"] == "item_locked"
    file(game, "plan add Mars")
    assert items(game) == ["done", "active", "ahead"]


def test_only_the_reviewed_revision_is_filed(game):
    game.run(f"plan add {NEAR}")
    revision = game.refused("plan file")["revision"]
    game.run("plan set 1 --tape off")
    assert game.refused(f"plan file --yes --revision {revision}")["code"] == "stale"


def test_a_draft_that_the_ship_has_flown_past_cannot_be_filed(game):
    game.run("go Mars --yes")
    game.run("plan replace 1 Venus")
    game.run("wait")
    assert game.refused("plan file --yes")["code"] == "overtaken"


@pytest.mark.parametrize(
    "step", ["refine", "transfer", "plot", "jump", "turnaround", "collect"], ids=str
)
def test_an_edit_never_restarts_the_operation_in_hand(game, step):
    game.become("nocturnal")
    game.set_ship(refined=50_000, unrefined=45_000)
    game.run("plan import 0.5,0,0 / Sol")
    game.run("plan set 1 --tape off")
    file(game, "plan collect Jupiter", "plan add port")
    fly_until(game, step)
    game.advance(600)
    plan, fuel = plan_of(game), game.run("status")["fuel_millitons"]
    before = plan.due, plan.trajectory, len(game.journal()), game.run("why 100")
    file(game, "plan add Moon", "orders set debris track --plan")
    assert (plan.due, plan.trajectory, len(game.journal()), game.run("why 100")) == before
    assert game.run("status")["fuel_millitons"] == fuel
    game.run("wait")
    assert (game.codes().count("jumped"), game.ship().station.body) == (2, "Moon")


@pytest.mark.parametrize(
    ("lines", "ends"),
    [([f"go {FAR} --yes"], FAR), (["plan delete 1", "plan file --yes"], "Sol")],
)
def test_refining_before_a_departure_binds_the_ship_to_no_destination(game, lines, ends):
    game.set_ship(refined=0, unrefined=48_000)
    game.run(f"go {NEAR} --yes")
    due = plan_of(game).due
    for line in lines:
        game.run(line)
    assert plan_of(game).due == due
    assert (docked_at(game), game.codes().count("fuel_refined")) == (ends, 1)


def test_a_jump_is_fixed_but_the_stop_after_it_is_not(game):
    game.run(f"go {NEAR} --yes")
    fly_until(game, "jump")
    edits = "delete 1", f"replace 1 {FAR}", "set 1 --emerge private", "add Sol --before 1"
    for edit in edits:
        assert game.refused(f"plan {edit}")["code"] == "operation_in_hand"
    due = plan_of(game).due
    file(game, f"plan replace 1 {NEAR} --at arrival")
    assert plan_of(game).due == due
    assert game.run("wait")["phase"] == "holding"


def test_turning_back_starts_from_the_ships_speed(game):
    game.run("go departure locus --yes")
    game.advance(2 * HOUR)
    assert game.refused("plan delete 1")["code"] == "operation_in_hand"
    assert game.refused("plan refine --before 1")["code"] == "still_moving"
    # Two hours to stop, at twice the distance: then two to gain speed and two to lose it.
    assert game.run("go port --yes")["arrives_at"] == pytest.approx(8 * HOUR, abs=10)
    assert (docked_at(game), game.now) == ("Sol", pytest.approx(8 * HOUR, abs=10))


@pytest.mark.parametrize("place", ["Neptune", "arrival locus"])
def test_a_ship_redirected_to_jump_makes_for_the_nearest_proper_locus(game, place):
    game.run(f"go {place} --yes")
    game.advance(HOUR)
    first = game.run(f"go {NEAR} --yes")["steps"][0]
    assert first["text"] == "Fly to the departure locus"


def test_a_ship_just_leaving_a_far_planet_jumps_from_there(game):
    file(game, "plan add Neptune", "plan add port")
    game.advance_to(plan_of(game).due + HOUR)
    assert game.run(f"go {NEAR} --yes")["steps"][0]["done_at"] < game.now + DAY


def test_reordering_rebuilds_the_legs_but_never_detaches_an_operation(game):
    for edit in f"add {NEAR}", f"add {FAR}", "move 2 1":
        draft = game.run(f"plan {edit}")
    jumps = [step["text"] for step in draft["preview"]["steps"] if step["step"] == "jump"]
    assert jumps == [f"Jump to {FAR}", f"Jump to {NEAR}"]
    game.run("plan collect Europa --before 1")
    assert game.refused("plan move 1 3")["code"] == "detached"


def test_a_draft_names_the_item_that_cannot_be_flown(game):
    draft = game.run(f"plan import {NEAR} / Sol / Tau Ceti / Sol")
    assert (draft["problem"]["code"], draft["problem_item"]) == ("out_of_range", 3)
    game.run("plan discard")
    game.run("plan add Mars")
    assert game.refused("plan fuel")["code"] == "no_berth_yet"


def test_a_course_from_route_can_be_imported(game):
    game.set_cash(10**7)
    for route in game.run("route Tau Ceti")["routes"]:
        preview = game.run(f"plan import {route['course']} --preview")["preview"]
        assert (preview["destination"], preview["hops"]) == ("Tau Ceti", route["hops"])


def test_a_plan_holds_for_a_payment_and_substitutes_nothing(game):
    file(game, f"plan add {NEAR}", "plan fuel refined", "plan add Sol")
    game.set_cash(5000)  # enough for unrefined fuel
    assert game.refused("wait docked")["reason"]["code"] == "insufficient_funds"
    assert game.journal(kind="fuel") == []
    game.set_cash(10**6)
    game.run("plan resume --yes")
    assert (docked_at(game), len(game.journal(kind="fuel"))) == ("Sol", 1)


def test_what_lies_beyond_a_checkpoint_is_not_charged_on_filing(game):
    game.set_ship(refined=0)
    game.run("plan provisions")
    game.run("plan fuel")
    voyage = file(game, "plan set 2 --authority hold")
    assert [charge["kind"] for charge in voyage["charges_now"]] == ["provisions"]
    assert game.journal(kind="fuel") == []


def test_replacing_a_plan_or_a_draft_is_warned_of(game):
    file(game, f"plan add {NEAR}", "plan add Sol")
    game.run("plan add Mars")
    warned = cautions(game.run("go port --preview"))
    assert (warned["replaces_items"]["facts"], "drops_draft" in warned) == ({"items": 1}, True)


def test_a_string_of_short_flights_without_food_is_warned_of(game):
    game.run("go Moon --yes")
    game.run("wait")
    game.set_ship(provisions=0)
    for place, hungry in ("departure locus", False), ("arrival locus", True):
        assert ("may_go_hungry" in cautions(game.run(f"plan add {place}")["preview"])) == hungry


def test_each_grave_warning_is_shown_before_its_number_is_offered(game):
    game.set_ship(hits={"hold": 1})
    game.run("repair")
    game.run("orders set inspection --fight always")
    warned = cautions(game.run(f"go {NEAR} --preview"))
    assert (warned["may_attack"]["number"], warned["cancels_repair"]["items"]) == (1, [1])
    for ack, reason, numbers in ("", "may_attack", "1"), ("--ack 1", "cancels_repair", "1,2"):
        error = game.refused(f"go {NEAR} --yes {ack}")
        assert (error["reason"]["code"], error["numbers"]) == (reason, numbers)
    game.run(f"go {NEAR} --yes --ack 1,2")


def test_a_refit_blocks_departure(game):
    game.set_cash(10**8)
    game.run("refit --yes")
    assert game.refused(f"go {NEAR} --yes --ack 1")["code"] != "unacknowledged"


def test_a_plan_begins_with_the_ships_orders_and_then_keeps_its_own(game):
    def distress(whose=""):
        return next(
            o for o in game.run(f"orders {whose}")["orders"] if o["encounter"] == "distress"
        )

    assert (distress()["response"], game.run("orders")["fallbacks"]) == ("report", ["surrender"])
    game.run("orders set distress assist")
    game.run(f"go {NEAR} --yes")
    game.run("orders set distress report")
    assert distress("--plan")["response"] == "assist"
    file(game, "orders load")
    assert distress("--plan")["response"] == "report"
    file(game, "orders set hostile --fight 60 --plan", "orders fallbacks jettison,abandon --plan")
    assert game.run("orders")["fallbacks"] == ["surrender"]
    saved = game.run("orders save")
    assert (saved["fallbacks"], saved["orders"][-1]["fight_at_percent"]) == (
        ["jettison", "abandon"],
        60,
    )


def test_go_tasks_delivers_everything_aboard_by_the_shorter_order(game):
    """Alpha Centauri is one Jump from each of the others, which are two apart."""
    for system in NEAR, FAR, "Barnard's Star":
        game.run(f"take {system} --max 27 --yes")
        game.run("go port --yes")
        game.run("wait docked")
    voyage = game.run("go --tasks --yes")
    assert "task_left_behind" not in cautions(voyage)
    assert (voyage["hops"], NEAR in voyage["items"][1]["text"]) == (3, True)
    game.run("wait docked")
    assert game.run("status")["cargo_millitons"] == 0
    assert game.codes().count("delivered") >= 2


def test_go_tasks_leaves_a_port_without_fuel_until_last(game):
    game.become(
        msgspec.structs.replace(catalogue_ship("samphire").design, configuration="standard")
    )
    for system in "Proxima Centauri", NEAR:
        game.run(f"take {system} --max 27 --yes")
        game.run("go port --yes")
        game.run("wait docked")
    voyage = game.run("go --tasks --yes")
    assert (voyage["hops"], voyage["destination"]) == (2, "Proxima Centauri")


def test_go_tasks_from_jump_goes_on_from_the_emergence(game):
    game.run(f"take {NEAR} --yes")
    game.run("go Barnard's Star --yes")
    fly_until(game, "jump")
    assert game.run("go --tasks --yes")["items"][0]["item"] == "leg"
    assert docked_at(game) == NEAR
