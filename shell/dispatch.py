"""Running a parsed command on the scheduler thread."""

import enum
from typing import Any

import msgspec
from msgspec import Struct

from shell.bridge import Bridge
from shell.screen.result import Result
from shell.syntax.declaration import Again, Command, Part, Proposal, Situation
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
"""The refusal of other commands in each, and of its own commands outside it."""


class ReadOnly(Refusal):
    pass


class Confirm(Refusal):
    preview: Result
    revision: str


class KeyReused(Refusal):
    key: str


class AlreadyDone(Refusal):
    key: str
    done_at: Seconds


class State(enum.Enum):
    READ = enum.auto()
    PREVIEW = enum.auto()
    COMMITTED = enum.auto()


class Answer(Struct, frozen=True):
    result: Result
    time: Seconds
    state: State = State.READ
    revision: str | None = None
    part: Part[Any] | None = None
    """The first part of a long list, if more must be read."""


def dispatch(bridge: Bridge, command: Command, call: Invocation) -> Answer | Again[Any]:
    # A resend finds the ship wherever the first success left it, so this comes first.
    if call.once and command.changes and not call.preview:
        first = _first_success(bridge, command, call)
        if first is not None:
            return first
    check_situation(bridge, command)
    read_only = bridge.leaves_no_trace
    bridge.leaves_no_trace |= call.preview
    returned = command.function(bridge, **call.arguments)
    if isinstance(returned, Again):
        return returned
    if isinstance(returned, Part):
        return Answer(returned.result, bridge.now, part=returned if returned.read_next else None)
    if not isinstance(returned, Proposal):
        return Answer(returned, bridge.now)
    result = returned.result
    if call.preview:
        return Answer(result, bridge.now, State.PREVIEW, _revision(returned))
    if read_only:
        raise ReadOnly
    if call.revision and call.revision.lower() != _revision(returned):
        raise Stale(command.name)
    if bridge.caller:
        allowance.check(bridge.caller.name, bridge.now)
    if (command.asks or returned.grave) and not call.yes:
        raise Confirm(result, _revision(returned))
    if bridge.caller:
        allowance.run_counted(bridge.caller.name, bridge.now, returned.commit)
    else:
        returned.commit()
    if call.once and bridge.caller:
        stored = msgspec.json.encode(result).decode()
        retries.keep(
            bridge.caller.name, call.once, _digest(bridge, command, call), bridge.now, stored
        )
    return Answer(result, bridge.now, State.COMMITTED)


def check_situation(bridge: Bridge, command: Command) -> None:
    """Refuse a command that does not apply now, saying when it would."""
    situation, when = bridge.situation, command.when
    if situation in when:
        return
    if situation is Situation.GUEST:
        raise NotRegistered
    if when == {Situation.GUEST}:
        raise AlreadyRegistered(bridge.player.name)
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
        raise UnderWay(bridge.plan.arrival or bridge.now)
    raise NotDocked


def _revision(proposal: Proposal[Result]) -> str:
    return revision_of(proposal.result if proposal.terms is None else proposal.terms)


def _digest(bridge: Bridge, command: Command, call: Invocation) -> str:
    # What a command passes to its own next run is no part of the request.
    arguments = {name: v for name, v in call.arguments.items() if not name.startswith("_")}
    for secret in command.secrets:
        # A hardened one is salted, and so differs on every send.
        value = "" if secret.kind.hardens else arguments[secret.name]
        arguments[secret.name] = bridge.universe.vault.digest(value)
    return revision_of((command.name, sorted(arguments.items())))


def _first_success(bridge: Bridge, command: Command, call: Invocation) -> Answer | None:
    assert call.once
    retry = retries.find(bridge.player.name, call.once) if bridge.credential else None
    if retry is None:
        return None
    if retry.request_digest != _digest(bridge, command, call):
        raise KeyReused(call.once)
    try:
        result = msgspec.json.decode(retry.result, type=command.result)
    except msgspec.DecodeError:  # it was dropped, or an earlier version stored it in another form
        raise AlreadyDone(call.once, retry.time) from None
    return Answer(result, retry.time, State.COMMITTED)
