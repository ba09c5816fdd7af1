"""The channels of a board's door: each is one caller, for whom the board vouches."""

import asyncio
from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from models.boards import Board
from models.players import Player
from models.polities import Polity
from server.door import protocol
from server.door.protocol import Call
from server.ssh.channel import CUT_OFF, Channel
from server.ssh.throttle import Throttle, Throttled
from shell.context import Context
from shell.dispatch import Answer
from shell.display import Charset
from shell.screen.figures import plural
from shell.screen.page import Page, Style
from shell.screen.result import Result
from shell.session.prompt import Prompt
from shell.session.replies import DONE, Reply
from shell.session.requests import Request
from shell.session.scheduler_client import SchedulerClient
from shell.session.session import Session, SessionHost
from shell.syntax.misuse import Misuse
from shell.wording.sentences import GAME_TIME, worded
from sim.core.facts import Refusal, Report
from sim.players import bbs, bbs_users, moderation
from sim.players.logins import BbsRole, Caller

BOARD_CHANNELS = bbs.MOST_NODES + 50
"""The most channels, or connections, that a board may hold, whether or not they play."""
NEW_CALLERS_AN_HOUR = 100
WARNING_MINUTES = (5, 1)
LAST_COMMAND_SECONDS = 5
TIME_UP = "Your time on this call is up. Your ship carries on without you."


@worded
class BadCall(Misuse):
    """This login is for the door program, and takes only its requests. Update cepheus-shell."""


@worded
class BoardFull(Refusal):
    """All {nodes} of this board's places in the game are in use. Please try again later."""

    nodes: int


@worded
class ManyNewcomers(Refusal):
    """This board has brought many new players lately. Try again in {retry_seconds}."""

    retry_seconds: int


class FindKey(Request, frozen=True):
    role: BbsRole
    tag: str

    def serve(self, context: Context) -> str | None:
        return bbs.key_of(self.role, self.tag)


class Checked(Result, frozen=True):
    tag: str
    name: str
    nodes: int
    player: str | None
    new: bool


class _Vouching(Request, frozen=True):
    call: Call | None

    def identity(self) -> tuple[str | None, str]:
        assert self.call
        user = self.call.user and bbs_users.clean_user(self.call.user)
        return user, bbs_users.clean_alias(self.call.alias)


class Check(_Vouching, frozen=True):
    """Find out whether a caller would be let in, and change nothing."""

    def serve(self, context: Context) -> Checked:
        assert context.bbs_login
        board, name, bbs_user = Board.get_by_id(context.bbs_login.tag), None, None
        if self.call:
            user, alias = self.identity()
            if bbs_user := bbs_users.find(board.id, user, alias):
                moderation.check_admitted(player := Player.get_by_id(bbs_user.id))
                name = player.name
            else:
                bbs_users.check_newcomer(context.options.registration)
                name = bbs_users.player_name(board.id, alias)
        title = Polity.get_by_id(board.polity_id).board
        return Checked(board.id, title, board.nodes, name, new=bool(name and not bbs_user))


class Enter(_Vouching, frozen=True):
    def serve(self, context: Context) -> Caller:
        assert context.bbs_login
        board = Board.get_by_id(context.bbs_login.tag)
        bbs_user = bbs_users.find(board.id, *self.identity()) or bbs_users.create(
            board, *self.identity()
        )
        return bbs_users.caller_for(bbs_user, context.bbs_login)


class Gateway:
    """What the doors of one server share. Their limits are by board, never by address."""

    def __init__(self, scheduler_client: SchedulerClient) -> None:
        self.scheduler_client = scheduler_client
        self.playing: Counter[str] = Counter()
        self.newcomers = Throttle(NEW_CALLERS_AN_HOUR)


class DoorChannel(Channel):
    def __init__(
        self,
        gateway: Gateway,
        door: Caller,
        connection: SessionHost,
        flowing: asyncio.Event,
        closed: Callable[[Channel], None],
    ) -> None:
        super().__init__(Session(gateway.scheduler_client, door), flowing, closed)
        assert door.bbs_login
        self._gateway, self._door, self._tag = gateway, door, door.bbs_login.tag
        self._connection = connection
        self._early: bytearray | None = bytearray()
        """What was typed before the caller was let in."""
        self._early_eof = self._time_up = False

    def session_started(self) -> None:
        self._start(self._answer())

    async def _answer(self) -> int:
        verb, _, packed = (self._request or "").partition(" ")
        try:
            call = protocol.unpack(packed) if packed else None
        except ValueError:
            verb, call = "", None
        plays = verb == protocol.PLAY and self._channel.get_terminal_type() is not None
        if not (verb == protocol.CHECK or (plays and call)):
            return self._refuse(BadCall().report())
        outcome = await self._session.ask(Check(self._door, call))
        if outcome.refusal:
            return self._refuse(outcome.refusal)
        checked = outcome.answer
        assert isinstance(checked, Checked)
        if not (plays and call):
            self.write(Reply(None, Answer(checked, 0)).envelope(GAME_TIME) + b"\n")
            return DONE
        playing = self._gateway.playing
        if playing[self._tag] >= checked.nodes:
            return self._refuse(BoardFull(checked.nodes).report())
        playing[self._tag] += 1
        try:
            return await self._admit(call, checked.new)
        finally:
            playing[self._tag] -= 1

    def _refuse(self, refusal: Report) -> int:
        reply = Reply(None, refusal=refusal)
        self.write_error(reply.envelope(GAME_TIME) + b"\n")
        return reply.status

    async def _admit(self, call: Call, new: bool) -> int:
        scheduler_client = self._gateway.scheduler_client
        try:
            self._gateway.newcomers.spend(self._tag if new else None)
        except Throttled as throttled:
            return self._refuse(ManyNewcomers(throttled.retry_seconds).report())
        outcome = await self._session.ask(Enter(self._door, call))
        if outcome.refusal:
            return self._refuse(outcome.refusal)
        caller = outcome.answer
        assert isinstance(caller, Caller)
        self._session.close()
        self._session = Session(scheduler_client, caller, self._connection)
        self._session.open(self._end)
        display = self._detected("ansi" if call.ansi else "dumb")
        display = replace(display, charset=Charset(call.charset), bbs_keys=call.syncterm)
        self._input = prompt = Prompt(self._session, self, display)
        early, self._early = bytes(self._early or b""), None
        prompt.console.feed(early)  # one packet, which is too little to pause the input again
        self.resume_input()
        if self._early_eof:
            prompt.console.feed_eof()
        timers = [] if call.seconds is None else self._keep_time(prompt, call.seconds)
        try:
            status = await prompt.run()
        finally:
            for timer in timers:
                timer.cancel()
        if not self._time_up:
            return status
        self._say_last(prompt, TIME_UP)
        return CUT_OFF

    def _keep_time(self, prompt: Prompt, seconds: int) -> list[asyncio.TimerHandle]:
        def warn(left: int) -> None:
            page = Page(prompt.console.display, GAME_TIME)
            told = plural(left // 60, "minute") if left >= 60 else "less than a minute"
            page.say(f"You have {told} left on this call.", Style.WARNING)
            prompt.console.notice(page.lines)

        def end_input() -> None:
            """Let the running command finish and be shown, and begin no other."""
            self._time_up = True
            prompt.console.end_input()

        later = asyncio.get_running_loop().call_later
        lefts = {min(seconds, minutes * 60) for minutes in WARNING_MINUTES}
        return [
            *(later(seconds - left, warn, left) for left in lefts),
            later(seconds, end_input),
            later(seconds + LAST_COMMAND_SECONDS, self._end, TIME_UP),
        ]

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._early is None:
            super().data_received(data, datatype)
        else:
            self._early += data
            self.pause_input()

    def eof_received(self) -> bool:
        self._early_eof = True
        return super().eof_received()
