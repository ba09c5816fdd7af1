"""The sentences for refusals about the crew."""

from collections.abc import Mapping

from shell.screen.figures import plural
from sim.core.facts import Facts
from sim.crew import care, complement, hiring, payroll, roster, shore
from sim.people import duty, training

CREW_REFUSALS: dict[type[Facts], str] = {
    duty.NobodyFit: "Nobody aboard is both fit and able for a task of {skill}. See: crew",
    duty.DutyUncovered: (
        "Nobody fit is on {duty} duty. Put someone on it with crew assign, or see: crew market"
    ),
    complement.ShortHanded: (
        "{ship} is short of {vacancies}, so it could not leave a berth, here or on its way. "
        "Anyone aboard can stand in, with: crew assign. "
        "For more people, see: crew reinforce, crew market, or rescue"
    ),
    duty.Exhausted: "{name} is too tired for {duty} duty until {ready_at}.",
    training.JackUntrainable: "Jack of All Trades cannot be trained. Choose another skill.",
    training.AlreadyTraining: "{name} is already training {skill}, until {ready_at}.",
    roster.NoFacility: "That needs a real port, and this world has none.",
    roster.Elsewhere: "{name} is at {system}. Dock there first.",
    roster.NotAboard: "{name} is not aboard. See: crew",
    roster.NotForCaptain: "That is for the crew, not the captain.",
    roster.NoQuarters: (
        "{ship} has room for {free} more, and that needs {needed}. See: crew discharge"
    ),
    roster.NavyCrew: "{name} serves the navy, and only on its ships.",
    roster.Undelivered: "{ship} is still being built. See: fleet",
    roster.AlreadyAboard: "{name} already serves on {ship}.",
    roster.TooManyPeople: "You have {most} named people, the most allowed. Discharge someone.",
    payroll.NoArrears: "Nobody is owed back pay.",
    shore.NotAshore: "{name} is already aboard.",
    shore.InSurgery: "{name} is in surgery until {ready_at}.",
    care.Unhurt: "{name} is not wounded.",
    care.TooLateForAid: (
        "First aid works once, within a game hour of the injury. For {name}: crew rest, "
        "or crew hospital"
    ),
    care.Unfed: "{name} cannot heal until fed. Buy food with: provisions buy",
    care.NotSeriouslyWounded: "Only the seriously wounded have surgery. For {name}: crew hospital",
    care.TheaterBusy: "The operating theater is in use until {ready_at}.",
    care.NoHospital: "That needs a Medical-{rating} facility: A and B ports have 3, C 2, and D 1.",
    hiring.NoExchange: "This port has no hiring hall. Ports of class A to C do.",
    hiring.AtFullStrength: "{name}'s position is at full strength.",
}


def head_count(positions: Mapping[str, int]) -> str:
    """Word a number of people in each duty, as in `1 pilot and 2 engineers`."""
    *others, last = (plural(count, role) for role, count in positions.items())
    return f"{', '.join(others)} and {last}" if others else last
