"""The sentences and phrases for encounters and vessel combat."""

from collections.abc import Sequence

from models.encounters import Cause, Meeting
from shell.wording.notices import Importance
from sim.advice import alerts, career_jobs
from sim.combat import orders
from sim.core.facts import Facts
from sim.encounters import (
    aftermath,
    assisting,
    civil,
    distress,
    fights,
    hostile,
    interception,
    loss,
    meetings,
    responses,
    spoils,
    wrecks,
)
from sim.flight_plans import pilot
from sim.ships import magazine
from sim.trade import losses

MEETINGS: dict[str, str] = {
    Meeting.ROUTINE: "{} is passing",
    Meeting.TRAFFIC_CONTROL: "{} has a traffic order for you",
    Meeting.INSPECTION: "{} orders a customs inspection",
    Meeting.MILITARY: "{} makes a naval challenge",
    Meeting.DISTRESS: "{} is in distress",
    Meeting.DERELICT: "{} is drifting, and does not answer",
    Meeting.DEBRIS: "{} is shedding debris in your path",
    Meeting.HOSTILE: "{} is hostile, and demands your cargo",
    Meeting.ARREST: "{} has a warrant, and will search you",
    Meeting.INTERCEPT: "You have closed with {}",
}
RESPONSES = {
    "identify": "exchange names and go on.",
    "follow": "do as told.",
    "decline": "maneuver clear.",
    "comply": "let them aboard.",
    "refuse": "run for it, in vessel combat.",
    "report": "pass word to the port and go on.",
    "assist": "help, for a chance of a reward.",
    "investigate": "look aboard, for a chance of salvage.",
    "avoid": "go round it.",
    "track": "hold course, and risk a hit.",
    "flee": "run.",
    "flee_player": "run for it, in vessel combat.",
    "meet_demand": "hand over the cargo and go free.",
    "surrender": "lose the ship, and 30 days.",
    "board": "take it as a prize. Your boarders, captain included, may be wounded or killed.",
    "board_player": "try to take it, in vessel combat.",
    "leave": "break off.",
    "fight": "open vessel combat.",
}
_FALLBACKS = {
    "surrender": "surrender after turn 4",
    "abandon": "abandon ship at Hull 0",
    "jettison": "jettison half the cargo",
    "break_off": "break off and flee",
}
CAUSES: dict[str, str] = {
    Cause.DESTROYED: "destroyed by {}",
    Cause.ABANDONED: "abandoned under fire from {}",
    Cause.SURRENDERED: "surrendered to {}",
    Cause.CAPTURED: "boarded and taken by {}",
}
OUTCOMES = {
    "won": "No enemy is left in the fight.",
    "drawn": "The ships drew apart with nothing settled.",
    "withdrawn": "You got away.",
    "destroyed": "Your ship was destroyed.",
    "abandoned": "You abandoned ship.",
    "surrendered": "You surrendered.",
    "captured": "Your ship was taken by boarding.",
}
HITCHES = {
    "bridge": "the bridge is out",
    "thrust": "you have no thrust",
    "grappled": "you are grappled",
    "sensors": "your sensors are out",
    "not_adjacent": "the range must be adjacent",
    "adjacent": "you are already adjacent",
    "no_weapon": "no working weapon reaches it",
    "no_damage": "nothing needs patching",
    "no_jump": "your plan has no Jump ready from here",
    "no_offer": "nobody has offered to surrender",
}
"""The reasons why a combat action cannot be taken now."""
ENCOUNTER_REFUSALS: dict[type[Facts], str] = {
    orders.NoHandFree: (
        "Nobody is free to {action}. Leave out another action that needs the captain."
    ),
    orders.OneAStation: "One station cannot both {action} and {other_action}. Choose one.",
    orders.CannotNow: "You cannot {action}: {hitch}. See: combat",
    fights.TurnIsOver: "That turn is over, and it is now turn {turn}. See: combat",
    responses.NotAResponse: "That does not answer this encounter. Choose one of: {choices}.",
    interception.AtABerth: "{vessel} is at a berth, where no force can be used on it.",
    interception.NoWarrant: "No warrant here names anyone aboard {vessel}. See: wanted",
    interception.NotOrdered: "You have no order to {work} for {vessel}. See: work",
    interception.OtherwiseEngaged: "{vessel} is engaged with someone else.",
    interception.AuthorityLapsed: "Your authority over {vessel} has lapsed, so you held your fire.",
    interception.NotThere: "There is no such vessel within reach. See: contacts",
    interception.OnlyAWreck: "{vessel} is a wreck. To rescue and salvage, leave out --to.",
    interception.NeedsNoHelp: "No call for help from {vessel} has reached you. See: contacts",
    loss.NeedsASuccessor: "Your captain is dead. Name a successor with: loss accept NAME",
    loss.AlreadyAcknowledged: "You have acknowledged the report, and will be home {ready_at}.",
    magazine.NoOrdnance: "This port sells no ordnance. Find a better one with: systems",
    magazine.MagazinesFull: "Every magazine is full.",
    pilot.Engaged: "It will go on when the encounter is over.",
    career_jobs.WatchTooLong: "A watch can last up to {most_seconds}.",
    career_jobs.WouldBeGone: "{vessel} will have left before you could reach it.",
    career_jobs.UnlawfulForce: (
        "Force against {vessel} is piracy: {heat} heat, and a warrant with a bounty of 7.5% of its "
        "value. An independent is recorded as a pirate."
    ),
    career_jobs.PoorOdds: "The outlook against {vessel} is {assessment}.",
    alerts.InEncounter: "You are in an encounter. See: encounter",
    alerts.Alongside: "Alongside {vessel} ({work}) until {ready_at}. It needs nothing from you.",
    alerts.InCombat: "You are in combat. See: combat",
    alerts.LossUnread: "Your command is lost. Read and acknowledge the report: loss",
    alerts.GoingHome: "Your command is lost. You will be home {ready_at}.",
}
ENCOUNTER_NOTICES: dict[Importance, dict[type[Facts], str]] = {
    Importance.DECISION: {
        meetings.AwaitsResponse: "{meeting} Your ship waits for you. See: encounter",
        loss.CommandLost: "{ship} is lost in {system}: {cause}, in an encounter with {vessel}.",
    },
    Importance.LOSS: {
        fights.CombatEnded: "Combat ended in turn {turns}. {outcome} See: combat log",
        hostile.Mauled: "{vessel} got the better of turn {turn}. Hits on your ship: {hits}.",
        hostile.Jettisoned: "You jettisoned {cargo_millitons}, and {vessel} let you go.",
        hostile.DemandMet: "You handed {cargo_millitons} of cargo to {vessel}.",
        civil.StruckByDebris: "Debris struck the hull of {ship}.",
        losses.LossClaimed: (
            "Task {task} has lost its load. A claim to be excused is in the mail."
        ),
    },
    Importance.INCOME: {
        hostile.Plundered: "You took {cargo_millitons} of cargo from {vessel}.",
        wrecks.Salvaged: "You salvaged {cargo_millitons} of cargo from the wreck of {vessel}.",
        civil.Rewarded: "You stopped to {work} {vessel}, and gained {amount_credits}.",
        spoils.BountyEarned: "With {vessel} beaten, bounty {task} is done. Its pay comes by mail.",
    },
    Importance.NEWS: {
        meetings.Challenged: "{meeting} Your standing orders answer {due_at}. See: encounter",
        fights.CombatBegan: (
            "Combat with {vessel}! Turn {turn}, {turn_ends_at}; auto is {auto_actions}. See: combat"
        ),
        fights.JoinedFight: "{vessel} has joined the fight {on_your_side}.",
        fights.TurnFought: (
            "You took {hits_taken} and dealt {dealt}; hull {hull}, structure {structure}. "
            "{vessel}: {band} range{enemy_doing}.{missiles_incoming} "
            "Turn {turn}, {turn_ends_at}: win {win_percent}%, escape {escape_percent}%; "
            "auto is {auto_actions}."
        ),
        distress.DistressHeard: "Mayday: {vessel} is under attack by {attacker}. See: contacts",
        aftermath.ResponderMended: (
            "{vessel} came too late to fight, and mended a hit on your {installation}."
        ),
        distress.AnswersDistress: (
            "{ship} is answering a mayday from {vessel}, and will be there {arrives_at}. See: plan"
        ),
        assisting.StoodOff: (
            "{attacker} looks too strong, so you are standing by for {vessel}. "
            "To fight anyway: intercept {attacker} --to attack"
        ),
        assisting.NobodyToAssist: "You came to assist {vessel}, but nothing was left to do.",
        aftermath.Pursued: "{vessel} is pursuing you, and aims to be alongside {arrives_at}.",
        wrecks.RescuedSurvivors: "You picked up the survivors of {vessel}.",
        loss.PickedUp: "{vessel} picked up your survivors. You can be home {ready_at}.",
        hostile.Outran: "You got away from {vessel}.",
        hostile.BrokeAway: "{vessel} broke away.",
        civil.Passed: "{meeting} Your response: {work}.",
        civil.CameToNothing: "You stopped to {work} {vessel}, and nothing came of it.",
        responses.ContactGone: "{vessel} has gone.",
        interception.InterceptFailed: "The intercept came to nothing. {reason}",
        interception.Identified: "{vessel} is identified: {ship_class} class.",
        interception.Hailed: "You and {vessel} exchanged transponder codes.",
        interception.InspectionFailed: (
            "Three sensor passes of {vessel} all failed. To try again: intercept"
        ),
    },
}


def fallbacks_text(fallbacks: Sequence[str]) -> str:
    """List the responses that a captain falls back on in a hostile encounter."""
    return "; ".join(_FALLBACKS[each] for each in fallbacks) or "none, so it leaves after turn 4"
