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
from sim.flight_plans.layout import Detached, ItemInHand, NoBerthYet, StillMoving
from sim.flight_plans.planning import with_dead_end
from sim.flight_plans.projection import Adrift, ProjectedShip
from sim.flight_plans.quote import OperationInHand, PlanQuote, PlanQuoter, PlanTooLong, UnderWay

_MALFORMED = Detached, StillMoving, NoBerthYet, Adrift, OperationInHand, PlanTooLong, UnderWay
"""An edit that leads to one of these is refused. Other faults may stand until filing."""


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
    """Numbered as the filed plan's are, finished ones included."""
    amends: bool
    orders: Orders


class DraftProblem(Struct, frozen=True):
    refusal: Report
    item_number: int


class _Stored(Struct):
    items: tuple[AnyItem, ...]
    amends: bool
    orders: Orders


class Editor:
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
            self.draft = Draft(self._filed, True, plan.orders)
        else:
            self.draft = Draft((), False, ship.orders)
        self.locked = done if self.draft.amends else 0

    def check_current(self) -> None:
        if self.draft.items[: self.locked] != self._filed[: self.locked]:
            raise Overtaken

    def index(self, number: int, past_end: bool = False) -> int:
        """Of an item that may still be changed."""
        self.check_current()
        if not 1 <= number <= len(self.draft.items) + past_end:
            raise NoSuchItem(len(self.draft.items))
        if number <= self.locked:
            raise ItemLocked(number)
        return number - 1

    def before(self, index: int) -> tuple[PlanItem, ...]:
        return self.draft.items[self.locked : index]

    def spliced(self, start: int, end: int, new: Sequence[PlanItem]) -> Draft:
        items = self.draft.items
        return replace(self.draft, items=(*items[:start], *new, *items[end:]))

    def moved(self, index: int, to: int) -> Draft:
        items = list(self.draft.items)
        items.insert(to, items.pop(index))
        return replace(self.draft, items=tuple(items))

    def quote(self, draft: Draft, in_hand: ItemInHand | None = None) -> PlanQuote:
        self.check_current()
        present, ahead = ProjectedShip(self.ship, self.now), draft.items[self.locked :]
        voyage = PlanQuoter(present, ahead, draft.amends, in_hand)
        return with_dead_end(voyage.quote(orders=draft.orders))

    def review(self, draft: Draft) -> PlanQuote | DraftProblem:
        """Return an edited draft's preview, or what would stop its being filed."""
        in_hand = ItemInHand()
        try:
            return self.quote(draft, in_hand)
        except _MALFORMED:
            raise
        except Refusal as refusal:
            return DraftProblem(refusal.report(), self.locked + in_hand.index + 1)

    def save(self, draft: Draft | None) -> None:
        self.plan.draft = msgspec.json.encode(draft).decode() if draft else None
