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
from shell.bridge import Bridge, Policy
from shell.dispatch import Answer, ReadOnly, check_situation, dispatch
from shell.syntax.completion import beginning, fitting
from shell.syntax.declaration import (
    IN_COMMAND,
    Again,
    Situation,
    Table,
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
from sim.players.logins import Caller, Role

_OFFICE_TABLES = {Role.SYSOP: sysop_command, Role.COORDINATOR: coordinator_command}


def table_for(caller: Caller | None) -> Table:
    if caller is None:
        return operator_command
    return _OFFICE_TABLES.get(caller.office.role, command) if caller.office else command


class Request(Struct, frozen=True):
    caller: Caller | None
    """None is the operator."""

    def serve(self, bridge: Bridge) -> object:
        raise NotImplementedError


def serve(policy: Policy, universe: Universe, request: Request) -> object:
    return request.serve(Bridge(universe, policy, request.caller))


class Run(Request, frozen=True):
    call: Invocation

    def serve(self, bridge: Bridge) -> Answer | Again[Any]:
        return dispatch(bridge, table_for(self.caller).commands[self.call.command], self.call)


class ReadPart(Request, frozen=True):
    """Read the next part of a long list, where it needs the scheduler's caches."""

    read: Callable[[], object]

    def serve(self, bridge: Bridge) -> object:
        return self.read()


class Admit(Request, frozen=True):
    """Refuse now, before slow work is done for it, a change that this caller cannot make."""

    command: str

    def serve(self, bridge: Bridge) -> None:
        check_situation(bridge, table_for(self.caller).commands[self.command])
        if bridge.leaves_no_trace:
            raise ReadOnly


class Suggest(Request, frozen=True):
    command: str
    parameter: str
    partial: str = ""
    """What is typed of it, so that only what fits is sent back."""

    def serve(self, bridge: Bridge) -> list[Suggestion]:
        declared = table_for(self.caller).commands[self.command]
        suggest = next(p.kind.suggest for p in declared.parameters if p.name == self.parameter)
        assert suggest
        with suppress(Refusal):
            check_situation(bridge, declared)
            completing = Completing(bridge.universe, bridge.policy, bridge.caller)
            completing.beginning = beginning(self.partial)
            return fitting(self.partial, suggest(completing))
        return []


class ShipGlance(Struct, frozen=True):
    name: str
    phase: Phase
    system: str | None
    destination: str | None
    """None with a time of arrival means that the ship only refines where it is docked."""
    arrives_at: Seconds | None
    held: bool
    peril: Peril
    cash: Credits
    turn_ends_at: Seconds | None = None
    """In a fight."""
    alongside: str | None = None
    """The other vessel, in a peaceful encounter that the captain sought."""


class Glance(Struct, frozen=True):
    """What a session needs to prompt, complete and lay out."""

    situation: Situation = Situation.GUEST
    player_id: int | None = None
    name: str = "guest"
    preferences: Preferences = Preferences()
    ship: ShipGlance | None = None


class Look(Request, frozen=True):
    def serve(self, bridge: Bridge) -> Glance:
        if bridge.situation is Situation.GUEST:
            return Glance(name=login_name(bridge.office)) if bridge.office else Glance()
        player, seen = bridge.player, None
        if bridge.situation in IN_COMMAND:
            ship, plan = bridge.ship, bridge.plan
            stays = ship.phase is Phase.DOCKED and plan.cursor + 1 == len(filed(plan).steps)
            seen = ShipGlance(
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
                turn_ends_at=Fight.get_by_id(not_null(bridge.captain.fight_id)).due
                if ship.peril is Peril.COMBAT
                else None,
                alongside=met.vessel if (met := alerts.alongside(ship)) else None,
            )
        return Glance(bridge.situation, player.id, player.name, player.preferences, seen)


class Recall(Request, frozen=True):
    """The stored history, and whether there are notices to catch up on."""

    def serve(self, bridge: Bridge) -> tuple[tuple[str, ...], bool]:
        if bridge.situation is Situation.GUEST:
            return (), False
        player = bridge.player
        return history.history_of(player.id), player.notices > player.notices_seen


class Remember(Request, frozen=True):
    lines: tuple[str, ...]
    notices_seen: int

    def serve(self, bridge: Bridge) -> None:
        if bridge.situation is Situation.GUEST or bridge.leaves_no_trace:
            return
        if self.lines:
            history.extend(bridge.player.id, self.lines)
        if self.notices_seen > bridge.player.notices_seen:
            bridge.player.notices_seen = self.notices_seen


class Logins(Struct, frozen=True):
    """The ways into one registered name."""

    keys: frozenset[str]
    password: tuple[str, str] | None
    """Its token and its hash."""


class FindLogins(Request, frozen=True):
    name: str

    def serve(self, bridge: Bridge) -> Logins | None:
        player = player_named(logins.fold(self.name))
        if player is None:
            return None
        held = credentials_of(player.id)
        keys = frozenset(each.fingerprint for each in held if each.kind is CredentialKind.KEY)
        passwords = ((each.fingerprint, each.password_hash) for each in held if each.password_hash)
        return Logins(keys, next(passwords, None))
