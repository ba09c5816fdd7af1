"""Public keys as OpenSSH writes them."""

import base64
import hashlib

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_ssh_public_key


def fingerprint(blob: bytes) -> str:
    return "SHA256:" + base64.b64encode(hashlib.sha256(blob).digest()).decode().rstrip("=")


def read_public_key(line: str) -> tuple[str, str]:
    """Return the fingerprint and comment of a line from a .pub file, or raise ValueError."""
    algorithm, encoded, *comment = line.split()
    try:
        load_ssh_public_key(f"{algorithm} {encoded}".encode())
    except UnsupportedAlgorithm as error:
        raise ValueError(algorithm) from error
    return fingerprint(base64.b64decode(encoded)), " ".join(comment)
