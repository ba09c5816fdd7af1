"""A captain's whole chart: their own, and every public one that has reached them.

Use this for anything that a player sees. Rulebook: Systems and charts; Survey and mapping.
"""

from models.discoveries import Disclosure, all_disclosures, disclosed_systems
from models.worlds import System
from sim.charting import depots, disclosures
from sim.core.cache import derived
from sim.core.units import Seconds
from sim.mail.knowledge import View, view_of
from sim.traffic.carriage import Timetable
from sim.traffic.network import CARRIERS, network
from sim.worlds import atlas, charts
from sim.worlds.charts import Chart, ChartedSystem

_CHARTS = System, Disclosure


class _Public:
    """Every chart that has been published, whether or not a given captain has heard of it."""

    def __init__(self) -> None:
        stored: list[tuple[int, int, Seconds]] = all_disclosures()
        self.disclosures = [each for each in stored if disclosures.is_signed(*each)]
        self.entries = {row[0]: charts.entry_of(row, surveyed=True) for row in disclosed_systems()}


@derived(1, lasting=True, rests_on=_CHARTS)
def _public() -> _Public:
    return _Public()


def preload() -> None:
    """Fill the caches at startup, so that the first command to need them is not slow."""
    network()
    atlas.visited_ids()
    _public()
    charts.preload_largest()


def disclose(system_id: int, origin_id: int, now: Seconds, captain_id: int | None) -> None:
    """Record that a system's chart was published from `origin_id`.

    `captain_id` is the surveyor, or None when a polity's founding publishes the chart.
    """
    public = _public()
    Disclosure.create(
        system_id=system_id, origin_id=origin_id, dispatched=now, captain_id=captain_id
    )
    public.disclosures.append((system_id, origin_id, now))
    public.entries[system_id] = charts.load_entry(system_id, surveyed=True)


@derived(256, lasting=True, rests_on=(Disclosure, *CARRIERS))
def _heard(view: View, count: int) -> frozenset[int]:
    """Return the published systems that a view has received. `count` is only a cache key."""
    published = _public().disclosures
    marks = view.full_horizon(now=published[-1][2])
    return frozenset(id for id, origin, time in published if marks.get(origin, time - 1) >= time)


def known_public(captain_id: int, now: Seconds) -> frozenset[int]:
    """Return the ids of the frontier systems whose public charts have reached a captain."""
    count = len(_public().disclosures)
    return _heard(view_of(captain_id, now), count) if count else frozenset()


@derived(256, lasting=True, rests_on=_CHARTS)
def _merged(own: Chart, public: frozenset[int]) -> Chart:
    entries = {system_id: _public().entries[system_id] for system_id in public}
    for system_id in depots.heard_of(public):
        entries[system_id] = depots.with_depot(charts.load_entry(system_id, surveyed=True))
    return own.with_entries(entries.values())


def chart_of(captain_id: int, now: Seconds) -> Chart:
    own, public = charts.own_chart(captain_id), known_public(captain_id, now)
    return _merged(own, public) if public else own


def entry_for(captain_id: int, system_id: int, now: Seconds) -> ChartedSystem:
    """Return the entry of a system on the captain's chart, without loading the whole chart."""
    entry = charts.own_entry(captain_id, system_id)
    if not entry.sells_fuel and system_id in depots.capitals_by_depot():
        return chart_of(captain_id, now).entries.get(system_id, entry)
    if entry.surveyed or system_id not in known_public(captain_id, now):
        return entry
    return _public().entries[system_id]


def is_charted(captain_id: int, system_id: int, now: Seconds) -> bool:
    own = charts.is_on_own_chart(captain_id, system_id)
    return own or system_id in known_public(captain_id, now)


@derived(256, lasting=True, rests_on=_CHARTS)
def _surveyed(chart: Chart) -> frozenset[int]:
    return frozenset(system_id for system_id, entry in chart.entries.items() if entry.surveyed)


def timetable_of(captain_id: int, now: Seconds) -> Timetable:
    """Return the mail services that a captain knows of, so that estimates reveal no others."""
    return Timetable(_surveyed(chart_of(captain_id, now)), view_of(captain_id, now).gaps)
