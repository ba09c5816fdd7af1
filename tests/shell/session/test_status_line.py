from shell.screen.figures import Calendar
from shell.session.prompt import status_line
from shell.session.requests import GetPromptState
from tests.support.game import caller


def line(game):
    return status_line(game.ask(GetPromptState(caller("ada"))).answer.ship, Calendar(game.now), 80)


def test_a_ship_that_refines_at_its_berth_is_bound_nowhere(game):
    game.set_ship(refined=10_000, unrefined=20_000)
    game.run("fuel refine --yes")
    assert line(game).startswith("refining at Sol")
    game.run("wait")
    game.run("go Barnard's Star --yes")
    assert line(game).startswith("to Barnard's Star")
