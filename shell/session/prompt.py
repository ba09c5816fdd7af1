"""The shell, for a person at a terminal."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Awaitable, Sequence

from msgspec.structs import replace

from models.players import Preferences
from models.ships import Peril, Phase
from shell.commands.events.events import show_line
from shell.console.console import Candidate, Console, Interrupted
from shell.console.text import width_of
from shell.display import Charset, Display, Wire
from shell.screen.figures import Calendar, money, span
from shell.screen.page import Page
from shell.session.dialogues import DIALOGUES
from shell.session.replies import DONE, REFUSED, Reply
from shell.session.requests import LoadHistory, PromptState, SaveHistory, ShipSummary, Suggest
from shell.session.session import Session
from shell.syntax import completion, parser
from shell.syntax.declaration import IN_COMMAND, Command, Situation, command
from shell.syntax.parser import Invocation, Token
from shell.views.farewell import Farewell
from shell.views.status import whereabouts
from shell.wording.digest import lines_in_order
from sim.core.facts import Refusal
from sim.core.units import Seconds
from sim.core.universe import Posted

SAVE_HISTORY_EVERY = 30
"""Real seconds. Storing each line as it is typed would make every command a write."""
MOST_UNSAVED_LINES = 200
_NOT_ASCII = re.compile(r"[^\n -~]+")
_BUILT_IN_ALIASES = {"exit": "quit", "logout": "quit"}
_URGENT = {Situation.ENGAGED: "encounter", Situation.FIGHTING: "combat", Situation.LOST: "loss"}
"""What a captain who connects is shown first, in place of their status."""


class Prompt:
    """Reads lines from a terminal, runs them, and shows their replies and any notices."""

    def __init__(self, session: Session, wire: Wire, detected: Display) -> None:
        self.console = Console(wire, detected, self._complete)
        self._session = session
        self._detected = detected
        self._preferences = Preferences()
        self._shown = PromptState()
        self._unsaved: list[str] = []
        self._saved_at = time.monotonic()
        self._notices_seen = 0
        self._arrived: list[Posted] = []
        self._earliest_waiting: Posted | None = None
        self._refreshing = self._following = False
        self._tick: asyncio.TimerHandle | None = None

    def resize(self, columns: int, rows: int) -> None:
        self._detected = replace(self._detected, columns=columns, rows=rows)
        self._apply_preferences()

    async def run(self, only: str | None = None) -> int:
        """Run the shell, or one command that may ask questions. Returns the exit status."""
        session = self._session
        try:
            await session.refresh()
            self._update()
            if only is not None:
                reply = await self._run_line(only)
                return reply.status if reply else REFUSED
            session.on_wake = self._woken
            await self._greet()
            while (line := await self.console.read_line(self._prompt())) is not None:
                reply = await self._run_line(line) if line.strip()[:1] not in ("", "#") else None
                if reply and reply.answer and isinstance(reply.answer.result, Farewell):
                    break
            return DONE
        finally:
            if self._tick:
                self._tick.cancel()
            if self.console.notices_waiting:
                self._notices_seen = 0  # the next login's digest has them
            self._save()
            self.console.close()

    def _page(self) -> Page:
        return Page(self.console.display, self._session.calendar)

    def _prompt(self) -> str:
        prompt_state = self._session.prompt_state
        return f"{prompt_state.ship.name if prompt_state.ship else prompt_state.name}> "

    async def _greet(self) -> None:
        session, page = self._session, self._page()
        recalled = (await session.ask(LoadHistory(session.caller))).answer
        history, news = recalled if isinstance(recalled, tuple) else ((), False)
        self.console.load_history(history)
        situation = session.prompt_state.situation
        if session.table is not command:
            page.say("Type help for the commands of this login. Tab completes.")
        elif situation not in IN_COMMAND:
            page.heading("Cepheus Shell")
            page.say("Trade among the near stars, where no news outruns the ships that carry it.")
            if session.scheduler_client.options.practice:
                page.say("This is practice: nothing is kept, and wait skips ahead.")
            if situation is Situation.GUEST:
                page.say("The name you connected with is free. Tab completes, and help explains.")
            page.next("register" if situation is Situation.GUEST else "captain create")
        status, ship = self._page(), session.prompt_state.ship
        urgent = None if ship and ship.alongside else _URGENT.get(situation)
        if situation in IN_COMMAND:
            opening = Invocation(urgent or "status", {})
            (await session.run(opening, self._show)).show_result(status)
        if news:
            # The digest takes what is left of one screen.
            page.rows -= len(status.lines) + 1
            (await session.run(Invocation("digest", {}), self._show)).show_result(page)
        first, second = (status, page) if urgent else (page, status)
        if news:
            first.blank()
        await self.console.show(first.lines + second.lines)

    async def _run_line(self, line: str) -> Reply | None:
        session = self._session
        await session.take_turn()
        try:
            try:
                call = await self._parse(line)
            except Refusal as refusal:
                reply = session.refuse(refusal, parser.wants_json(line))
            else:
                if self._notices_seen:
                    self._save()  # or `digest` would repeat what was just shown
                self._following = "follow" in call.arguments
                reply = await session.run(call, self._show, self._pause)
                if reply.unconfirmed and not call.json:
                    reply = await self._confirm(call, reply)
        except Interrupted:
            await self.console.show(["Cancelled."])
            return None
        finally:
            self._following = False
        self._update()
        if reply.rest:
            return await self._show_long(reply, reply.rest)
        await self._show(reply)
        return reply

    async def _parse(self, line: str) -> Invocation:
        session = self._session
        tokens = parser.tokenize(line) or [Token("help")]
        aliases = session.prompt_state.preferences.aliases
        first = tokens[0].text.lower()
        if expansion := aliases.get(first) or _BUILT_IN_ALIASES.get(first):
            tokens = parser.tokenize(expansion) + tokens[1:]
        try:
            call = parser.parse(session.table, tokens)
        except Refusal:
            found = parser.named(session.table, tokens)
            # A line that was not understood is never stored: it may be a mistyped secret.
            if not (found and found.secrets):
                self.console.remember(line)
            if not (found and found.secrets and self._wants_dialogue(found.name, tokens)):
                raise
            return await self._run_dialogue(found.name, tokens)
        if not self._holds_secret(call):
            self._remember(line)
        if self._wants_dialogue(call.command, tokens):
            return await self._run_dialogue(call.command, tokens)
        return call

    def _holds_secret(self, call: Invocation) -> bool:
        table = self._session.table
        named: Command | None = table.commands[call.command]
        # Such an alias will be refused, but its line holds the secret all the same.
        if call.command == "alias" and (words := call.arguments.get("line", "").split()):
            named = parser.named(table, [Token(word) for word in words])
        return bool(named and named.secrets)

    def _wants_dialogue(self, name: str, tokens: Sequence[Token]) -> bool:
        if name not in DIALOGUES or len(tokens) != len(name.split()):
            return False
        return self._session.prompt_state.situation in self._session.table.commands[name].when

    async def _run_dialogue(self, name: str, tokens: list[Token]) -> Invocation:
        return parser.parse(self._session.table, tokens + await DIALOGUES[name](self.console))

    async def _confirm(self, call: Invocation, asked: Reply) -> Reply:
        assert asked.refusal
        page = self._page()
        asked.show_result(page)
        await self.console.show(page.lines)
        if (await self.console.ask("Go ahead? [y/N] ")).strip().lower() not in ("y", "yes"):
            raise Interrupted
        # Only what was just shown may be committed.
        call = replace(call, yes=True, revision=asked.refusal.facts["revision"])
        return replace(await self._session.run(call, self._show), previewed=True)

    async def _show(self, reply: Reply) -> None:
        # What a command set off, such as an ambush on undocking, is told after its reply.
        caused = self._earliest_waiting in self._session.caused_notices
        await self.console.show(self._lines_of(reply), before_notices=caused)

    async def _show_long(self, reply: Reply, rest: AsyncIterator[Reply]) -> Reply | None:
        """Show a long list as it is read, and return its last reply unless it was stopped."""

        async def parts() -> AsyncIterator[list[str]]:
            nonlocal reply
            yield self._lines_of(reply)
            async for reply in rest:
                yield self._lines_of(reply)

        try:
            await self.console.show_parts(parts(), one_line=reply.json)
        except Interrupted:
            await self.console.show(["Cancelled."])
        return reply if reply.ends else None

    def _lines_of(self, reply: Reply) -> list[str]:
        page = self._page()
        if reply.json:
            # Escaped to ASCII, so that no character set can alter it.
            text = reply.envelope(page.calendar).decode()
            return [_NOT_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], text)]
        reply.show_result(page)
        reply.show_refusal(page)
        return page.lines

    async def _pause(self, pause: Awaitable[None], expected: Seconds | None) -> None:
        scheduler_client = self._session.scheduler_client

        def progress() -> str:
            left = None if expected is None else scheduler_client.real_seconds_until(expected)
            return f"Waiting{'' if left is None else f', about {span(left)}'}. Ctrl-C stops."

        await self.console.interruptible(
            pause, None if scheduler_client.options.practice else progress
        )

    async def _complete(self, text: str) -> Sequence[Candidate]:
        session, prompt_state = self._session, self._session.prompt_state
        aliases = prompt_state.preferences.aliases
        slot = completion.slot_at(session.table, text, prompt_state.situation, aliases)
        if slot.command is None or slot.parameter is None:
            return completion.candidates(slot, slot.fixed)
        request = Suggest(session.caller, slot.command.name, slot.parameter.name, slot.partial)
        live = (await session.ask(request)).answer
        return completion.candidates(slot, live if isinstance(live, list) else [])

    def _remember(self, line: str) -> None:
        self.console.remember(line)
        self._unsaved.append(line.strip())
        del self._unsaved[:-MOST_UNSAVED_LINES]
        if time.monotonic() > self._saved_at + SAVE_HISTORY_EVERY:
            self._save()

    def _save(self) -> None:
        session = self._session
        if self._unsaved or self._notices_seen:
            lines, seen = tuple(self._unsaved), self._notices_seen
            session.send(SaveHistory(session.caller, lines, seen))
        self._unsaved, self._notices_seen, self._saved_at = [], 0, time.monotonic()

    def _woken(self, notice: Posted | None) -> None:
        # A stream of events shows each one itself.
        if notice is not None and not self._following:
            if not self._arrived:
                asyncio.get_running_loop().call_soon(self._show_notices)
            self._arrived.append(notice)
        if not self._refreshing:
            self._refreshing = True
            self._session.refresh_later(self._refreshed)

    def _show_notices(self) -> None:
        """Show the notices of one commit together, since each lot of a load is paid separately."""
        page, arrived, self._arrived = self._page(), self._arrived, []
        for line in lines_in_order([notice.report for notice in arrived], page.calendar):
            show_line(page, line)
        if not self.console.notices_waiting:
            self._earliest_waiting = arrived[0]
        self.console.notice(page.lines)
        # Radio has no cursor.
        self._notices_seen = max(self._notices_seen, *(notice.cursor for notice in arrived))

    def _refreshed(self) -> None:
        self._refreshing = False
        self._update()

    def _update(self) -> None:
        prompt_state = self._session.prompt_state
        if prompt_state.preferences != self._preferences:
            self._preferences = prompt_state.preferences
            self._apply_preferences()
        if prompt_state != self._shown:
            self._shown = prompt_state
            self.console.set_prompt(self._prompt())
            self._set_status()

    def _apply_preferences(self) -> None:
        found, chosen = self._detected, self._preferences
        self.console.display = replace(
            found,
            columns=chosen.columns or found.columns,
            charset=Charset(chosen.charset or found.charset),
            colour=found.colour if chosen.colour is None else chosen.colour,
            cursor=found.cursor if chosen.cursor is None else chosen.cursor,
            pager=chosen.pager,
            status_line=chosen.status_line,
        )
        self._set_status()

    def _set_status(self) -> None:
        """Set the status line. One with a time in it is worked out again for each prompt."""
        ship = self._shown.ship
        timed = ship and (ship.arrives_at is not None or ship.turn_ends_at is not None)
        self.console.set_status(self._status_line if timed else self._status_line())

    def _status_line(self) -> str:
        ship = self._shown.ship
        if ship is None:
            return ""
        left = ship.turn_ends_at and self._session.scheduler_client.real_seconds_until(
            ship.turn_ends_at
        )
        if left and self._tick is None:
            self._tick = asyncio.get_running_loop().call_later(left % 1 + 0.01, self._count_down)
        return status_line(ship, self._session.calendar, self.console.display.width, left)

    def _count_down(self) -> None:
        self._tick = None
        self.console.set_status(self._status_line)


def status_line(
    ship: ShipSummary, calendar: Calendar, width: int, turn_left: float | None = None
) -> str:
    """Return as many whole fields as fit, since a figure cut short would read as a smaller one."""
    cash, full = money(ship.cash), whereabouts(ship.phase, ship.system)
    brief = f"at {ship.system}" if ship.phase is Phase.DOCKED else full
    if turn_left is not None:
        brief = full = f"COMBAT, {span(turn_left)} left"
    elif ship.alongside:
        brief, full = "alongside", f"alongside {ship.alongside}"
    elif ship.peril is not Peril.NONE:
        brief = full = "command lost" if ship.peril is Peril.LOST else f"{ship.peril.upper()}"
    elif ship.arrives_at is not None:
        brief = f"to {ship.destination}" if ship.destination else f"refining at {ship.system}"
        full = f"{brief}, {calendar.moment(ship.arrives_at)}"
    elif ship.held:
        brief, full = "plan held", f"{full}, plan held"
    forms = f"{full} | {cash}", f"{brief} | {cash}", brief, cash
    return next((form for form in forms if width_of(form) <= width), "")
