"""What a player is told without asking, and how much it matters."""

import enum

from sim import audit
from sim.core.facts import Facts
from sim.ships import consumption, damage
from sim.trade import custody, settlement
from sim.voyage import pilot, port_steps, quote, space_steps


class Weight(enum.IntEnum):
    """The order of a digest."""

    DECISION = 0
    LOSS = 1
    INCOME = 2
    NEWS = 3


NOTICES: dict[Weight, dict[type[Facts], str]] = {
    Weight.DECISION: {
        pilot.PlanHeld: "{ship} is holding. {reason}",
        consumption.OutOfFood: "{ship} is out of food. Hunger does harm after three days.",
    },
    Weight.LOSS: {
        space_steps.Misjumped: (
            "Misjump! {ship} emerged in empty space, {parsecs} pc from {system}. "
            "The {installation} took a hit ({hits} in all)."
        ),
        space_steps.EmergedOffCourse: (
            "{ship} emerged off course at {system}, which adds {delay_seconds} of game time. "
            "The {installation} took a hit ({hits} in all)."
        ),
        custody.Defaulted: (
            "Task {task} missed its deadline at {system}. You were charged {charged_credits}."
        ),
        consumption.Starving: "{name} is starving, and took {damage} damage.",
        consumption.Died: "{name} has died of hunger.",
    },
    Weight.INCOME: {
        settlement.Paid: "Paid {amount_credits} for {task}, by signed remittance from {office}.",
        custody.Delivered: (
            "Delivered {cargo_millitons} at {system}. {payment_credits} will come by mail."
        ),
    },
    Weight.NEWS: {
        port_steps.Docked: "{ship} docked at {system}.",
        space_steps.Jumped: "{ship} jumped for {system}, to emerge {emerges_at}.",
        space_steps.Emerged: "{ship} emerged at {system}.",
        space_steps.PlotFailed: "{navigator} botched the plot for {system}, and starts again.",
        damage.Repaired: "Repairs to {ship} are finished.",
    },
}

CAUTIONS: dict[type[Facts], str] = {
    quote.DeadEnd: "{system} sells no fuel, and you may be left with too little to leave it.",
    quote.UnrefinedFuel: "Unrefined fuel is -2 on a Jump; the odds above include it.",
    quote.JumpDriveDamaged: "The damaged Jump drive is -2 on a Jump, and another hit disables it.",
    quote.CancelsRepair: "Leaving cancels the repairs in hand.",
    quote.TaskLeftBehind: (
        "This plan does not call at {system}, where {task} is due {due_at}. "
        "Default costs up to {loss_credits}."
    ),
    quote.TaskLate: (
        "{task} is due at {system} {due_at}, before you dock. Default costs up to {loss_credits}."
    ),
}

FAULTS: dict[type[Facts], str] = {
    audit.JournalBroken: "Captain {captain}: journal entry {entry} does not follow from the last.",
    audit.BalanceDiffers: (
        "Captain {captain}: {account} stands at {ledger_credits}, "
        "and the journal gives {journal_credits}."
    ),
    audit.IncomeDiffers: (
        "Captain {captain}: paid tasks total {tasks_credits}, "
        "and the journal has {journal_credits}."
    ),
    audit.OverCapacity: "Ship {ship}: its {store} holds more than it can, or less than nothing.",
    audit.HeadcountDiffers: "Ship {ship}: its headcount does not match its people.",
    audit.NoNextEvent: "Ship {ship}: its phase, its plan and its next event disagree.",
    audit.TaskAstray: "Captain {captain}: task {task} has lost its cargo or its deadline.",
    audit.EventParked: "Event {event} ({kind}) is parked; see fault {reference} in the log.",
}
