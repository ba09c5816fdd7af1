"""Rulebook: Survey and mapping."""

import pytest

from models.discoveries import Disclosure, Discovery
from models.mail import Letter
from sim.charting import discoveries, known
from sim.core.units import DAY, WEEK
from sim.mail import post
from sim.mail.envelopes import Party, Role
from sim.traffic import carriage
from sim.worlds import atlas, charts
from tests.support.carrying import depart, emerge, jump, system_id, times_of
from tests.support.rows import rows_of
from tests.support.stranding import chart, put, settled_contact

NEAR, FARTHER = "Barnard's Star", "Ross 154"
AWARD = 218_000


@pytest.fixture
def found(game):
    """A system that ada has surveyed, and a day later bo. Both have flown on to Ross 154."""
    game.enlist("bo")
    system = settled_contact(game)
    for player in ("ada", "bo"):
        put(game, system.id, player)
        put(game, FARTHER, player)
        game.advance(DAY)
    return system


def awards(game, player):
    return [entry["amount_credits"] for entry in game.journal(player, "award")]


def verdicts(game):
    return [game.run("surveys", player)["surveys"][0]["claim"] for player in ("ada", "bo")]


def test_a_later_claim_from_nearer_earth_wins_and_is_paid_once(game, found):
    game.run(f"surveys claim {found.name} --yes")
    game.advance(DAY)
    put(game, NEAR, "bo")
    judged = game.run(f"surveys claim {found.name} --yes", "bo")["reaches_earth_at"]
    assert game.refused(f"surveys claim {found.name}", "bo")["code"] == "already_claimed"
    game.advance_to(judged + 7 * DAY - 1)
    assert verdicts(game) == ["filed", "filed"] and awards(game, "bo") == []
    game.restart()
    game.advance(10 * WEEK)

    assert verdicts(game) == ["refused", "awarded"]
    assert (awards(game, "ada"), awards(game, "bo")) == ([], [AWARD])
    paid = carriage.arrival(atlas.SOL, system_id(NEAR), judged)
    assert times_of(game, "claim_awarded", "bo") == [paid]
    assert [i["kind"] for i in game.run("news events")["items"]].count("discovery-notice") == 1


@pytest.mark.parametrize(("bags", "winner"), [("off", "bo"), ("on", "ada")])
def test_a_captain_can_outrun_a_rivals_claim_unless_it_is_in_their_bag(game, found, bags, winner):
    game.run(f"mail carry {bags}", "bo")
    game.run(f"surveys claim {found.name} --yes")
    depart(game, "bo")
    game.run(f"surveys claim {found.name} --yes", "bo")
    game.advance(6 * DAY)
    emerge(game, atlas.SOL, "bo")
    game.advance(8 * WEEK)
    paid = {player: awards(game, player) for player in ("ada", "bo")}
    assert paid.pop(winner) == [AWARD] and paid.popitem()[1] == []


def test_a_claim_is_secret_and_the_notice_starts_from_earth(game, found):
    game.enlist("cy")
    put(game, FARTHER, "cy")
    judged = game.run(f"surveys claim {found.name} --yes")["reaches_earth_at"]
    game.advance_to(carriage.arrival(atlas.SOL, system_id(FARTHER), judged) - 1)
    assert game.refused(f"system {found.name}", "cy")["code"] == "only_charted"
    assert game.run(f"system {found.name}")["polity"] is None
    game.advance(1)
    for player in ("ada", "cy"):
        assert game.run(f"system {found.name}", player)["polity"] == "unaligned"
    assert game.refused(f"surveys claim {found.name}", "bo")["code"] == "already_public"


def test_a_rivals_public_chart_defeats_a_claim_and_ones_own_does_not(game, found):
    put(game, NEAR, "bo")
    game.run(f"surveys publish {found.name} --yes", "bo")
    game.run(f"surveys claim {found.name} --yes")
    game.advance(6 * WEEK)
    game.run(f"surveys claim {found.name} --yes", "bo")
    game.advance(4 * WEEK)
    assert verdicts(game) == ["refused", "awarded"]
    (refusal,) = (n.report.facts for n in game.notices if n.report.code == "claim_refused")
    assert refusal["ground"] == "already_public"


def test_a_filing_without_its_own_survey_wins_nothing(game, found):
    game.enlist("cy")
    filing = discoveries.report(discoveries.ClaimFiling, discoveries.observation(1, found.id))
    game.do(lambda u: post.send(u, Party(Role.CAPTAIN, 3), discoveries.EARTH, atlas.SOL, filing))
    put(game, "Sol")
    game.run(f"surveys claim {found.name} --yes")
    assert (awards(game, "cy"), awards(game, "ada")) == ([], [AWARD])
    assert game.refused(f"surveys claim {found.name}", "cy")["code"] == "not_your_survey"


def test_an_empty_system_earns_no_award(game):
    contacts = (e for e in chart(game).entries.values() if not e.surveyed)
    empty = next(e for e in contacts if not atlas.system(e.id).profile.population)
    put(game, empty.id)
    assert game.refused(f"surveys claim {empty.name}")["code"] == "not_settled"


def test_a_shared_chart_reaches_one_captain_who_still_surveys_on_arrival(game):
    for player in ("bo", "cy"):
        game.enlist(player)
    far = chart(game).nearest_first((0, 0, 0))[-1]
    put(game, far.id)
    put(game, "Sol")
    game.run(f"surveys share bo {far.name} --yes")

    assert game.run(f"system {far.name}", "bo")["polity"] is None
    assert game.refused(f"system {far.name}", "cy")["code"] == "only_charted"
    assert game.refused(f"surveys claim {far.name}", "bo")["code"] == "not_your_survey"
    around = set(atlas.within(far.position_pc, 6))
    assert not around <= chart(game, "bo").entries.keys()
    jump(game, far.id, "bo")
    assert around <= chart(game, "bo").entries.keys()
    assert len(game.run("surveys", "bo")["surveys"]) == 1


def test_a_survey_redraws_only_its_own_captains_chart_and_as_a_reload_would(game, found):
    game.run(f"surveys publish {found.name} --yes")
    theirs, _ = chart(game, "bo"), chart(game)
    put(game, settled_contact(game).id)
    put(game, (9.0, 9.0, 0.0))
    assert chart(game, "bo") is theirs
    redrawn = list(chart(game).entries.values())
    game.restart()
    assert list(chart(game).entries.values()) == redrawn
    assert known.entry_for(1, found.id, game.now) == charts.load_entry(found.id, surveyed=True)


def test_a_claim_is_by_default_to_where_the_ship_is(game):
    assert game.refused("surveys claim")["code"] == "not_your_survey"
    put(game, (found := settled_contact(game)).id)
    assert game.run("surveys claim --yes")["system"] == found.name


def test_a_claim_can_be_filed_again_elsewhere_and_is_still_paid_once(game):
    game.set_cash(10**8)
    put(game, (found := settled_contact(game)).id)
    game.run("surveys claim --yes")
    assert game.refused("surveys claim --yes")["code"] == "already_claimed"
    put(game, "Alpha Centauri A")
    game.run(f"surveys claim {found.name} --yes")
    game.advance(90 * DAY)

    assert awards(game, "ada") == [AWARD]
    assert [each["kind"] for each in game.run("mail")["messages"]] == ["discovery-certificate"]
    assert game.refused(f"surveys claim {found.name} --yes")["code"] == "already_claimed"


@pytest.mark.parametrize("forged", [Disclosure, Discovery])
def test_a_row_with_no_broadcast_defeats_no_claim(game, found, forged):
    def forge(universe):
        if forged is Discovery:
            Discovery.create(id=found.id, captain_id=2, judged=universe.now)
        Disclosure.create(
            system_id=found.id, origin_id=atlas.SOL, dispatched=universe.now, captain_id=2
        )

    game.run(f"surveys claim {found.name} --yes")
    game.do(forge)
    game.restart()
    assert any("table disclosure" in fault for fault in game.refused("audit", None)["faults"])
    game.enlist("cy")
    assert found.id not in game.do(lambda u: known.known_public(3, u.now))
    game.advance(10 * WEEK)
    assert awards(game, "ada") == [AWARD]


def test_a_public_chart_with_a_false_signature_defeats_no_claim(game, found):
    game.run(f"surveys publish {found.name} --yes", "bo")
    (chart_letter,) = rows_of(Letter.select().where(Letter.kind == "public-chart"))
    game.do(lambda _: setattr(Letter.get_by_id(chart_letter.id), "signature", b""))
    game.advance(10 * WEEK)
    game.run(f"surveys claim {found.name} --yes")
    game.advance(10 * WEEK)
    assert awards(game, "ada") == [AWARD]
