"""The first success under each of a player's latest `--once` keys."""

from models.players import Retry, player_named, retries_through
from sim.core.units import Seconds
from sim.players.accounts import fold

MOST_KEYS = 10_000


def find(name: str, key: str) -> Retry | None:
    return Retry.find(f"{fold(name)} {key}")


def keep(name: str, key: str, request_digest: str, time: Seconds, result: str) -> None:
    """Past the limit, the oldest key is forgotten."""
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
            old.delete_instance()
