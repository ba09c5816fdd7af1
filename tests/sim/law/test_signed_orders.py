"""A release, an impound and a sealed term follow from the signed letter, and from nothing else."""

import hashlib
import json

import pytest

from models.legal_orders import Detention, Dispatch, Instrument, Prisoner
from models.mail import Letter
from sim.core.units import DAY, MONTH
from sim.legal_orders import filing, orders
from sim.mail import verification
from sim.mail.envelopes import Party, Role
from sim.worlds import atlas
from tests.sim.estate.support import INSTALLMENT, load_dice
from tests.support.carrying import system_id
from tests.support.fighting import accuse
from tests.support.justice import LAX, NEAR, dock_at, is_held, mail_reaches, only_vessel, warrant
from tests.support.rows import rows_of
from tests.support.stranding import put


def spoil(game, letter_id):
    game.do(lambda _: setattr(Letter.get_by_id(letter_id), "signature", b""))


def unsigned(game):
    return [fault for fault in game.refused("audit", None)["faults"] if "no signed letter" in fault]


def test_a_resolution_that_names_no_letter_frees_nobody(watchful):
    code = accuse(watchful)

    def forge(universe):
        row = Instrument.get_by_id(code)
        row.lifted, row.resolutions = universe.now, (Dispatch(0, atlas.SOL, universe.now),)

    watchful.do(forge)
    watchful.advance(2 * DAY)
    assert is_held(watchful)
    assert watchful.run("warrants")["instruments"][0]["lifted_at"] is None
    assert code in unsigned(watchful)[0]
    watchful.run("warrants pay --yes")
    assert not is_held(watchful)


def test_a_resolution_with_a_false_signature_is_not_accepted_elsewhere(watchful):
    code = accuse(watchful)
    watchful.run("warrants pay --yes")
    spoil(watchful, warrant(code).resolutions[0].letter_id)
    watchful.advance_to(mail_reaches(NEAR))
    dock_at(watchful, NEAR)
    assert is_held(watchful)
    assert watchful.run("warrants pay --yes")["amount_credits"] == 0
    assert not is_held(watchful)


def test_a_captain_is_released_if_the_warrant_proves_false(watchful):
    spoil(watchful, warrant(accuse(watchful)).row.letter_id)
    watchful.advance(DAY)
    assert not is_held(watchful)


def test_the_stored_sums_of_a_warrant_decide_nothing(watchful):
    code = accuse(watchful, 50_000_000)

    def lower(_):
        row = Instrument.get_by_id(code)
        row.amount, row.severity = 2, 1

    watchful.do(lower)
    (listed,) = watchful.run("warrants")["instruments"]
    assert (listed["amount_credits"], listed["severity"]) == (3_750_000, 6)
    assert watchful.run("warrants pay --yes")["amount_credits"] == 1_875_000


@pytest.fixture
def impounded(game):
    load_dice(game, "neglect", 1)
    game.set_cash(0)
    game.advance(2 * MONTH)
    game.set_cash(INSTALLMENT - 1)
    assert game.refused(f"go {NEAR} --preview")["code"] == "impounded"
    return rows_of(Instrument.select())[0]


def test_an_impound_order_that_was_served_is_not_enforced_on_a_false_signature(game, impounded):
    spoil(game, impounded.letter_id)
    game.run(f"go {NEAR} --preview")
    assert game.run("warrants")["instruments"] == []


def test_an_impound_order_is_not_lifted_by_the_courts_note_alone(game, impounded):
    game.do(lambda _: setattr(Instrument.get_by_id(impounded.id), "lifted", 1))
    assert game.refused(f"go {NEAR} --preview")["code"] == "impounded"


def test_nobody_is_held_or_paid_for_on_a_warrant_that_is_not_theirs(watchful):
    watchful.enlist("bo")
    code = accuse(watchful)

    def forge(universe):
        Detention.create(id=2, warrant_id=code, system_id=atlas.SOL, until=MONTH)
        Prisoner.create(ship_id=watchful.ship("bo").id, name="ada", bounty=9, warrant_id="NOSUCH")

    watchful.do(forge)
    watchful.run(f"go {NEAR} --preview", "bo")
    assert len(unsigned(watchful)) == 2
    assert watchful.run("prisoners deliver", "bo")["prisoners"][0]["bounty_credits"] == 0


def test_the_audit_names_a_resolution_that_the_court_has_lost(watchful):
    code = accuse(watchful)
    watchful.run("warrants pay --yes")

    def forget(_):
        row = Instrument.get_by_id(code)
        row.resolutions, row.lifted = (), None

    watchful.do(forget)
    assert "missing from its court's file" in watchful.refused("audit", None)["faults"][0]


def test_an_order_is_read_by_its_own_code(game):
    assert "Under seal" in game.run(f"mail read {accuse(game)}")["body"]


def test_an_impound_order_is_private(game, impounded):
    exported = game.run(f"export {impounded.id}")
    assert json.loads(exported["document"])["body"] == {"code": impounded.id}
    terms = json.loads(exported["terms"])
    assert (terms["ship"], terms["overdue_credits"]) == (game.ship().name, INSTALLMENT)
    assert (impounded.amount, impounded.vessel) == (0, "")


def test_an_impound_order_cannot_be_moved_to_another_ship(game, impounded):
    game.enlist("bo")
    other = game.ship("bo").id
    game.do(lambda _: setattr(Instrument.get_by_id(impounded.id), "ship_id", other))
    assert game.do(lambda _: orders.find(impounded.id)) is None


def test_a_warrants_terms_are_sealed_and_its_notice_commits_to_them(game):
    game.enlist("bo")
    code = accuse(game, 50_000_000, evidence=75)
    theirs, own = game.run(f"export {code}", "bo"), game.run(f"export {code}")
    document = json.loads(theirs["document"])

    assert theirs["document"] == own["document"]
    assert document["body"]["bounty_credits"] == 3_750_000 and "evidence" not in str(document)
    assert theirs["terms"] is None
    assert game.refused(f"export {code} --part terms", "bo")["code"] == "no_sealed_terms"
    assert hashlib.sha256(own["terms"].encode()).hexdigest() == document["enclosure_sha256"]
    terms = json.loads(own["terms"])
    assert (terms["evidence_percent"], terms["assessment_credits"]) == (75, 1_875_000)
    assert game.run(f"trace {code}", "bo")["sealed"]
    game.close()
    assert terms["complainant"].encode() not in game.path.read_bytes()
    game.open()


def test_the_terms_open_for_every_office_but_for_their_subject_only_once_served(game):
    game.do(
        lambda u: filing.file_warrant(
            u, game.ship(), "a test", 10, complainant="kim", office_id=system_id(NEAR)
        )
    )
    (row,) = rows_of(Instrument.select())

    def opens_for(party):
        def open_it(_):
            return verification.enclosure_of(verification.verify(Letter.find(row.letter_id)), party)

        return game.do(open_it) is not None

    subject = Party(Role.CAPTAIN, 1)
    assert opens_for(Party(Role.OFFICE, system_id(LAX))) and not opens_for(subject)
    game.advance_to(mail_reaches("Sol", NEAR))
    assert opens_for(subject) and not opens_for(Party(Role.CAPTAIN, 2))


def test_the_issuing_office_acts_on_a_forgery_however_small(new_game):
    game = new_game()
    game.enlist(options="--career navy")
    load_dice(game, "audit", 1)
    game.run("accounts forge 98609 --yes")
    game.advance(MONTH + 1)
    (filed,) = game.run("warrants")["instruments"]
    assert (filed["cause"], filed["severity"], filed["office"]) == ("forgery", 1, "Sol")
    assert is_held(game)


def test_a_fugitive_has_a_signed_warrant_that_can_be_traced_and_exported(game, monkeypatch):
    vessel = only_vessel(game, monkeypatch, fugitive="Kim Vale")
    (row,) = game.run("wanted")["wanted"]
    traced, exported = (game.run(f"{verb} {row['warrant']}") for verb in ("trace", "export"))
    notice = json.loads(exported["document"])["body"]

    assert (traced["signer"], traced["verifies"]) == ("Sol office", True)
    assert (notice["person"], notice["vessel"]) == ("Kim Vale", vessel.name)
    assert notice["bounty_credits"] == row["bounty_credits"]
    game.restart()
    assert game.run(f"export {row['warrant']}") == exported
    put(game, NEAR)
    assert game.refused(f"trace {row['warrant']}")["code"] == "nothing_to_trace"
