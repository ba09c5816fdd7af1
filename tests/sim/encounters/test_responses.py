"""Each response to each type of encounter. Rulebook: Encounter posture and fallback."""

import pytest

from models.careers import prizes_of
from models.encounters import Meeting
from models.people import people_aboard
from models.ships import Peril, lots_aboard
from sim.core.units import KILOSECOND
from sim.crew import melee
from sim.trade import losses
from sim.trade.commodities import COMMODITIES
from tests.sim.encounters.support import (
    LOST_BADLY,
    LOST_NARROWLY,
    WON,
    bounties,
    fix_streams,
    stop,
    told,
)
from tests.sim.flight_plans.support import load, rolls
from tests.sim.trade.support import TON, facts, give_lot, set_law, states, total
from tests.support import fighting

LIQUOR = "liquor_and_other_intoxicants"
"""Restricted from Law 5, and prohibited from 8."""
BODKIN_CREDITS = 70_789_000


def tons_aboard(game):
    return [lot.millitons / TON for lot in lots_aboard(game.ship().id)]


def test_each_type_offers_its_own_responses_and_fight(game):
    offered, saved = {}, game.saved()
    for meeting in set(Meeting) - {Meeting.ARREST, Meeting.INTERCEPT}:
        game.restore(saved)
        stop(game, meeting)
        *own, last = (each["response"] for each in game.run("encounter")["options"])
        offered[meeting] = " ".join(own)
        assert (last, game.refused("respond leave")["code"]) == ("fight", "not_a_response")
    assert offered == {
        "routine": "identify",
        "traffic_control": "follow decline",
        "inspection": "comply refuse",
        "military": "comply refuse",
        "distress": "report assist",
        "derelict": "report investigate",
        "debris": "avoid track",
        "hostile": "flee meet_demand surrender board",
    }


@pytest.mark.parametrize(
    ("meeting", "response", "seconds"),
    [
        ("routine", "identify", 0),
        ("distress", "report", 0),
        ("hostile", "meet_demand", 0),
        ("inspection", "comply", 1000),
        ("distress", "assist", 1000),
        ("derelict", "investigate", 1000),
        ("traffic_control", "decline", 1000),
    ],
)
def test_physical_work_takes_a_kilosecond(game, meeting, response, seconds):
    stop(game, Meeting(meeting), timed=False)
    game.run(f"respond {response}")
    if game.ship().peril is Peril.ENCOUNTER:
        assert game.run("encounter")["due_at"] == seconds
        game.run("wait")
    assert (game.now, game.ship().peril) == (seconds, Peril.NONE)


@pytest.mark.parametrize(("face", "reward", "hits"), [(6, 12_000, {}), (1, 0, {"hull": 1})])
def test_help_may_be_rewarded_and_debris_may_strike(game, face, reward, hits):
    load(game, encounter_task=[face])
    for meeting, response in ((Meeting.DISTRESS, "assist"), (Meeting.DEBRIS, "track")):
        stop(game, meeting, code=response)
        game.run(f"respond {response}")
        game.run("wait")
    assert (total(game, "salvage"), game.ship().hits) == (reward, hits)


@pytest.mark.parametrize("short", [0, 700])
def test_customs_takes_what_is_prohibited_and_fines_a_tenth(game, monkeypatch, short):
    set_law(monkeypatch, game, "Sol", 8)
    give_lot(game, LIQUOR, tons=2)
    give_lot(game, "textiles", tons=5, code="LEGAL")
    fine = 2 * COMMODITIES[LIQUOR].base_credits_per_ton // 10
    stop(game, Meeting.INSPECTION)
    game.set_cash(fine - short)
    fix_streams(game, manhunt=[1])
    game.run("wait")
    assert (tons_aboard(game), total(game, "fine")) == ([5], short - fine)
    assert bounties(game) == ([short] if short else [])


def test_restricted_cargo_stays_aboard(game):
    give_lot(game, LIQUOR, needs_permit=False)
    stop(game, Meeting.INSPECTION)
    game.run("wait")
    assert (tons_aboard(game), total(game, "fine")) == ([10], 0)


@pytest.mark.parametrize("meeting", [Meeting.INSPECTION, Meeting.MILITARY])
def test_refusal_is_combat_and_one_warrant_of_10_000(game, meeting):
    stop(game, meeting)
    assert game.run("respond refuse --yes")["option"]["bounty_credits"] == 10_000
    assert (game.ship().peril, bounties(game)) == (Peril.COMBAT, [10_000])
    assert fighting.captain(game).career == "trader"


def test_firing_first_is_heat_a_warrant_and_piracy(game):
    stop(game, Meeting.ROUTINE)
    bounty = BODKIN_CREDITS * 75 // 1000
    assert game.run("respond fight --preview")["option"]["bounty_credits"] == bounty
    game.envelope("respond fight")
    assert game.ship().peril is Peril.ENCOUNTER
    game.run("respond fight --yes")
    captain = fighting.captain(game)
    assert (captain.heat, captain.career, bounties(game)) == (10, "pirate", [bounty])
    assert game.ship().peril is Peril.COMBAT


def test_fighting_a_hostile_is_no_crime(game):
    stop(game)
    game.run("respond fight")
    assert (game.ship().peril, bounties(game), fighting.captain(game).heat) == ("combat", [], 0)


@pytest.mark.parametrize(
    ("posture", "faces", "ending"),
    [
        ("flee", [3, 3, 3, 3], "outran"),
        ("flee", [3, 3, 3, 2], "mauled"),
        ("board", [3, 3, 3, 4], "prize"),
        ("board", [3, 3, 3, 3], "mauled"),
    ],
)
def test_a_turn_is_won_by_two(game, posture, faces, ending):
    """At Pilot 2, with +2 to flee and +1 to board, against 2D6 + 2."""
    stop(game)
    load(game, hostile=faces)
    game.run(f"respond {posture}")
    game.run("wait")
    taken = [prize.name for prize in prizes_of(game.ship().captain_id)]
    assert taken == (["Red Gannet"] if ending == "prize" else [])
    assert game.ship().hits == ({"hull": 1} if ending == "mauled" else {})
    assert (game.ship().peril is Peril.ENCOUNTER) == (ending == "mauled")


@pytest.mark.parametrize(("law", "face", "turns"), [(6, 1, 2), (6, 2, 4), (5, 1, 4)])
def test_the_law_may_give_three_from_turn_two(game, monkeypatch, law, face, turns):
    set_law(monkeypatch, game, "Sol", law)
    stop(game)
    load(game, hostile=[3, 3, 2, 1], intervention=[face])
    game.run("respond flee --fallbacks none")
    game.advance(5 * KILOSECOND)
    assert (len(rolls(game, "hostile")), "outran" in told(game)) == (turns, turns == 2)


@pytest.mark.parametrize(
    ("fallbacks", "house_rules", "faces", "turns", "ending"),
    [
        ("surrender", True, LOST_NARROWLY, 4, "surrendered"),
        ("none", True, LOST_NARROWLY, 4, "broke_away"),
        ("jettison,surrender", True, LOST_NARROWLY, 1, "jettisoned"),
        ("abandon", True, LOST_BADLY, 2, "abandoned"),
        ("abandon,break_off", False, LOST_NARROWLY, 4, "broke_away"),
        ("none", True, LOST_BADLY, 3, "destroyed"),
    ],
)
def test_fallbacks(game, fallbacks, house_rules, faces, turns, ending):
    """The trader has Hull 4 and Structure 4."""
    give_lot(game)
    give_lot(game, tons=3, code="OTHER")
    stop(game)
    load(game, hostile=faces, wreck=[6])
    game.set_rules(house_rules=house_rules)
    game.run(f"respond flee --fallbacks {fallbacks}")
    while game.ship().peril is Peril.ENCOUNTER:
        game.run("wait")
    assert game.now == turns * KILOSECOND
    if game.ship().peril is Peril.LOST:
        assert game.run("loss")["cause"] == ending
    else:
        assert ending in told(game)
        assert tons_aboard(game) == ([5, 1.5] if ending == "jettisoned" else [10, 3])


@pytest.mark.parametrize("faces", [WON, LOST_NARROWLY])
@pytest.mark.parametrize("posture", ["board", "flee"])
def test_boarders_are_hurt_by_lethal_hits_whoever_wins(game, posture, faces):
    stop(game)
    load(game, hostile=faces, hostile_boarding=[6])
    fit = melee.fighters(game.ship())
    game.run(f"respond {posture}")
    game.advance(KILOSECOND)
    hurt = any(person.injuries for person in people_aboard(game.ship().id))
    assert (hurt or melee.fighters(game.ship()) < fit) == (posture == "board")
    assert bool(prizes_of(game.ship().captain_id)) == (posture == "board" and faces == WON)


def test_break_off_turns_boarding_into_flight(game):
    stop(game)
    load(game, hostile=[3, 3, 3, 3])
    game.run("respond board --fallbacks break_off")
    game.advance(2 * KILOSECOND)
    assert "outran" in told(game) and not prizes_of(game.ship().captain_id)


def test_a_demand_is_a_share_of_what_is_owned(game):
    """The pirate has 70% of the power, and so asks for 40%."""
    give_lot(game)
    stop(game)
    assert game.run("encounter")["demand_millitons"] == 4 * TON
    game.run("respond meet_demand")
    assert (tons_aboard(game), game.ship().peril) == ([6], Peril.NONE)


@pytest.mark.parametrize(("dm", "verdict"), [(2, "excused"), (-20, "defaulted")])
def test_freight_is_taken_up_to_the_pirates_hold_and_claimed_for(game, monkeypatch, dm, verdict):
    """That hold takes 29 tons."""
    monkeypatch.setattr(losses, "PIRACY_DM", dm)
    game.run("work")
    game.run("take 1 --yes")
    carried = sum(tons_aboard(game))
    stop(game, class_id="wicket")
    game.run("respond meet_demand")
    assert carried - sum(tons_aboard(game)) == 29
    load(game, dispute=[3])
    game.advance(KILOSECOND)
    assert 0 < len(facts(game, "loss_claimed")) == states(game).count(verdict)


def test_the_response_can_change_between_turns(game):
    stop(game)
    load(game, hostile=LOST_NARROWLY)
    game.run("wait")
    load(game, hostile=WON)
    game.run("respond board")
    game.run("wait")
    assert len(prizes_of(game.ship().captain_id)) == 1
