"""Values that are stored as JSON under a tag, and the registry of their handlers."""

from collections.abc import Callable
from typing import Any

import msgspec


class Payload(msgspec.Struct, frozen=True):
    """A stored value. Each subclass gives a `tag`, which is stored and so must never change."""

    @classmethod
    def kind(cls) -> str:
        return str(cls.__struct_config__.tag)

    def pack(self) -> str:
        return msgspec.json.encode(self).decode()


class Handlers[P: "Payload"]:
    """A registry with one handler for each type of payload. An instance is used as a decorator."""

    def __init__(self) -> None:
        self._by_kind: dict[str, tuple[type[P], Callable[..., None]]] = {}

    def __call__[H: Callable[..., None]](self, payload_type: type[P]) -> Callable[[H], H]:
        """Declare the one function that acts on a type of payload."""

        def register(handler: H) -> H:
            assert payload_type.kind() not in self._by_kind
            self._by_kind[payload_type.kind()] = payload_type, handler
            return handler

        return register

    def unpack(self, kind: str, packed: str | bytes) -> P:
        return msgspec.json.decode(packed, type=self._by_kind[kind][0])

    def run(self, kind: str, packed: str | bytes, *leading: Any) -> None:
        """Decode a payload and call its handler, with the `leading` arguments before it."""
        self._by_kind[kind][1](*leading, self.unpack(kind, packed))
