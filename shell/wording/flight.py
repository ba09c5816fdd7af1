"""The sentences for flight plans: refusals, warnings before filing, and why mining ended."""

from sim.advice import stranding
from sim.core.facts import Facts
from sim.estate import assistance
from sim.flight_plans import (
    belt_cycle,
    cautions,
    editing,
    fuel_steps,
    layout,
    planning,
    port_steps,
    projection,
    quote,
    space_steps,
)

FLIGHT_REFUSALS: dict[type[Facts], str] = {
    quote.UnderWay: "That works once the flight plan has ended, about {ready_at}. See: plan",
    quote.OperationInHand: (
        "Item {number} is under way, and must run its course. Only a flight within a system can "
        "be redirected, with: plan replace"
    ),
    quote.PlanTooLong: "A plan takes up to {most} items. Go part of the way first.",
    planning.AlreadyThere: "The ship is at {system} already, or will be by then.",
    planning.NoRoute: (
        "No charted route to {system} suits a Jump-{rating} drive and the fuel to be had on "
        "the way. See: map, or rescue"
    ),
    planning.NoTasksAboard: "You carry no freight to deliver. See: work",
    layout.Detached: "The ship would not be in {system} for {body}. Keep those items together.",
    layout.StillMoving: "That needs the ship at rest. Put a stop before it.",
    layout.NoBerthYet: "Fuel and food are bought at a berth. Put a port before that item.",
    layout.Unsurveyed: "Those coordinates are over 6 pc from anywhere that you have surveyed.",
    layout.NoEgress: "A Belt Cycle needs a port after it. Add one with: plan add port",
    editing.NoSuchItem: "There is no such item: the plan has {items}. See: plan, or plan draft",
    editing.ItemLocked: "Item {number} is finished, and locked.",
    editing.Overtaken: "The ship has flown past your changes. Begin again with: plan discard",
    editing.NoChanges: "You have no unfiled changes. Make some with: plan add",
    editing.NothingToFly: "The draft is empty. Add a stop with: plan add",
    projection.Adrift: "The ship is in empty space. See: rescue",
    projection.FuelShort: (
        "That needs {needed_millitons} of fuel and the tanks hold {aboard_millitons} by then. "
        "Get more first, with fuel buy or plan collect, or see: rescue"
    ),
    port_steps.ProvisionsShort: (
        "The next leg needs {needed} person-days of food and there are {aboard}. "
        "Buy more with: provisions buy, or see: rescue"
    ),
    port_steps.TapeNotSold: "No tape for {system} is sold here. Plot aboard with: plan resume",
    port_steps.AwaitsWatch: "It is at a Hold checkpoint. Take the watch with: plan resume",
    space_steps.OutOfRange: (
        "The Jump to {system} would be Jump-{needed}, and the drive makes Jump-{rating}. "
        "It needs stops on the way, which go and plan replace can find."
    ),
    space_steps.PlotsFailed: (
        "{navigator} has failed three plots for {system}. Try again with: plan resume"
    ),
    fuel_steps.NoScoops: "The ship has no fuel scoops.",
    fuel_steps.NoProcessor: "The ship has no fuel processor.",
    fuel_steps.NotASource: (
        "No fuel may be taken at {body}. It takes a gas giant, an icy belt, or water on an "
        "uninhabited body. See: orbits"
    ),
    fuel_steps.TooLittleFeedstock: "Only {unrefined_millitons} of the fuel is unrefined.",
    belt_cycle.NoDrones: "The ship has no mining drones. For ships that have, see: catalog",
    belt_cycle.NoProspector: (
        "Nobody on watch has Trade (Prospector). Teach it with: crew train WHO trade_prospector"
    ),
    belt_cycle.NotABelt: "{body} is not a belt. See: orbits",
    belt_cycle.HoldFull: "The hold is full. See: cargo",
    stranding.NoWayToFuel: "The ship cannot reach any port that you know to sell fuel.",
    stranding.CutOff: "No route on your chart leads back to {home}.",
    stranding.InOpenSpace: "The ship is waiting in space, and burning fuel, but can reach a port.",
    assistance.NoBank: "This port has no bank. Ports of class A to D do.",
    assistance.AlreadyAssisted: "You already have a policy, until {ends_at}.",
    assistance.NoPolicy: "You have no destination assistance.",
}

_DEFAULT = "Default costs up to {loss_credits}, on {tasks}."

CAUTIONS: dict[type[Facts], str] = {
    cautions.CancelsRepair: "Leaving cancels the repairs in hand.",
    cautions.MayAttack: "Your orders may attack a contact that has not attacked you: {encounters}.",
    cautions.FliesBadPlot: "A failed plot will be flown, and the ship will then misjump.",
    cautions.Contraband: (
        "Customs at {system} will seize your {goods}, and fine you {fine_credits}."
    ),
    cautions.HiddenGoods: (
        "Customs at {system} have 1 chance in 6 of finding your hidden {goods}. The fine would "
        "then be {fine_credits}, and anything prohibited would be seized."
    ),
    cautions.NoPermit: (
        "Customs at {system} will fine you {fine_credits} for your {goods}. See: cargo permit"
    ),
    cautions.AbandonsErrand: "Leaving abandons your {work}.",
    cautions.BrokerageOnCredit: (
        "You cannot pay the brokerage, so {debt_credits} will be owed from future income."
    ),
    cautions.ReplacesItems: "This replaces your filed plan. Unfinished items dropped: {items}.",
    cautions.DropsDraft: "This drops the draft that you have not filed.",
    cautions.DeadEnd: "You may be left in {system} with no known way to more fuel.",
    cautions.MayRunDry: "With a slow Jump or other delays, the tanks could run dry here.",
    cautions.MayGoHungry: "With a slow Jump or other delays, the food could run out here.",
    cautions.WaitsForPayday: (
        "The ship may wait at {system} for the navy to top up its credit. The times include that."
    ),
    cautions.OnlyAContact: "{system} is unsurveyed: its port, fuel and distances are unknown.",
    cautions.NoHelpAtMidpoint: "Empty space has no port, fuel, mail or rescue.",
    cautions.UnrefinedFuel: "Unrefined fuel is -2 on a Jump; the odds above include it.",
    cautions.JumpDriveDamaged: (
        "The damaged Jump drive is -2 on a Jump, and another hit disables it. See: repair"
    ),
    cautions.LeavesDamaged: "The ship is damaged, and more hits may strand it. See: repair",
    cautions.VoidsWarranty: "Skimming voids the ship's warranty.",
    cautions.RefiningRisk: "Your engineer has a {risk_percent}% chance of damaging a drive.",
    cautions.WrongLane: "This goes against the traffic, and invites more contacts.",
    cautions.WaitsInSpace: "The ship will wait here in space, burning fuel and food.",
    cautions.CycleUncertain: (
        "The time is for an ordinary lode. Work stops with {reserve_millitons} of fuel in reserve."
    ),
    cautions.LeavesAshore: "This leaves ashore, and still on the payroll: {names}.",
    cautions.TaskLeftBehind: (
        "This plan does not dock at {system}, where work is due {due_at}. " + _DEFAULT
    ),
    cautions.TaskLate: "Work is due at {system} {due_at}, before you dock. " + _DEFAULT,
    cautions.WatchNeeded: (
        "You must take the watch in time to dock at {system} by {due_at}. " + _DEFAULT
    ),
}

ENDINGS = {
    belt_cycle.Ending.NOTHING_FOUND: "the prospector found nothing",
    belt_cycle.Ending.WORKED_OUT: "the lode is worked out",
    belt_cycle.Ending.HOLD_FULL: "the hold is full",
    belt_cycle.Ending.FUEL_RESERVE: "the fuel is down to its reserve",
    belt_cycle.Ending.FOOD_RESERVE: "the food is down to its reserve",
    belt_cycle.Ending.BREAKDOWN: "the drones broke down",
    belt_cycle.Ending.NO_PROSPECTOR: "no prospector is fit",
    belt_cycle.Ending.AS_ORDERED: "as you ordered",
}
