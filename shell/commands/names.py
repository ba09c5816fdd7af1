"""Live names for arguments: what to suggest, and what a typed one means."""

from collections.abc import Iterator

from shell.bridge import Bridge
from shell.syntax.kinds import Suggestion, Text
from shell.syntax.matching import choose
from sim.worlds import atlas, charts
from sim.worlds.atlas import StarSystem


def parsecs_to(bridge: Bridge, system: StarSystem) -> float:
    return atlas.distance_pc(bridge.ship.position, system.position_pc)


def nearest_first(bridge: Bridge) -> list[StarSystem]:
    known = charts.known_systems(bridge.captain.id)
    return sorted(known, key=lambda system: parsecs_to(bridge, system))


def _systems(bridge: Bridge) -> Iterator[Suggestion]:
    for system in nearest_first(bridge):
        yield system.name, f"{parsecs_to(bridge, system):.1f} pc, port {system.profile.starport}"


def system_argument(help: str) -> Text:
    return Text(help, suggest=_systems, label="SYSTEM")


def find_system(bridge: Bridge, typed: str) -> StarSystem:
    known = charts.known_systems(bridge.captain.id)
    return choose("system", typed, {system.name: system for system in known})


def system_name(system_id: int | None) -> str | None:
    return None if system_id is None else atlas.system(system_id).name
