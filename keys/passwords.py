"""Password hashing with Argon2id.

Each call takes tens of milliseconds, so keep it off an event loop.
"""

import secrets
import unicodedata

from cryptography.exceptions import InvalidKey
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

SHORTEST, LONGEST = 8, 200
"""The limits on a password's length, in characters."""


def hash_password(password: str) -> str:
    hasher = Argon2id(
        salt=secrets.token_bytes(16), length=32, iterations=2, lanes=1, memory_cost=19 * 1024
    )
    return hasher.derive_phc_encoded(_normalized(password))


def password_matches(password: str, stored: str) -> bool:
    try:
        Argon2id.verify_phc_encoded(_normalized(password), stored)
    except InvalidKey:
        return False
    return True


def _normalized(password: str) -> bytes:
    # SSH normalises a password this way before we see it at login.
    return unicodedata.normalize("NFKC", password).encode()
