"""Revisions, which show whether a proposal's terms have changed.

Rulebook: Reading the rules; Time and persistence.
"""

import hashlib

import msgspec


def revision_of(terms: object) -> str:
    """Return a short hash of a proposal's terms. Any change in the terms changes it."""
    packed = msgspec.msgpack.encode(terms)
    return hashlib.blake2b(packed, digest_size=6).hexdigest()
