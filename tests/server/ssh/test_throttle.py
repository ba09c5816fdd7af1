"""Limits by address. Everything here is on loopback, and is only counted as coming from afar."""

from types import SimpleNamespace

import asyncssh
import pytest

from keys import passwords
from server.ssh import connection as ssh_connection
from server.ssh import throttle
from server.ssh.throttle import LOOPBACK, Throttle, Throttled, source_of
from tests.support.hosted import ask, hosting, new_key, soon

HERE, NEAR, FAR = "127.0.0.1", "192.0.2.1", "192.0.2.2"
PASSWORD = "a long secret"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(throttle, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.fixture
def origin(monkeypatch):
    """The address that the next connection is counted under."""
    origin = SimpleNamespace(address=NEAR)
    monkeypatch.setattr(ssh_connection, "source_of", lambda _: source_of(origin.address))
    return origin


def allowed(limit, source, tries=100):
    for count in range(tries):
        try:
            limit.spend(source)
        except Throttled:
            return count
    return tries


@pytest.mark.parametrize(
    ("address", "source"),
    [
        ("127.0.0.1", LOOPBACK),
        ("127.8.0.1", LOOPBACK),
        ("::1", LOOPBACK),
        ("::ffff:127.0.0.1", LOOPBACK),
        ("192.0.2.1", "192.0.2.1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("2001:db8:0:1:a:b:c:d", "2001:db8:0:1::/64"),
        ("fe80::1%eth0", "fe80::/64"),
    ],
)
def test_what_an_address_is_counted_as(address, source):
    assert source_of(address) == source


@pytest.mark.parametrize("per_hour", [1, 7, 60])
def test_an_hours_tries_may_come_at_once_and_cannot_be_saved_up(clock, per_hour):
    limit = Throttle(per_hour)
    assert [allowed(limit, source) for source in (NEAR, FAR, None)] == [per_hour, per_hour, 100]
    clock.now += 10 * 3600
    assert allowed(limit, NEAR) == per_hour


def test_a_refusal_says_when_and_does_not_put_it_off(clock):
    limit = Throttle(6)
    allowed(limit, NEAR)
    for waited, left in ((0, 600), (599, 1)):
        clock.now += waited
        with pytest.raises(Throttled) as refused:
            limit.spend(NEAR)
        assert refused.value.retry_seconds == left
    clock.now += 1
    assert allowed(limit, NEAR) == 1


def test_only_the_latest_addresses_are_remembered(clock, monkeypatch):
    monkeypatch.setattr(throttle, "MOST_ADDRESSES", 2)
    limit = Throttle(1)
    assert [allowed(limit, source) for source in "abccba"] == [1, 1, 1, 0, 0, 1]


async def test_wrong_passwords_stop_their_address_and_nobody_else(tmp_path, origin):
    async with hosting(tmp_path, password_attempts_per_address_hour=3) as server:
        async with server.connect("ada") as ada:
            await ada.run("batch", input=f'register\npassword set "{PASSWORD}"\n', check=True)
        assert all([await server.admits("ada", PASSWORD) for _ in range(4)])
        assert not any([await server.admits("ada", "a wrong guess") for _ in range(3)])
        assert not await server.admits("ada", PASSWORD)
        assert await server.admits("ada")

        origin.address = FAR
        assert await server.admits("ada", PASSWORD)


async def test_guessing_is_throttled_from_loopback_but_guests_are_not(tmp_path):
    async with hosting(tmp_path, password_attempts_per_address_hour=2) as server:
        async with server.connect("ada") as ada:
            await ada.run("batch", input=f'register\npassword set "{PASSWORD}"\n', check=True)
        assert all([await server.admits(name, PASSWORD) for name in ("ada", "guest") * 3])
        assert not any([await server.admits("ada", "a wrong guess") for _ in range(2)])
        assert not await server.admits("ada", PASSWORD)
        assert await server.admits("ada")


async def test_a_setting_ends_the_rest_of_loopbacks_exemption(tmp_path):
    limits = {"connections_per_address": 2, "registrations_per_address_hour": 1}
    async with (
        hosting(tmp_path, exempt_loopback=False, **limits) as server,
        server.connect("ada") as ada,
        server.connect("bo") as bo,
    ):
        assert (await ask(ada, "register"))["ok"]
        assert (await ask(bo, "register"))["error"]["code"] == "throttled"
        with pytest.raises(asyncssh.DisconnectError, match="Too many connections"):
            await server.connect("cy")


async def test_registrations_are_counted_by_address(tmp_path, origin, clock):
    async with hosting(tmp_path, registrations_per_address_hour=2) as server:

        async def register(name):
            async with server.connect(name) as guest:
                return (await ask(guest, "register")).get("error")

        assert [await register(name) for name in "ab"] == [None, None]
        error = await register("c")
        assert (error["code"], error["retry_seconds"]) == ("throttled", 1800)
        origin.address = FAR
        assert await register("c") is None
        origin.address = HERE
        assert [await register(name) for name in "def"] == [None] * 3


async def test_a_password_is_hashed_only_for_a_caller_who_may_set_it(
    tmp_path, origin, clock, monkeypatch
):
    hashed, reader = [], new_key()
    monkeypatch.setattr(passwords, "hash_password", lambda text: hashed.append(text) or "hash")

    async def code(connection, options=""):
        reply = await ask(connection, f'password set "{PASSWORD}" {options}')
        return reply.get("error", {}).get("code")

    async with (
        hosting(tmp_path, password_changes_per_address_hour=2) as server,
        server.connect("ada") as ada,
    ):
        assert await code(ada) == "not_registered"
        await ask(ada, "register")
        await ask(ada, f"keys add --read-only {reader.export_public_key().decode().strip()}")
        async with server.connect("ada", keys=[reader]) as watcher:
            assert await code(watcher) == "read_only"
        assert await code(ada, "--preview") is None
        assert not hashed
        assert [await code(ada) for _ in range(3)] == [None, None, "throttled"]
        assert len(hashed) == 2


async def test_connections_are_counted_by_address(tmp_path, origin):
    async with hosting(tmp_path, connections_per_address=2) as server:
        held = [await server.connect("ada") for _ in range(2)]
        with pytest.raises(asyncssh.DisconnectError, match="Too many connections"):
            await server.connect("ada")
        for origin.address in (FAR, HERE, HERE, HERE):
            held.append(await server.connect("ada"))

        origin.address = NEAR
        held[0].close()
        await soon(lambda: server.state.by_source[NEAR] == 1)
        assert await server.admits("ada")
    assert not server.state.by_source
