"""What the unit of work keeps must never outlast a write or a rollback."""

from models.core import Claim
from models.people import Captain
from models.rows import until_written
from models.ships import Ship
from sim.core.facts import Refusal


def test_a_row_that_was_absent_is_found_once_made_and_not_after_a_rollback(game):
    def make_and_refuse(universe):
        Claim.create(id="undone")
        assert Claim.find("undone")
        raise Refusal

    assert [Claim.find("kept"), Claim.find("undone")] == [None, None]
    game.do(lambda _: Claim.create(id="kept"))
    game.attempt(make_and_refuse)

    assert Claim.find("kept") and Claim.find("undone") is None


def test_a_kept_answer_follows_each_of_its_tables(game):
    calls = []

    @until_written(Captain, Ship)
    def describe(captain_id):
        calls.append(captain_id)
        captain = Captain.get_by_id(captain_id)
        return captain.heat, Ship.get_by_id(captain.ship_id).name

    game.run("ship rename One")
    assert describe(1) == describe(1) == (0, "One") and len(calls) == 1
    game.run("ship rename Two")
    assert describe(1) == (0, "Two")
    assert game.do(lambda _: setattr(Captain.get_by_id(1), "heat", 5) or describe(1)) == (5, "Two")
