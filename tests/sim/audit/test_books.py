import pytest

from models import database


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        ("UPDATE ledger SET liquid = liquid + 1", "balance_differs"),
        ("UPDATE journal_entry SET amount = amount + 1 WHERE number = 3", "journal_broken"),
        ("DELETE FROM journal_entry WHERE number = 2", "journal_broken"),
        ("UPDATE task SET state = 'paid', earned = payment", "income_differs"),
        ("UPDATE cargo_lot SET millitons = 10 * millitons", "over_capacity"),
        ("UPDATE ship SET unrefined = 1", "over_capacity"),
        ("UPDATE ship SET souls = 9", "headcount_differs"),
        ("DELETE FROM cargo_lot", "task_astray"),
        ("DELETE FROM scheduled_event WHERE kind = 'step_ends'", "no_next_event"),
    ],
)
def test_the_audit_finds(new_game, damage, code):
    game = new_game()
    game.enlist()
    game.run(f"take {game.one_hop()['number']} --yes")
    assert game.faults() == []
    database.database.execute_sql(damage)
    assert code in [fault.code for fault in game.faults()]
