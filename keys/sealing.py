"""Encrypting a message to an X25519 public key, with HPKE (RFC 9180)."""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)


def public_key(private_key: bytes) -> bytes:
    return X25519PrivateKey.from_private_bytes(private_key).public_key().public_bytes_raw()


def seal(public_key: bytes, context: str, message: bytes) -> bytes:
    """Encrypt a message for the holder of a key.

    It opens only under the same `context`, so it cannot be moved to another envelope.
    """
    recipient = X25519PublicKey.from_public_bytes(public_key)
    return _SUITE.encrypt(message, recipient, info=context.encode())


def unseal(private_key: bytes, context: str, sealed: bytes) -> bytes | None:
    """Decrypt a sealed message, or return None if the key, context or message is wrong."""
    try:
        key = X25519PrivateKey.from_private_bytes(private_key)
        return _SUITE.decrypt(sealed, key, info=context.encode())
    except InvalidTag:
        return None
