"""Running a parsed command on the scheduler thread."""

import enum
from typing import Any

import msgspec
from msgspec import Struct

from shell.context import Context
from shell.screen.figures import game_time
from shell.screen.page import Page
from shell.screen.result import Change, Result
from shell.syntax.declaration import Command, ListPart, Proposal, RunAgain, Situation
from shell.syntax.parser import Invocation
from sim.core.facts import Refusal
from sim.core.revisions import revision_of
from sim.core.units import Seconds
from sim.flight_plans.quote import UnderWay
from sim.players import allowance, retries
from sim.players.listings import Stale
from sim.ships.berth import NotDocked


class NotRegistered(Refusal):
    pass


class AlreadyRegistered(Refusal):
    name: str


class NoCaptain(Refusal):
    pass


class AlreadyCaptain(Refusal):
    pass


class LaidUp(Refusal):
    pass


class NotLaidUp(Refusal):
    pass


class HeldByEncounter(Refusal):
    pass


class NoEncounter(Refusal):
    pass


class HeldByCombat(Refusal):
    pass


class NoCombat(Refusal):
    pass


class NoCommand(Refusal):
    pass


class NoLoss(Refusal):
    pass


_PERILS: dict[Situation, tuple[type[Refusal], type[Refusal]]] = {
    Situation.ENGAGED: (HeldByEncounter, NoEncounter),
    Situation.FIGHTING: (HeldByCombat, NoCombat),
    Situation.LOST: (NoCommand, NoLoss),
}
"""Each peril's refusal of other commands during it, and of its own commands outside it."""
_NEVER_LIMITED = frozenset({"keys remove", "password set", "password remove", "mail block"})
"""The changes that protect a player, which the storage allowance must not hold up."""


class ReadOnly(Refusal):
    pass


class Confirm(Refusal):
    preview: Result
    revision: str


class KeyReused(Refusal):
    key: str


class AlreadyDone(Change, frozen=True):
    """The answer to a resent command whose first answer is no longer kept."""

    key: str
    done_at: Seconds
    already_done: bool = True

    def describe(self, page: Page, will: str) -> None:
        page.say(f"That was done on {game_time(self.done_at)}, and is not done again.")


class State(enum.Enum):
    READ = enum.auto()
    PREVIEW = enum.auto()
    COMMITTED = enum.auto()


class Answer(Struct, frozen=True):
    result: Result
    time: Seconds
    state: State = State.READ
    revision: str | None = None
    part: ListPart[Any] | None = None
    """The first part of a long list, if more must be read."""


def dispatch(context: Context, command: Command, call: Invocation) -> Answer | RunAgain[Any]:
    """Run a command, and commit what it proposes unless it is a preview or is refused."""
    # A resend finds the ship wherever the first success left it, so this comes first.
    if call.once and command.changes and not call.preview:
        first = _first_success(context, command, call)
        if first is not None:
            return first
    check_situation(context, command)
    read_only = context.no_writes
    context.no_writes |= call.preview
    returned = command.function(context, **call.arguments)
    if isinstance(returned, RunAgain):
        return returned
    if isinstance(returned, ListPart):
        return Answer(returned.result, context.now, part=returned if returned.read_next else None)
    if not isinstance(returned, Proposal):
        return Answer(returned, context.now)
    result = returned.result
    if call.preview:
        return Answer(result, context.now, State.PREVIEW, _revision(returned))
    if read_only:
        raise ReadOnly
    if call.revision and call.revision.lower() != _revision(returned):
        raise Stale(command.name)
    if context.caller and _is_limited(command):
        allowance.check(context.caller.name, context.now)
    if (command.confirm or returned.confirm) and not call.yes:
        raise Confirm(result, _revision(returned))
    if context.caller:
        allowance.run_counted(context.caller.name, context.now, returned.commit)
    else:
        returned.commit()
    if call.once and context.caller:
        stored = msgspec.json.encode(result).decode()
        retries.keep(
            context.caller.name, call.once, _digest(context, command, call), context.now, stored
        )
    return Answer(result, context.now, State.COMMITTED)


def _is_limited(command: Command) -> bool:
    """Return whether a player who has used their storage allowance is refused this change."""
    answers_a_peril = command.when <= _PERILS.keys()
    return not (
        answers_a_peril or command.name in _NEVER_LIMITED or command.name.startswith("set ")
    )


def check_situation(context: Context, command: Command) -> None:
    """Refuse a command that does not apply now, saying when it would."""
    situation, when = context.situation, command.when
    if situation in when:
        return
    if situation is Situation.GUEST:
        raise NotRegistered
    if when == {Situation.GUEST}:
        raise AlreadyRegistered(context.player.name)
    if situation is Situation.NO_CAPTAIN:
        raise NoCaptain
    if when == {Situation.NO_CAPTAIN}:
        raise AlreadyCaptain
    if situation in _PERILS:
        raise _PERILS[situation][0]
    if len(when) == 1 and (peril := _PERILS.get(min(when))):
        raise peril[1]
    if situation is Situation.LAID_UP:
        raise LaidUp
    if when == {Situation.LAID_UP}:
        raise NotLaidUp
    if situation is Situation.UNDER_WAY:
        raise UnderWay(context.plan.arrival or context.now)
    raise NotDocked


def _revision(proposal: Proposal[Result]) -> str:
    return revision_of(proposal.result if proposal.terms is None else proposal.terms)


def _digest(context: Context, command: Command, call: Invocation) -> str:
    # What a command passes to its own next run is no part of the request.
    arguments = {name: v for name, v in call.arguments.items() if not name.startswith("_")}
    for secret in command.secrets:
        # A hardened one is salted, and so differs on every send.
        value = "" if secret.kind.hardens else arguments[secret.name]
        arguments[secret.name] = context.universe.vault.digest(value)
    return revision_of((command.name, sorted(arguments.items())))


def _first_success(context: Context, command: Command, call: Invocation) -> Answer | None:
    """Return the answer that this `--once` key has already had, or None if it is new."""
    assert call.once
    retry = retries.find(context.player.name, call.once) if context.credential else None
    if retry is None:
        return None
    if retry.request_digest != _digest(context, command, call):
        raise KeyReused(call.once)
    try:
        result = msgspec.json.decode(retry.result, type=command.result)
    except msgspec.DecodeError:  # it was dropped, or an earlier version stored it in another form
        result = AlreadyDone(call.once, retry.time)
    return Answer(result, retry.time, State.COMMITTED)
