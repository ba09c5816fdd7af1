"""What the unit of work keeps must never outlast a write or a rollback."""

import ast
from pathlib import Path

import pytest

from models.core import TakenOffer
from models.money import postings_of
from models.people import Captain
from models.rows import select_rows, until_written
from models.ships import Ship, ships_of
from sim.core.facts import Refusal


def test_a_row_that_was_absent_is_found_once_made_and_not_after_a_rollback(game):
    def make_and_refuse(universe):
        TakenOffer.create(id="undone")
        assert TakenOffer.find("undone")
        raise Refusal

    assert [TakenOffer.find("kept"), TakenOffer.find("undone")] == [None, None]
    game.do(lambda _: TakenOffer.create(id="kept"))
    game.attempt(make_and_refuse)

    assert TakenOffer.find("kept") and TakenOffer.find("undone") is None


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


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: Ship.get(Ship.id == 1),
        lambda: list(Ship.select()),
        lambda: Ship.update(name="x").execute(),
        lambda: Ship.delete().execute(),
        lambda: TakenOffer(id="new").save(),
        lambda: TakenOffer.create(id="new", misspelt=1),
        lambda: ships_of(captain_id=1),
        lambda: postings_of(ledger_id=1),
        lambda: select_rows(lambda id: Ship.select().where(Ship.id == (id or 1)))(1),
    ],
)
def test_peewees_own_ways_fail_loudly(game, misuse):
    with pytest.raises(TypeError):
        misuse()


def test_a_query_for_rows_may_not_read_a_second_table(game):
    joined = select_rows(lambda: Ship.select().join(Captain, on=Captain.ship_id == Ship.id))
    with pytest.raises(AssertionError):
        joined()


def test_a_row_from_before_a_rollback_cannot_be_changed(game):
    ship = game.ship()

    def change_and_refuse(universe):
        ship.name = "Undone"
        raise Refusal

    game.attempt(change_and_refuse)
    with pytest.raises(RuntimeError, match="before a rollback"):
        ship.name = "Lost"


def test_every_query_is_positional_and_never_branches():
    root = Path(__file__).parents[2]
    paths = [path for name in ("models", "sim", "shell") for path in (root / name).rglob("*.py")]
    queries = [
        node
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef)
        and any(
            ast.unparse(each).startswith(("select_", "stream_")) for each in node.decorator_list
        )
    ]
    assert len(queries) > 50
    for query in queries:
        branches = [n for n in ast.walk(query) if isinstance(n, ast.If | ast.IfExp | ast.Match)]
        assert not (branches or query.args.args or query.args.kwonlyargs), query.name
