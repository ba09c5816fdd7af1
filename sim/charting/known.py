"""A captain's whole chart: their own, and every public one that has reached them.

Screens, completion and planners ask here. Rulebook: Systems and charts; Survey and mapping.
"""

from models.discoveries import all_disclosures, disclosed_systems
from sim.core.cache import derived
from sim.core.units import Seconds
from sim.mail.knowledge import View, view_of
from sim.traffic.carriage import Timetable
from sim.worlds import charts
from sim.worlds.charts import Chart, Entry


@derived()
def _disclosures() -> list[tuple[int, int, Seconds]]:
    return all_disclosures()


@derived()
def _disclosed_entries() -> dict[int, Entry]:
    return {row[0]: charts.entry_of(row, surveyed=True) for row in disclosed_systems()}


@derived(256)
def _heard(view: View) -> frozenset[int]:
    disclosures = _disclosures()
    marks = view.marks(since=disclosures[0][2], now=disclosures[-1][2])
    return frozenset(id for id, origin, time in disclosures if marks.get(origin, time - 1) >= time)


def known_public(captain_id: int, now: Seconds) -> frozenset[int]:
    """The frontier systems whose public charts have reached a captain."""
    return _heard(view_of(captain_id, now)) if _disclosures() else frozenset()


@derived(256)
def _merged(own: Chart, public: frozenset[int]) -> Chart:
    disclosed = _disclosed_entries()
    return Chart(own.entries | {system_id: disclosed[system_id] for system_id in sorted(public)})


def chart_of(captain_id: int, now: Seconds) -> Chart:
    own, public = charts.own_chart(captain_id), known_public(captain_id, now)
    return _merged(own, public) if public else own


def entry_for(captain_id: int, system_id: int, now: Seconds) -> Entry:
    """One system that the captain is known to have charted, without loading the rest."""
    entry = charts.own_entry(captain_id, system_id)
    if entry.surveyed or system_id not in known_public(captain_id, now):
        return entry
    return _disclosed_entries()[system_id]


def is_charted(captain_id: int, system_id: int, now: Seconds) -> bool:
    return charts.is_on_own_chart(captain_id, system_id) or system_id in known_public(
        captain_id, now
    )


@derived(256)
def _surveyed(chart: Chart) -> frozenset[int]:
    return frozenset(system_id for system_id, entry in chart.entries.items() if entry.surveyed)


def timetable_of(captain_id: int, now: Seconds) -> Timetable:
    """The services that an estimate may count on, so that it betrays no other."""
    return Timetable(_surveyed(chart_of(captain_id, now)), view_of(captain_id, now).gaps)
