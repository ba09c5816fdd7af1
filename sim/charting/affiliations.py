"""The polities that a captain has heard of. Rulebook: Survey and mapping."""

from msgspec.structs import replace

from models.players import Player
from models.polities import Membership, Polity
from sim.charting import known
from sim.core.units import Seconds
from sim.mail import knowledge
from sim.worlds import atlas, polities
from sim.worlds.atlas import StarSystem
from sim.worlds.polities import FEDERATION, Authority
from sim.worlds.profiles import Profile


class Affiliations:
    """One captain's, at one moment. Names are today's; orientations are as last heard."""

    def __init__(self, captain_id: int, now: Seconds) -> None:
        self.home = polities.home_polity(Player.get_by_id(captain_id).home_polity_id)
        self._public = known.known_public(captain_id, now)
        self._captain_id, self._now = captain_id, now
        self._heard: dict[int, Authority] = {FEDERATION.id: FEDERATION}

    def is_public(self, system_id: int) -> bool:
        local = system_id in FEDERATION.members or system_id in self.home.members
        return local or system_id in self._public

    def of(self, system_id: int) -> Authority | None:
        """None if the system is unaligned, or if its chart is not known to be public."""
        polity = polities.polity_of(system_id)
        return self._as_heard(polity) if polity and self.is_public(system_id) else None

    def title_of(self, system_id: int) -> str | None:
        if polity := self.of(system_id):
            return polity.title
        return polities.UNALIGNED if self.is_public(system_id) else None

    def all(self) -> list[Authority]:
        """Home first, and the rest by name, which betrays no order of founding."""
        found = filter(None, map(self.of, (atlas.SOL, self.home.capital_id, *self._public)))
        distinct = {polity.id: polity for polity in found}.values()
        return sorted(distinct, key=lambda each: (each.id != self.home.id, each.name.casefold()))

    def profile_of(self, system_id: int) -> Profile:
        """A member's Law follows orders, and the latest may not have reached the captain."""
        profile, polity = atlas.system(system_id).profile, polities.polity_of(system_id)
        if not (polity and polity.id) or system_id == knowledge.whereabouts(self._captain_id):
            return profile
        rolled, order = Membership.get_by_id(system_id).rolled_law, self._as_heard(polity)
        return replace(profile, law=polities.shifted_law(rolled, order.chaos_order))

    def system(self, system_id: int) -> StarSystem:
        """What a screen or an adviser must use for anywhere but here."""
        return replace(atlas.system(system_id), profile=self.profile_of(system_id))

    def _as_heard(self, polity: Authority) -> Authority:
        """With only the members whose charts are public."""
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
