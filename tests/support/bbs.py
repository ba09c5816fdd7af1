"""A stand-in BBS: it writes drop files, and launches the real door on each kind of channel."""

import codecs
import fcntl
import json
import os
import pty
import re
import select
import shlex
import socket
import subprocess
import termios
import time
from pathlib import Path

import pyte

from tests.support.live import CEPHEUS, PATIENCE, Terminal, cepheus

SAMPLES = Path(__file__).parents[3] / "shared/bbs/dropfiles"
"""Drop files as real packages write them. They are not part of the project."""
EXPECTED = json.loads((SAMPLES / "expected.json").read_bytes()) if SAMPLES.is_dir() else {}
PASSWORD = "hunter2-secret"
CHANNELS = ("pty", "pipes", "socket", "telnet", "dial")
FORMATS = ("DOOR32.SYS", "DOOR.SYS", "DORINFO1.DEF", "CHAIN.TXT", "BBSDEV.DRP")


def drop_lines(name, *, alias="Tern", user=7, minutes=30, ansi=True, handle=-1):
    """Return a drop file's lines, blank except for those that its format fixes.

    DORINFO1.DEF has no user number, and BBSDEV.DRP has no time limit.
    """
    first, _, last = alias.partition(" ")
    seconds, flag = minutes * 60, int(ansi)
    count, lines = {
        "DOOR32.SYS": (11, {1: 2, 2: handle, 4: "Stand-in", 5: user, 6: "Real Name", 7: alias}
                       | {9: minutes, 10: flag}),
        "DOOR.SYS": (52, {1: "COM1:", 10: "Real Name", 14: PASSWORD, 18: seconds, 19: minutes}
                     | {20: "GR" if ansi else "NG", 21: 24, 26: user, 36: alias}),
        "DORINFO1.DEF": (12, {1: "Stand-in", 4: "COM1", 7: first, 8: last, 10: flag, 12: minutes}),
        "CHAIN.TXT": (30, {1: user, 2: alias, 3: "Real Name", 9: 80, 10: 24, 14: flag, 15: 1}
                      | {16: f"{seconds:10.2f}"}),
        "BBSDEV.DRP": (19, {1: "1.0", 2: "stdio", 4: alias, 5: user, 6: 80, 7: 24}
                       | {8: "NY"[flag], 12: "IBM437"}),
    }[name]  # fmt: skip
    return [str(lines.get(number, "")) for number in range(1, count + 1)]


def write_drop(folder, name="DOOR32.SYS", lines=None, **caller):
    text = "\r\n".join([*(lines or drop_lines(name, **caller)), ""])
    (folder / name).write_bytes(text.encode("utf-8" if name == "BBSDEV.DRP" else "cp437"))
    return folder / name


class Bbs:
    def __init__(self, server, tag, *options):
        self.server, self.tag, self.folder = server, tag, server.folder / f"bbs-{tag}"
        self.data = self.folder / "door"
        self.folder.mkdir()
        done = self.door("setup", f"127.0.0.1:{server.port}", tag, *options)
        assert done.returncode == 0, done
        self.printed = done.stdout

    def enrol(self):
        """Add this BBS to the server, with the command that the door's setup printed."""
        words = shlex.split(re.search(r"^ +(board add .*)", self.printed, re.MULTILINE)[1])
        status, answer = self.server.admin(*words)
        assert status == 0, answer
        return answer["data"]

    def door(self, *words):
        return cepheus("door", *words, "--data", self.data)

    def sysop(self, line):
        """Send a command as the sysop, by plain ssh, and return its JSON envelope."""
        key = self.server.folder / f"key-sysop-{self.tag}"
        if not key.exists():
            key.symlink_to(self.data / "sysop_key")
        answer = self.server.ssh(f"sysop+{self.tag}", f"{line} --json", key=f"sysop-{self.tag}")
        return json.loads(answer.stdout)

    def call(self, drop=None, channel="pipes", options=(), screen=None, **caller):
        """Launch the door for a caller, and return the caller's terminal."""
        drop = drop or write_drop(self.folder, **caller)
        command = [CEPHEUS, "door", "run", drop, "--data", self.data, *options]
        return launch(list(map(str, command)), channel, **screen or {})

    @property
    def log(self):
        return (self.data / "door.log").read_text()


def launch(command, channel, **screen):
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    if channel == "pty":  # cooked, as some boards leave it
        master, slave = pty.openpty()
        process = subprocess.Popen(
            command,
            **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        return Caller(process, master, os.dup(master), **screen)
    if channel == "pipes":
        (its_input, typed), (shown, its_output) = os.pipe(), os.pipe()
        process = subprocess.Popen(command, **quiet | {"stdin": its_input, "stdout": its_output})
        os.close(its_input)
        os.close(its_output)
        return Caller(process, shown, typed, **screen)
    if channel == "dial":
        with socket.create_server(("127.0.0.1", 0)) as listening:
            listening.settimeout(PATIENCE)
            dial = "--dial", str(listening.getsockname()[1])
            process = subprocess.Popen([*command, *dial], **quiet)
            ours = listening.accept()[0]
    else:
        ours, its = socket.socketpair()
        options = ["--handle", str(its.fileno())]
        if channel == "telnet":
            options.append("--telnet")
        with its:
            process = subprocess.Popen(command + options, pass_fds=[its.fileno()], **quiet)
    return on_socket(process, ours, telnet=channel == "telnet", **screen)


def on_socket(process, connection, **screen):
    return Caller(process, os.dup(connection.fileno()), connection.detach(), **screen)


class Caller(Terminal):
    """The caller's terminal, which answers a door's questions unless it is `mute`."""

    def __init__(
        self,
        process,
        shown,
        typed,
        *,
        columns=80,
        rows=24,
        charset="cp437",
        mute=False,
        telnet=False,
    ):
        self.process, self.raw, self._ends, self._telnet = process, b"", [shown, typed], telnet
        self.screen = pyte.Screen(columns, rows)
        if not mute:
            self.screen.write_process_input = self.paste
        self._stream = pyte.Stream(self.screen)
        self._charset, self._decoder = charset, codecs.getincrementaldecoder(charset)()

    def __exit__(self, *_):
        self.hang_up()
        if self.process:
            self.process.kill()
            self.process.communicate()

    def hang_up(self):
        while self._ends:
            os.close(self._ends.pop())

    def paste(self, text):
        data = text.encode(self._charset)
        if self._telnet:  # Escape 0xFF, and send Enter as a telnet command and then CR NUL.
            data = data.replace(b"\xff", b"\xff\xff").replace(b"\r", b"\xff\xfd\x01\r\0")
        self.send(data)

    def send(self, data):
        os.write(self._ends[1], data)

    def status(self):
        self.until(lambda: self.process.poll() is not None)
        return self.process.returncode

    def dismiss(self):
        """Press a key at the door's closing message, and return its exit status."""
        self.sees("Press a key")
        self.paste(" ")
        return self.status()

    def _read(self, seconds):
        try:
            ready = select.select(self._ends[:1], [], [], seconds)[0]
            data = os.read(ready[0], 65536) if ready else b""
        except OSError:  # a pty whose door has ended
            data = b""
        if ready and not data:
            time.sleep(0.005)
        self.raw += data
        self._stream.feed(self._decoder.decode(data))
