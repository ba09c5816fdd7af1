"""One SSH channel: a terminal gets the shell, and anything else a command or a batch."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

import asyncssh

from server.ssh import transport
from shell.console.detect import clamp_size, detect_display
from shell.console.encoding import encode
from shell.display import Display
from shell.screen.page import wrapped
from shell.session.batch import Batch, is_batch
from shell.session.lines import Lines
from shell.session.prompt import Prompt
from shell.session.replies import OUR_FAULT, REFUSED
from shell.session.session import Session
from sim.core.scheduler import fault

MAX_OUTPUT_BACKLOG = 64 * 1024
"""Bytes queued for a client before its session waits for it."""
CLOSE_CHECK_SECONDS = 0.5
CUT_OFF = 255
"""The exit status that ssh gives a lost connection: the last command may or may not have run."""
_CTRL_C, _CTRL_D = b"\x03", b"\x04"


class Channel(asyncssh.SSHServerSession[bytes]):
    """Carries bytes between an SSH channel and the prompt or batch that runs on it."""

    def __init__(
        self,
        session: Session,
        flowing: asyncio.Event,
        closed: Callable[[Channel], None],
    ) -> None:
        """Make a channel. `flowing` is set while the connection's socket takes output."""
        self._session = session
        self._flowing = flowing
        self._closed = closed
        self._request: str | None = None
        self._input: Lines | Prompt | None = None
        self._task: asyncio.Task[None] | None = None
        self._writable = asyncio.Event()
        self._writable.set()
        self._open = True
        self._raw_terminal = False
        self._close_check: asyncio.TimerHandle | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan
        transport.skip_packet_log(chan)
        chan.set_write_buffer_limits(MAX_OUTPUT_BACKLOG)

    def shell_requested(self) -> bool:
        return self._task is None

    def exec_requested(self, command: str) -> bool:
        self._request = command if command.strip() else None
        return self._task is None

    def session_started(self) -> None:
        request, term = self._request, self._channel.get_terminal_type()
        work: Coroutine[Any, Any, int]
        if term is not None and not is_batch(request or ""):
            self._input = Prompt(self._session, self, self._detected(term))
            work = self._input.run(request)
        elif request is None or is_batch(request):
            self._raw_terminal = term is not None
            self._input = Lines(self)
            work = Batch(self._session, self).run_lines(request or "batch", self._input)
        else:
            work = Batch(self._session, self).run_one(request)
        self._start(work)

    def _detected(self, term: str) -> Display:
        columns, rows, _, _ = self._channel.get_terminal_size()
        return detect_display(term, columns, rows, self._channel.get_extra_info("client_version"))

    def _start(self, work: Coroutine[Any, Any, int]) -> None:
        self._task = asyncio.create_task(self._serve(work))
        self._session.open(self._end)
        # A channel that closes before the task starts would otherwise leave `work` unawaited.
        self._task.add_done_callback(lambda _: work.close())

    async def _serve(self, work: Coroutine[Any, Any, int]) -> None:
        try:
            status = await work
        except Exception:
            reference = fault("a session").facts["reference"]
            self.write_error(f"\r\nA fault of ours ended this session ({reference}).\r\n".encode())
            status = OUR_FAULT
        self._exit(status)

    async def stop(self, reason: str) -> None:
        if self._task:
            self._end(reason)
            await self._channel.wait_closed()

    async def recheck(self) -> None:
        """End the session if whoever it is for has been shut out."""
        if self._task and self._open:
            await self._session.check()

    def _end(self, reason: str) -> None:
        """Abandon the session, and leave the terminal as we found it."""
        if self._task is None:
            return
        self._task.cancel()
        if isinstance(self._input, Prompt):
            self._say_last(self._input, reason)
        else:
            self.write_error(f"{reason}\n".encode())
        self._exit(CUT_OFF)

    def _say_last(self, prompt: Prompt, text: str) -> None:
        prompt.console.close()
        display = prompt.console.display
        self.write(encode("\r\n".join([*wrapped(text, display.width), ""]), display.charset))

    def _exit(self, status: int) -> None:
        self._input = None
        if self._open:
            self._open = False
            self._channel.exit(status)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if isinstance(self._input, Prompt):
            self._input.console.feed(data)
        elif self._input and self._raw_terminal:
            self._type_into_batch(self._input, data)
        elif self._input:
            self._input.feed(data)

    def _type_into_batch(self, lines: Lines, data: bytes) -> None:
        """Feed a batch from a raw terminal, which sends Ctrl-C and Ctrl-D as plain keys."""
        if _CTRL_C in data and self._task:
            self._task.cancel()
            self.write_error(b"Cancelled.\n")
            self._exit(REFUSED)
            return
        typed, ended, _ = data.partition(_CTRL_D)
        lines.feed(typed)
        if ended:
            lines.feed_eof()

    def eof_received(self) -> bool:
        if isinstance(self._input, Prompt):
            self._input.console.feed_eof()
        elif self._input:
            self._input.feed_eof()
        return True  # output carries on

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if isinstance(self._input, Prompt):
            self._input.resize(*clamp_size(width, height))

    def connection_lost(self, exc: Exception | None) -> None:
        self._open, self._input = False, None
        if self._task:
            self._task.cancel()
            # A cancelled task keeps its frames, and with them whole answers. They refer back to
            # this channel, so they would stay until a full collection, which is rare.
            self._task = None
        self._stop_checking()
        self._session.close()
        self._closed(self)

    def pause_writing(self) -> None:
        self._writable.clear()

    def resume_writing(self) -> None:
        self._writable.set()

    def write(self, data: bytes) -> None:
        self._write(data, None)

    def write_error(self, data: bytes) -> None:
        self._write(data, asyncssh.EXTENDED_DATA_STDERR)

    def _write(self, data: bytes, datatype: int | None) -> None:
        if self._open and not self._channel.is_closing():
            self._channel.write(
                data.replace(b"\n", b"\r\n") if self._raw_terminal else data, datatype
            )

    async def drain(self) -> None:
        await self._writable.wait()
        # What was held back goes first, and may fill the socket again before we wake.
        while not self._flowing.is_set():
            await self._flowing.wait()

    async def take_turn(self) -> None:
        await self._session.take_turn()

    def pause_input(self) -> None:
        if self._open:
            self._channel.pause_reading()
            self._check_for_close()

    def resume_input(self) -> None:
        self._stop_checking()
        if self._open:
            self._channel.resume_reading()

    def _check_for_close(self) -> None:
        """Poll for a close while input is paused.

        asyncssh reports a close only after the input before it, which we may never read.
        """
        self._stop_checking()
        if not self._channel.is_closing():
            loop = asyncio.get_running_loop()
            self._close_check = loop.call_later(CLOSE_CHECK_SECONDS, self._check_for_close)
        else:
            self._channel.close()

    def _stop_checking(self) -> None:
        if self._close_check:
            self._close_check.cancel()
            self._close_check = None
