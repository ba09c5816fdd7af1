"""Other ways to reach a live server: Dropbear, plink, paramiko, and terminals they imitate."""

import codecs
import itertools
import json
import re
import select
import shlex
import socket
import subprocess
import time

import pyte
import pytest

from tests.support.live import PATIENCE, Terminal, need

NETRUNNER_ALGORITHMS = shlex.split(
    "-c aes128-cbc -m hmac-sha1 -o HostKeyAlgorithms=ssh-rsa"
    " -o KexAlgorithms=diffie-hellman-group14-sha1"
)
SYNCTERM_ALGORITHMS = shlex.split(
    "-c aes256-ctr -m hmac-sha2-256 -o KexAlgorithms=diffie-hellman-group-exchange-sha256"
)
_numbers = itertools.count()


def new_name():
    """Return a player name that is not yet used, for tests that share a server."""
    return f"player{next(_numbers)}"


def execute(command, stdin=b"", **options):
    return subprocess.run(command, input=stdin, capture_output=True, timeout=PATIENCE, **options)


def fingerprints(server):
    return dict(re.findall(r"Host key (\S+) (\S+)", server.banner))


def public_key(server, name):
    return server.key(name).with_suffix(".pub").read_text().strip()


def openssh(server, name, *options):
    """Return an ssh command with these options first, where they override the usual ones."""
    program, *usual = server.ssh_command(name)
    return [program, *options, *usual]


def dropbear(server, name):
    need("dbclient", "dropbearconvert")
    key = server.key(name).with_suffix(".db")
    execute(["dropbearconvert", "openssh", "dropbear", server.key(name), key], check=True)
    client = ("env", f"HOME={server.folder}", "dbclient", "-y", "-i", key)
    return [*client, "-p", str(server.port), f"{name}@127.0.0.1"]


def plink(server, name, password=None):
    need("plink", "puttygen")
    client = ("env", f"HOME={server.folder}", "plink", "-batch", "-ssh", "-noagent")
    login = ("-pw", password)
    if password is None:
        login = ("-i", server.key(name).with_suffix(".ppk"))
        execute(["puttygen", server.key(name), "-o", login[1]], check=True)
    host = ("-hostkey", fingerprints(server)["ssh-ed25519"], "-P", str(server.port))
    return [*client, *login, *host, f"{name}@127.0.0.1"]


class Connection:
    """One paramiko connection, which logs in by key unless it is given a password or no name."""

    def __init__(self, server, name=None, *, key=None, password=None, banner=None):
        self.paramiko = pytest.importorskip("paramiko")
        self.server = server
        connection = socket.create_connection(("127.0.0.1", server.port))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.transport = self.paramiko.Transport(connection)
        self.transport.local_version = banner or self.transport.local_version
        self.transport.start_client(timeout=PATIENCE)
        if name and not self.log_in(name, key=key, password=password):
            self.transport.close()
            raise PermissionError(name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.transport.close()

    def log_in(self, name, *, key=None, password=None):
        try:
            if password is None:
                path = str(self.server.key(key or name))
                self.transport.auth_publickey(name, self.paramiko.Ed25519Key(filename=path))
            else:
                self.transport.auth_password(name, password)
        except self.paramiko.AuthenticationException:
            return False
        return True

    def session(self, **options):
        channel = self.transport.open_session(**options)
        channel.settimeout(PATIENCE / 3)
        return channel

    def start(self, line, **options):
        channel = self.session(**options)
        channel.exec_command(line)
        return channel

    def ask(self, line):
        """Run a command, and return its JSON envelope."""
        with self.start(f"{line} --json") as channel:
            return json.loads(channel.makefile().readline())

    def run(self, line):
        """Run a command that must succeed, and return its data."""
        envelope = self.ask(line)
        assert envelope["ok"], envelope
        return envelope["data"]

    def refusal(self, line):
        """Run a command that must fail, and return its error code."""
        envelope = self.ask(line)
        assert not envelope["ok"], envelope
        return envelope["error"]["code"]

    def enlist(self):
        self.run("register")
        self.run("captain create --career trader --ship Kestrel --yes")
        return self

    def shell(self, term="xterm", columns=80, rows=24, charset="utf-8", command=None):
        channel = self.session()
        channel.get_pty(term, columns, rows)
        channel.exec_command(command) if command else channel.invoke_shell()
        return RemoteTerminal(channel, min(columns or 80, 400), min(rows or 24, 200), charset)


class RemoteTerminal(Terminal):
    """A terminal straight on a channel, so that each `send` is one packet of exactly its bytes."""

    def __init__(self, channel, columns, rows, charset):
        self.channel = channel
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.Stream(self.screen)
        self._decoder = codecs.getincrementaldecoder(charset)()
        self.raw = b""

    def __exit__(self, *_):
        self.channel.close()

    def send(self, data):
        self.channel.sendall(data)

    def finish(self):
        """End the input, read to the end, and return the exit status."""
        self.channel.shutdown_write()
        self.until(lambda: self.channel.closed and not self.channel.recv_ready())
        return self.channel.recv_exit_status()

    def _read(self, seconds):
        if select.select([self.channel], [], [], seconds)[0]:
            if not (data := self.channel.recv(65536)):
                time.sleep(0.002)
            self.raw += data
            self._stream.feed(self._decoder.decode(data))
