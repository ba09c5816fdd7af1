"""Founding and governing the home polity of a BBS, and creating leagues of polities.

Rulebook: Systems and charts; Survey and mapping; Where traffic exists.
"""

import math
import unicodedata
from collections.abc import Callable, Iterable
from functools import partial

from msgspec import Struct

from models.polities import League, Membership, Policy, Polity, all_leagues, all_polities
from models.worlds import System
from sim.charting import known
from sim.core.cache import forget_map_caches
from sim.core.facts import Refusal
from sim.core.names import clean_name
from sim.core.units import DAY, YEAR
from sim.core.universe import Universe
from sim.flight.intercept import travel_km
from sim.mail import post
from sim.mail.envelopes import Envelope, Message, Party, Role, on_mail
from sim.news import standings
from sim.traffic.services import open_services
from sim.worlds import frontier, polities, sites
from sim.worlds.polities import FEDERATION, NEUTRAL, UNALIGNED
from sim.worlds.sites import Site
from sim.worlds.siting import CAPITAL, MEMBERS

MOST_ORIENTATION = 100
MOST_LOCUS_KM = travel_km(3.5 * DAY, thrust=1)
"""The greatest distance to a Jump locus allowed for the capital and its two trade partners."""


class NoSite(Refusal):
    pass


class PolityNameTaken(Refusal):
    name: str


class LeagueNameTaken(Refusal):
    name: str


class BadOrientation(Refusal):
    most: int


class PolityFounded(Message, frozen=True, tag="polity-founded"):
    polity: str
    """The polity's name, with its league's name at the time of founding."""
    board: str
    capital: str
    members: list[str]


class PolicyOrder(Message, frozen=True, tag="policy-order"):
    polity: str
    number: int
    trade_combat: int
    chaos_order: int


class Founding(Struct, frozen=True):
    """The checked terms of a new polity, ready to pass to `found`."""

    name: str
    board: str
    league_id: int | None
    trade_combat: int
    chaos_order: int
    site: Site
    capital: str
    members: list[str]

    @property
    def parsecs_from_sol(self) -> float:
        return math.hypot(*self.site.capital.position_pc)


def search_for(universe: Universe, league_id: int | None = None) -> Callable[[], Site]:
    """Return a function that searches for a site, and raises `NoSite` if there is none.

    The search is the slow part of a founding, so run the function on a snapshot.
    """
    return partial(_search, universe.secret, league_id)


def _search(secret: bytes, league_id: int | None) -> Site:
    if (site := sites.find_site(secret, league_id, MOST_LOCUS_KM)) is None:
        raise NoSite
    return site


def draw_up(
    universe: Universe,
    site: Site | None,
    name: str,
    *,
    board: str,
    league_id: int | None = None,
    trade_combat: int = NEUTRAL,
    chaos_order: int = NEUTRAL,
) -> Founding | None:
    """Check a new polity's terms and return them, or None if a site must be searched for.

    That is so when `site` is None, or is no longer free.
    """
    name = check_name(name)
    check_orientations(trade_combat, chaos_order)
    if site is None or not sites.is_free(site):
        return None
    members = [name for _, name in sites.numbered(universe.secret, site)[:MEMBERS]]
    return Founding(
        name=name,
        board=board,
        league_id=league_id,
        trade_combat=trade_combat,
        chaos_order=chaos_order,
        site=site,
        capital=members[CAPITAL],
        members=members,
    )


def found(universe: Universe, founding: Founding) -> Polity:
    """Store a polity, open its contact route, and send out the news.

    A player whose `home_polity_id` is the new row's id begins at its capital.
    """
    site, now = founding.site, universe.now
    members = sites.settle(universe.secret, site)
    polity = Polity.create(
        name=founding.name,
        board=founding.board,
        league_id=founding.league_id,
        capital_id=members[CAPITAL],
        policies=(Policy(now, founding.trade_combat, founding.chaos_order),),
        route=site.route,
    )
    for system_id in members:
        # Members count as visited from time 0: they had trade of their own before contact.
        sites.mark_visited(site, system_id, time=0)
        Membership.create(id=system_id, polity_id=polity.id)
    forget_map_caches()
    frontier.resolve(universe.secret, [world.position_pc for world in site.worlds[:MEMBERS]])
    open_services(universe, members, opens=now - YEAR)

    stops = [id for id in site.route if System.get_by_id(id).visited_at is None]
    for system_id in stops:
        sites.mark_visited(site, system_id, now)
    forget_map_caches()
    open_services(universe, stops, opens=now)

    for system_id in (*members, *site.route):
        if system_id not in FEDERATION.members:
            known.disclose(system_id, polity.capital_id, now, captain_id=None)
    title = polities.home_polity(polity.id).title
    news = PolityFounded(title, polity.board, founding.capital, founding.members)
    polity.headline_id = standings.announce(universe, polity.capital_id, news).id
    return polity


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _is_among(name: str, others: Iterable[str]) -> bool:
    return _folded(name) in map(_folded, others)


def check_name(typed: str, polity: Polity | None = None) -> str:
    """Return a polity name cleaned for storing, or refuse it. Pass `polity` when renaming."""
    others = (other.name for other in all_polities() if other is not polity)
    if _is_among(name := clean_name(typed), (FEDERATION.name, UNALIGNED, *others)):
        raise PolityNameTaken(name)
    return name


def rename(polity: Polity, name: str) -> None:
    """Rename a polity. Charts change at once, but news already sent keeps the old name."""
    polity.name = check_name(name, polity)
    forget_map_caches()


def check_orientations(trade_combat: int, chaos_order: int) -> None:
    if not all(0 <= each <= MOST_ORIENTATION for each in (trade_combat, chaos_order)):
        raise BadOrientation(MOST_ORIENTATION)


def reorient(universe: Universe, polity: Polity, trade_combat: int, chaos_order: int) -> None:
    """Change a polity's orientations, and mail the signed order to its members.

    The change holds at the capital at once, and in each other member when the order arrives.
    """
    check_orientations(trade_combat, chaos_order)
    if polity.policies[-1][1:] == (trade_combat, chaos_order):
        return
    home = polities.home_polity(polity.id)
    capital = Party(Role.OFFICE, polity.capital_id)
    order = PolicyOrder(home.title, len(polity.policies), trade_combat, chaos_order)
    polity.policies = (*polity.policies, Policy(universe.now, trade_combat, chaos_order))
    for system_id in home.members:
        post.send(universe, capital, Party(Role.OFFICE, system_id), capital.id, order)
    standings.announce(universe, capital.id, order)


@on_mail(PolicyOrder)
def _receive_order(universe: Universe, envelope: Envelope, order: PolicyOrder) -> None:
    member = Membership.find(envelope.addressee.id)
    if member is None or envelope.addressee.role is not Role.OFFICE:
        return
    polity = Polity.get_by_id(member.polity_id)
    if envelope.sender != Party(Role.OFFICE, polity.capital_id) or order.number <= member.policy:
        return
    stored = [each[1:] for each in polity.policies[order.number : order.number + 1]]
    if stored == [(order.trade_combat, order.chaos_order)]:
        member.policy = order.number
        forget_map_caches()


def league_named(name: str) -> League | None:
    return next((each for each in all_leagues() if _is_among(name, [each.name])), None)


def check_league_name(typed: str, league: League | None = None) -> str:
    """Return a league name cleaned for storing, or refuse it. Pass `league` when renaming."""
    if league_named(name := clean_name(typed)) not in (None, league):
        raise LeagueNameTaken(name)
    return name


def create_league(name: str) -> League:
    """Create an empty league. A polity can join only as it is founded, and never leaves."""
    return League.create(name=check_league_name(name))


def rename_league(league: League, name: str) -> None:
    """Rename a league. Charts change at once, but news already sent keeps the old name."""
    league.name = check_league_name(name, league)
    forget_map_caches()
