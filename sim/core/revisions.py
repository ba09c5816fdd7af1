"""Revisions. Rulebook: Reading the rules; Time and persistence."""

import hashlib

import msgspec


def revision_of(terms: object) -> str:
    """Name the exact state behind a proposal. Any change in its terms changes the name."""
    packed = msgspec.msgpack.encode(terms)
    return hashlib.blake2b(packed, digest_size=6).hexdigest()
