"""Rulebook: Orders, commissions, and evidence."""

import itertools

import pytest
from msgspec.structs import replace

from models.careers import CommissionKind, Mission, Stage, commissions_of
from models.encounters import VesselRole
from models.people import Career
from sim.careers import commissions, openings
from sim.careers.commissions import Evidence
from sim.combat.rules import Action
from sim.contacts import background
from sim.core.units import DAY, KILOSECOND, WEEK
from sim.mail import post
from sim.mail.envelopes import Party, Role
from sim.worlds import atlas
from tests.sim.estate.support import load_dice
from tests.sim.trade.support import facts, total
from tests.support import fighting
from tests.support.justice import (
    LAX,
    NEAR,
    commit,
    fights_end_with,
    mail_reaches,
    offer_job,
    only_vessel,
)
from tests.support.stranding import put

EVIDENCE = {
    Mission.PATROL: Evidence.PATROL_LOG,
    Mission.INSPECT: Evidence.SENSOR_INSPECTION,
    Mission.ESCORT: Evidence.ESCORT_RELEASE,
    Mission.INTERCEPT: Evidence.ENGAGEMENT_LOG,
    Mission.CAPTURE: Evidence.CAPTURE_PAPERS,
    Mission.SEIZE_CARGO: Evidence.SEIZED_INVENTORY,
}


def stage(game):
    return commissions_of(game.ship().captain_id, 1)[0].stage


def accept(game, opening):
    game.do(lambda universe: commissions.accept(universe, game.ship(), opening))


def land_at(game, system):
    put(game, system, docked=False)
    commit(game, f"go {system}")


@pytest.mark.parametrize("mission", Mission)
def test_each_objective_is_carried_out_and_reported(start, monkeypatch, mission):
    game = start("navy")
    offer_job(game, monkeypatch, mission)
    fights_end_with(monkeypatch, Action.OFFER_SURRENDER)
    load_dice(game, "inspection", 6)
    game.run("take 1 --yes")
    game.run("wait docked")

    assert [had["kind"] for had in facts(game, "evidence_had")] == [EVIDENCE[mission]]
    assert (game.run("career")["service_points"], game.run("career")["heat"]) == (3, 0)
    assert game.run("warrants")["instruments"] == []
    (report,) = (m for m in game.run("mail sent")["messages"] if m["kind"] == "operations-report")
    assert game.run(f"trace {report['id']}")["sealed"]


def test_evidence_for_one_objective_never_satisfies_another(start, monkeypatch):
    game = start("navy")
    office, me = Party(Role.OFFICE, atlas.SOL), Party(Role.CAPTAIN, 1)
    for mission, evidence in itertools.product(Mission, Evidence):
        job = offer_job(game, monkeypatch, mission)
        accept(game, job)
        report = commissions.OperationsReport(job.code, evidence)
        game.do(lambda u, j=job, e=evidence: commissions.record_evidence(u, 1, j.target, e))
        game.do(lambda u, r=report: post.send(u, me, office, atlas.SOL, r))
        held, suits = commissions_of(1, 1)[0], evidence is EVIDENCE[mission]
        assert (held.stage is Stage.EVIDENCED, held.judged) == (suits, suits)
        game.envelope("career drop --yes")


@pytest.mark.parametrize(
    ("mission", "done_instead"),
    [
        (Mission.PATROL, "inspect"),
        (Mission.INSPECT, "hail"),
        (Mission.INTERCEPT, "inspect"),
        (Mission.CAPTURE, "demand"),
        (Mission.SEIZE_CARGO, "demand"),
    ],
)
def test_other_work_on_the_target_does_not_carry_out_the_order(
    start, monkeypatch, mission, done_instead
):
    game = start("navy")
    accept(game, offer_job(game, monkeypatch, mission))
    load_dice(game, "inspection", 6)
    game.run(f"intercept --to {done_instead} --yes")
    game.run("wait docked")
    assert "evidence_had" not in game.codes() and not game.run("career")["service_points"]


def test_evidence_about_another_vessel_does_not_count(start, monkeypatch):
    game = start("navy")
    accept(game, offer_job(game, monkeypatch, Mission.CAPTURE))
    fighting.take_prize(game)
    assert stage(game) is Stage.ACCEPTED


@pytest.mark.parametrize(
    ("paper", "mission", "lawful"),
    [
        (CommissionKind.NAVAL_ORDER, Mission.INTERCEPT, True),
        (CommissionKind.PRIVATEER_COMMISSION, Mission.CAPTURE, True),
        (CommissionKind.PRIVATEER_COMMISSION, Mission.INSPECT, False),
        (CommissionKind.PIRATE_COMMISSION, Mission.CAPTURE, False),
        (CommissionKind.PIRATE_LEAD, Mission.CAPTURE, False),
    ],
)
def test_only_an_order_or_commission_for_force_makes_it_lawful(
    start, monkeypatch, paper, mission, lawful
):
    game = start("privateer")
    accept(game, offer_job(game, monkeypatch, mission, paper))
    fighting.put_at(game)
    commit(game, "intercept --to capture")
    assert game.run("career")["heat"] == (0 if lawful else 10)


@pytest.mark.parametrize(
    ("career", "paper", "pay"),
    [
        ("privateer", CommissionKind.PRIVATEER_COMMISSION, 20_000),
        ("pirate", CommissionKind.PIRATE_COMMISSION, 35_000),
        ("pirate", CommissionKind.PIRATE_LEAD, 10_000),
    ],
)
def test_the_pay_for_200_tons(start, monkeypatch, career, paper, pay):
    game = start(career)
    offer_job(game, monkeypatch, Mission.SEIZE_CARGO, paper)
    fights_end_with(monkeypatch, Action.OFFER_SURRENDER)
    commit(game, "take 1")
    game.advance(DAY)
    game.envelope("go Sol --yes")
    game.run("wait docked")
    assert total(game, "commission") == pay


def test_points_follow_the_difficulty():
    assert list(map(openings.points_for, range(11))) == [1, 1, 1, 3, 3, 3, 6, 6, 6, 10, 10]


def test_an_escort_takes_three_turns_at_the_port(start, monkeypatch):
    game = start("navy")
    offer_job(game, monkeypatch, Mission.ESCORT)
    game.run("take 1 --yes")
    game.advance(3 * KILOSECOND - 1)
    assert stage(game) is Stage.ACCEPTED
    game.advance(1)
    assert stage(game) is Stage.SETTLED


def test_an_escort_cannot_start_once_the_vessel_has_left(start, monkeypatch):
    game = start("navy")
    accept(game, offer_job(game, monkeypatch, Mission.ESCORT, leaves=DAY))
    game.advance(DAY)
    assert game.refused("intercept --yes")["code"] == "target_gone"
    game.advance(2 * DAY - 1)
    assert stage(game) is Stage.ACCEPTED
    game.advance(1)
    assert stage(game) is Stage.FAILED


def test_nothing_settles_until_the_report_has_gone_there_and_back(start, monkeypatch):
    game = start("navy")
    accept(game, job := offer_job(game, monkeypatch, Mission.CAPTURE))
    fighting.take_prize(game, contact=job.target)
    land_at(game, NEAR)
    game.advance_to(mail_reaches(NEAR, "Sol", mail_reaches("Sol", NEAR)) - 1)
    assert (stage(game), game.run("career")["service_points"]) == (Stage.REPORTED, 0)
    game.advance(1)
    assert game.run("career")["service_points"] == 3


@pytest.mark.parametrize("sells", [None, "the prize", "the cargo"])
def test_seized_cargo_must_come_to_the_office_with_its_vessel(start, monkeypatch, sells):
    game = start("pirate")
    job = offer_job(
        game, monkeypatch, Mission.SEIZE_CARGO, CommissionKind.PIRATE_LEAD, class_id="dulse"
    )
    accept(game, job)
    fighting.take_prize(game, lawful=False, contact=job.target)
    land_at(game, NEAR)
    assert game.run("work")["job_in_hand"]["stage"] == "evidenced"
    if sells == "the prize":
        game.run("prizes fence --yes")
    elif sells:
        game.run(f"cargo dump {game.run('cargo')['lots'][0]['id']} --yes")
    land_at(game, "Sol")
    assert stage(game) is (Stage.FAILED if sells else Stage.SETTLED)


@pytest.mark.parametrize("career", ["navy", "privateer", "pirate"])
def test_every_job_names_a_vessel_that_was_already_there(start, career):
    game, seen = start(career), set()
    for _ in range(12):
        vessels = game.do(lambda universe: background.local(universe, atlas.SOL))
        for job in game.do(lambda universe: openings.at_berth(universe, game.ship())):
            assert job.target in vessels and job.expires == job.target.leaves + 2 * DAY
            assert not (career == "pirate" and (job.target.fugitive or job.target.hospital))
            seen.add(job.mission)
        game.advance(WEEK)
        game.envelope("provisions buy")
    expected = {"navy": Mission, "privateer": openings.TAKING, "pirate": [Mission.CAPTURE]}
    assert seen >= set(expected[career])


def test_work_names_the_job_in_hand_until_its_target_has_gone(start, monkeypatch):
    game = start("navy")
    accept(game, first := offer_job(game, monkeypatch, Mission.PATROL))
    second = offer_job(game, monkeypatch, Mission.ESCORT)
    assert game.run("work")["job_in_hand"]["id"] == first.code
    assert game.refused(f"take {second.code} --yes")["code"] == "commission_in_hand"

    game.do(lambda _: background.remove_from_traffic(first.target))
    assert game.run("work")["job_in_hand"] is None
    game.run("take 1 --yes")
    assert [job.stage for job in commissions_of(1, 2)] == [Stage.ACCEPTED, Stage.FAILED]


def test_career_says_whether_the_ship_is_on_its_way(start, monkeypatch):
    game = start("navy")
    accept(game, offer_job(game, monkeypatch, Mission.PATROL))
    assert not game.run("career")["commissions"][0]["under_way"]
    game.run("intercept --yes")
    assert game.run("career")["commissions"][0]["under_way"]


def test_safe_jobs_do_not_crowd_out_a_prize(start, monkeypatch):
    game, paper = start("privateer"), CommissionKind.PRIVATEER_COMMISSION
    vessels = [only_vessel(game, monkeypatch) for _ in range(9)]
    missions = [Mission.PATROL] * 8 + [Mission.CAPTURE]
    vessels[-1] = replace(vessels[-1], class_id="quillon")  # an even fight, which ranks last
    jobs = [
        openings.Opening(f"J{vessel.code}", paper, mission, vessel, 0)
        for vessel, mission in zip(vessels, missions, strict=True)
    ]
    monkeypatch.setattr(openings, "at_berth", lambda *_: jobs)
    listed = [o["duty"]["objective"] for o in game.run("work")["options"] if o["duty"]]
    assert listed == ["patrol"] * 5 + ["capture"]


@pytest.mark.parametrize(("port", "seizures"), [("Sol", False), (LAX, True)])
def test_a_pirate_is_not_sent_to_deliver_cargo_into_an_arrest(start, port, seizures):
    game = start("pirate")
    put(game, port)
    prey = [fighting.stranger(game, VesselRole.MERCHANT, "samphire") for _ in range(12)]
    here = game.ship().system_id
    jobs = game.do(lambda u: [openings._opening(u, each, Career.PIRATE, here) for each in prey])
    assert (Mission.SEIZE_CARGO in {job.mission for job in jobs}) == seizures


def test_a_job_is_taken_by_only_one_captain(start, monkeypatch):
    game = start("navy")
    game.enlist("bo", "--career navy")
    offer_job(game, monkeypatch, Mission.PATROL)
    game.run("work", "bo")
    game.run("take 1 --yes")
    assert game.refused("take 1 --yes", "bo")["code"] == "stale"


@pytest.mark.parametrize("career", ["navy", "privateer"])
def test_a_daily_visit_keeps_a_ship_on_safe_work(start, career):
    game = start(career)
    safe = next(o for o in game.run("work")["options"] if not o["duty"]["assessment"])
    assert game.run(f"take {safe['number']} --then 3 --yes")["further_voyages"] == 3
    game.advance(20 * WEEK)

    taken = {each["work"] for each in facts(game, "took_job")}
    assert taken and taken.isdisjoint(openings.FORCEFUL)
    assert len(facts(game, "order_carried_out") + facts(game, "commission_paid")) > 3
    assert "combat_began" not in game.codes() and "routine_stopped" not in game.codes()
    assert next(n.time for n in game.notices if n.report.code == "last_voyage") > 2 * WEEK
    assert game.run("routine")["voyages"] == 0


def test_the_routine_leaves_a_fight_to_the_captain(start, monkeypatch):
    game = start("navy")
    job = offer_job(game, monkeypatch, Mission.CAPTURE, calling=VesselRole.PIRATE)
    accept(game, job)
    game.run("routine set --voyages 1")
    game.advance(DAY)
    assert facts(game, "routine_stopped")[0]["reason"].code == "commission_in_hand"


def test_the_routine_takes_freight_over_a_job_that_pays_less(start, monkeypatch):
    game = start("privateer")
    offer_job(
        game, monkeypatch, Mission.PATROL, CommissionKind.PRIVATEER_COMMISSION, class_id="dulse"
    )
    game.run("routine set --voyages 1")
    game.advance(DAY)
    assert "took_work" in game.codes() and "took_job" not in game.codes()


def test_work_says_why_it_has_no_jobs(start, monkeypatch):
    game = start("navy")
    only_vessel(game, monkeypatch, VesselRole.POLICE)
    assert "No job is in reach" in game.run("work")["no_jobs"]
    put(game, "Proxima Centauri")
    assert "port with an authority" in game.run("work")["no_jobs"]
