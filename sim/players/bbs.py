"""Boards and leagues as logins: their tags and keys, and who has shut them out."""

import re

from models.boards import Board, Coordinator
from models.polities import League, Polity
from sim.core.facts import Refusal, Report
from sim.core.universe import Posted, Universe
from sim.players import moderation
from sim.players.logins import BbsLogin, BbsRole
from sim.players.moderation import OPERATOR

SHORTEST_TAG, LONGEST_TAG = 2, 8
USUAL_NODES, MOST_NODES = 20, 250
ACCESS_CHANGED = "access_changed"
"""The code of the report that has the server check a tag's sessions. No player is sent it."""
_TAG = re.compile(rf"[A-Za-z0-9]{{{SHORTEST_TAG},{LONGEST_TAG}}}")


class BadTag(Refusal):
    least: int
    most: int


class TagTaken(Refusal):
    tag: str


class KeyShared(Refusal):
    pass


class KeyWithdrawn(Refusal):
    pass


class BoardDisabled(Refusal):
    tag: str
    by: str
    why: str


class EntryChanged(Refusal):
    pass


class NotDisabled(Refusal):
    tag: str


class OperatorDisabled(Refusal):
    tag: str


SHUT_OUT = frozenset(
    kind.code for kind in (moderation.Suspended, KeyWithdrawn, BoardDisabled, EntryChanged)
)
"""Refusals that end a session."""


def clean_tag(typed: str) -> str:
    if not _TAG.fullmatch(tag := typed.strip().removeprefix("[").removesuffix("]")):
        raise BadTag(SHORTEST_TAG, LONGEST_TAG)
    return tag.upper()


def login_name(bbs_login: BbsLogin) -> str:
    return f"{bbs_login.role}+{bbs_login.tag}"


def read_login_name(name: str) -> tuple[BbsRole, str] | None:
    """Return the role and tag in a name like `door+EMBER`, or None for a player's name."""
    role, plus, tag = name.lower().partition("+")
    return (BbsRole(role), tag.upper()) if plus and role in list(BbsRole) else None


def actor(bbs_login: BbsLogin | None) -> str:
    """Return the name that a BBS login acts under in the log. None stands for the operator."""
    if bbs_login is None:
        return OPERATOR
    title = "coordinator" if bbs_login.role is BbsRole.COORDINATOR else "sysop"
    return f"the {title} of {bbs_login.tag}"


def key_of(role: BbsRole, tag: str) -> str | None:
    if role is BbsRole.COORDINATOR:
        coordinator = Coordinator.find(tag)
        return coordinator.key if coordinator else None
    if board := Board.find(tag):
        return board.door_key if role is BbsRole.DOOR else board.sysop_key
    return None


def check_access(bbs_login: BbsLogin) -> None:
    if key_of(bbs_login.role, bbs_login.tag) != bbs_login.key:
        raise KeyWithdrawn
    if (
        bbs_login.role is not BbsRole.COORDINATOR
        and (board := Board.get_by_id(bbs_login.tag)).disabled_by
    ):
        raise BoardDisabled(board.id, board.disabled_by, board.disabled_why)


def access_changed(universe: Universe, tag: str) -> None:
    """Have the sessions under this tag checked again, once this commits."""
    universe.outbox.append(Posted(0, 0, universe.now, Report(ACCESS_CHANGED, {"tag": tag})))


def league_of(board: Board) -> int | None:
    return Polity.get_by_id(board.polity_id).league_id


def check_keys(door_key: str, sysop_key: str) -> None:
    """Refuse one key for both door and sysop, since the BBS can read the door's."""
    if door_key == sysop_key:
        raise KeyShared


def enrol(
    universe: Universe, by: str, tag: str, *, polity: Polity, door_key: str, sysop_key: str
) -> None:
    Board.create(
        id=tag, polity_id=polity.id, door_key=door_key, sysop_key=sysop_key, nodes=USUAL_NODES
    )
    moderation.record(universe, by, "board add", tag, polity.board)


def appoint(universe: Universe, tag: str, league: League, key: str) -> None:
    Coordinator.create(id=tag, league_id=league.id, key=key)
    moderation.record(universe, OPERATOR, "league add", tag, league.name)


def reappoint(universe: Universe, coordinator: Coordinator, key: str | None) -> None:
    coordinator.key = key
    moderation.record(universe, OPERATOR, "league set", coordinator.id, key or "no key")
    access_changed(universe, coordinator.id)


def change(
    universe: Universe, by: str, board: Board, *, door_key: str, sysop_key: str, nodes: int
) -> None:
    check_keys(door_key, sysop_key)
    wanted = {"door_key": door_key, "sysop_key": sysop_key, "nodes": nodes}
    changes = {name: value for name, value in wanted.items() if getattr(board, name) != value}
    for name, value in changes.items():
        setattr(board, name, value)
    note = ", ".join(f"{name} {value}" for name, value in changes.items())
    moderation.record(universe, by, "board set", board.id, note)
    access_changed(universe, board.id)


def check_disabling(by: str, board: Board, why: str = "") -> None:
    """Refuse a coordinator who would replace the operator's order, and so be able to lift it."""
    moderation.check_text(why)
    if board.disabled_by == OPERATOR != by:
        raise OperatorDisabled(board.id)


def check_enabling(by: str, board: Board) -> None:
    if board.disabled_by is None:
        raise NotDisabled(board.id)
    check_disabling(by, board)


def disable(universe: Universe, by: str, board: Board, why: str) -> None:
    """Stop a board's logins. Its polity and its captains carry on."""
    check_disabling(by, board, why)
    board.disabled_by, board.disabled_why = by, why.strip() or "none given"
    moderation.record(universe, by, "board disable", board.id, why.strip())
    access_changed(universe, board.id)


def enable(universe: Universe, by: str, board: Board) -> None:
    check_enabling(by, board)
    board.disabled_by, board.disabled_why = None, ""
    moderation.record(universe, by, "board enable", board.id)
