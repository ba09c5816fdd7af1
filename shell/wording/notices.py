"""The sentences for most notices, grouped by importance, and for the audit's faults."""

import enum

from sim.advice import routine
from sim.audit import books, signatures, storage
from sim.charting import discoveries
from sim.core.facts import Facts
from sim.crew import care, day, payroll, shore
from sim.estate import mortgage, ship_sales
from sim.flight import survey
from sim.flight_plans import (
    belt_cycle,
    fuel_steps,
    pilot,
    port_steps,
    radio,
    rescue_steps,
    space_steps,
)
from sim.legal_orders import filing
from sim.mail import letters, mailbags
from sim.people import health, training
from sim.ships import consumption, passengers, upkeep, wear
from sim.trade import cargo, claims, custody, searches, settlement, tasks
from sim.trade.dealing import BuyerQuoted, SupplierQuoted
from sim.yards import overhaul, repair


class Importance(enum.IntEnum):
    """How much a notice matters. A digest lists the lowest values first."""

    DECISION = 0
    LOSS = 1
    INCOME = 2
    NEWS = 3


_CASUALTY = "A hit on the {installation} ({hits} in all): {effect}"
_RANGE = (
    "Quotes run from {least_credits} to {most_credits} (Q1 {q1_credits}, median {median_credits}, "
    "Q3 {q3_credits})."
)

NOTICES: dict[Importance, dict[type[Facts], str]] = {
    Importance.DECISION: {
        routine.LastVoyage: (
            "{ship}'s last voyage on standing orders is to {system}. "
            f"To keep it working: routine set --voyages {routine.VOYAGES_A_DAY}"
        ),
        routine.RoutineStopped: "{ship} has stopped taking work. {reason}",
        claims.TaskWon: "{office} has awarded you {task}. See: tasks show {task}",
        custody.OrderShort: (
            "{task} wants {wanted_millitons} of {goods}, and you have {aboard_millitons}. "
            "For part of the pay, and no penalty: tasks deliver {task}"
        ),
        custody.CannotBoard: (
            "The passengers for {task} need someone aboard with {skill}. Then: tasks load {task}"
        ),
        searches.SuppliersFound: "Lots found for sale at {system}: {lots}. See: market",
        searches.BuyerFound: "A buyer wants {cargo_millitons} of your {goods}. Next: haggle {lead}",
        SupplierQuoted: (
            "{goods}: the price is {ton_credits} a ton, {percent}% of catalogue. "
            + _RANGE
            + " Next: buy {lead}"
        ),
        BuyerQuoted: (
            "{goods}: the offer is {ton_credits} a ton, {percent}% of its price. "
            + _RANGE
            + " Next: sell {lead}"
        ),
        pilot.PlanHeld: "{ship} is holding. {reason}",
        consumption.OutOfFood: "{ship} is out of food. Hunger does harm after three days.",
        space_steps.Misjumped: (
            "Misjump! From {origin}, {ship} emerged in empty space, {parsecs} pc from {system}, "
            "and will not arrive. " + _CASUALTY
        ),
        space_steps.EmergedOffCourse: (
            "From {origin}, {ship} emerged off course at {system}, which adds {delay_seconds} of "
            "game time. " + _CASUALTY
        ),
        fuel_steps.RefiningMishap: (
            "Refining went badly wrong at {system}, and took {delay_seconds} more. " + _CASUALTY
        ),
        upkeep.Neglect: "Neglect has told on {ship} (upkeep missed: {missed}). " + _CASUALTY,
        letters.LetterArrived: "A letter has come from {sender}. See: mail read {id}",
        health.CaptainDied: "Captain {name} has died. Name a successor: captain succeed NAME",
        mortgage.InstallmentMissed: (
            "You missed the installment of {amount_credits} on {ship}. "
            "You default {default_at}, unless: accounts pay"
        ),
        mortgage.InDefault: (
            "{ship} is in default, and the lender has filed to impound it. "
            "One installment of {amount_credits} clears that: accounts pay"
        ),
        filing.ImpoundServed: "Impound order {order} on {ship} has reached you from {office}.",
        filing.WarrantServed: (
            "Warrant {warrant} for {cause} has reached you from {office}, "
            "with a bounty of {bounty_credits}."
        ),
        payroll.PayrollShort: (
            "The payroll fell short: {paid_credits} paid, {arrears_credits} owed. See: crew pay"
        ),
        repair.RecoveryStopped: "Field recovery on {ship} has stopped: no mechanic is fit.",
    },
    Importance.LOSS: {
        pilot.HoldingBurnsFuel: "{ship} is waiting in space, where its fuel lasts to {dry_at}.",
        tasks.Defaulted: (
            "Task {task} for {system} is in default. You were charged {charged_credits}."
        ),
        tasks.ClaimLapsed: "No answer came for your claim to {task}, so it has lapsed.",
        claims.TaskDeclined: "{office} declined your claim to {task}. Your collateral is free.",
        claims.DisputeLost: "Your dispute of {task} has failed. See: why",
        custody.DidNotWake: "Of the low passengers for {task}, {passengers} did not wake.",
        cargo.Confiscated: (
            "Customs at {system} seized {cargo_millitons} of {goods}, and fined you {fine_credits}."
        ),
        cargo.CompartmentFound: "Customs at {system} found your concealed compartment.",
        cargo.FinedForPermit: (
            "Customs at {system} fined you {fine_credits} for {goods} with no permit."
        ),
        cargo.PermitRefused: "The permit for {lot} is refused. Another port may grant one.",
        searches.MetAnAgent: (
            "Your contact at {system} was a security agent, and customs came aboard."
        ),
        discoveries.ClaimRefused: "Earth refused your claim to {system}: {ground}.",
        passengers.PassengersStarved: "Hunger killed {dead} of the passengers aboard {ship}.",
        health.Starving: "{name} is starving, and took {damage} damage.",
        day.Worsened: "{name}'s wound is worse, by {damage}. See: crew",
        health.Died: "{name} has died.",
        health.TeamLoss: "One of {name}'s team has died, which leaves {strength}.",
        care.SurgeryFailed: "Surgery on {name} went wrong, and did {damage} damage.",
        day.Quit: "{name} has quit, and is owed {arrears_credits}.",
        upkeep.UpkeepMissed: "Upkeep of {amount_credits} on {ship} could not be paid.",
        wear.QuirkShows: "{ship} has a fault: {symptom}. See: ship condition",
    },
    Importance.INCOME: {
        discoveries.ClaimAwarded: (
            "Earth awards you {amount_credits} for discovering {system}. "
            "For the certificate, see: export {id}"
        ),
        claims.DisputeWon: "You are excused {task}, and {refund_credits} comes back.",
        custody.Landed: (
            "Passengers landed at {system}: {passengers}. {payment_credits} will come by mail."
        ),
        settlement.Paid: "Paid {amount_credits} for {task}, by signed remittance from {office}.",
        custody.Delivered: (
            "Delivered {cargo_millitons} at {system}. {payment_credits} will come by mail."
        ),
    },
    Importance.NEWS: {
        mailbags.BagWasFirst: (
            "You brought {system} the latest from {origin}. The mailbag paid {amount_credits}."
        ),
        mailbags.BagWasBehind: "The mailbag for {system} paid {amount_credits}.",
        discoveries.ChartReceived: "{sender} has sent you the chart of {system}.",
        radio.RadioHeard: "Radio, {captain} ({ship}): {text}",
        routine.TookWork: (
            "{ship} took work for {system}, paying {payment_credits}. Voyages left: {voyages}."
        ),
        routine.MovedOn: "{ship} is leaving for {system}, with no new work.",
        searches.NobodyFound: "The search at {system} found no {side}. Another would be 1 harder.",
        custody.Loaded: "{task} is aboard.",
        cargo.PermitGranted: "You have a permit for {lot}.",
        port_steps.Docked: "{ship} docked at {system}.",
        space_steps.Jumped: "{ship} jumped for {system}, to emerge {emerges_at}.",
        space_steps.Emerged: "{ship} emerged at {system}.",
        survey.Surveyed: "Surveyed {system}: {uwp}. New contacts on your chart: {contacts}.",
        survey.Sounded: "Surveyed the space around. New contacts on your chart: {contacts}.",
        fuel_steps.FuelTaken: "{ship} took on {amount_millitons} of {grade} fuel.",
        fuel_steps.FuelRefined: "{ship} refined {amount_millitons} of fuel.",
        belt_cycle.LodeSurveyed: (
            "Lode {lode} in {belt}: {remaining_millitons} of {kind}, at grade {grade_percent}%."
        ),
        belt_cycle.CycleEnded: "{ship} is leaving {belt} (days mined: {days}): {ending}.",
        rescue_steps.HelpCame: "Help has reached {ship} ({help}).",
        rescue_steps.PartsOnLien: "The lien on {ship} grows by {added_credits} for lost parts.",
        rescue_steps.CameHome: "You have given up {lost}, and now command {ship} at {system}.",
        space_steps.PlotFailed: "{navigator} botched the plot for {system}, and starts again.",
        repair.Repaired: "Repairs to {ship} are finished.",
        repair.Recovered: "{name} mended a hit on the {installation} ({hits} left).",
        overhaul.Refitted: "The refit of {ship} is finished.",
        overhaul.Replaced: "The yard has replaced the {installation} of {ship}.",
        upkeep.WarrantyFix: "Under warranty, the shop cured a fault of {ship}: {symptom}.",
        ship_sales.HullDelivered: "{ship} is built, and waits at {system}. Its bills start now.",
        mortgage.LienCleared: "The lien on {ship} is cleared.",
        training.Trained: "{name} reached {skill} {level}. Choose a new course: crew train",
        shore.Rejoined: "{name} is back aboard {ship}.",
        shore.WaitsAshore: "{name} is waiting ashore at {system}.",
        day.Healed: "{name} is well again.",
        cargo.CompartmentMissed: "Customs at {system} missed {cargo_millitons} of hidden goods.",
        care.AidGiven: "{medic} gave {name} first aid. Points restored: {points}.",
        care.SurgeryWorked: "Surgery restored {points} of {name}'s points, for {fee_credits}.",
    },
}

FAULTS: dict[type[Facts], str] = {
    books.JournalBroken: "Captain {captain}: journal entry {entry} does not follow from the last.",
    books.BalanceDiffers: (
        "Captain {captain}: {account} stands at {ledger_credits}, "
        "and the journal gives {journal_credits}."
    ),
    books.IncomeDiffers: (
        "Captain {captain}: paid tasks total {tasks_credits}, "
        "and the journal has {journal_credits}."
    ),
    books.OverCapacity: "Ship {ship}: its {store} holds more than it can, or less than nothing.",
    books.HeadcountDiffers: "Ship {ship}: its headcount does not match its people.",
    books.NoNextEvent: "Ship {ship}: its phase, its plan and its next event disagree.",
    books.TaskAstray: "Captain {captain}: task {task} has lost its cargo or its deadline.",
    books.Unexplained: "Captain {captain}: its ships and people do not explain its {account}.",
    books.NoNextAccounts: "Captain {captain}: its next bill and its next event disagree.",
    books.PersonAstray: "Captain {captain}: person {person} is nowhere.",
    books.EventParked: "Event {event} ({kind}) is parked; see fault {reference} in the log.",
    books.CaptainUnchecked: "Captain {captain} is unchecked; see fault {reference} in the log.",
    signatures.LetterForged: "Letter {letter} (record {record}) fails its signature check.",
    signatures.SealBroken: "Letter {letter} (record {record}) has a seal that does not open.",
    signatures.LetterIgnored: "Letter {letter} (record {record}) is missing from its court's file.",
    signatures.RecordUnsigned: "Record {record} of table {table} has no signed letter behind it.",
    storage.FileDamaged: "The database file has a damaged page. Restore a backup.",
    storage.TableDamaged: "Table {table} has a damaged page. Restore a backup.",
    storage.RecordDamaged: "Record {record} of table {table} has a damaged {column}.",
    storage.RecordMissing: "Table {table} lacks a record that table {needed_by} refers to.",
}
