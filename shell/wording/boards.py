"""The sentences for refusals about BBSes and their callers."""

from sim.core.facts import Facts
from sim.players import bbs, bbs_users, logins

BOARD_REFUSALS: dict[type[Facts], str] = {
    logins.VouchedFor: "{player} plays through a board, and so can have no key or password.",
    bbs.BadTag: "A tag is {least} to {most} letters or digits, such as EMBER.",
    bbs.TagTaken: "The tag {tag} is taken. Choose another.",
    bbs.KeyShared: "The door and the sysop need different keys. Make a second one.",
    bbs.KeyWithdrawn: "The key that this session logged in with has been withdrawn.",
    bbs.BoardDisabled: "The board {tag} is disabled by {by}. Reason: {why}",
    bbs.EntryChanged: "Your sysop has changed your entry. Open the door again.",
    bbs.NotDisabled: "The board {tag} is not disabled.",
    bbs.OperatorDisabled: "The operator disabled {tag}. Ask them.",
    bbs_users.UnusableAlias: "An alias or user number takes 1 to {most} printable characters.",
    bbs_users.NumberReused: (
        "User number {user} is on record under another alias. Ask your sysop to rename that "
        "entry if it is yours, or else to retire it."
    ),
    bbs_users.NumberChanged: (
        "{alias} is on record with another user number, and yours is {user}. Ask your sysop to "
        "renumber that entry if it is yours, or else to retire it."
    ),
    bbs_users.AliasHeld: "Another entry has the alias {alias}. Rename or retire it first.",
    bbs_users.NumberHeld: "{alias} has the number {user}. Renumber or retire that entry first.",
}
