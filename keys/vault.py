"""The master key, which wraps every private key that the database holds."""

import hashlib
import secrets

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

MASTER_KEY_BYTES = 32
_NONCE_BYTES = 12


def new_master_key() -> bytes:
    return secrets.token_bytes(MASTER_KEY_BYTES)


def fingerprint(master_key: bytes) -> str:
    """Stored with the data, so that a wrong key is noticed at the start and not in play."""
    return hashlib.sha256(b"master key fingerprint" + master_key).hexdigest()


class Vault:
    def __init__(self, master_key: bytes) -> None:
        self._cipher = AESGCM(master_key)

    def wrap(self, owner: str, private_key: bytes) -> bytes:
        """Encrypt a key so that it opens only under its owner's name."""
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, private_key, owner.encode())

    def unwrap(self, owner: str, wrapped: bytes) -> bytes:
        return self._cipher.decrypt(wrapped[:_NONCE_BYTES], wrapped[_NONCE_BYTES:], owner.encode())
