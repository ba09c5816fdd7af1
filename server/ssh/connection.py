"""The SSH server: connections and logins."""

import asyncio
import contextlib
import logging
import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine
from typing import Any

import asyncssh
from msgspec.structs import replace

from keys import passwords
from keys.ssh_keys import fingerprint
from models.players import CredentialKind
from server.ssh import transport
from server.ssh.channel import Channel
from server.ssh.failed_logins import FailedLogins, Reason
from server.ssh.gateway import BOARD_CHANNELS, DoorChannel, FindKey, Gateway
from server.ssh.throttle import LOOPBACK, Throttle, Throttled, source_of
from server.storage.settings import Limits
from shell.session.requests import FindLogins, GetPromptState, Logins
from shell.session.scheduler_client import SchedulerClient
from shell.session.session import Session
from shell.wording.sentences import sentence
from sim.players.bbs import SHUT_OUT, login_name, read_login_name
from sim.players.logins import BbsLogin, BbsRole, Caller, fold

INPUT_WINDOW = 128 * 1024
KEEPALIVE_SECONDS = 120
FAREWELL_SECONDS = 1
LOGIN_TRIES = 30
"""The tries allowed on one connection. Each key that an agent offers is a try."""
# NetRunner verifies RSA only with SHA-1. The client chooses, so no other is weakened by it.
_HOST_KEY_ALGORITHMS = "ssh-ed25519,rsa-sha2-512,rsa-sha2-256,ssh-rsa"
# ChaCha20 and UMAC are left out: in asyncssh they cost up to twice as much for each packet.
# Some BBS terminals have no cipher but CBC.
_CIPHERS = "aes128-gcm@openssh.com,aes256-gcm@openssh.com,aes128-ctr,aes256-ctr,aes128-cbc"
_MACS = "-umac*"

log = logging.getLogger(__name__)


class ServerState:
    """Holds what the connections of one server share, and listens for new ones."""

    def __init__(self, scheduler_client: SchedulerClient, limits: Limits) -> None:
        self.scheduler_client = scheduler_client
        self.limits = limits
        self.stopping = False
        self.connections: set[SshConnection] = set()
        self.by_source: Counter[str | None] = Counter()
        self.password_attempts = Throttle(limits.password_attempts_per_address_hour)
        self.failed_logins = FailedLogins()
        self.commands = {
            "register": Throttle(limits.registrations_per_address_hour),
            "password set": Throttle(limits.password_changes_per_address_hour),
        }
        self.gateway = Gateway(scheduler_client)
        self.bbs_connections: dict[str, set[SshConnection]] = defaultdict(set)
        """The connections of doors, sysops and coordinators, by board or league tag."""
        self._evictions: set[asyncio.Task[None]] = set()
        scheduler_client.on_access_changed = self._recheck

    async def listen(
        self, host: str, port: int, keys: list[asyncssh.SSHKey]
    ) -> asyncssh.SSHAcceptor:
        return await asyncssh.listen(
            host,
            port,
            server_factory=lambda: SshConnection(self),
            server_host_keys=keys,
            server_host_key_algs=_HOST_KEY_ALGORITHMS,
            config=None,
            encryption_algs=_CIPHERS,
            mac_algs=_MACS,
            compression_algs=None,
            encoding=None,
            line_editor=False,
            agent_forwarding=False,
            x11_forwarding=False,
            gss_host=None,
            accept_env=None,
            # We count these ourselves. With asyncssh's count of unfinished logins, which
            # ignores addresses, one caller's idle sockets would turn everyone else away.
            max_startups=None,
            max_sessions=None,
            max_auth_tries=LOGIN_TRIES,
            window=INPUT_WINDOW,
            login_timeout=self.limits.login_seconds,
            keepalive_interval=KEEPALIVE_SECONDS,
            reuse_address=True,
            backlog=1024,
        )

    async def close(self) -> None:
        self.stopping = True
        await asyncio.gather(*self._evictions)
        await asyncio.gather(
            *(connection.close("The server is stopping.") for connection in self.connections)
        )

    def evict_old_passwords(self, name: str) -> None:
        """End the logins whose password is no longer the name's, once what is queued has run."""

        async def evict() -> None:
            outcome = await self.scheduler_client.ask(FindLogins(None, name), owner=fold(name))
            logins = outcome.answer
            if isinstance(logins, Logins) and logins.password:
                _, current = logins.password
                old = [
                    connection
                    for connection in self.connections
                    if connection.used_other_password(name, current)
                ]
                await asyncio.gather(
                    *(connection.close("The password has changed.") for connection in old)
                )

        self._evict(evict)

    def _recheck(self, tag: str) -> None:
        for connection in self.bbs_connections[tag]:
            self._evict(connection.recheck)

    def _evict(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        if not self.stopping:
            self._evictions.add(task := asyncio.create_task(work()))
            task.add_done_callback(self._evictions.discard)


class SshConnection(asyncssh.SSHServer):
    """One connection. A name that nobody has registered comes in as a guest."""

    def __init__(self, state: ServerState) -> None:
        self._state = state
        self._known: dict[str, Logins | None] = {}
        self._candidate: Caller | None = None
        self._caller: Caller | None = None
        self._channels: set[Channel] = set()
        self._password_hashes: set[str] = set()
        """The hashes of the password that it logged in with, and of any that it has set."""
        self._unlogged: tuple[str, Reason] | None = None
        """The name and reason to log, if the connection ends before it has logged in."""
        self._closing = False
        self._used_at = time.monotonic()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        state, limits = self._state, self._state.limits
        self._connection = conn
        self._flowing = transport.watch_socket(conn)
        transport.omit_empty_packets(conn)
        transport.postpone_keepalive_lazily(conn)
        transport.skip_packet_log(conn)
        # A socket that has already been reset has no peer, and is about to be lost.
        peer = conn.get_extra_info("peername")
        self._address = peer[0] if peer else None
        self._password_source = source_of(peer[0]) if peer else None
        exempt = limits.exempt_loopback and self._password_source == LOOPBACK
        self._source = None if exempt else self._password_source
        state.connections.add(self)
        self._count(limits.connections_per_address)

    def _count(self, most: int) -> None:
        """Count this connection against its source, and disconnect it if there are too many."""
        state = self._state
        state.by_source[self._source] += 1
        crowded = self._source and state.by_source[self._source] > most
        if crowded or len(state.connections) > state.limits.connections:
            # After the version line, so that the client can show the reason.
            reason = "Too many connections. Close some, or try again later."
            asyncio.get_running_loop().call_soon(
                self._connection.disconnect, asyncssh.DISC_TOO_MANY_CONNECTIONS, reason
            )

    def connection_lost(self, exc: Exception | None) -> None:
        self._state.connections.discard(self)
        if self._unlogged and not self._caller and not self._closing:
            self._log_failure(*self._unlogged)
        if self._caller and self._caller.bbs_login:
            self._state.bbs_connections[self._caller.bbs_login.tag].discard(self)
        self._uncount()

    def _log_failure(self, name: str, reason: Reason) -> None:
        self._unlogged = None
        if self._address:
            self._state.failed_logins.record(self._address, name, reason)

    def _uncount(self) -> None:
        state = self._state
        state.by_source[self._source] -= 1
        if not state.by_source[self._source]:
            del state.by_source[self._source]

    @property
    def source(self) -> str | None:
        return self._source

    def spend(self, command: str) -> None:
        if throttle := self._state.commands.get(command):
            throttle.spend(self._source)

    def password_sent(self, password_hash: str) -> None:
        assert self._caller
        self._password_hashes.add(password_hash)
        self._state.evict_old_passwords(self._caller.name)

    def used_other_password(self, name: str, password_hash: str) -> bool:
        """Return whether this connection logged in under the name with some other password."""
        caller = self._caller or self._candidate
        if caller is None or caller.kind is not CredentialKind.PASSWORD:
            return False
        return fold(caller.name) == fold(name) and password_hash not in self._password_hashes

    def _channel_closed(self, channel: Channel) -> None:
        self._channels.discard(channel)
        self._used_at = time.monotonic()

    def unused_since(self, cutoff: float) -> bool:
        return not self._channels and self._used_at < cutoff

    async def close(self, reason: str) -> None:
        self._closing = True
        # OpenSSH drops what it has yet to show when it is disconnected, so channels end first.
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                await asyncio.gather(*(channel.stop(reason) for channel in self._channels))
        self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, reason)
        await self._connection.wait_closed()

    async def recheck(self) -> None:
        """End the connection if its BBS login is shut out, or else each channel that is."""
        outcome = await self._state.scheduler_client.ask(GetPromptState(self._caller))
        if refusal := outcome.refusal:
            if refusal.code in SHUT_OUT:
                await self.close(sentence(refusal))
        else:
            await asyncio.gather(*(channel.recheck() for channel in self._channels))

    async def begin_auth(self, username: str) -> bool:
        self._unlogged = self._unlogged or (username, Reason.NO_CREDENTIAL)
        if bbs_login := read_login_name(username):
            # One key opens it: never a password, and never as a guest.
            key = (await self._state.scheduler_client.ask(FindKey(None, *bbs_login))).answer
            self._known = {username: Logins(frozenset([key] if isinstance(key, str) else []), None)}
            return True
        outcome = await self._state.scheduler_client.ask(FindLogins(None, username))
        found = outcome.answer if isinstance(outcome.answer, Logins) else None
        # If the lookup failed, nothing gets in under this name.
        self._known = {} if outcome.refusal else {username: found}
        return True

    def public_key_auth_supported(self) -> bool:
        # This is asked at every refusal. paramiko then requests the login service again, which
        # OpenSSH allows, and for which asyncssh would hang up. It has no option for this.
        self._connection._next_service = b"ssh-userauth"
        return True

    def password_auth_supported(self) -> bool:
        return any(logins is None or logins.password for logins in self._known.values())

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        # This also runs for keys that are merely offered, so it only names a candidate.
        offered = fingerprint(key.public_data)
        self._candidate = Caller(username, CredentialKind.KEY, offered)
        self._unlogged = username, Reason.WRONG_KEY
        if username not in self._known:
            return False
        logins = self._known[username]
        return logins is None or offered in logins.keys

    async def validate_password(self, username: str, password: str) -> bool:
        try:
            if await self._password_admits(username, password):
                return True
            self._log_failure(username, Reason.WRONG_PASSWORD)
        except Throttled:
            self._log_failure(username, Reason.THROTTLED)
        return False

    async def _password_admits(self, username: str, password: str) -> bool:
        if username not in self._known or len(password) > passwords.LONGEST:
            return False
        logins, attempts = self._known[username], self._state.password_attempts
        # A guest has no password to guess, so loopback's exemption covers one.
        attempts.spend(self._source if logins is None else self._password_source)
        owners = self._state.scheduler_client.owners
        if logins is not None:
            owners.registered.add(fold(username))
        turns = owners.turns_of(Caller(username, CredentialKind.PASSWORD, ""), self._source)
        if logins is None:
            token, stored = secrets.token_hex(16), ""
            if len(password) >= passwords.SHORTEST:
                stored = await turns.run_hash(passwords.hash_password, password)
            self._candidate = Caller(username, CredentialKind.PASSWORD, token, stored)
            self._password_hashes = {stored}
            return True
        if logins.password is None:
            return False
        token, stored = logins.password
        if not await turns.run_hash(passwords.password_matches, password, stored):
            return False
        # The password may have been changed since this login began.
        latest = (await self._state.scheduler_client.ask(FindLogins(None, username))).answer
        if not isinstance(latest, Logins) or latest.password != logins.password:
            return False
        attempts.refund(self._password_source)
        self._password_hashes = {stored}
        self._candidate = Caller(username, CredentialKind.PASSWORD, token)
        return True

    def auth_completed(self) -> None:
        # Each request cancels the one before, so the last candidate is the one that succeeded.
        candidate = self._candidate
        if candidate and candidate.name == self._connection.get_extra_info("username"):
            who = {"player": candidate.name[:100], "by": candidate.kind, "address": self._address}
            log.info("login", extra=who)
            self._caller = self._with_bbs_login(candidate)

    def _with_bbs_login(self, caller: Caller) -> Caller:
        if (named := read_login_name(caller.name)) is None:
            return caller
        bbs_login = BbsLogin(*named, caller.fingerprint)
        self._state.bbs_connections[bbs_login.tag].add(self)
        if bbs_login.role is BbsRole.DOOR:
            # A board's callers all share its address, so the board is counted in its place.
            self._uncount()
            self._source = login_name(bbs_login)
            self._count(BOARD_CHANNELS)
        return replace(caller, bbs_login=bbs_login)

    def session_requested(self) -> Channel | bool:
        state, caller = self._state, self._caller
        if caller is None or self._closing or state.stopping:
            return False
        if self._known.get(caller.name):
            state.scheduler_client.owners.registered.add(fold(caller.name))
        channel: Channel
        if caller.bbs_login and caller.bbs_login.role is BbsRole.DOOR:
            in_use = sum(
                len(connection._channels)
                for connection in state.bbs_connections[caller.bbs_login.tag]
            )
            if in_use >= BOARD_CHANNELS:
                return False
            channel = DoorChannel(state.gateway, caller, self, self._flowing, self._channel_closed)
        elif len(self._channels) >= state.limits.channels_per_connection:
            return False
        else:
            session = Session(state.scheduler_client, caller, self)
            channel = Channel(session, self._flowing, self._channel_closed)
        self._channels.add(channel)
        return channel
