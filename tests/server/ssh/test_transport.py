"""What we change in asyncssh still takes effect, and keeps what it was there for."""

import asyncio
import logging

import asyncssh
import pytest

from server.ssh import connection, transport
from tests.support.hosted import ask, hosting, soon


@pytest.fixture
def packet_log(caplog):
    """Of both ends, since they share a process."""
    caplog.set_level(logging.DEBUG, "asyncssh")
    asyncssh.set_debug_level(3)
    yield caplog
    asyncssh.set_debug_level(1)


@pytest.mark.parametrize(
    ("cipher", "padded"),
    [("aes128-gcm@openssh.com", False), ("aes256-ctr", False), ("aes128-cbc", True)],
)
async def test_only_cbc_gets_empty_packets(tmp_path, packet_log, cipher, padded):
    async with hosting(tmp_path) as hosted, hosted.connect("ada", encryption_algs=[cipher]) as ada:
        assert (await ask(ada, "register"))["ok"]
    # The client sends them under any cipher, so this also shows that the server logs none.
    assert "Sent MSG_IGNORE" in packet_log.text
    assert ("Received MSG_IGNORE" in packet_log.text) == padded


async def test_a_burst_of_packets_shares_one_keepalive_timer(tmp_path, monkeypatch):
    monkeypatch.setattr(transport, "KEEPALIVE_SLACK_SECONDS", 3600)
    async with hosting(tmp_path) as hosted, hosted.connect("ada") as ada:
        await ask(ada, "register")
        (login,) = hosted.state.connections
        timer = login._connection._keepalive_timer
        await ask(ada, "help")
        assert timer and login._connection._keepalive_timer is timer


async def test_a_client_is_dropped_only_when_it_stops_answering(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "KEEPALIVE_SECONDS", 0.2)
    monkeypatch.setattr(transport, "KEEPALIVE_SLACK_SECONDS", 0.02)
    async with hosting(tmp_path) as hosted, hosted.connect("ada") as ada:
        await asyncio.sleep(6 * connection.KEEPALIVE_SECONDS)
        assert (await ask(ada, "register"))["ok"]
        ada._transport.pause_reading()
        await soon(lambda: not hosted.state.connections)
        ada.abort()
