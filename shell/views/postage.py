"""What a letter would cost, and where it would reach."""

from msgspec import Struct

from models.players import Player
from shell.arguments.systems import find_system, system_name
from shell.context import Context
from shell.screen.figures import money, plural
from shell.screen.page import Page, Style
from shell.screen.result import Result
from sim.charting import known
from sim.core.units import Credits, Seconds
from sim.flight_plans.filed import next_beacon
from sim.mail import letters
from sim.mail.letters import Postage
from sim.worlds import atlas

_FIRST_REACHED, _MANY_HOPS = 4, 20


class Reach(Struct, frozen=True):
    system: str
    arrives_at: Seconds


class Posting(Result, frozen=True):
    addressee: str
    held_at: str | None
    postage_credits: Credits
    kibibytes: int
    hops: int
    weeks: int
    waits_aboard: bool
    reaches: list[Reach]
    """When the letter reaches each system, by the known timetable. A player may bring it sooner."""

    def show(self, page: Page) -> None:
        where = f"to be collected at {self.held_at}" if self.held_at else "wherever they are"
        page.field("To", f"{self.addressee}, sealed, {where}", 9)
        sums = f"{self.kibibytes} KiB x {plural(self.hops, 'hop')} x {plural(self.weeks, 'week')}"
        page.field("Postage", f"{money(self.postage_credits)}: {sums}", 9)
        label, moment = "Reaches", page.calendar.moment
        for reach in self.reaches[:_FIRST_REACHED]:
            when = "at once" if reach.arrives_at <= page.calendar.now else moment(reach.arrives_at)
            page.field(label, f"{reach.system}, {when}", 9)
            label = ""
        if rest := self.reaches[_FIRST_REACHED:]:
            page.field("", f"{len(rest)} more by {moment(rest[-1].arrives_at)}", 9)
        if self.waits_aboard and len(self.reaches) == 1 and not self.held_at:
            page.say("You know of no service onward from there.")
        elif not self.held_at and self.hops > _MANY_HOPS:
            page.say("It pays for the hops to every system in reach. --at SYSTEM costs less.")

    def done(self, page: Page) -> None:
        aboard = "It is sealed, and goes at the next beacon."
        page.say(aboard if self.waits_aboard else "Sealed and sent.", Style.GOOD)


def quote_posting(
    context: Context, to: Player, size: int, at: str | None, weeks: int
) -> tuple[Posting, Postage]:
    """Return the preview and the postage for a letter of `size` bytes that lives for `weeks`.

    `at` names a system where the letter is to be held for collection.
    """
    ship, now = context.ship, context.now
    held_at_id = None if at is None else find_system(context, at).id
    timetable = known.timetable_of(context.captain.id, now)
    posted = next_beacon(ship, now) or (context.captain.home_id, now)
    postage = letters.quote(
        ship, now, posted=posted, known=timetable, size=size, weeks=weeks, held_at_id=held_at_id
    )
    reaches = [Reach(atlas.system(id).name, time) for id, time in postage.reaches[:200]]
    result = Posting(
        addressee=to.name,
        held_at=system_name(held_at_id),
        postage_credits=postage.price,
        kibibytes=postage.kibibytes,
        hops=postage.hops,
        weeks=weeks,
        waits_aboard=ship.system_id is None,
        reaches=reaches,
    )
    return result, postage
