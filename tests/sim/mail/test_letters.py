"""Private correspondence, radio and standings. Rulebook: Light and carriage."""

import math

import pytest

from sim.core.units import DAY, HOUR, WEEK
from sim.flight_plans.projection import ProjectedShip
from sim.worlds.catalogue import CATALOGUE
from tests.support.carrying import depart, emerge, jump, system_id
from tests.support.stranding import put

NEAR, FARTHER = "Barnard's Star", "Ross 154"


@pytest.fixture
def two(game):
    game.enlist("bo")
    return game


def inbox(game, player="bo"):
    return game.run("mail list", player)["messages"]


def state(game):
    return game.run("mail sent")["messages"][0]["state"]


@pytest.mark.parametrize(("size", "kibibytes"), [(1, 1), (1024, 1), (1025, 2)])
def test_postage_is_a_credit_for_each_started_kib_hop_and_week(two, size, kibibytes):
    two.run(f'mail send bo {"x" * size} --at "{FARTHER}" --weeks 5 --yes')
    assert [e["amount_credits"] for e in two.journal(kind="postage")] == [-kibibytes * 2 * 5]


def test_a_letter_to_a_moving_captain_pays_for_its_whole_sphere(two):
    def beside(stars):
        return {s for s in CATALOGUE for t in stars if math.dist(s.position_pc, t.position_pc) <= 2}

    one = beside(CATALOGUE[:1])
    # The island's service leaves from one of Sol's neighbours.
    hops = len(one) - 1 + 2 * (len(beside(one) - one) + 1)
    assert two.run("mail send bo hi --weeks 2 --preview")["postage_credits"] == hops * 2
    for weeks in (0, 53):
        assert two.reply(f"mail send bo hi --weeks {weeks}").status == 2


def test_a_letter_comes_when_estimated_and_its_receipt_travels_back(two):
    put(two, FARTHER, "bo")
    (reach,) = two.run(f'mail send bo Meet me --at "{FARTHER}" --yes')["reaches"]
    two.advance_to(reach["arrives_at"] - 1)
    assert inbox(two) == []
    two.advance(1)
    (row,) = inbox(two)
    assert (row["sender"], row["unread"], state(two)) == ("ada", True, "sent")
    assert two.run("mail read 1", "bo")["body"] == "Meet me"
    assert not inbox(two)[0]["unread"]

    trace = two.run("trace 1", "bo")
    assert [hop["destination"] for hop in trace["hops"]] == [NEAR, FARTHER]
    assert (trace["verifies"], trace["arrived_at"]) == (True, reach["arrives_at"])
    assert two.run(f"trace {row['id']}")["hops"] == trace["hops"]

    two.run("mail reply 1 Coming --yes", "bo")
    two.advance(14 * DAY - 1)
    assert state(two) == "sent"
    two.advance(16 * DAY)
    assert state(two) == "received" and len(inbox(two, "ada")) == 1
    assert two.run("mail read 1")["replying_to"] == row["id"]


def test_the_trace_names_a_player_who_carried_it(two):
    put(two, NEAR, "bo")
    two.run("mail send bo By hand --yes")
    jump(two, system_id(NEAR))
    (hop,) = two.run(f"trace {inbox(two)[0]['id']}", "bo")["hops"]
    assert (hop["player"], hop["carrier"], hop["arrives_at"]) == ("ada", two.ship().name, 6 * DAY)


@pytest.mark.parametrize(("seconds", "delivered"), [(2 * WEEK, 1), (2 * WEEK + 1, 0)])
def test_a_copy_waits_only_until_its_ttl_ends(two, seconds, delivered):
    depart(two, "bo")
    two.run("mail send bo hi --weeks 2 --yes")
    two.advance(seconds)
    emerge(two, system_id(NEAR), "bo")
    assert len(inbox(two)) == delivered


def test_a_held_letter_is_collected_only_there(two):
    two.run(f'mail send bo hi --at "{NEAR}" --yes')
    two.advance(3 * WEEK)
    assert inbox(two) == []
    jump(two, system_id(NEAR), "bo")
    assert len(inbox(two)) == 1
    error = two.refused(f'mail send bo hi --at "{FARTHER}" --weeks 1')
    assert error["code"] == "expires_on_the_way"


def test_a_letter_written_in_jump_waits_for_the_beacon(two):
    two.run("go barnard --yes")
    two.advance(3 * DAY)
    two.run("mail send bo From Jump --yes")
    assert state(two) == "aboard"
    emerges = two.run("plan")["step_ends_at"]
    two.run("wait docked")
    letter = two.run("mail read 1")
    assert (letter["origin"], letter["dispatched_at"]) == (NEAR, emerges)


def test_a_third_captain_is_refused_as_for_no_letter_at_all(two):
    two.enlist("cy")
    two.run("mail send bo hi --yes")
    code = inbox(two)[0]["id"]
    for line in ("mail read {}", "mail reply {} hi", "trace {}", "export {}"):
        real, unknown = (str(two.refused(line.format(id), "cy")) for id in (code, "ZZZZZZZZ"))
        assert real.replace(code, "ZZZZZZZZ") == unknown


def test_blocking_is_silent_and_covers_radio(two):
    two.run("mail block ada", "bo")
    two.run("mail send bo hi --yes")
    two.run("radio send hello")
    assert (inbox(two), two.run("radio", "bo")["transmissions"], state(two)) == ([], [], "sent")
    two.run("mail unblock ada", "bo")
    two.run("mail send bo again --yes")
    assert len(inbox(two)) == 1


def test_receipts_use_none_of_the_days_hundred_items(two):
    for _ in range(100):
        two.run("mail send bo hi --at Sol --yes")
    assert two.refused("mail send bo hi --yes")["code"] == "too_much_mail"
    two.run("mail send ada Enough --yes", "bo")
    assert len(two.run("mail sent", "bo")["messages"]) == 1
    two.advance(DAY)
    two.run("mail send bo hi --yes")


def test_radio_goes_at_the_speed_of_light_and_stays_in_its_system(two):
    two.enlist("cy")
    put(two, NEAR, "cy")
    two.run("go Jupiter --yes", "bo")
    two.run("wait", "bo")
    km = two.do(
        lambda u: math.dist(
            *(ProjectedShip(two.ship(p), u.now).motion.position for p in ("ada", "bo"))
        )
    )
    two.run("radio send Anyone?")
    assert two.run("radio", "bo")["transmissions"] == []
    two.advance(2 * HOUR)
    (heard,) = two.run("radio", "bo")["transmissions"]
    assert heard["heard_at"] - heard["sent_at"] == pytest.approx(km / 299_792.458, abs=2)
    assert km > 5e8 and two.run("radio", "cy")["transmissions"] == []


def test_radio_is_limited(game):
    assert game.reply(f"radio send {'x' * 301}").status == 2
    for _ in range(20):
        game.run(f"radio send {'x' * 300}")
    assert game.refused("radio send more")["code"] == "too_much_radio"
    game.advance(HOUR)
    game.run("radio send more")


def test_standings_and_news_are_as_last_heard_here(game):
    put(game, NEAR)
    game.advance(DAY)
    game.enlist("bo")
    due = next(s for s in game.run("services", "bo")["sailings"] if s["destination"] == NEAR)

    def heard_of():
        ranked = [row["player"] for row in game.run("standings")["standings"]]
        return "bo" in ranked, any("bo takes" in row["text"] for row in game.run("news")["items"])

    game.advance_to(due["arrives_at"] - 1)
    assert heard_of() == (False, False)
    game.advance(1)
    assert heard_of() == (True, True)


def test_an_item_of_news_never_changes_and_can_be_traced(game):
    sections = "stories", "offers", "sailings"
    before = {
        i["id"]: i for s in sections for i in game.run(f"news {s} --from Barnard")["items"][:1]
    }
    traces = {code: game.run(f"trace {code}") for code in before}
    game.advance(DAY)
    game.restart()
    assert len(before) == 3 and {code: game.run(f"trace {code}") for code in before} == traces
    for trace in traces.values():
        assert trace["verifies"]
        assert (
            trace["event_at"] <= trace["dispatched_at"] <= trace["arrived_at"] - 7 * DAY <= -7 * DAY
        )


@pytest.mark.parametrize(
    ("typed", "held_at", "text"),
    [
        ("Come soon --at Barnard's Star", "Barnard's Star", "Come soon"),
        ("--at alpha centauri a A toast", "Alpha Centauri A", "A toast"),
        ("--at Ross 154 154 tons", "Ross 154", "154 tons"),
        ("--at Sol Ross 154 next", "Sol", "Ross 154 next"),
        ('--at "Barnard" Star turn', "Barnard's Star", "Star turn"),
    ],
)
def test_a_systems_name_needs_no_quotes_and_stays_out_of_the_text(game, typed, held_at, text):
    assert game.run(f"mail send ada {typed} --yes")["held_at"] == held_at
    game.run("mail sent")
    assert game.run("mail read 1")["body"] == text
