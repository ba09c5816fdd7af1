"""Changes to an asyncssh connection for which it has no options."""

import asyncio
import time
from typing import Any

import asyncssh
from asyncssh.constants import MSG_IGNORE
from asyncssh.packet import SSHPacketLogger

KEEPALIVE_SLACK_SECONDS = 1


def watch_socket(connection: asyncio.Protocol) -> asyncio.Event:
    """Return an event that is set while the socket takes output.

    asyncssh holds a channel back only by its window, which plink opens to 2 GB.
    """
    flowing = asyncio.Event()
    flowing.set()
    pause, resume = connection.pause_writing, connection.resume_writing

    def paused() -> None:
        pause()
        flowing.clear()

    def resumed() -> None:
        resume()
        flowing.set()

    vars(connection).update(pause_writing=paused, resume_writing=resumed)
    return flowing


def omit_empty_packets(connection: asyncssh.SSHServerConnection) -> None:
    """Stop asyncssh from sending an empty packet before each real one.

    That doubles the cost of output. Only CBC needs it, to hide the next packet's IV (RFC 4251,
    9.3.1). A rekey can change the cipher, so that is asked each time.
    """

    def send(kind: int, *packet: Any, **options: Any) -> None:
        if kind != MSG_IGNORE or "cbc" in connection.get_extra_info("send_cipher", "cbc"):
            type(connection)._send_packet(connection, kind, *packet, **options)

    vars(connection).update(_send_packet=send)


def postpone_keepalive_lazily(connection: asyncssh.SSHServerConnection) -> None:
    """Reset the keepalive timer once a second at most, where asyncssh does for every packet."""
    fresh_until = 0.0

    def postpone() -> None:
        nonlocal fresh_until
        if (now := time.monotonic()) > fresh_until:
            fresh_until = now + KEEPALIVE_SLACK_SECONDS
            type(connection)._reset_keepalive_timer(connection)

    vars(connection).update(_reset_keepalive_timer=postpone)


def skip_packet_log(handler: SSHPacketLogger) -> None:
    """Stop asyncssh from wording a log line for each packet, which it would then throw away."""
    vars(handler).update(log_sent_packet=_nothing, log_received_packet=_nothing)


def _nothing(*_: object, **__: object) -> None:
    pass
