"""Running commands for one channel, the same way for the prompt and for a batch."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, Protocol

from msgspec.structs import replace

from shell.dispatch import Answer, State
from shell.screen import rows
from shell.screen.figures import Calendar
from shell.session import long_lists
from shell.session.replies import Reply, reply_to
from shell.session.requests import (
    CheckAllowed,
    GetPromptState,
    PromptState,
    ReadPart,
    Request,
    Run,
    table_for,
)
from shell.session.scheduler_client import SchedulerClient
from shell.syntax.declaration import Command, ListPart, RunAgain
from shell.syntax.parser import Invocation
from shell.wording.sentences import sentence, worded
from sim.core.facts import Refusal
from sim.core.scheduler import Finished, Outcome
from sim.core.units import Seconds
from sim.core.universe import Posted
from sim.players.bbs import SHUT_OUT
from sim.players.logins import Caller, fold

type Emit = Callable[[Reply], Awaitable[None]]
type Pause = Callable[[Awaitable[None], Seconds | None], Awaitable[None]]
"""A function that awaits a pause in a command, given the game second when it should be over."""


@worded
class Timeout(Refusal):
    """The timeout of {timeout_seconds} ran out. Wait again, or see: status"""

    timeout_seconds: int
    ready_at: Seconds | None


class SessionHost(Protocol):
    """The connection that a channel came in by."""

    @property
    def source(self) -> str | None:
        """The name under which its address is counted, or None if it is exempt."""

    def spend(self, command: str) -> None:
        """Count a costly command against its address. This may refuse it."""

    def password_sent(self, password_hash: str) -> None:
        """Note that a command to set this password was queued, though it may be refused."""


async def _plain_pause(pause: Awaitable[None], expected: Seconds | None) -> None:
    await pause


class Session:
    """Sends one channel's commands to the scheduler, and turns the outcomes into replies."""

    def __init__(
        self,
        scheduler_client: SchedulerClient,
        caller: Caller | None,
        host: SessionHost | None = None,
    ) -> None:
        self.scheduler_client = scheduler_client
        self.caller = caller
        self.table = table_for(caller)
        self.prompt_state = PromptState()
        self.caused_notices: Sequence[Posted] = ()
        """The notices that the latest command caused."""
        self.on_wake: Callable[[Posted | None], None] | None = None
        self._end: Callable[[str], None] | None = None
        self._used_at = time.monotonic()
        self._host = host
        self._get_prompt_state = GetPromptState(caller)
        self._woken = asyncio.Event()
        self._watching: int | None = None
        self._turns = scheduler_client.owners.turns_of(caller, host.source if host else None)

    @property
    def calendar(self) -> Calendar:
        return self.scheduler_client.calendar(self.prompt_state.preferences.timezone)

    def open(self, end: Callable[[str], None]) -> None:
        """Register the session. `end` is called with a reason if the server must close it."""
        self._end = end
        self.scheduler_client.sessions.add(self)

    def close(self) -> None:
        self.on_wake = self._end = None
        self.scheduler_client.sessions.discard(self)
        self._watch(None)

    def take_turn(self) -> Awaitable[None]:
        """Wait behind the player's other channels. Await it before any work on the event loop."""
        return self._turns.take(self)

    def send(self, request: Request) -> asyncio.Future[Finished]:
        """Queue a request, as part of the player's share of the scheduler."""
        return self.scheduler_client.send([request], owner=self._turns.owner)

    async def ask(self, request: Request) -> Outcome:
        outcome = (await self.send(request)).outcomes[0]
        await self.take_turn()
        return outcome

    def suspended(self, player_id: int) -> None:
        if self._watching in (None, player_id):
            asked = self.send(self._get_prompt_state)
            asked.add_done_callback(lambda _: self._end_if_suspended(asked.result().outcomes[0]))

    def end_if_idle(self, cutoff: float, reason: str) -> None:
        if self._end and self._used_at < cutoff:
            self._end(reason)

    def _end_if_suspended(self, outcome: Outcome) -> None:
        if self._end and outcome.refusal and outcome.refusal.code in SHUT_OUT:
            self._end(sentence(outcome.refusal))

    def wake(self, notice: Posted | None) -> None:
        self._woken.set()
        if self.on_wake:
            self.on_wake(notice)

    def command(self, call: Invocation) -> Command:
        return self.table.commands[call.command]

    def refuse(self, refusal: Refusal, json: bool) -> Reply:
        return Reply(self.scheduler_client.now, refusal=refusal.report(), json=json)

    async def refresh(self) -> None:
        outcome = await self.ask(self._get_prompt_state)
        self._set_prompt_state(outcome.answer)
        self._end_if_suspended(outcome)

    async def check(self) -> None:
        """End the channel if its caller has been shut out."""
        self._end_if_suspended(await self.ask(self._get_prompt_state))

    def refresh_later(self, then: Callable[[], None]) -> None:
        """Fetch the prompt's state in the background, and call `then` when it has come."""

        def arrived(future: asyncio.Future[Finished]) -> None:
            if self.on_wake:  # still open
                self._set_prompt_state(future.result().outcomes[0].answer)
                then()

        self.send(self._get_prompt_state).add_done_callback(arrived)

    async def run_slice(self, calls: Sequence[Invocation], keep_going: bool) -> Iterator[Reply]:
        """Run commands that are not `runs_alone`. There may be fewer replies than calls."""
        outcomes = await self._send(calls, keep_going)
        return map(self._reply, calls, outcomes, strict=False)

    async def run(self, call: Invocation, emit: Emit, pause: Pause = _plain_pause) -> Reply:
        """Run any one command to its end. A stream's results go to `emit` on the way."""
        command = self.command(call)
        if not command.runs_alone:
            return self._reply(call, (await self._send([call]))[0])
        try:
            if command.hardened:
                return await self._run_with_secrets(command, call)
            call = await self._prepared(command, call)
        except Refusal as refusal:
            return self.refuse(refusal, call.json)
        if command.on_snapshot:
            async with self._reading_snapshot():
                outcome = await self.scheduler_client.ask_on_snapshot(Run(self.caller, call))
            return await self._reply_in_parts(call, outcome)
        began, sent = asyncio.get_running_loop().time(), 0
        while True:
            self._woken.clear()
            outcome = (await self._send([call]))[0]
            again = outcome.answer
            if not isinstance(again, RunAgain):
                return await self._reply_in_parts(call, outcome)
            for result in again.results:
                if rows.matches_row(result, call.where):
                    reply = Reply(outcome.time, Answer(result, outcome.time), json=call.json)
                    if (sent := sent + 1) == again.most_results:
                        return reply
                    await emit(reply)
                await self.take_turn()
            call = replace(call, arguments=call.arguments | again.arguments)
            if again.snapshot_reads:
                for name, read in again.snapshot_reads.items():
                    if (outcome := await self._read_on_snapshot(read)).refusal:
                        return self._reply(call, outcome)
                    call.arguments[name] = outcome.answer
                continue
            self._used_at = math.inf  # waiting is not idling
            try:
                async with asyncio.timeout_at(again.timeout and began + again.timeout):
                    await pause(
                        self.scheduler_client.sleep(self._woken, again.until), again.expected
                    )
            except TimeoutError:
                return self.refuse(Timeout(int(again.timeout or 0), again.expected), call.json)
            finally:
                self._used_at = time.monotonic()

    async def _reply_in_parts(self, call: Invocation, outcome: Outcome) -> Reply:
        reply = self._reply(call, outcome)
        if reply.answer and reply.answer.part:
            return await long_lists.with_rest(reply, call, self._read_next)
        return reply

    async def _read_next(self, part: ListPart[Any]) -> Outcome:
        assert part.read_next
        self._used_at = time.monotonic()
        if part.uses_caches:
            return await self.ask(ReadPart(self.caller, part.read_next))
        return await self._read_on_snapshot(part.read_next)

    async def _read_on_snapshot(self, read: Callable[[], object]) -> Outcome:
        async with self._reading_snapshot():
            return await self.scheduler_client.read_on_snapshot(read)

    def _reading_snapshot(self) -> AbstractAsyncContextManager[None]:
        """Return a lock that gives a player one thread at a time. The operator never waits."""
        return self._turns.snapshot if self.caller else nullcontext()

    async def _prepared(self, command: Command, call: Invocation) -> Invocation:
        """Count the command against its address, and add who is online if it asks for that."""
        if self._host:
            self._host.spend(command.name)
        if not command.wants_online:
            return call
        self._set_prompt_state((await self.ask(self._get_prompt_state)).answer)
        return replace(
            call,
            arguments=call.arguments | {"_online": tuple(self.scheduler_client.online.values())},
        )

    async def _run_with_secrets(self, command: Command, call: Invocation) -> Reply:
        """Hash a command's passwords, and run it. A call that cannot commit skips the hashing."""
        hardened = {parameter.name: "" for parameter in command.hardened}
        if not call.preview:
            if (admitted := await self.ask(CheckAllowed(self.caller, command.name))).refusal:
                return self._reply(call, admitted)
            call = await self._prepared(command, call)
            for parameter in command.hardened:
                secret = call.arguments[parameter.name]
                hardened[parameter.name] = await self._turns.run_hash(parameter.kind.harden, secret)
        call = replace(call, arguments=call.arguments | hardened)
        try:
            return self._reply(call, (await self._send([call]))[0])
        finally:  # the command runs even if its channel has closed
            if self._host and (password_hash := hardened.get("password")):
                self._host.password_sent(password_hash)

    async def _send(self, calls: Sequence[Invocation], keep_going: bool = False) -> list[Outcome]:
        self._used_at = time.monotonic()
        requests = [Run(self.caller, call) for call in calls]
        finished = await self.scheduler_client.send(
            requests, keep_going, self._get_prompt_state, self._turns.owner
        )
        self._set_prompt_state(finished.closing)
        self.caused_notices = finished.notices
        await self.take_turn()
        return finished.outcomes

    def _set_prompt_state(self, prompt_state: object) -> None:
        if isinstance(prompt_state, PromptState):
            self.prompt_state = prompt_state
            if prompt_state.player_id != self._watching:
                self._watch(prompt_state.player_id)

    def _watch(self, player_id: int | None) -> None:
        if self._watching is not None:
            self.scheduler_client.unwatch(self._watching, self)
        self._watching = player_id
        if player_id is not None:
            self.scheduler_client.watch(player_id, self.prompt_state.name, self)
            self._become_registered()
            # A notice may have gone by before we were listening.
            self._woken.set()

    def _become_registered(self) -> None:
        """Stop sharing turns with the guests from the same address."""
        assert self.caller
        self.scheduler_client.owners.registered.add(fold(self.caller.name))
        self._turns = self.scheduler_client.owners.turns_of(self.caller, None)

    def _reply(self, call: Invocation, outcome: Outcome) -> Reply:
        reply = reply_to(self.command(call), call, outcome)
        if reply.answer and reply.answer.state is State.COMMITTED and self._watching is not None:
            self.scheduler_client.wake_others(self._watching, self)
        return reply
