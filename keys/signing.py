"""Ed25519 signatures in OpenSSH's SSHSIG form, with the purpose as namespace."""

import base64
import hashlib
import textwrap

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

_MAGIC = b"SSHSIG"
_VERSION = (1).to_bytes(4, "big")
_ALGORITHM = b"ssh-ed25519"
_SIGNATURE_BYTES = 64


def public_key(private_key: bytes) -> bytes:
    """Return the raw public key of a raw private key."""
    return Ed25519PrivateKey.from_private_bytes(private_key).public_key().public_bytes_raw()


def public_line(public_key: bytes) -> str:
    """Return a raw public key in OpenSSH's one-line format."""
    return f"{_ALGORITHM.decode()} {base64.b64encode(_strings(_ALGORITHM, public_key)).decode()}"


def armored(signature: bytes) -> list[str]:
    """Return the lines of a signature file that `ssh-keygen -Y verify` can read."""
    lines = textwrap.wrap(base64.b64encode(signature).decode(), 70)
    return ["-----BEGIN SSH SIGNATURE-----", *lines, "-----END SSH SIGNATURE-----"]


def sign(private_key: bytes, purpose: str, message: bytes) -> bytes:
    key = Ed25519PrivateKey.from_private_bytes(private_key)
    raw = key.sign(_signed_data(purpose, message))
    return _blob(key.public_key().public_bytes_raw(), purpose, raw)


def verifies(public_key: bytes, purpose: str, message: bytes, signature: bytes) -> bool:
    """Return whether this key signed this message for this purpose."""
    raw = signature[-_SIGNATURE_BYTES:]
    # Rebuilding the blob checks every field of it without parsing untrusted lengths.
    if signature != _blob(public_key, purpose, raw):
        return False
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(raw, _signed_data(purpose, message))
    except InvalidSignature:
        return False
    return True


def _strings(*parts: bytes) -> bytes:
    """Join byte strings in SSH's wire format, each preceded by its length."""
    return b"".join(len(part).to_bytes(4, "big") + part for part in parts)


def _scope(purpose: str) -> bytes:
    return _strings(purpose.encode(), b"", b"sha512")


def _signed_data(purpose: str, message: bytes) -> bytes:
    return _MAGIC + _scope(purpose) + _strings(hashlib.sha512(message).digest())


def _blob(public_key: bytes, purpose: str, raw: bytes) -> bytes:
    signer = _strings(_strings(_ALGORITHM, public_key))
    return _MAGIC + _VERSION + signer + _scope(purpose) + _strings(_strings(_ALGORITHM, raw))
