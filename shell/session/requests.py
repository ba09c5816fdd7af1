"""What a session can ask of the scheduler thread. All of it is plain data."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec import Struct

import shell.commands  # noqa: F401  (declares every command)
from models.encounters import Fight
from models.players import CredentialKind, Preferences, credentials_of, player_named
from models.rows import not_null
from models.ships import Peril, Phase
from shell.arguments.systems import Completing, system_name
from shell.context import Context, ServerOptions
from shell.dispatch import Answer, ReadOnly, check_situation, dispatch
from shell.syntax.completion import matching_suggestions, wanted_prefix
from shell.syntax.declaration import (
    IN_COMMAND,
    CommandTable,
    RunAgain,
    Situation,
    command,
    coordinator_command,
    operator_command,
    sysop_command,
)
from shell.syntax.kinds import Suggestion
from shell.syntax.parser import Invocation
from shell.views.status import bound_for
from sim.advice import alerts
from sim.core.facts import Refusal
from sim.core.units import Credits, Seconds
from sim.core.universe import Universe
from sim.flight_plans.filed import filed
from sim.money.journal import funds_of
from sim.players import history, logins
from sim.players.bbs import login_name
from sim.players.logins import BbsRole, Caller

_BBS_TABLES = {BbsRole.SYSOP: sysop_command, BbsRole.COORDINATOR: coordinator_command}


def table_for(caller: Caller | None) -> CommandTable:
    if caller is None:
        return operator_command
    return _BBS_TABLES.get(caller.bbs_login.role, command) if caller.bbs_login else command


class Request(Struct, frozen=True):
    """Work for the scheduler thread, which calls `serve` inside a savepoint."""

    caller: Caller | None
    """Who is asking, or None for the operator."""

    def serve(self, context: Context) -> object:
        raise NotImplementedError


def serve(options: ServerOptions, universe: Universe, request: Request) -> object:
    return request.serve(Context(universe, options, request.caller))


class Run(Request, frozen=True):
    call: Invocation

    def serve(self, context: Context) -> Answer | RunAgain[Any]:
        return dispatch(context, table_for(self.caller).commands[self.call.command], self.call)


class ReadPart(Request, frozen=True):
    """Read the next part of a long list, where it needs the scheduler's caches."""

    read: Callable[[], object]

    def serve(self, context: Context) -> object:
        return self.read()


class CheckAllowed(Request, frozen=True):
    """Refuse now, before slow work is done for it, a change that this caller cannot make."""

    command: str

    def serve(self, context: Context) -> None:
        check_situation(context, table_for(self.caller).commands[self.command])
        if context.no_writes:
            raise ReadOnly


class Suggest(Request, frozen=True):
    command: str
    parameter: str
    partial: str = ""
    """What has been typed of the argument, so that only what fits is sent back."""

    def serve(self, context: Context) -> list[Suggestion]:
        declared = table_for(self.caller).commands[self.command]
        suggest = next(p.kind.suggest for p in declared.parameters if p.name == self.parameter)
        assert suggest
        with suppress(Refusal):
            check_situation(context, declared)
            completing = Completing(context.universe, context.options, context.caller)
            completing.beginning = wanted_prefix(self.partial)
            return matching_suggestions(self.partial, suggest(completing))
        return []


class ShipSummary(Struct, frozen=True):
    name: str
    phase: Phase
    system: str | None
    destination: str | None
    """Where the ship is bound. If it is None while `arrives_at` is set, the ship is refining."""
    arrives_at: Seconds | None
    held: bool
    peril: Peril
    cash: Credits
    turn_ends_at: Seconds | None = None
    """When the current turn of a fight ends."""
    alongside: str | None = None
    """The other vessel, in a peaceful encounter that the captain sought."""


class PromptState(Struct, frozen=True):
    """What a session needs to prompt, complete and lay out."""

    situation: Situation = Situation.GUEST
    player_id: int | None = None
    name: str = "guest"
    preferences: Preferences = Preferences()
    ship: ShipSummary | None = None


class GetPromptState(Request, frozen=True):
    def serve(self, context: Context) -> PromptState:
        if context.situation is Situation.GUEST:
            return (
                PromptState(name=login_name(context.bbs_login))
                if context.bbs_login
                else PromptState()
            )
        player, summary = context.player, None
        if context.situation in IN_COMMAND:
            ship, plan = context.ship, context.plan
            stays = ship.phase is Phase.DOCKED and plan.cursor + 1 == len(filed(plan).steps)
            summary = ShipSummary(
                name=ship.name,
                phase=ship.phase,
                system=system_name(ship.system_id),
                destination=bound_for(ship, plan)
                if plan.due and not (ship.feedstock and stays)
                else None,
                arrives_at=plan.arrival,
                held=plan.hold is not None,
                peril=ship.peril,
                cash=funds_of(ship.captain_id).liquid,
                turn_ends_at=Fight.get_by_id(not_null(context.captain.fight_id)).due
                if ship.peril is Peril.COMBAT
                else None,
                alongside=met.vessel if (met := alerts.alongside(ship)) else None,
            )
        return PromptState(context.situation, player.id, player.name, player.preferences, summary)


class LoadHistory(Request, frozen=True):
    """Fetch the stored history, and whether there are notices to catch up on."""

    def serve(self, context: Context) -> tuple[tuple[str, ...], bool]:
        if context.situation is Situation.GUEST:
            return (), False
        player = context.player
        return history.history_of(player.id), player.notices > player.notices_seen


class SaveHistory(Request, frozen=True):
    lines: tuple[str, ...]
    notices_seen: int

    def serve(self, context: Context) -> None:
        if context.situation is Situation.GUEST or context.no_writes:
            return
        if self.lines:
            history.extend(context.player.id, self.lines)
        if self.notices_seen > context.player.notices_seen:
            context.player.notices_seen = self.notices_seen


class Logins(Struct, frozen=True):
    """The ways into one registered name."""

    keys: frozenset[str]
    password: tuple[str, str] | None
    """The password's token and its hash."""


class FindLogins(Request, frozen=True):
    name: str

    def serve(self, context: Context) -> Logins | None:
        player = player_named(logins.fold(self.name))
        if player is None:
            return None
        held = credentials_of(player.id)
        keys = frozenset(each.fingerprint for each in held if each.kind is CredentialKind.KEY)
        passwords = ((each.fingerprint, each.password_hash) for each in held if each.password_hash)
        return Logins(keys, next(passwords, None))
