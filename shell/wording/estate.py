"""The sentences for refusals and alerts about repairs, ship sales, liens and bankruptcy."""

from sim.advice import alerts
from sim.core.facts import Facts
from sim.estate import fleet, layup, mortgage, navy, ship_sales, succession
from sim.ships import drafting
from sim.yards import jobs, overhaul, repair

ESTATE_REFUSALS: dict[type[Facts], str] = {
    jobs.WorkInHand: "{ship} has its {work} in hand until {ready_at}. Wait, or: yard cancel",
    jobs.NoWorkInHand: "There is no work in hand on this ship.",
    jobs.NoYard: "This port has no yard. Ports of class A to C do.",
    jobs.BeyondYard: (
        "That hull is {hull_tons} t, and for this work the yard takes up to {most_tons} t. "
        "Find a better port with: systems"
    ),
    jobs.BeyondLocalTech: (
        "That ship is TL{tech_level}, and this world is only TL{local_tech_level}. "
        "Find a better port with: systems"
    ),
    jobs.YardFull: "The yard has only {free_tons} t free. It will have room {ready_at}.",
    repair.NothingToRepair: (
        "There is nothing that repair can mend here. See ship condition; "
        "what is destroyed needs: replace"
    ),
    overhaul.StillServiceable: (
        "A yard replaces only what is destroyed, worn out or faulty, and not your "
        "{installation}. For hits, use: repair"
    ),
    drafting.BeyondDrafting: "That is more than a design can hold: {detail}.",
    drafting.OtherSizeClass: (
        "Ships and small craft of under 100 t share no drives. "
        "Start from a class of that size with: draft new CLASS"
    ),
    drafting.NoSuchMount: "The draft has {mounts} numbered rows of mounts. See them with: draft",
    fleet.FleetFull: "You have {most} ships, the most allowed. Sell one first.",
    fleet.CaptainDead: "Your captain is dead. Name a successor with: captain succeed NAME",
    fleet.CaptainAshore: "Your captain is ashore for treatment. Wait, or: crew recall captain",
    fleet.AlreadyInCommand: "You already command {ship}.",
    ship_sales.StillCommitted: "{ship} carries freight. Deliver or return it first. See: tasks",
    ship_sales.CargoLeftOver: "{excess_millitons} of your cargo on {ship} has no room. See: cargo",
    ship_sales.StillCrewed: "{ship} has crew aboard. Transfer or discharge them first.",
    ship_sales.OwnCommand: "You command that ship. Trade it in with ship buy, or change command.",
    ship_sales.IllegalDesign: "No yard will build that. {reason}",
    mortgage.NothingOverdue: "No installment is overdue. To pay ahead: accounts repay",
    mortgage.NoLien: "There is no lien on {ship}.",
    mortgage.MoreThanOwed: "The lien on that ship is only {principal_credits}.",
    navy.NotInNavy: "Only a naval captain with an issued ship has service funds to misuse.",
    navy.BeyondServiceFunds: "The service balance is only {available_credits}.",
    layup.InArrears: "An installment on {ship} is overdue. Post it first with: accounts pay",
    layup.BookedAshore: "{name} is on leave or in treatment. Wait, or use: crew recall",
    succession.NotInDefault: "Bankruptcy is only for a captain in default. See: accounts",
    succession.CanStillPay: "You can clear the default on {ship}. Use: accounts pay",
    succession.CaptainLives: "Your captain is alive, and needs no successor.",
    succession.StillFlying: "The empty ship flies on until {ready_at}. Name a successor then.",
}

ALERTS: dict[type[Facts], str] = {
    alerts.NeedsSuccessor: "Your captain is dead. See: captain succeed",
    alerts.Idle: "Laid up: no bills, and no work until: layup end",
    alerts.InGrace: "An installment on {ship} is overdue; default {default_at}. See: accounts",
    alerts.Impounding: "{ship} is in default. See: accounts",
    alerts.BillsUncovered: "You are {shortfall_credits} short of those bills. See: accounts",
    alerts.ReportsUnread: "Casualty reports to acknowledge: {count}. See: reports",
    alerts.NeedsCrew: "The ship is short of {vacancies}, and a port will hold it. See: crew",
    alerts.NeedsRepair: "The ship is damaged. Mend it with: repair",
    alerts.RepairOnceStopped: "The ship is damaged. Once it has stopped, mend it with: repair",
    alerts.NeedsReplacing: "Destroyed: {installation}. At a yard, use: replace {installation}",
}
