"""House rule: no rescue carries information faster than the mail."""

import math

import pytest

from models.ships import Phase
from sim.core.units import DAY
from sim.flight_plans.rescue_steps import Help
from sim.mail import knowledge
from sim.traffic import carriage
from sim.worlds import atlas
from tests.support.carrying import jump, system_id
from tests.support.stranding import lose_people, settled_contact, stock


def abandon(game):
    stock(game, refined=0, unrefined=0)
    game.run(f"rescue call {Help.ABANDON} --yes")
    game.advance(7 * DAY)


def succeed(game):
    lose_people(game, lambda person: True, "dead")
    game.run("captain succeed Kim --yes")


def assist(game):
    stock(game, refined=0, unrefined=0)
    game.run(f"rescue call {Help.ASSISTANCE} --yes")
    game.run("wait")


@pytest.mark.parametrize("come_home", [abandon, succeed, assist])
def test_a_far_survey_and_what_waited_aboard_follow_at_the_pace_of_the_mail(game, come_home):
    game.set_cash(10**8)
    game.run("assistance buy --yes")
    found, void = settled_contact(game), (20.0, 0.0, 0.0)
    jump(game, found.id, seconds=1)
    jump(game, void, seconds=1)
    game.run(f"surveys claim {found.name} --yes")
    left = game.now
    come_home(game)
    here = atlas.system(game.ship().system_id)
    due = left + math.ceil(math.dist(void, here.position_pc) / 2) * 15 * DAY

    error = game.refused(f"surveys publish {found.name}")
    assert (error["code"], error["ready_at"]) == ("records_on_the_way", due)
    assert game.refused(f"surveys share ada {found.name}")["code"] == "records_on_the_way"
    game.advance_to(due - 1)
    assert game.run("mail sent")["messages"][0]["state"] == "aboard"
    game.advance(1)
    assert game.run("mail read 1")["dispatched_at"] == due


def test_a_captain_brought_home_knows_only_what_the_mail_has_brought(game):
    far = system_id("61 Cygni A")
    jump(game, far)
    game.set_ship(phase=Phase.HOLDING)
    left = game.now
    succeed(game)
    due = carriage.arrival(far, atlas.SOL, left)

    def knows():
        return knowledge.view_of(1, game.now).has(far, left)

    assert game.ship().system_id == atlas.SOL and not knows()
    jump(game, system_id("Alpha Centauri A"), seconds=1)
    assert not knowledge.view_at(game.ship().system_id, game.now).has(far, left)
    jump(game, atlas.SOL, seconds=1)
    game.advance_to(due - 1)
    assert not knows()
    game.advance(1)
    assert knows()
