"""The sentences for refusals and notices about the law, careers and prizes."""

from shell.wording.notices import Importance
from sim.advice import alerts, career_jobs, routine
from sim.careers import appointments, commissions, cruises, prizes, status
from sim.core.facts import Facts
from sim.estate import navy, ship_sales, succession
from sim.flight_plans import cautions
from sim.law import enforcement, hunting, warrants

LAW_REFUSALS: dict[type[Facts], str] = {
    warrants.UnknownWarrant: "No warrant {warrant} has reached you. See: warrants",
    warrants.NotReceivedHere: "This office has not received warrant {warrant}. See: warrants reach",
    warrants.AlreadyResolved: (
        "Warrant {warrant} is resolved, though word of that must travel. See: warrants reach"
    ),
    warrants.AlreadyAppealed: "Warrant {warrant} has had its one appeal.",
    enforcement.Detained: (
        "You are under arrest on warrant {warrant}, at most until {ready_at}. See: warrants"
    ),
    enforcement.Impounded: "{ship} is impounded here for its default. See: accounts pay, or rescue",
    enforcement.NotDetained: "You are not under arrest.",
    hunting.NoCell: "You have no cell, low berth or crew place to spare for a prisoner.",
    hunting.NoPrisoners: "You hold no prisoner. See: wanted",
    status.SameCareer: "Your career is already {career}.",
    status.WantedHere: "Warrant {warrant} is in force here. Settle it first. See: warrants",
    status.NoIssuedCommand: (
        "The navy needs you in one of its ships. Ask for one with: career command CLASS"
    ),
    status.NeedsPrivateVessel: (
        "That career needs a ship of your own. Buy one, and take command of it first."
    ),
    status.NoLettersOfMarque: (
        "Only a polity's port with Law {law} or more commissions a privateer."
    ),
    appointments.NoAdmiralty: "This system belongs to no polity, and has no navy.",
    appointments.BeyondGrade: "A {grade} may command up to {most_tons} t.",
    appointments.NotLarger: "The navy exchanges a ship only for one larger than its {hull_tons} t.",
    appointments.NotAWarship: "The navy issues only warships that can Jump. See: catalog",
    appointments.LeaveFromIssuedShip: "You already have {ship}. Take command of it first.",
    appointments.NotAcceptable: "The navy takes no {career}. First: career change trader",
    commissions.CommissionInHand: "You have job {order} in hand. See: career, or career drop",
    commissions.NoCommission: "You have no order or commission in hand. See: work",
    cruises.NotAPirate: "Only a pirate signs articles. See: career change",
    cruises.AlreadyCruising: "You are on a cruise until {ready_at}. To stop: cruise end",
    cruises.NoCruise: "You are not on a cruise. See: cruise begin",
    cruises.CruiseTooLong: "Articles run for {most_seconds} at most. Give a shorter --for.",
    cruises.SharesTooLarge: "Those shares come to {total}%. They may total 100% at most.",
    cruises.CrewRefuses: "At a pressure of {pressure} the crew will not sail. Fence a prize first.",
    cruises.AgainstArticles: "Your articles spare {kind} vessels.",
    prizes.UnknownPrize: "You have no prize called {prize}. See: prizes",
    prizes.NotLawful: "No court will hear a claim to {prize}. Use: prizes fence, or prizes launder",
    prizes.IsLawful: "{prize} is a lawful prize, and goes through the court. See: prizes",
    prizes.NotYetAdjudicated: "The ruling on {prize} has yet to come from {office}.",
    prizes.NotYetLodged: "{prize} is not yet lodged. Dock at a port with an authority.",
    prizes.BeyondAdvance: "The most that can still be advanced on it is {most_credits}.",
    prizes.OnlyPrivateersKeep: "Only a privateer's prize can be kept. Use: prizes sell",
    prizes.LodgedElsewhere: "That prize lies at {system}. Dock there to keep it.",
    prizes.NoFence: "There is no fence here. Find an inhabited port with berths.",
    prizes.NoAdvanceHere: "This port has no bank to make an advance.",
    ship_sales.NotSponsored: "{ship} is not a sponsor's ship, so there is nobody to buy it from.",
    ship_sales.InsuranceOverdue: "The insurance on {ship} is overdue. First: accounts pay",
    cautions.WantedThere: (
        "Warrant {warrant} will probably be in force at {system}, and you may be arrested there. "
        "See: warrants reach"
    ),
    career_jobs.UnderOrders: (
        "This accepts a {kind} ({work}: {vessel}), which pays {reward_credits}."
    ),
    career_jobs.UnderNavalOrders: (
        "This accepts a naval order ({work}: {vessel}). Service points: {points}."
    ),
    alerts.UnderArrest: "You are under arrest, at most until {ready_at}. See: warrants",
    alerts.Wanted: "Warrants open against you: {count}. See: warrants",
    alerts.PrizesWaiting: "Prizes to settle: {count}. See: prizes",
}
LAW_NOTICES: dict[Importance, dict[type[Facts], str]] = {
    Importance.DECISION: {
        enforcement.Arrested: (
            "Arrested in {system} on warrant {warrant}, at most until {until_at}."
        ),
        prizes.PrizeAdjudicated: (
            "The court awards {settlement_credits} for {vessel}. Next: prizes sell {prize}"
        ),
        hunting.PrisonerTaken: (
            "{person} is your prisoner, worth {bounty_credits}. At a port: prisoners deliver"
        ),
        commissions.CargoMustGoTo: "For job {order}, bring the prize and its cargo to {office}.",
    },
    Importance.LOSS: {
        warrants.AppealDenied: "{office} has denied your appeal against warrant {warrant}.",
        enforcement.Overpowered: "The police of {system} overpowered your crew.",
        hunting.ArrestRepelled: "{person} fought off your people, and {vessel} got away.",
        status.TurnedPirate: "For attacking {vessel}, you are recorded as a pirate.",
        commissions.CommissionFailed: "Job {order}, on {vessel}, has failed.",
        succession.PrizeForfeited: "The prize {vessel} was lost.",
        succession.WentBankrupt: "Bankrupt: {ship} and the rest of the fleet were sold up.",
        cruises.LeanMonth: "A month with no prize: crew pressure is now {pressure}.",
    },
    Importance.INCOME: {
        prizes.PrizeTaken: "Took {vessel} as a prize, worth {realizable_credits}.",
        hunting.PrisonerDelivered: "Delivered {person}, for a bounty of {bounty_credits}.",
        commissions.OrderCarriedOut: (
            "Order {order} ({work}) is carried out. Service points: {points}."
        ),
        commissions.CommissionPaid: "Job {order} ({work}) is done, and paid {amount_credits}.",
        navy.Promoted: "Promoted to {grade}, at {salary_credits} a month.",
    },
    Importance.NEWS: {
        warrants.WarrantResolved: "Warrant {warrant} is resolved at {office}: {how}.",
        enforcement.Released: "You are free to leave {system}.",
        enforcement.BrokeArrest: "Your crew fought off the police of {system}.",
        hunting.SearchFailed: "Your search of {vessel} did not find {person}.",
        status.CareerChanged: "Changed career: {career}.",
        appointments.Appointed: "Appointed to command {ship}, a {ship_class}.",
        commissions.EvidenceHad: (
            "You have the {kind} for job {order}. It is reported when you dock."
        ),
        cruises.CruiseEnded: "The cruise is over. Prizes: {prizes}. Crew pressure: {pressure}.",
        succession.Succeeded: "{name} succeeded {predecessor} as captain.",
        ship_sales.BoughtOut: "Bought {ship} from its sponsor, for {price_credits}.",
        routine.TookJob: "{ship} took a job ({work}: {vessel}). Voyages left: {voyages}.",
        prizes.PrizeSettled: "The prize {vessel} was {how}.",
    },
}
