"""Every outcome, wherever it can befall a ship, leaves a plan that flies on or holds.

The suite takes each outcome at every fourth place. CEPHEUS_OUTCOMES=all takes it at all of them.
"""

import os
from collections import Counter
from typing import NamedTuple

import pytest

from models.careers import prizes_of
from models.encounters import Encounter, Meeting, Purpose
from models.flight import Station
from models.ships import Peril, Phase, fleet_of, lots_aboard
from sim.core.units import DAY, HOUR, KILOSECOND
from sim.flight_plans.filed import current_step
from sim.flight_plans.orders import RESPONSES
from sim.ships.fitting import cargo_aboard
from tests.sim.encounters.support import (
    LOST_BADLY,
    LOST_NARROWLY,
    WON,
    file,
    fly_to_peril,
    plan_of,
    script,
    set_upon,
    told,
)
from tests.sim.flight_plans.support import NEAR, fly_until, load
from tests.sim.mining.test_belt_cycle import outfit
from tests.sim.trade.support import facts, give_lot
from tests.support import fighting
from tests.support.stranding import put, stock

STRIDE = 1 if os.environ.get("CEPHEUS_OUTCOMES") == "all" else 4


class Outcome(NamedTuple):
    meeting: Meeting
    response: str
    dice: list[int] = WON
    fallbacks: str = "surrender"
    loses_ship: bool | None = False
    """None where vessel combat decides."""
    purpose: Purpose | None = None
    """Of a player who brings it about."""


_CIVIL = [
    Outcome(Meeting(kind), response, loses_ship=None if response == "refuse" else False)
    for kind, own in RESPONSES.items()
    if kind != "hostile"
    for response in own
]
_HOSTILE = [
    Outcome(Meeting.HOSTILE, "flee"),
    Outcome(Meeting.HOSTILE, "board"),
    Outcome(Meeting.HOSTILE, "meet_demand"),
    Outcome(Meeting.HOSTILE, "surrender", loses_ship=True),
    Outcome(Meeting.HOSTILE, "flee", LOST_NARROWLY, loses_ship=True),
    Outcome(Meeting.HOSTILE, "flee", LOST_NARROWLY, "none"),
    Outcome(Meeting.HOSTILE, "flee", LOST_NARROWLY, "jettison"),
    Outcome(Meeting.HOSTILE, "flee", LOST_NARROWLY, "abandon", loses_ship=True),
    Outcome(Meeting.HOSTILE, "board", LOST_BADLY, "break_off", loses_ship=True),
    Outcome(Meeting.HOSTILE, "fight", loses_ship=None),
]
AT_CHECKPOINTS = [*_CIVIL, *_HOSTILE, Outcome(Meeting.ROUTINE, "fight", loses_ship=None)]
BY_PLAYERS = [
    Outcome(Meeting.HOSTILE, "meet_demand", purpose=Purpose.DEMAND),
    Outcome(Meeting.HOSTILE, "surrender", loses_ship=True, purpose=Purpose.DEMAND),
    *(
        Outcome(Meeting.HOSTILE, response, loses_ship=None, purpose=Purpose.DEMAND)
        for response in ("flee", "board", "fight")
    ),
    Outcome(Meeting.ARREST, "comply", purpose=Purpose.ARREST),
    Outcome(Meeting.ARREST, "refuse", loses_ship=None, purpose=Purpose.ARREST),
    Outcome(Meeting.INTERCEPT, "", purpose=Purpose.HAIL),
    Outcome(Meeting.INTERCEPT, "", purpose=Purpose.INSPECT),
    Outcome(Meeting.INTERCEPT, "", loses_ship=None, purpose=Purpose.ATTACK),
    Outcome(Meeting.INTERCEPT, "", loses_ship=None, purpose=Purpose.CAPTURE),
]


def cargo_held(game, kinds):
    """By both captains, aboard or in a prize. A background prize brings other kinds."""
    ships = [game.ship(player) for player in ("ada", "bob")]
    held = [lot for ship in ships for lot in lots_aboard(ship.id)]
    held += [goods for ship in ships for p in prizes_of(ship.captain_id) for goods in p.cargo]
    return sum(each.millitons for each in held if each.commodity in kinds)


def see_it_through(game, outcome, jumps):
    """From the moment of the encounter. `jumps` are all that the plan has."""
    first = game.ship().id
    kinds = {lot.commodity for lot in lots_aboard(first)}
    before = cargo_held(game, kinds)
    game.restart()
    load(game, hostile=outcome.dice, intervention=[2], hostile_boarding=[1])  # nobody is hit
    assert game.faults() == []
    if (encounter := Encounter.find(first)) and not encounter.response:
        game.run(f"respond {outcome.response} --fallbacks {outcome.fallbacks} --yes")
    while {game.ship(each).peril for each in ("ada", "bob")} - {Peril.NONE, Peril.LOST}:
        game.advance(KILOSECOND)
    lost = game.ship().peril is Peril.LOST
    assert game.faults() == [] and outcome.loses_ship in (None, lost)
    assert cargo_held(game, kinds) <= before
    taken = [p for p in prizes_of(game.ship("bob").captain_id) if p.name == game.ship().name]
    assert len(taken) <= lost
    if lost:
        game.run("loss accept" if game.run("loss")["captain_lives"] else "loss accept Bo")
        game.run("wait docked")
        assert game.ship().id != first and cargo_aboard(game.ship()) == 0
    for _ in range(200):
        if (plan := plan_of(game)).due:
            game.advance_to(plan.due)
        elif plan.hold and game.run("status")["hold"]["code"] == "awaits_watch":
            file(game, "plan resume")
        else:
            break
    plan, flown = plan_of(game), [each["system"] for each in facts(game, "jumped")]
    assert plan.due is None and bool(plan.hold) == bool(current_step(plan))
    assert flown == jumps[: len(flown)]
    if outcome.loses_ship is False and "detained" not in told(game) and outcome.purpose != "arrest":
        assert (flown, plan.hold, game.ship().phase) == (jumps, None, Phase.DOCKED)
    assert max(Counter(each["system"] for each in facts(game, "delivered")).values(), default=0) < 2
    assert [len(fleet_of(game.ship(each).captain_id)) for each in ("ada", "bob")] == [1, 1]
    assert game.faults() == []


def each_from(game, saved, outcomes, place):
    for outcome in outcomes[place % STRIDE :: STRIDE]:
        game.restore(saved)
        print(outcome)  # to say which one failed
        yield outcome


@pytest.mark.parametrize("authority", ["through", "hold"])
@pytest.mark.parametrize("checkpoint", range(6))
def test_at_each_checkpoint_of_a_round_trip(game, monkeypatch, checkpoint, authority):
    """They are the departure locus, the emergence and the port, of each leg."""
    game.enlist("bob")
    load(game)
    game.run(f"set routes {authority}")
    game.run(f"set taskroutes {authority}")
    give_lot(game)
    file(game, f"take {[o['destination'] for o in game.run('work')['options']].index(NEAR) + 1}")
    game.run("plan add Sol")
    file(game, "plan file")
    saved, waits = game.saved(), authority == "hold" and checkpoint % 3
    for outcome in each_from(game, saved, AT_CHECKPOINTS, checkpoint + (authority == "hold")):
        load(game)
        passed = script(monkeypatch, game, outcome.meeting, checkpoint)
        order = "--fight always" if outcome.response == "fight" else outcome.response
        game.run(f"orders set {outcome.meeting} {order} --plan")
        file(game, "plan file")
        while len(passed) <= checkpoint:
            due = plan_of(game).due
            game.advance_to(due) if due else file(game, "plan resume")
        encounter, hail = Encounter.find(game.ship().id), outcome.meeting is Meeting.ROUTINE
        awaited = bool(waits) and not (hail and checkpoint % 3 == 1)
        assert (encounter is not None and encounter.due is None) == awaited
        see_it_through(game, outcome, [NEAR, "Sol"])


def setting_out(game):
    file(game, f"go {NEAR}")
    return [NEAR]


def in_mid_transfer(game):
    setting_out(game)
    game.advance(5 * HOUR)
    return [NEAR]


def in_the_last_second(game):
    setting_out(game)
    game.advance_to(plan_of(game).due - 1)
    return [NEAR]


def plotting(game):
    file(game, f"go {NEAR} --no-tape")
    fly_until(game, "plot")
    return [NEAR]


def at_a_hold(game):
    file(game, "go departure --authority hold")
    game.run("plan add port")
    file(game, "plan file")
    fly_to_peril(game)
    return []


def working(step, line, **stores):
    def set_up(game):
        put(game, "Sol", station=Station(body="Jupiter"))
        stock(game, **stores)
        game.run(line)
        game.run("plan add port")
        file(game, "plan file")
        fly_until(game, step)
        game.advance(100)
        return []

    set_up.__name__ = step
    return set_up


def mining(game):
    outfit(game)
    game.run("plan mine Main Belt --days 2")
    game.run("plan add port")
    file(game, "plan file")
    load(game, prospecting=[6], mining=[3, 6])
    while plan_of(game).progress.stage != "refining":
        game.advance_to(plan_of(game).due)
    return []


def watching(game):
    game.enlist("cy")
    file(game, f"intercept {game.run('ship rename Cy', 'cy')['ship_name']} --to demand --then dock")
    game.advance(DAY // 3)
    return []


PLACES = (
    setting_out,
    in_mid_transfer,
    in_the_last_second,
    plotting,
    at_a_hold,
    working("collect", "plan collect Jupiter --tons 20", refined=20_000),
    working("refine", "plan refine", refined=20_000, unrefined=20_000),
    mining,
    watching,
)


@pytest.mark.parametrize("place", PLACES, ids=lambda place: place.__name__)
def test_in_the_midst_of_each_step(game, place):
    game.enlist("bob", "--career privateer")
    load(game)
    give_lot(game)
    jumps = place(game)
    for outcome in each_from(game, game.saved(), [*BY_PLAYERS, *_HOSTILE], PLACES.index(place)):
        if outcome.purpose is Purpose.ARREST:
            fighting.accuse(game)
        if outcome.purpose:
            set_upon(game, outcome.purpose)
        else:
            fighting.challenge(game)
        see_it_through(game, outcome, jumps)
