"""Standing orders for encounters. Rulebook: Flight plans; Encounter posture and fallback."""

from collections.abc import Iterable

from msgspec.structs import replace

from models.flight import Orders

RESPONSES = {
    "routine": ("identify",),
    "traffic_control": ("follow", "decline"),
    "inspection": ("comply", "refuse"),
    "military": ("comply", "refuse"),
    "distress": ("report", "assist"),
    "derelict": ("report", "investigate"),
    "debris": ("avoid", "track"),
    "hostile": ("flee", "meet_demand", "surrender", "board"),
}
"""The ordinary responses to each type of encounter, the default first."""
FALLBACKS = ("surrender", "abandon", "jettison", "break_off")
ALWAYS = 0
"""The value in `Orders.fight_at` that means to fight whatever the odds."""


def response_to(orders: Orders, encounter: str) -> str:
    return orders.responses.get(encounter, RESPONSES[encounter][0])


def with_fallbacks(orders: Orders, chosen: Iterable[str]) -> Orders:
    return replace(orders, fallbacks=tuple(f for f in dict.fromkeys(chosen) if f in FALLBACKS))


def provocations(orders: Orders) -> list[str]:
    """Return the types of encounter in which these orders may attack first."""
    return [kind for kind in RESPONSES if kind in orders.fight_at and kind != "hostile"]
