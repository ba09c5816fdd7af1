"""What a player has typed at the prompt."""

from collections.abc import Sequence

from models.players import History

MOST_LINES = 200
LONGEST_LINE = 300


def history_of(player_id: int) -> tuple[str, ...]:
    stored = History.find(player_id)
    return stored.lines if stored else ()


def extend(player_id: int, lines: Sequence[str]) -> None:
    """Keep each line once, where it was last typed."""
    stored = History.find(player_id) or History.create(id=player_id)
    kept = [line for line in (*stored.lines, *lines) if len(line) <= LONGEST_LINE]
    stored.lines = tuple(reversed(list(dict.fromkeys(reversed(kept)))[:MOST_LINES]))
