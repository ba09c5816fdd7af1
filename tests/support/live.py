"""A real `cepheus serve` on loopback, and the OpenSSH client to reach it."""

import fcntl
import json
import os
import pty
import re
import select
import shutil
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte
import pytest

CEPHEUS = str(Path(sys.executable).with_name("cepheus"))
PATIENCE = 60


def cepheus(*arguments, **options):
    command = [CEPHEUS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)


def need(*programs):
    """Skip the test unless all these programs are installed."""
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs {', '.join(missing)}")


def eventually(condition):
    """Poll `condition` until it gives a true value, and return that. Fail on a timeout."""
    deadline = time.monotonic() + PATIENCE / 3
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def serving(tmp_path_factory, settings=None):
    """Yield a server for a fixture to share, then check that it stops cleanly with no errors."""
    need("ssh")
    folder = tmp_path_factory.mktemp("server")
    server = Server(folder, "--seed", "1", "--clock", "manual", settings=settings)
    yield server
    assert server.stop() == 0
    assert server.errors() == ""


class Server:
    def __init__(self, folder, *options, settings=None):
        self.folder, self.data, self.options, self.port = folder, folder / "data", options, 0
        if settings is not None:
            self.data.mkdir()
            (self.data / "settings.toml").write_text(settings)
        self.start()

    def start(self):
        listen = ["--listen", f"127.0.0.1:{self.port}"]
        command = [CEPHEUS, "serve", "--data", self.data, *listen, *self.options]
        with (self.folder / "stderr").open("a") as errors:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        self.banner = ""
        while not (ready := re.search(r"ssh -p (\d+)", self.banner)):
            line = self.process.stdout.readline()
            assert line, self.errors()
            self.banner += line
        self.port = int(ready[1])

    def errors(self):
        return (self.folder / "stderr").read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def admin(self, *words):
        result = cepheus("admin", "--data", self.data, *words, "--json")
        return result.returncode, json.loads(result.stdout)

    def key(self, name):
        path = self.folder / f"key-{name}"
        if not path.exists():
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
        return path

    def ssh_command(self, name, *options, key=None):
        settings = (
            "BatchMode=yes",
            "IdentitiesOnly=yes",
            "LogLevel=ERROR",
            f"UserKnownHostsFile={self.folder / 'known_hosts'}",
            "StrictHostKeyChecking=accept-new",
            "KexAlgorithms=curve25519-sha256",
        )
        return [
            "ssh",
            "-F",
            "/dev/null",
            "-i",
            str(self.key(key or name)),
            "-p",
            str(self.port),
            *(word for setting in settings for word in ("-o", setting)),
            *options,
            f"{name}@127.0.0.1",
        ]

    def ssh(self, name, line=None, stdin=b"", key=None):
        command = self.ssh_command(name, "-T", key=key) + ([line] if line else [])
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        result = subprocess.run(command, input=data, capture_output=True, timeout=PATIENCE)
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        return result

    def run(self, name, line):
        """Run a command that must succeed, and return its data."""
        result = self.ssh(name, f"{line} --json")
        assert result.returncode == 0, result
        return json.loads(result.stdout)["data"]

    def enlist(self, name):
        result = self.ssh(name, "batch", "register\ncaptain create --career trader --yes\n")
        assert result.returncode == 0, result


class Terminal:
    """A program on a pseudo-terminal, as an emulated screen shows it."""

    def __init__(self, command, columns=80, rows=24, term="xterm"):
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=environment | {"TERM": term}
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.screen.display).rstrip()

    @property
    def line(self):
        """The row that the cursor is on, up to the cursor."""
        return self.screen.display[self.screen.cursor.y][: self.screen.cursor.x]

    def type(self, keys):
        for key in keys:
            self.paste(key)
            self._read(0.002)

    def paste(self, text):
        self.send(text.encode())

    def send(self, data):
        os.write(self._master, data)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE / 3
        while not condition():
            assert time.monotonic() < deadline, self.text
            self._read(0.05)

    def sees(self, words):
        """Wait until these words are on the screen."""
        self.until(lambda: words in " ".join(self.text.split()))

    def asks(self, ending):
        """Wait until the text before the cursor has this ending."""
        self.until(lambda: self.line.endswith(ending))

    def enter(self, keys, then="> "):
        """Type a line at a clear screen, and wait for the next prompt or question."""
        self.type("\x0c" + keys)
        self._read(0.05)
        mark = len(self.raw)
        self.type("\r")
        self.until(lambda: b"\n" in self.raw[mark:] and self.line.endswith(then))

    def _read(self, seconds):
        if select.select([self._master], [], [], seconds)[0]:
            try:
                data = os.read(self._master, 65536)
            except OSError:  # the program has ended
                time.sleep(seconds)
                return
            self.raw += data
            self._stream.feed(data)
