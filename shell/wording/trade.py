"""The sentences for refusals about trade, and the words for kinds of work and local events."""

from models.trade import PassageClass, TaskKind
from shell.screen.figures import plural, tons
from sim.advice import routine, work
from sim.core.facts import Facts
from sim.core.units import Millitons
from sim.trade import cargo, claims, custody, dealing, errands, passenger_space, searches, tasks
from sim.worlds import local_events
from sim.worlds.local_events import LocalEventKind

KINDS = {
    TaskKind.FREIGHT: "freight",
    TaskKind.PASSAGE: "passage",
    TaskKind.PURCHASE_ORDER: "order",
    TaskKind.FORWARD_SALE: "forward",
    TaskKind.SUPPLY_COMMITMENT: "supply",
    TaskKind.CHARTER: "charter",
    TaskKind.COURIER: "courier",
    TaskKind.COMBAT_BOUNTY: "bounty",
}
UPSETS = {
    LocalEventKind.EXCHANGE_CLOSED: "a dock strike has shut the exchange",
    LocalEventKind.HALL_CLOSED: "a quarantine has shut the hiring hall",
    LocalEventKind.BOOM: "a rush of orders has raised the pay for new work by a quarter",
    LocalEventKind.SLUMP: "a glut of ships has cut the pay for new work by 15%",
}


def load_text(amount: Millitons, passengers: int, passage: PassageClass = PassageClass.NONE) -> str:
    """Describe a load, as in "83 t and 9 passengers". An empty load gives an empty string."""
    people = (
        plural(passengers, "passenger")
        if passage is PassageClass.NONE
        else f"{passengers} {passage}"
    )
    parts = [tons(amount)] if amount else []
    if passengers:
        parts.append(people)
    return " and ".join(parts)


TRADE_REFUSALS: dict[type[Facts], str] = {
    work.NoFreight: "No work for {system} both fits and should be in time. See: work --all",
    work.LotsTooLate: (
        "That is over {risk_percent}% likely to be late. To allow more, raise --risk."
    ),
    routine.TasksWaiting: "It has tasks that it cannot finish by itself. See: tasks",
    routine.NoWorkInReach: "There is no work here, and no better port in reach.",
    routine.NeedsReview: "{reason}",
    local_events.FacilityClosed: "Not now: {upset}, until {ready_at}.",
    passenger_space.NoBerths: "You have room for {free} more in {passage} passage. See: ship",
    passenger_space.NoStaff: "Those passengers need someone aboard with {skill}. See: crew hire",
    tasks.UnknownTask: "You have no task {task}. See: tasks --all",
    tasks.NotAtThatStage: (
        "That cannot be done with {task}, which is {state}. See: tasks show {task}"
    ),
    tasks.AlreadyTried: "You have already claimed {task} once. See: tasks show {task}",
    tasks.TooManyTasks: "A ship can hold {most} tasks at a time. Finish some first.",
    tasks.LotsTooBig: (
        "That comes to {cargo_millitons}, and there is room for {room_millitons}. Take less."
    ),
    claims.AlreadyDisputed: "You have already disputed {task}, and an office hears a case once.",
    custody.NotAtOrigin: "That can be done only by the ship that took {task}, docked at {system}.",
    custody.NotAtDestination: "{task} is to be delivered at {system}. Go there first.",
    custody.NotYetWanted: "The goods for {task} are not wanted until {ready_at}.",
    custody.NoGoodsForIt: "You have no {goods} of your own that were bought at another port.",
    custody.NothingToDeliver: "{task} is not an order for this ship. See: tasks show {task}",
    custody.NothingToLoad: "{task} has nothing to take aboard. See: tasks show {task}",
    cargo.NoPermitNeeded: "That lot of {goods} needs no permit, or already has one.",
    cargo.NoAuthority: "This port has no authority office. Apply at another.",
    cargo.PermitRefusedHere: "This office has already refused that lot. Apply at another port.",
    errands.NoMarket: "This port has no market. See those that do: market report",
    errands.ErrandInHand: "A {work} is already in hand, until {ready_at}. See: wait market",
    searches.NothingProhibited: "That is not prohibited here, so leave --private out.",
    searches.NeedsIntroduction: "This world prohibits {goods}. Add --private or --online.",
    searches.BoughtHere: "That lot was bought or taken here, so it must be sold at another port.",
    searches.OnlyByAuction: "No search finds a buyer for that. See: market auction",
    searches.NotForAuction: "Only a unique object is auctioned, and only at a class A port.",
    searches.AlreadyAuctioned: "It has been put up here this month. Try again from {ready_at}.",
    dealing.AlreadyQuoted: "{lead} has given its price. Take it, or: market reject {lead}",
    dealing.NoQuoteYet: "{lead} has named no price yet. Get one with: haggle {lead}",
    dealing.WrongSide: "{lead} is a {side}. Use buy for a supplier, and sell for a buyer.",
    dealing.MoreThanOffered: "That deal is for {most_millitons} at most.",
    dealing.Indivisible: "A unique object cannot be divided. Leave the amount out.",
    dealing.TooManyLots: "A hold takes {most} lots of your own. Sell or dump some first.",
    dealing.HoldTooSmall: "The hold has room for {room_millitons}. Buy less, or make room.",
}
