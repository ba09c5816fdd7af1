"""The crew commands say what a choice would cost before it is made."""

import pytest


def said(game, line):
    return " ".join(" ".join(game.screen(line)).split())


def test_rest_warns_only_of_a_wound_that_it_would_deepen(game):
    game.injure("steward", 9)
    assert "can kill" not in said(game, "crew rest steward")
    game.injure("steward", 1)
    assert "can kill" in said(game, "crew rest steward")
    assert "crew surgery" in said(game, "crew")


@pytest.mark.parametrize("line", ["leave {}", "discharge {}", "transfer {} Petrel"])
def test_losing_the_only_engineer_is_pointed_out(game, tender, line):
    game.run("crew rest navigator")
    assert "short of 1 engineer." in said(game, f"crew {line.format('engineer')} --preview")
    assert "short of" not in said(game, f"crew {line.format('steward')} --preview")


def test_the_roster_names_those_who_may_quit(game):
    game.set_person("steward", morale=20)
    assert "-1 on tasks. See: crew leave" in said(game, "crew")
    game.set_person("steward", morale=19, arrears=1)
    assert "-2 on tasks, and may quit. See: crew pay" in said(game, "crew")


def test_a_hospital_quote_gives_its_pace_and_what_the_money_covers(game):
    game.injure("steward", 8)
    game.set_cash(15_000)
    quote = said(game, "crew hospital steward --preview")
    assert "1 point a day" in quote
    assert "only 3 of the 8" in quote
