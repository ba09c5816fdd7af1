"""Rulebook: Jump range and fuel; Staged Jump and frontier fuel."""

import itertools
import math
from collections import Counter

import pytest

from models.flight import Station, StationSide
from sim.charting import known
from sim.core.dice import Dice
from sim.core.units import DAY, HOUR
from sim.flight import jump, stations
from sim.worlds import atlas
from sim.worlds.ephemeris import ephemeris
from tests.sim.flight_plans.support import NEAR, cautions, fly_until, load, plan_of, rolls, steps
from tests.sim.worlds.test_ephemeris import margin_km, masses


def spent(game, kind):
    return [-entry["amount_credits"] for entry in game.journal(kind=kind)]


def outcomes(dm):
    """Of all 1,296 throws of the initiation's two dice and the Jump's two."""
    totals = (sum(faces) + dm - 8 for faces in itertools.product(range(1, 7), repeat=4))
    return Counter("accurate" if t >= 8 else "inaccurate" if t > 0 else "misjump" for t in totals)


@pytest.mark.parametrize(
    ("engineer", "hits", "crude"), [*itertools.product((-3, 0, 3), (0, 1), (0, 1))]
)
def test_the_odds_are_those_of_the_dice(engineer, hits, crude):
    odds = jump.emergence_odds(engineer, jump.success_dms(hits, crude))
    ways = outcomes(engineer - 2 * hits - 2 * crude)
    assert odds == pytest.approx({result: ways[result] / 1296 for result in odds})


@pytest.mark.parametrize(
    ("total", "notice"),
    [(0, "misjumped"), (1, "emerged_off_course"), (7, "emerged_off_course"), (8, "emerged")],
)
def test_a_flown_jump_has_the_previewed_odds_and_the_rulebooks_thresholds(game, total, notice):
    game.set_ship(hits={"jump_drive": 1}, refined=47_000, unrefined=1000)
    load(game, jump_initiation=[4])
    voyage = game.run(f"go {NEAR} --supply raw --yes")
    fly_until(game, "jump")
    assert plan_of(game).due - game.now == 4 * 10 + (148 + 6 * 4) * HOUR
    (initiation,) = rolls(game, "jump_initiation")
    dm = sum(initiation["modifiers"].values()) - 2 - 2
    assert voyage["misjump_chance"] == pytest.approx(outcomes(dm)["misjump"] / 1296)
    assert voyage["delay_chance"] == pytest.approx(outcomes(dm)["inaccurate"] / 1296)

    wanted = total - dm  # the initiation showed 8, so its Effect is the engineer's DM
    if wanted < 2:
        game.do(lambda _: setattr(plan_of(game), "jump_dms", (("test", total - 2),)))
        wanted = 2
    load(game, jump=[wanted // 2, wanted - wanted // 2])
    game.advance_to(plan_of(game).due)
    assert notice in game.codes()
    assert len(game.run("reports")["reports"]) == (total < 8)


def test_every_emergence_is_clear_and_a_private_one_is_farther(game):
    dice = Dice(b"secret", "test")
    for system in list(known.chart_of(1, game.now).entries.values())[:43:2]:
        sky, now = ephemeris(atlas.system(system.id)), dice.below(10**9)
        zones = masses(sky, now)
        for body in "", dice.pick(sky.contents.bodies).name:
            centre, lengths = sky.motion(body, now).position, []
            for side in StationSide.EMERGED, StationSide.PRIVATE:
                offset = stations.emerge(system, Station(side, body), dice, now).offset_km
                astray = stations.off_course(system, offset, body, thrust=2, delay=DAY, now=now)
                for point in offset, astray:
                    assert (
                        margin_km([c + x for c, x in zip(centre, point, strict=True)], *zones) > 0
                    )
                lengths.append(math.hypot(*offset))
            assert 0 < 1.499 * lengths[0] <= lengths[1]


def test_the_published_loci_are_north_and_south_and_half_a_day_out(game):
    sol = known.entry_for(1, atlas.SOL, game.now)
    km = 2 * 9.80665e-3 * (6 * HOUR) ** 2
    assert stations.offset_of(sol, stations.DEPARTURE, 2) == pytest.approx((0, 0, km))
    assert stations.offset_of(sol, stations.ARRIVAL, 2) == pytest.approx((0, 0, -km))


def test_the_wrong_lane_is_legal_but_warned_of(game):
    assert "wrong_lane" in cautions(game.run(f"go {NEAR} --emerge departure --preview"))
    game.run("go arrival locus --yes")
    game.run("wait")
    voyage = game.run(f"go {NEAR} --yes")
    assert (steps(voyage)[:2], "wrong_lane" in cautions(voyage)) == (["plot", "jump"], True)


@pytest.mark.parametrize(("faces", "flight"), [([6], 0), ([1, 1, 3], 3 * DAY)])
def test_a_ship_aimed_at_a_locus_flies_there_only_if_it_is_off_course(game, faces, flight):
    game.become("nocturnal")
    load(game, jump=faces, jump_initiation=[4])
    game.run(f"plan add {NEAR} --at departure")
    game.run("plan add Sol")
    game.run("plan file --yes")
    fly_until(game, "jump")
    game.advance_to(plan_of(game).due)
    emerged = game.now
    fly_until(game, "plot")
    assert (game.now > emerged) == bool(flight)
    assert game.ship().station == stations.DEPARTURE


def test_a_tape_is_bought_only_on_clearing_a_berth_for_a_populated_system(game):
    chart = known.chart_of(1, game.now).nearest_first((0, 0, 0))
    contact = next(entry for entry in chart if not entry.surveyed)
    game.become("orrery")
    game.set_person("steward", duties=("pilot", "engineer"), strength=2, complement=2)
    assert "plot" in steps(game.run(f"go {contact.name} --preview"))
    game.run("plan add departure locus")
    game.run(f"plan add {NEAR}")
    game.run("plan add Sol")
    voyage = game.run("plan file --yes")
    assert [step["item"] for step in voyage["steps"] if step["step"] == "plot"] == [2]
    game.run("wait docked")
    assert spent(game, "tape") == [2000]


def test_a_stop_on_the_way_out_makes_the_tape_stale(game):
    game.run(f"go {NEAR} --yes")
    game.run("plan add Moon --before 1")
    assert "plot" in steps(game.run("plan file --yes"))


def test_a_plot_takes_1d6_kiloseconds_and_three_failures_hold_the_plan(game):
    load(game, plot=[1], plot_time=[5])
    game.teach("navigator", astrogation=0)
    game.run(f"go {NEAR} --no-tape --yes")
    fly_until(game, "plot")
    began = game.now
    assert game.refused("wait docked")["reason"]["code"] == "plots_failed"
    assert game.now - began == 3 * 5000
    load(game)
    game.run("plan resume --yes")
    assert game.run("wait docked")["system"] == NEAR


def test_a_bad_plot_needs_authority_and_always_misjumps(game):
    load(game, plot=[1])
    game.teach("navigator", astrogation=0)
    game.run(f"plan add {NEAR} --no-tape")
    game.run("plan set 1 --bad-plot on")
    assert game.refused("plan file --yes")["reason"]["code"] == "flies_bad_plot"
    game.run("plan file --yes --ack 1")
    assert game.refused("wait docked")["reason"]["code"] == "adrift"


def test_a_staged_jump_has_two_tapes_two_rolls_and_a_day_between(game):
    game.become("orache")
    voyage = game.run(f"go {NEAR} --yes")
    assert (voyage["hops"], "no_help_at_midpoint" in cautions(voyage)) == (2, True)
    fly_until(game, "turnaround")
    assert (plan_of(game).due - game.now, game.run("status")["system"]) == (DAY, None)
    assert game.run("wait docked")["system"] == NEAR
    assert (spent(game, "tape"), rolls(game, "jump_plot")) == ([2000], [])
    assert len(rolls(game, "jump_success")) == 2
    # Two Jumps of 20 tons, and a ton a week for the plant.
    assert game.run("status")["fuel_millitons"] == 4000 - 1000 * game.now // (7 * DAY)


def test_short_work_at_the_midpoint_does_not_cut_the_turnaround(game):
    game.become("nocturnal")
    for edit in "add 0.1,0,0", "refine", "add Sol", "file --yes":
        game.run(f"plan {edit}")
    fly_until(game, "turnaround")
    assert plan_of(game).due - game.now == DAY
    assert game.run("status")["fuel_millitons"] > 75_000  # a tenth of a parsec was Jump-1


def test_a_single_tanked_ship_cannot_stage(game):
    game.run("plan import 2,0,0 / 3.9,0,0")
    assert game.refused("plan file --yes")["code"] == "fuel_short"
