"""The text of each kind of message, and the sentences for why one cannot be sent."""

from collections.abc import Mapping
from typing import Any

from sim.careers import commissions, prizes
from sim.charting import disclosures, discoveries
from sim.core.facts import Facts
from sim.encounters import loss
from sim.flight_plans import radio
from sim.law import enforcement, warrants
from sim.legal_orders import messages
from sim.mail import letters, provenance
from sim.mail.envelopes import Message
from sim.news import reader, standings
from sim.polities import founding
from sim.trade import claims, settlement

MAIL_REFUSALS: dict[type[Facts], str] = {
    letters.NoPostalRoute: "No service that you know of runs to {system}. Leave --at out.",
    letters.ExpiresOnTheWay: "It would expire before it reached {system}. Add: --weeks {weeks}",
    letters.BeyondThePost: (
        "Mail takes {weeks} weeks to {system}, and no letter lasts more than {most}. Send it from "
        "somewhere nearer."
    ),
    letters.TooMuchMail: "The beacons take {most} items from you in a game day. Send it later.",
    letters.TooManyBlocked: "You block {most} players, the most allowed. See: mail unblock",
    discoveries.NotYourSurvey: "You have not surveyed {system} yourself. See: surveys",
    discoveries.AlreadyPublic: "A public chart of {system} has already reached you.",
    discoveries.AlreadyClaimed: "You have already filed for {system}. See: surveys",
    discoveries.NotSettled: "{system} is uninhabited, and only a settled system earns an award.",
    discoveries.RecordsOnTheWay: (
        "Your survey of {system} is following you by mail. Expected here: {ready_at}."
    ),
    discoveries.NoBeacon: "That needs a beacon, so it must wait until you are in a system.",
    radio.NobodyToHear: "Radio carries only within a system, and you are not in one.",
    radio.TooMuchRadio: "You have made {most} transmissions this game hour. Wait a little.",
}

GROUNDS = {
    discoveries.Ground.ALREADY_AWARDED: "another claim arrived first",
    discoveries.Ground.ALREADY_PUBLIC: "a public chart arrived first",
    discoveries.Ground.NOT_PROVEN: "the evidence was wanting",
}

_FOUND = "{system} ({uwp}), surveyed by {captain} of the {ship}"
_MESSAGES: dict[type[Message], str] = {
    letters.Personal: "{text}",
    letters.Acknowledgment: "Your letter has been received.",
    settlement.SettlementFiling: "Task {task} has been delivered.",
    settlement.Remittance: "{amount_credits} for task {task}.",
    messages.Resolution: "Warrant {warrant} is resolved: {how}.",
    warrants.Appeal: "An appeal against warrant {warrant}.",
    warrants.Judgment: "The judgment on your appeal against warrant {warrant}.",
    enforcement.ArrestMade: "{person} has been arrested by {by}.",
    commissions.Issued: "Your {paper} {order} ({work}: {vessel}), good until {expires_at}.",
    commissions.OperationsReport: "The {evidence} for job {order}.",
    commissions.Commendation: "Your report on job {order} is accepted.",
    prizes.Captured: "{vessel} has been taken as a prize by {by}.",
    prizes.PrizeClaim: "A claim to {vessel} as a prize.",
    prizes.Adjudication: "An award of {settlement_credits} for prize {prize}.",
    loss.VesselLost: "{vessel} has been lost: {cause}.",
    messages.ImpoundOrder: "Impound {ship}, for an overdue {overdue_credits}.",
    messages.Warrant: "Warrant for {cause}, with a bounty of {bounty_credits}.",
    discoveries.SharedChart: f"The chart of {_FOUND}.",
    disclosures.PublicChart: f"New chart: {_FOUND}.",
    discoveries.ClaimFiling: f"A claim to {_FOUND}.",
    disclosures.DiscoveryNotice: f"Earth recognises the discovery of {_FOUND}.",
    discoveries.Certificate: f"Earth awards {{award_credits}} for the discovery of {_FOUND}.",
    discoveries.Rejection: "The claim to {system} fails: {ground}.",
    standings.Commissioned: "{captain} takes command of the {ship} ({career}).",
    standings.Bankrupted: "{captain} is bankrupt, and the {ship} is sold up.",
    founding.PolityFounded: (
        "Contact is made with {polity}, home of {board}. Its capital is {capital}, and its "
        "members are {members}."
    ),
    founding.PolicyOrder: (
        "{polity} sets Trade-Combat to {trade_combat} and Chaos-Order to {chaos_order}."
    ),
    provenance.Custody: "Landed from the {carrier}.",
    reader.WorkPosted: "Offer {offer} ({work}, to {destination}) pays {payment_credits}.",
    reader.Upheaval: "At the port, {upset}, until {ends_at}.",
    claims.TaskClaim: "A claim to offer {offer}.",
    claims.Withdrawal: "The claim to offer {offer} is withdrawn.",
    claims.TaskAward: "Offer {offer} is awarded to you.",
    claims.Decline: "Offer {offer} has closed, or gone to another.",
    claims.Dispute: "Task {task} is disputed: {grounds}",
    claims.Ruling: "Task {task} is {verdict}.",
    reader.SailingPosted: "The {vessel} sails for {destination} on {departs_at}.",
}

# These are only background, so none of them may promise anything that the rules do not do.
_STORIES = {
    reader.Story.kind(): (
        "A trade fair opens, with {goods} in the main hall.",
        "The {vessel} is welcomed home after a year away.",
        "Dock crews vote to keep their shift pattern.",
        "An inquiry into the port's accounts adjourns again.",
        "A warehouse of {goods} is found to have two owners.",
        "The master of the {vessel} retires after 300 Jumps.",
        "The assembly debates a new name for the port, and rises undecided.",
        "A stowaway on the {vessel} asks to be taken back.",
        "Astronomers dispute the age of the local star.",
        "A serial about the {vessel} is the hit of the season.",
        "A fortune made in {goods} is left to a school for pilots.",
        "The oldest resident recalls the first landing, differently.",
        "A sculpture made wholly of {goods} divides the critics.",
        "Two crews claim the same record for a turnaround.",
        "A letter posted eleven years ago turns up behind a locker.",
        "The cook of the {vessel} wins the inter-ship cup.",
        "A judge rules that {goods} were not, in law, a gift.",
        "The census is complete, and is already out of date.",
        "A wedding is held aboard the {vessel}, in free fall.",
        "The founding holiday draws record crowds to the port.",
        "A forged manifest for {goods} fools nobody.",
        "Students send a question to Earth, and plan to graduate before the answer.",
        "The port's cat is found aboard the {vessel}, and returned.",
    ),
    reader.Advisory.kind(): (
        "Masters are reminded that a damaged Jump drive is worth a day in the shop.",
        "Unrefined fuel makes a misjump several times as likely.",
        "Freight has no days of grace. Leave time for a slow Jump.",
        "The beacon pays for mailbags, and any ship may carry one.",
        "Claims to new settled systems are judged at Earth, in order of arrival.",
        "Ships that will lie idle for a month should be laid up.",
        "Skimming a gas giant voids a new ship's warranty.",
    ),
}
MESSAGES = {kind.kind(): template for kind, template in _MESSAGES.items()}
_SEALED_TERMS = {
    messages.Warrant.kind(): (
        "Under seal: it is brought by {complainant}, on evidence of {evidence_percent}%, and "
        "{assessment_credits} settles it."
    ),
    messages.ImpoundOrder.kind(): "It is brought by {complainant}, against hull {hull}.",
}


def template_of(kind: str, body: Mapping[str, Any]) -> str:
    """Return the template for a kind of message. A story's body picks one of several."""
    if kind in _STORIES:
        return _STORIES[kind][int(body["story"]) % len(_STORIES[kind])]
    return f"{MESSAGES[kind]} {_SEALED_TERMS[kind]}" if "complainant" in body else MESSAGES[kind]
