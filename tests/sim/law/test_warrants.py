"""Rulebook: Prizes and warrants. Figures: Authority."""

import pytest

from models.legal_orders import Dispatch, Instrument, LegalOrderKind
from models.mail import Letter
from shell.display import Display
from sim.core.units import DAY, MONTH, WEEK
from sim.law import enforcement, warrants
from sim.legal_orders import messages
from sim.mail import envelopes, post
from sim.mail.envelopes import Party, Role
from sim.worlds import atlas
from tests.sim.estate.support import INSTALLMENT, load_dice
from tests.sim.trade.support import facts, give_lot, total
from tests.support import fighting
from tests.support.carrying import jump, system_id
from tests.support.fighting import accuse
from tests.support.justice import (
    LAX,
    NEAR,
    cash,
    dock_at,
    history,
    is_held,
    mail_reaches,
    warrant,
)
from tests.support.rows import rows_of
from tests.support.stranding import put


@pytest.mark.parametrize(
    ("value", "evidence", "severity", "bounty"),
    [
        (9_999_999, 100, 1, 999_999),
        (10_000_000, 75, 2, 750_000),
        (89_999_999, 50, 9, 4_499_999),
        (90_000_000, 100, 10, 9_000_000),
        (3_000_000_000, 75, 10, 225_000_000),
    ],
)
def test_severity_and_bounty_follow_the_value(value, evidence, severity, bounty):
    charge = warrants.Accusation("", value, evidence)
    assert (charge.severity, charge.bounty) == (severity, bounty)


def test_a_refusal_is_10000_on_perfect_evidence():
    assert (warrants.REFUSAL.bounty, warrants.REFUSAL.evidence) == (10_000, 100)


@pytest.mark.parametrize(("bounty", "owed"), [(1, 1), (3, 1), (10_000, 5_000)])
def test_the_assessment_is_half_and_at_least_1(bounty, owed):
    assert messages.assessment(bounty) == owed


@pytest.mark.parametrize(
    ("at_home", "evidence", "least"), [(True, 1, 8), (False, 75, 14), (False, 74, 17)]
)
def test_a_port_acts_when_law_and_severity_are_enough(at_home, evidence, least):
    filed = warrants.Accusation("a test", 30_000_000, evidence)  # severity 4
    assert enforcement.acts(filed, least - 4, issued_here=False, at_home=at_home)
    assert not enforcement.acts(filed, least - 5, issued_here=False, at_home=at_home)


@pytest.mark.parametrize(("dice", "found"), [((2, 2), True), ((2, 1), False)])
def test_the_port_rolls_law_and_severity_against_stealth(game, dice, found):
    game.teach("captain", stealth=2)
    load_dice(game, "manhunt", *dice)
    accuse(game, 20_000_000)  # 2D6 + 3 + 3 against 10
    assert is_held(game) == found


def test_neither_a_lax_port_nor_one_with_no_authority_acts(watchful):
    put(watchful, LAX)
    attack = warrants.interception(50_000_000)  # Law 1 and severity 6
    watchful.do(lambda universe: warrants.accuse(universe, watchful.ship(), attack))
    watchful.advance(3 * MONTH)
    assert not is_held(watchful)
    dock_at(watchful, "Proxima Centauri")  # Law 7, class X
    assert not is_held(watchful)
    assert watchful.refused("warrants pay --yes")["code"] == "no_authority"
    dock_at(watchful, "Sol")
    assert is_held(watchful)


def flee(game, to=NEAR):
    fighting.put_at(game)
    code = accuse(game)
    dock_at(game, to)
    return code


def test_a_warrant_is_enforced_from_the_second_that_it_arrives(watchful):
    flee(watchful)
    watchful.advance_to(mail_reaches(NEAR) - 1)
    assert not is_held(watchful)
    assert watchful.refused("warrants pay --yes")["code"] == "not_received_here"
    watchful.run("career change privateer --preview")

    watchful.advance(1)
    assert watchful.refused("go Sol --yes")["code"] == "detained"
    assert watchful.refused("career change privateer --yes")["code"] == "wanted_here"
    assert "ada has been arrested" in " ".join(watchful.screen("news events", "ada", Display(200)))


def test_a_captains_own_mailbag_brings_the_warrant(watchful):
    fighting.put_at(watchful)
    accuse(watchful)
    jump(watchful, system_id(NEAR), seconds=DAY)
    dock_at(watchful, NEAR)
    assert is_held(watchful)


def alter_both(universe, filed, letter):
    letter.envelope = bytes(letter.envelope).replace(b"3750000", b"9750000")
    filed.amount = 9_750_000


def sign_as_a_captain(universe, filed, letter):
    forger = Party(Role.CAPTAIN, 2)
    letter.signature = envelopes.signature_of(universe.vault, forger, "warrant", letter.envelope)


def notice_of(filed):
    return messages.Warrant(filed.id, "a test", filed.amount, filed.severity, evidence_percent=75)


def send_as_a_captain(universe, filed, letter):
    parties = Party(Role.CAPTAIN, 2), Party(Role.CAPTAIN, 1)
    filed.letter_id = post.send(universe, *parties, atlas.SOL, notice_of(filed)).id


def sign_for_another_purpose(universe, filed, letter):
    office = Party(Role.OFFICE, atlas.SOL)
    letter.signature = envelopes.signature_of(universe.vault, office, "news", letter.envelope)


def name_another_captain(universe, filed, letter):
    parties = Party(Role.OFFICE, atlas.SOL), Party(Role.CAPTAIN, 2)
    filed.letter_id = post.send(universe, *parties, atlas.SOL, notice_of(filed)).id


def claim_another_office(universe, filed, letter):
    filed.office_id = system_id(NEAR)


def backdate(universe, filed, letter):
    filed.issued = letter.dispatched = -MONTH


def leave_alone(universe, filed, letter):
    pass


@pytest.mark.parametrize(
    "tamper",
    [
        alter_both,
        sign_as_a_captain,
        send_as_a_captain,
        sign_for_another_purpose,
        name_another_captain,
        claim_another_office,
        backdate,
        leave_alone,
    ],
)
def test_a_forged_or_altered_warrant_is_not_enforced(watchful, tamper):
    game, genuine = watchful, tamper is leave_alone
    game.enlist("bo")
    put(game, NEAR, "bo")
    code = flee(game)
    game.do(lambda u: tamper(u, row := warrant(code).row, Letter.get_by_id(row.letter_id)))
    game.advance(2 * WEEK)

    assert is_held(game) == genuine
    assert ("ada" in [row["person"] for row in game.run("wanted", "bo")["wanted"]]) == genuine
    hunt = game.envelope(f"intercept {game.ship().name} --to arrest --preview", "bo")
    assert hunt.get("error", {}).get("code") == (None if genuine else "no_warrant")


def test_a_captain_cannot_sign_their_own_resolution(watchful):
    code = accuse(watchful)

    def forge(universe):
        me = Party(Role.CAPTAIN, 1)
        letter = post.send(universe, me, me, atlas.SOL, messages.Resolution(code, "paid"))
        warrant(code).row.resolutions = (Dispatch(letter.id, atlas.SOL, universe.now),)

    watchful.do(forge)
    watchful.advance(2 * DAY)
    assert is_held(watchful)


def test_a_resolution_must_chase_the_warrant_and_is_paid_for_once(watchful):
    game = watchful
    flee(game)
    game.advance_to(paid := mail_reaches(NEAR))
    assert game.run("warrants pay --yes")["amount_credits"] == 1_875_000
    assert not is_held(game)

    dock_at(game, "Sol")
    game.advance_to(mail_reaches("Sol", NEAR, paid) - 1)
    assert is_held(game)
    assert game.refused("warrants pay --yes")["code"] == "already_resolved"
    game.advance(1)
    assert not is_held(game)
    assert total(game, "fine") == -1_875_000


def test_a_second_resolution_does_not_undo_the_first(watchful):
    game = watchful
    code = flee(game)
    game.do(lambda u: warrants.resolve(u, warrant(code), system_id(LAX), "quashed on appeal"))
    game.advance_to(mail_reaches(NEAR))
    game.run("warrants pay --yes")
    dock_at(game, LAX)
    assert game.do(lambda u: warrants.Office(u.now, system_id(LAX)).knows_resolved(warrant(code)))


@pytest.mark.parametrize(("value", "days"), [(20_000_000, 9), (90_000_000, 27)])
def test_time_served_takes_what_cash_there_is(new_game, value, days):
    game = new_game()
    game.enlist()
    game.set_cash(1000)
    accuse(game, value)
    assert game.refused("warrants pay --yes")["code"] == "insufficient_funds"
    game.run("wait free")
    assert (game.now, cash(game)) == (days * DAY, 0)
    assert history(game) == ["arrested", "warrant_resolved"]


@pytest.mark.parametrize(("dice", "quashed"), [((6, 5), True), ((5, 5), False)])
def test_an_appeal_is_heard_once_at_the_issuing_office(watchful, dice, quashed):
    game = watchful
    game.set_person("captain", characteristics=game.person("captain").characteristics | {"EDU": 7})
    game.teach("captain", advocate=0)
    load_dice(game, "appeal", *dice)  # against 8 + 75 / 25
    flee(game, LAX)
    game.run("warrants appeal --yes")
    assert game.refused("warrants appeal --yes")["code"] == "already_appealed"

    game.advance_to(mail_reaches(LAX, "Sol", mail_reaches("Sol", LAX)) - 1)
    assert not {"warrant_resolved", "appeal_denied"} & {*game.codes()}
    game.advance(1)
    assert ("warrant_resolved" if quashed else "appeal_denied") in game.codes()
    dock_at(game, "Sol")
    assert is_held(game) != quashed


@pytest.mark.parametrize("wins", [True, False])
def test_resisting_arrest_wounds_people_and_adds_a_warrant(new_game, wins):
    game = new_game()
    game.enlist(options="--career navy" if wins else "")
    game.teach("captain", tactics_military=20 if wins else 0)
    accuse(game)
    game.run("warrants resist --yes")

    assert is_held(game) != wins
    causes = [row["cause"] for row in game.run("warrants")["instruments"]]
    assert sorted(causes) == ["a test", "resisting arrest"]
    if wins:
        game.advance(2 * DAY)
        game.run(f"go {NEAR} --preview")
        dock_at(game, "Sol")
        assert is_held(game)
    else:
        assert any(game.person(row["id"]).injuries for row in game.run("crew")["crew"])


def test_an_unpaid_fine_is_a_warrant_for_the_balance(game):
    strict = "EZ Aquarii A"  # Law 15
    give_lot(game, "military_supplies", 10)
    game.set_cash(1000)
    put(game, strict, docked=False)
    game.run(f"go {strict} --yes --ack 1")
    game.run("wait docked")
    (fine,), (filed,) = facts(game, "confiscated"), game.run("warrants")["instruments"]
    assert (filed["office"], filed["amount_credits"]) == (strict, fine["fine_credits"] - 1000)


@pytest.mark.parametrize("forged", [False, True])
def test_an_impound_order_holds_the_ship_once_it_arrives_and_verifies(game, forged):
    load_dice(game, "neglect", 1)
    put(game, NEAR)
    game.set_cash(0)
    game.advance(2 * MONTH)
    game.set_cash(INSTALLMENT - 1)
    (order,) = rows_of(Instrument.select().where(Instrument.writ == LegalOrderKind.IMPOUND_ORDER))
    if forged:
        game.do(lambda u: sign_for_another_purpose(u, order, Letter.get_by_id(order.letter_id)))
    game.advance_to(mail_reaches(NEAR, "Sol", 2 * MONTH) - 1)
    game.run("go Sol --preview")

    game.advance(1)
    assert game.envelope("go Sol --preview")["ok"] == forged
    game.set_cash(2 * INSTALLMENT)
    game.run("accounts pay")
    game.run("go Sol --preview")


def test_a_warrant_is_traced_by_its_code_only_where_it_has_come(game):
    game.enlist("bo")
    put(game, NEAR, "bo")
    fighting.put_at(game)
    code = accuse(game)
    assert game.run(f"trace {code.lower()}")["signer"] == "Sol office"
    assert game.refused(f"trace {code}", "bo")["code"] == "nothing_to_trace"

    game.advance_to(mail_reaches(NEAR))
    traced = game.run(f"trace {code}", "bo")
    assert (traced["verifies"], traced["hops"][-1]["destination"]) == (True, NEAR)
    assert game.run(f"export {code}", "bo")["id"] == code


def test_old_warrants_take_little_screen(watchful):
    game = watchful
    game.enlist("bo")
    for _ in range(30):
        game.run(f"warrants pay {accuse(game, 1000)} --yes")
    for _ in range(30):
        accuse(game, 1000)

    assert [row["person"] for row in game.run("wanted", "bo")["wanted"]].count("ada") == 1
    assert (game.run("warrants")["more"], len(game.run("warrants --all")["instruments"])) == (
        50,
        60,
    )
