"""The sentences for general refusals, such as those about syntax, logins, funds and stores."""

from shell import dispatch
from shell.syntax import matching, misuse
from sim import game
from sim.core import names, scheduler
from sim.core.facts import Facts
from sim.estate import choices, creation, starters
from sim.money import journal
from sim.players import allowance, listings, logins
from sim.ships import berth, damage, stores

REFUSALS: dict[type[Facts], str] = {
    dispatch.HeldByEncounter: "Not while you are in an encounter. See: encounter",
    dispatch.NoEncounter: "You are not in an encounter. For who is about, see: contacts",
    dispatch.HeldByCombat: "Not while you are in combat. See: combat",
    dispatch.NoCombat: "You are not in combat. For your last fight, see: combat log",
    dispatch.NoCommand: "Your command is lost, and you are not yet home. See: loss",
    dispatch.NoLoss: "You have lost no command.",
    misuse.LineTooLong: "That line is over {most} characters. Shorten it.",
    misuse.NotText: "That line has control characters or is not UTF-8. Send plain UTF-8 text.",
    misuse.UnclosedQuote: 'A " is not closed at the end of a word. Close it, or remove it.',
    misuse.UnknownCommand: "There is no command {typed}.{suggestions} Type help for the list.",
    misuse.NoQuestion: "No question is open, so {typed} does nothing. A script commits with --yes.",
    misuse.AmbiguousCommand: "{typed} could be: {choices}. Type more of it.",
    misuse.UnknownOption: "There is no option {typed}.{suggestions} Usage: {usage}",
    misuse.RepeatedOption: "{option} is given twice. Give it once.",
    misuse.MissingArgument: "This needs {argument}. Usage: {usage}",
    misuse.ExtraArgument: "{typed} is one word too many; quote a value with spaces. Usage: {usage}",
    misuse.BadValue: "{argument} cannot be {typed}. It takes {expected}.",
    misuse.OptionNeeded: "{option} works only with {needed}. Add that, or leave it out.",
    misuse.OptionsConflict: "{one} and {other} do not go together. Leave one out.",
    matching.UnknownName: "You know of no {kind} called {typed}.{suggestions}",
    matching.AmbiguousName: "{typed} could be: {choices}. Type more of the name.",
    scheduler.Internal: (
        "That failed through a fault of ours, and nothing changed. "
        "Tell the operator the reference {reference}."
    ),
    scheduler.StorageFailed: (
        "The server's disk is full or failing, so nothing changed. Try again later."
    ),
    game.WrongMasterKey: (
        "master.key is not the key that this universe was made with. Put the right one back."
    ),
    game.SeedDiffers: (
        "This universe was not made with seed {seed}. Leave --seed out, or choose a new --data."
    ),
    dispatch.NotRegistered: "You are a guest. Claim your name first with: register",
    dispatch.AlreadyRegistered: "You are already registered as {name}.",
    dispatch.NoCaptain: "You need a captain and a ship first. Make them with: captain create",
    dispatch.AlreadyCaptain: "You already have a captain. See them with: captain",
    dispatch.LaidUp: "You are laid up. Start the books again with: layup end",
    dispatch.NotLaidUp: "You are not laid up.",
    dispatch.ReadOnly: "This key is read-only. Use another key to change anything.",
    dispatch.Confirm: "Nothing is done yet. Add --yes to commit this.",
    dispatch.KeyReused: "The --once key {key} was used for something else. Choose a new key.",
    allowance.StorageLimit: (
        "You have made more changes lately than the server will store for one player, so nothing "
        "changed. Try again from {ready_at}."
    ),
    listings.Stale: "That has changed, or you have yet to see it. Look with: {command}",
    listings.EmptyListing: "The last listing had no rows. Look again with: {command}",
    listings.NoSuchRow: "The last listing has rows 1 to {rows}. See it again with: {command}",
    names.BadName: "A name takes 1 to {most} printable characters, with a letter or digit.",
    logins.BadPlayerName: (
        "A player's name takes up to {most} of A-Z, 0-9 and _.- and starts with a letter or "
        "digit. Connect again as another NAME@host."
    ),
    logins.NameTaken: "{name} belongs to someone else. Connect again as another NAME@host.",
    logins.PasswordTooShort: (
        "The password you connected with would become yours, and it needs {least} characters "
        "or more. Connect again with a longer one."
    ),
    logins.RegistrationClosed: "This server takes no new players. Ask its operator.",
    logins.InvitationNeeded: (
        "This server needs an unused invitation. Ask its operator, then: register CODE"
    ),
    logins.CredentialExists: "You already have the key {fingerprint}.",
    logins.TooManyCredentials: "You have {most} keys, the most allowed. Remove one first.",
    logins.LastCredential: "That is your only full login. Add another key or a password first.",
    journal.InsufficientFunds: (
        "You need {needed_credits} for {kind} and have {available_credits} that may be spent "
        "on it: {shortfall_credits} short."
    ),
    choices.BadCharacteristics: (
        "Give six scores from 2 to 12 that total 54, for STR, DEX, END, INT, EDU and CHA. "
        "You gave {given} that total {total}."
    ),
    choices.WrongSkillCount: "Choose {needed} skills at level {level}; you chose {given}.",
    choices.SkillRepeated: "{skill} is chosen twice. All twelve skills must differ.",
    choices.JackAtLevelZero: "Jack of All Trades can be taken only at level 1 or 2.",
    choices.CannotTrain: "{name} cannot train {skill}. Choose from: {choices}.",
    creation.NoSuchPosition: "This ship's crew has no {role} to name. It has: {choices}.",
    starters.NoRoomForRefit: "The refit needs {needed_millitons} of hold, which this hull lacks.",
    berth.NotDocked: "That works only at a berth. Head for one with: go",
    stores.FuelNotSold: "This port sells no {grade} fuel. On sale: {sold}.",
    stores.TankFull: "The tanks are already full.",
    stores.TankTooSmall: "The tanks have room for {room_millitons}. Leave the amount out to fill.",
    stores.NoChandlery: "This port sells no provisions. Ports of class A to D do.",
    stores.LarderTooSmall: "The stores have room for {room_packages} more of the monthly packages.",
    damage.Disabled: "The {installation} is disabled. See: repair, or if it is destroyed: replace",
}
