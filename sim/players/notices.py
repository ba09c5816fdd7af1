"""What a player is told without asking, and the rolls behind it."""

from models.players import NoticeRow, Player, RollRow, notices_after
from sim.core.facts import Notice, Report
from sim.core.resolution import TaskRoll
from sim.core.universe import Posted, Universe


def notify(universe: Universe, player_id: int, notice: Notice) -> None:
    """Store a notice. It reaches a connected player once the transaction commits."""
    player, report = Player.get_by_id(player_id), notice.report()
    player.notices += 1
    NoticeRow.create(
        player_id=player_id,
        cursor=player.notices,
        time=universe.now,
        code=report.code,
        facts=report.facts,
    )
    universe.outbox.append(Posted(player_id, player.notices, universe.now, report))


def since(player_id: int, cursor: int, most: int) -> list[Posted]:
    return [
        Posted(player_id, row.cursor, row.time, Report(row.code, dict(row.facts)))
        for row in notices_after(player_id, cursor, most)
    ]


def record_roll(
    universe: Universe, player_id: int, rule: str, actor: str, roll: TaskRoll, *, outcome: str = ""
) -> None:
    """Keep a roll for `why`. Call it only when the captain learns the result."""
    RollRow.create(
        player_id=player_id,
        time=universe.now,
        rule=rule,
        actor=actor,
        faces=roll.faces,
        modifiers=tuple(roll.modifiers.items()),
        target=roll.target,
        outcome=outcome or ("success" if roll.succeeded else "failure"),
    )
