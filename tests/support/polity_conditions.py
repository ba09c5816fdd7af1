"""Every stated condition of a founding, checked from stored rows with none of the search's code."""

import math
from collections import defaultdict

import numpy as np
from scipy.spatial.distance import cdist

from models.discoveries import Disclosure
from models.mail import Letter
from models.polities import Membership, Polity
from models.traffic import Service
from models.worlds import ResolvedSphere, System
from sim.core.units import DAY
from sim.flight import stations
from sim.flight.intercept import travel_km
from sim.worlds import atlas, frontier
from sim.worlds.codes import trade_codes
from sim.worlds.ephemeris import ORIGIN, SOUTH, along, ephemeris
from tests.support.rows import rows_of, tuples_of

_FIXED = (
    System.id,
    System.x_pc,
    System.y_pc,
    System.z_pc,
    System.name,
    System.seed,
    System.starport,
    System.population,
    System.tech_level,
)


def sky():
    """Return what founding a polity must not change: the systems, and the resolved spheres."""
    s = ResolvedSphere
    spheres = s.select(s.x_pc, s.y_pc, s.z_pc, s.radius_pc)
    return tuples_of(System.select(*_FIXED).order_by(System.id)), np.array(tuples_of(spheres))


def reached(start, links):
    """Return every node connected to `start` by `links`, which are undirected pairs."""
    onward = defaultdict(set)
    for one, other in links:
        onward[one].add(other)
        onward[other].add(one)
    found, rim = set(), {start}
    while rim:
        found |= rim
        rim = {other for each in rim for other in onward[each]} - found
    return found


def members_of(polity):
    rows = Membership.select(Membership.id).where(Membership.polity_id == polity.id)
    return [atlas.system(id) for (id,) in tuples_of(rows)]


def check_founding(polity_id, before):
    """Check every condition of a polity's founding. `before` is what `sky` returned beforehand."""
    (older, spheres), (systems, _) = before, sky()
    polity = Polity.get_by_id(polity_id)
    members = members_of(polity)
    assert systems[: len(older)] == older
    assert sum(member.id <= len(older) for member in members) <= 1

    new = np.array([m.position_pc for m in members if m.id > len(older)])
    assert (cdist(new, spheres[:, :3]) > spheres[:, 3]).all()
    assert (abs(np.hypot(8178 - new[:, 0], new[:, 1]) - 8500) <= 2500).all()
    assert ((frontier.density(new) >= 0.02) & (frontier.density(new) <= 0.30)).all()
    _check_worlds(atlas.system(polity.capital_id), members)
    _check_contact(polity, members)
    for each in rows_of(Polity.select()):
        _check_core(members_of(each), systems)


def _check_worlds(capital, members):
    assert len(members) == 10 and capital in members
    assert all(m.profile.population > 0 and m.profile.tech_level <= 12 for m in members)
    assert capital.profile.tech_level == 12
    near = [m for m in members if 0 < math.dist(m.position_pc, capital.position_pc) <= 1]
    codes = {code.code: member for member in near for code in trade_codes(member.profile)}
    for system in (capital, codes["Ag"], codes["In"]):
        _check_locus(system)


def _check_locus(system):
    sky = ephemeris(system)
    locus = along(ORIGIN, SOUTH, max(sky.clearance_km(""), travel_km(DAY / 2, 1)))
    for quarter in range(4):
        second = int(quarter * sky.body("").period_days * DAY / 4)
        start = sky.motion("", second)
        flight = stations.flight_to(system, start, body="", offset=locus, thrust=1, now=second)
        assert flight.seconds <= 3.5 * DAY
        end = along(start.position, locus)
        assert all(math.dist(end, centre) >= radius - 1 for centre, radius in sky.zones(second))


def _check_core(members, systems):
    own = {member.id for member in members}
    outsiders = np.array([row[1:4] for row in systems if row[0] not in own])
    apart = cdist([member.position_pc for member in members], outsiders)
    assert 1 <= (apart <= 2).sum() == (apart <= 3).sum() <= 3


def _check_contact(polity, members):
    own, route = {m.id for m in members}, [atlas.system(id) for id in polity.route]
    stops = {system.id: system.position_pc for system in (*members, *route)}
    served = {
        (home, away)
        for home, away in tuples_of(Service.select(Service.home_id, Service.away_id))
        if {home, away} <= stops.keys() and math.dist(stops[home], stops[away]) <= 2
    }
    assert reached(polity.capital_id, (link for link in served if own.issuperset(link))) == own
    assert reached(polity.capital_id, served) == stops.keys() and route[-1].id == atlas.SOL
    assert all(System.get_by_id(id).visited_at is not None for id in stops)

    published = Disclosure.select().where(Disclosure.origin_id == polity.capital_id)
    assert {each.system_id for each in rows_of(published)} == {id for id in stops if id > 43}
    news = Letter.select().where(Letter.origin_id == polity.capital_id)
    (headline,) = rows_of(news.where(Letter.kind == "polity-founded"))
    assert all(member.name.encode() in bytes(headline.envelope) for member in members)
