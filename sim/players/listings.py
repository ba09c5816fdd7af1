"""What a row number means: a row of the player's last listing."""

from collections.abc import Iterable

from models.players import Listing
from sim.core.facts import Refusal


class Stale(Refusal):
    """What the player last saw is no longer how things stand."""

    command: str


class EmptyListing(Refusal):
    command: str


class NoSuchRow(Refusal):
    rows: int
    command: str


def remember(player_id: int, kind: str, rows: Iterable[tuple[str, ...]]) -> None:
    """Store what identifies each row. `kind` is the command that lists them."""
    entries, listing = tuple(rows), Listing.find(player_id)
    if listing is None:
        Listing.create(id=player_id, kind=kind, entries=entries)
    elif (listing.kind, listing.entries) != (kind, entries):
        listing.kind, listing.entries = kind, entries


def forget(player_id: int, kind: str) -> None:
    """Make the player's last listing stale, if it is of this kind."""
    if (listing := Listing.find(player_id)) and listing.kind == kind:
        listing.delete_instance()


def listed(player_id: int, kind: str) -> tuple[tuple[str, ...], ...]:
    listing = Listing.find(player_id)
    return listing.entries if listing and listing.kind == kind else ()


def row(player_id: int, kind: str, number: int) -> tuple[str, ...]:
    listing = Listing.find(player_id)
    if listing is None or listing.kind != kind:
        raise Stale(kind)
    if not (entries := listing.entries):
        raise EmptyListing(kind)
    if not 1 <= number <= len(entries):
        raise NoSuchRow(len(entries), kind)
    return entries[number - 1]
