"""Telling systemd how the server is doing, by the protocol of sd_notify(3)."""

import logging
import os
import socket

log = logging.getLogger(__name__)


def notify(state: str) -> None:
    """Send a state such as `READY=1`, if a service manager has asked for them."""
    if not (address := os.environ.get("NOTIFY_SOCKET")):
        return
    if address.startswith("@"):
        address = "\0" + address[1:]
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.sendto(state.encode(), socket.MSG_DONTWAIT, address)
    except OSError as error:
        log.warning("could not send %s to NOTIFY_SOCKET: %s", state, error)
