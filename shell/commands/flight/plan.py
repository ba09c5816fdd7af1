"""Following the flight plan, and filing changes to it."""

from functools import partial
from typing import Annotated

from msgspec import Struct

from shell.arguments.flight import ACK
from shell.context import Context
from shell.screen.figures import words
from shell.screen.page import Column, Page
from shell.screen.result import Result
from shell.syntax.declaration import ACTIVE, STOPPED, Proposal, command
from shell.syntax.kinds import Flag
from shell.views.plan_preview import PlanPreview, authority, preview_of, propose_voyage
from shell.views.status import why_held
from shell.wording.routes import item_text, step_text
from shell.wording.sentences import sentence, worded
from sim.advice.manifest import with_manifest
from sim.core.facts import Refusal, Report
from sim.core.units import Seconds
from sim.flight_plans.editing import Draft, DraftProblem, Editor, NoChanges, NothingToFly
from sim.flight_plans.filed import filed
from sim.flight_plans.quote import PlanQuote


@worded
class NotHeld(Refusal):
    """The plan is not held. See: plan"""


class FiledItem(Struct, frozen=True):
    number: int
    item: str
    text: str
    authority: str
    state: str
    """The item's progress: done, active, held or ahead."""


class FiledStep(Struct, frozen=True):
    number: int
    step: str
    text: str
    state: str


def _show_items(page: Page, items: list[FiledItem], ends: bool = True) -> None:
    columns = Column("#", right=True), Column("Item", wraps=True), Column("State")
    rows = [[str(i.number), i.text, i.state, i.authority.title()] for i in items]
    if rows and ends:
        rows[-1][-1] += ", end"
    page.table((*columns, Column("Authority", folds=True)), rows)


class Plan(Result, frozen=True):
    rows_field = "items"
    revision: int
    items: list[FiledItem]
    steps: list[FiledStep]
    stage: str | None
    """The current stage of a Belt Cycle, or None if the ship is not mining."""
    step_ends_at: Seconds | None
    arrives_at: Seconds | None
    hold: Report | None
    has_draft: bool
    steps_wanted: bool

    def show(self, page: Page) -> None:
        if not self.revision:
            page.say("You have filed no flight plan yet.")
        elif self.steps_wanted:
            columns = Column("Step", wraps=True), Column("State")
            page.table(columns, ((step.text, step.state) for step in self.steps))
        else:
            _show_items(page, self.items)
        if self.step_ends_at and self.arrives_at:
            doing = next(step.text for step in self.steps if step.state == "active")
            stage = f" ({words(self.stage)})" if self.stage else ""
            page.field("Now", f"{doing}{stage}, until {page.calendar.countdown(self.step_ends_at)}")
            page.field("Ends", f"about {page.calendar.countdown(self.arrives_at)}")
        if self.hold:
            page.warn(f"The plan is held. {sentence(self.hold, page.calendar)}")
        if self.has_draft:
            page.warn("You have changes that are not filed. See: plan draft")
        elif not self.revision:
            page.next("work, or go SYSTEM")


@command("plan", topic="Planning", example="plan")
def show_plan(
    context: Context, *, steps: Annotated[bool, Flag("list every step of each item")] = False
) -> Plan:
    """Show your flight plan.

    Finished items are locked. A step that is no longer valid when the ship reaches it holds
    the plan: put that right, and use plan resume. To change the plan, see: help plans
    """
    plan = context.plan
    flown = filed(plan)
    current = "held" if plan.hold else "active"

    def state(index: int, in_hand: int) -> str:
        return "done" if index < in_hand else "ahead" if index > in_hand else current

    in_hand = flown.item_at(plan.cursor)
    return Plan(
        revision=plan.revision,
        items=[
            FiledItem(
                number=n + 1,
                item=i.kind(),
                text=item_text(i, own),
                authority=authority(i.hold),
                state=state(n, in_hand),
            )
            for n, (i, own) in enumerate(flown.lines)
        ],
        steps=[
            FiledStep(n + 1, step.kind(), step_text(step), state(n, plan.cursor))
            for n, step in enumerate(flown.steps)
        ],
        stage=plan.progress.stage or None,
        step_ends_at=plan.due,
        arrives_at=plan.arrival,
        hold=why_held(context),
        has_draft=plan.draft is not None,
        steps_wanted=steps,
    )


class Drafted(Result, frozen=True):
    items: list[FiledItem]
    preview: PlanPreview | None
    problem: Report | None
    """Why the draft cannot be filed as it stands, or None if it can."""
    problem_item: int | None

    def show(self, page: Page) -> None:
        page.heading("Draft, not yet filed")
        if not self.items:
            page.say("It has no items.")
            return page.next("plan add PLACE")
        if self.preview is None:
            _show_items(page, self.items)
        else:
            if done := sum(item.state == "done" for item in self.items):
                page.say(f"Finished and locked: {'1' if done == 1 else f'1 to {done}'}.")
            self.preview.show(page)
        if self.problem:
            why = sentence(self.problem, page.calendar)
            page.warn(f"Item {self.problem_item} cannot be flown as it stands. {why}")
        return page.next("plan file, or plan discard" if self.preview else "help plans")


def drafted(context: Context, editor: Editor, draft: Draft) -> Drafted:
    """Return the result that shows a draft, with its preview or the reason it cannot be filed."""
    review = editor.review(draft)
    items = [
        FiledItem(
            number=index + 1,
            item=item.kind(),
            text=item_text(item),
            authority=authority(item.hold),
            state="done" if index < editor.locked else "ahead",
        )
        for index, item in enumerate(draft.items)
    ]
    if isinstance(review, DraftProblem):
        return Drafted(
            items=items, preview=None, problem=review.refusal, problem_item=review.item_number
        )
    loaded = with_manifest(context.universe, review, partial(editor.quote, draft))
    return Drafted(
        items=items, preview=preview_of(context, loaded), problem=None, problem_item=None
    )


def _quote_draft(context: Context, editor: Editor) -> PlanQuote:
    quote_with = partial(editor.quote, editor.draft)
    return with_manifest(context.universe, quote_with(), quote_with)


@command("plan draft", topic="Planning", when=ACTIVE, example="plan draft")
def show_draft(context: Context) -> Drafted:
    """Show the changes that you have not yet filed."""
    if context.plan.draft is None:
        raise NoChanges
    editor = Editor(context.ship, context.now)
    return drafted(context, editor, editor.draft)


@command("plan file", topic="Planning", when=ACTIVE, confirm=True, example="plan file")
def file_draft(
    context: Context, *, ack: Annotated[list[int] | None, ACK] = None
) -> Proposal[PlanPreview]:
    """File your draft, and fly it.

    The operation in hand goes on undisturbed, unless you have redirected a flight within
    the system.
    """
    if context.plan.draft is None:
        raise NoChanges
    editor = Editor(context.ship, context.now)
    if not editor.draft.items and not editor.draft.amends:
        raise NothingToFly
    return propose_voyage(context, _quote_draft(context, editor), ack)


class Discarded(Result, frozen=True):
    def show(self, page: Page) -> None:
        page.say("This would drop the draft, and leave the filed plan as it is.")

    def done(self, page: Page) -> None:
        page.say("The draft is dropped.")


@command("plan discard", topic="Planning", when=ACTIVE, example="plan discard")
def discard(context: Context) -> Proposal[Discarded]:
    """Drop the changes that you have not filed."""
    if context.plan.draft is None:
        raise NoChanges
    return Proposal(Discarded(), lambda: Editor(context.ship, context.now).save(None))


@command("plan resume", topic="Planning", when=STOPPED, confirm=True, example="plan resume")
def resume(
    context: Context, *, ack: Annotated[list[int] | None, ACK] = None
) -> Proposal[PlanPreview]:
    """Take the watch at a Hold checkpoint, or try a held plan again.

    What is left is laid out afresh from where the ship is.
    """
    if context.plan.hold is None:
        raise NotHeld
    editor = Editor(context.ship, context.now, as_filed=True)
    return propose_voyage(context, _quote_draft(context, editor), ack, keeps_draft=True)
