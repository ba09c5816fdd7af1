"""The first success under each of a player's latest `--once` keys."""

from models.players import Retry, StorageUse, next_long_answer, player_named, retries_through
from sim.core.units import Seconds
from sim.players import allowance
from sim.players.logins import fold

MOST_KEYS = 10_000
SHORT_ANSWER_BYTES = 200
"""An answer no longer than this lasts as long as its key."""
MOST_ANSWER_BYTES = 2 * 1024**2
_MOST_DROPPED_AT_ONCE = 1000


def find(name: str, key: str) -> Retry | None:
    return Retry.find(f"{fold(name)} {key}")


def keep(name: str, key: str, request_digest: str, time: Seconds, result: str) -> None:
    """Store a success. Past the limits, the oldest key or the oldest long answers are dropped."""
    player = player_named(fold(name))
    assert player
    player.retries += 1
    Retry.create(
        id=f"{player.folded_name} {key}",
        player_id=player.id,
        number=player.retries,
        request_digest=request_digest,
        time=time,
        result=result,
    )
    if player.retries > MOST_KEYS:
        for old in retries_through(player.id, player.retries - MOST_KEYS):
            if len(old.result) > SHORT_ANSWER_BYTES:
                allowance.use_by(name).answer_bytes -= len(old.result)
            old.delete_instance()
    if len(result) > SHORT_ANSWER_BYTES:
        use = allowance.use_by(name)
        use.answer_bytes += len(result)
        _drop_old_answers(player.id, use)


def _drop_old_answers(player_id: int, use: StorageUse) -> None:
    """Drop the oldest long answers, but keep their keys so that a resend still does nothing."""
    for _ in range(_MOST_DROPPED_AT_ONCE):
        if use.answer_bytes <= MOST_ANSWER_BYTES:
            return
        oldest = next_long_answer(player_id, use.answers_dropped_through, SHORT_ANSWER_BYTES)
        assert oldest
        use.answer_bytes -= len(oldest.result)
        use.answers_dropped_through, oldest.result = oldest.number, ""
