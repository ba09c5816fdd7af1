"""A new polity's site: finding it on a snapshot, and then storing it.

Rulebook: Systems and charts.
"""

from collections.abc import Callable, Iterator

import numpy as np
from msgspec import Struct

from models.polities import all_capitals, all_memberships
from models.worlds import System, every_system, last_sphere_id, spheres_after
from sim.core.units import Position
from sim.worlds import atlas, frontier, siting
from sim.worlds.atlas import StarSystem
from sim.worlds.codes import trade_codes
from sim.worlds.ephemeris import Approaches, approaches
from sim.worlds.polities import FEDERATION
from sim.worlds.ports import baseline_port
from sim.worlds.profiles import Profile, Profiles, roll_profiles
from sim.worlds.seeds import SeededDice
from sim.worlds.siting import CAPITAL, CORE_PC, FACTORY, FARM, MEMBERS

TECH_LEVEL = 12
"""The TL of a capital, which is also the highest that any member may have."""
MOST_DRAWS = 65_536
_DRAWN_AT_ONCE = 512
_UNNUMBERED = 2**62
"""A placeholder id. Every id beyond the catalogue's gives the same stars for a given seed."""


class World(Struct, frozen=True):
    position_pc: Position
    seed: int
    profile: Profile


class Site(Struct, frozen=True):
    """The worlds and contact route of a polity that is not yet stored, as plain data."""

    worlds: tuple[World, ...]
    """The members, and then the unaligned systems. An anchor that joins is the first."""
    joining_id: int | None
    """The id of the anchor (the existing system next to the site) if it joins, or else None."""
    route: tuple[int, ...]
    """The ids of the systems from the first one outside the polity to Sol."""
    approaches: dict[int, Approaches]
    """The approach distances of each system that the founding marks as visited, by seed."""
    last_sphere_id: int
    """The id of the newest resolved sphere when the site was found."""

    @property
    def new_worlds(self) -> tuple[World, ...]:
        return self.worlds if self.joining_id is None else self.worlds[1:]

    @property
    def capital(self) -> World:
        return self.worlds[CAPITAL]


def find_site(secret: bytes, league_id: int | None, most_locus_km: float) -> Site | None:
    """Search for a new polity's site, and return None if there is no room.

    This changes nothing, so it may run on a database snapshot in any thread.
    """
    ((last_sphere,),) = last_sphere_id()
    capitals = all_capitals()
    table = np.array(every_system(), dtype=np.float64)
    ids, positions = table[:, 0].astype(np.int64), table[:, 1:4]
    visited, population, tech_level = table[:, 4:].T
    targets = [id for id, league in capitals if league == league_id is not None]
    targets = targets or [*FEDERATION.members, *(row[0] for row in all_memberships())]
    star_map = siting.StarMap(
        positions_pc=positions,
        visited=visited > 0,
        may_join=(population > 0) & (tech_level <= TECH_LEVEL),
        spheres=np.array(spheres_after(0)),
        targets_pc=positions[ids.searchsorted(targets)],
    )
    key = frontier.key_for(secret, f"polity {len(capitals)}")
    if (placement := siting.find_placement(star_map, key)) is None:
        return None
    route = ids[placement.route].tolist()
    opened = [
        atlas.system(id) for id in ids[placement.route][~star_map.visited[placement.route]].tolist()
    ]
    worlds = [
        _draw_world(secret, (x, y, z), row, most_locus_km)
        for row, (x, y, z) in enumerate(placement.positions_pc.tolist())
    ]
    if placement.anchor_joins:
        worlds[0] = World(opened[0].position_pc, opened[0].seed, opened[0].profile)
    opened += map(_unnumbered, worlds[:MEMBERS])
    return Site(
        worlds=tuple(worlds),
        joining_id=route[0] if placement.anchor_joins else None,
        route=tuple(route[1:] if placement.anchor_joins else route),
        approaches={system.seed: approaches(system) for system in opened},
        last_sphere_id=last_sphere,
    )


def _unnumbered(world: World) -> StarSystem:
    return StarSystem(_UNNUMBERED, "", world.position_pc, world.seed, world.profile)


def _draw_world(secret: bytes, position: Position, row: int, most_locus_km: float) -> World:
    """Redraw a seed until its world fits the role of that row of the layout."""
    for seed, profile in _draws(frontier.key_for(secret, f"world at {position}")):
        world = World(position, seed, profile)
        if row >= MEMBERS:
            return world
        if not profile.population or profile.tech_level > TECH_LEVEL:
            continue
        if row not in _ROLES:
            return world
        if _ROLES[row](profile) and approaches(_unnumbered(world)).locus_km <= most_locus_km:
            return world
    raise AssertionError("every role is met by at least one seed in a few hundred")


def _draws(key: int) -> Iterator[tuple[int, Profile]]:
    dice, rows = SeededDice.of(np.array([key])), np.zeros(_DRAWN_AT_ONCE, dtype=np.int64)
    for first in range(0, MOST_DRAWS, _DRAWN_AT_ONCE):
        seeds = dice.fork("seed", rows, np.arange(first, first + _DRAWN_AT_ONCE)).seeds()
        yield from zip(seeds.tolist(), roll_profiles(seeds), strict=True)


def _is_capital(profile: Profile) -> bool:
    # House rule: a new captain can get refined fuel, repairs and crew at home.
    return profile.tech_level == TECH_LEVEL and baseline_port(profile).refined_fuel


def _is_partner(trade_code: str) -> Callable[[Profile], bool]:
    # House rule: a first voyage to either can buy the fuel to come back.
    return lambda profile: (
        baseline_port(profile).sells_fuel
        and any(each.code == trade_code for each in trade_codes(profile))
    )


_ROLES = {CAPITAL: _is_capital, FARM: _is_partner("Ag"), FACTORY: _is_partner("In")}


def is_free(site: Site) -> bool:
    """Return whether a site is still free.

    Only a sphere resolved since the search can have brought a star or a visitor near.
    """
    later = np.array(spheres_after(site.last_sphere_id)).reshape(-1, 4)
    later[:, 3] += CORE_PC + 2 * frontier.CUBE_PC
    return not frontier.resolved(np.array([w.position_pc for w in site.worlds]), later).any()


def numbered(secret: bytes, site: Site) -> list[tuple[int, str]]:
    """Return the id and name that each of a site's worlds would have if it were stored now."""
    joining = [(id, atlas.system(id).name) for id in filter(None, [site.joining_id])]
    return [*joining, *zip(*frontier.next_systems(secret, len(site.new_worlds)), strict=True)]


def settle(secret: bytes, site: Site) -> list[int]:
    """Store a site's worlds, close its core to new stars, and return the members' ids."""
    worlds = site.new_worlds
    members = [id for id, _ in numbered(secret, site)[:MEMBERS]]
    ids, names = frontier.next_systems(secret, len(worlds))
    atlas.add_systems(
        ids[0],
        names,
        positions_pc=np.array([world.position_pc for world in worlds]),
        seeds=np.array([world.seed for world in worlds]),
        profiles=Profiles.of([world.profile for world in worlds]),
        public=np.zeros(len(worlds), dtype=np.bool_),
    )
    frontier.close([world.position_pc for world in site.worlds[:MEMBERS]], CORE_PC)
    # The end of the trail lies beyond the survey, and no star may stand in an unresolved cube.
    frontier.close([worlds[-1].position_pc], radius_pc=0)
    return members


def mark_visited(site: Site, system_id: int, time: int) -> None:
    row = System.get_by_id(system_id)
    row.visited_at = time
    row.locus_km, row.source_km = site.approaches[row.seed]
