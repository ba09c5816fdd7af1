"""The master key, from which every private key in the universe is derived.

No private key is stored, so the database alone can sign and open nothing, and using a key
for the first time writes nothing.
"""

import hashlib
import hmac
import secrets

MASTER_KEY_BYTES = 32


def new_master_key() -> bytes:
    return secrets.token_bytes(MASTER_KEY_BYTES)


def fingerprint(master_key: bytes) -> str:
    """Return a hash that identifies the master key.

    It is stored with the data, so that a wrong key is noticed at start-up and not during play.
    """
    return hashlib.sha256(b"master key fingerprint" + master_key).hexdigest()


class Vault:
    """The holder of the master key, which derives each owner's private keys on demand."""

    def __init__(self, master_key: bytes) -> None:
        self._master_key = master_key

    def signing_key(self, owner: str) -> bytes:
        return self._derive("sign", owner)

    def sealing_key(self, owner: str) -> bytes:
        return self._derive("seal", owner)

    def digest(self, secret: str) -> bytes:
        """Hash a secret so that nobody without the master key can test a guess at it."""
        return self._derive("digest", secret)

    def _derive(self, use: str, subject: str) -> bytes:
        return hmac.digest(self._master_key, f"{use}\0{subject}".encode(), "sha256")
