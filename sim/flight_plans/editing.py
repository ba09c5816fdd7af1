"""The draft of a flight plan, which changes nothing until it is filed.

Rulebook: Flight plans.
"""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from models.flight import Orders
from models.ships import FlightPlan, Ship
from sim.core.facts import Refusal, Report
from sim.core.units import Seconds
from sim.flight_plans.filed import AnyItem, filed
from sim.flight_plans.items import PlanItem
from sim.flight_plans.layout import CurrentItem, Detached, NoBerthYet, StillMoving
from sim.flight_plans.planning import with_dead_end
from sim.flight_plans.projection import Adrift, ProjectedShip
from sim.flight_plans.quote import (
    OperationInHand,
    PlanQuote,
    PlanQuoter,
    PlanTooLong,
    UnderWay,
    with_boarders,
)
from sim.trade.offers import Offer

_MALFORMED = Detached, StillMoving, NoBerthYet, Adrift, OperationInHand, PlanTooLong, UnderWay
"""The refusals that reject an edit at once. A draft may have other problems until it is filed."""


class NoSuchItem(Refusal):
    items: int


class ItemLocked(Refusal):
    number: int


class Overtaken(Refusal):
    pass


class NoChanges(Refusal):
    pass


class NothingToFly(Refusal):
    pass


class Draft(Struct, frozen=True):
    items: tuple[PlanItem, ...]
    """The items, finished ones included, so that they are numbered as in the filed plan."""
    amends: bool
    """Whether the draft continues the filed plan, instead of starting a new one."""
    orders: Orders


class DraftProblem(Struct, frozen=True):
    refusal: Report
    item_number: int


class _Stored(Struct):
    items: tuple[AnyItem, ...]
    amends: bool
    orders: Orders


class Editor:
    """A ship's saved draft, or else a new one. With `as_filed`, a saved draft is ignored."""

    def __init__(self, ship: Ship, now: Seconds, as_filed: bool = False) -> None:
        self.ship, self.now = ship, now
        self.plan = plan = FlightPlan.get_by_id(ship.id)
        self._filed = tuple(item for item, _ in filed(plan).lines)
        done = filed(plan).item_at(plan.cursor)
        if plan.draft and not as_filed:
            self.draft = Draft(
                *msgspec.structs.astuple(msgspec.json.decode(plan.draft, type=_Stored))
            )
        elif done < len(self._filed):
            self.draft = Draft(self._filed, amends=True, orders=plan.orders)
        else:
            self.draft = Draft(items=(), amends=False, orders=ship.orders)
        self.locked = done if self.draft.amends else 0
        """The number of finished items at the start of the draft, which cannot be changed."""

    def check_current(self) -> None:
        """Raise `Overtaken` if the ship has finished an item that the draft changes."""
        if self.draft.items[: self.locked] != self._filed[: self.locked]:
            raise Overtaken

    def index(self, number: int, past_end: bool = False) -> int:
        """Return the index of a numbered item, or refuse if it is missing or already finished.

        `past_end` also allows the number after the last, for appending.
        """
        self.check_current()
        last = len(self.draft.items) + (1 if past_end else 0)
        if not 1 <= number <= last:
            raise NoSuchItem(len(self.draft.items))
        if number <= self.locked:
            raise ItemLocked(number)
        return number - 1

    def before(self, index: int) -> tuple[PlanItem, ...]:
        """Return the unfinished items that come before an index."""
        return self.draft.items[self.locked : index]

    def spliced(self, start: int, end: int, new: Sequence[PlanItem]) -> Draft:
        """Return the draft with `items[start:end]` replaced by `new`."""
        items = self.draft.items
        return replace(self.draft, items=(*items[:start], *new, *items[end:]))

    def moved(self, index: int, to: int) -> Draft:
        items = list(self.draft.items)
        items.insert(to, items.pop(index))
        return replace(self.draft, items=tuple(items))

    def quote(
        self, draft: Draft, offers: Sequence[Offer] = (), current: CurrentItem | None = None
    ) -> PlanQuote:
        self.check_current()
        present, ahead = ProjectedShip(self.ship, self.now), draft.items[self.locked :]
        quoter = PlanQuoter(with_boarders(present, offers), ahead, draft.amends, current)
        return with_dead_end(quoter.quote(offers, draft.orders))

    def review(self, draft: Draft) -> PlanQuote | DraftProblem:
        """Return an edited draft's preview, or the problem that would stop it from being filed."""
        current = CurrentItem()
        try:
            return self.quote(draft, current=current)
        except _MALFORMED:
            raise
        except Refusal as refusal:
            return DraftProblem(refusal.report(), self.locked + current.index + 1)

    def save(self, draft: Draft | None) -> None:
        """Store the draft, or discard the stored one if given None."""
        self.plan.draft = msgspec.json.encode(draft).decode() if draft else None
