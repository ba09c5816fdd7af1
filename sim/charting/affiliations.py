"""The polities that a captain has heard of. Rulebook: Survey and mapping."""

from msgspec.structs import replace

from models.players import Player
from models.polities import Polity
from sim.charting import known
from sim.core.units import Seconds
from sim.mail import knowledge
from sim.worlds import atlas, polities
from sim.worlds.polities import FEDERATION, Authority


class Affiliations:
    """What one captain knows of the polities at one moment.

    Names are always current, and orientations are those that the captain last heard.
    """

    def __init__(self, captain_id: int, now: Seconds) -> None:
        self.home = polities.home_polity(Player.get_by_id(captain_id).home_polity_id)
        self._public = known.known_public(captain_id, now)
        self._captain_id, self._now = captain_id, now
        self._heard: dict[int, Authority] = {FEDERATION.id: FEDERATION}

    def is_public(self, system_id: int) -> bool:
        local = system_id in FEDERATION.members or system_id in self.home.members
        return local or system_id in self._public

    def of(self, system_id: int) -> Authority | None:
        """Return a system's polity, or None if it is unaligned or not known to be public."""
        polity = polities.polity_of(system_id)
        return self._as_heard(polity) if polity and self.is_public(system_id) else None

    def title_of(self, system_id: int) -> str | None:
        """Return the polity's title or "unaligned", or None if the captain does not know."""
        if polity := self.of(system_id):
            return polity.title
        return polities.UNALIGNED if self.is_public(system_id) else None

    def all(self) -> list[Authority]:
        """Return the known polities: home first, then by name, to hide the order of founding."""
        found = filter(None, map(self.of, (atlas.SOL, self.home.capital_id, *self._public)))
        distinct = {polity.id: polity for polity in found}.values()
        return sorted(distinct, key=lambda each: (each.id != self.home.id, each.name.casefold()))

    def _as_heard(self, polity: Authority) -> Authority:
        """Return a polity with its last-heard orientations and only its public members."""
        if polity.id not in self._heard:
            first, *later = Polity.get_by_id(polity.id).policies
            view = knowledge.view_of(self._captain_id, self._now)
            arrived = (each for each in later[::-1] if view.has(polity.capital_id, each.ordered))
            _, trade_combat, chaos_order = next(arrived, first)
            members = tuple(filter(self.is_public, polity.members))
            self._heard[polity.id] = replace(
                polity, members=members, trade_combat=trade_combat, chaos_order=chaos_order
            )
        return self._heard[polity.id]
