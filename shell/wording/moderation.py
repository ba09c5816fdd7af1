"""The sentences for mutes, suspensions and announcements by the operator or a sysop."""

from shell.wording.notices import Importance
from sim.core.facts import Facts
from sim.players import moderation

_MUTED = "You are muted by {by}, and cannot send letters or radio. Reason: {why}"
_SUSPENDED = "You are suspended by {by}, who can lift that. Reason: {why}"

MODERATION_REFUSALS: dict[type[Facts], str] = {
    moderation.Muted: _MUTED,
    moderation.Suspended: _SUSPENDED,
    moderation.NoSanction: "{player} is under no {sanction}.",
    moderation.OperatorsSanction: "The {sanction} of {player} is the operator's. Ask them.",
    moderation.TextTooLong: "That text is over {most} characters. Shorten it.",
}

MODERATION_NOTICES: dict[Importance, dict[type[Facts], str]] = {
    Importance.DECISION: {
        moderation.Announcement: "Notice from {by}: {text}",
        moderation.MuteImposed: _MUTED,
        moderation.LoginRestored: "You were given {login}, by {by}. See: keys",
    },
    Importance.NEWS: {
        moderation.SuspensionImposed: "You were suspended by {by}. Reason: {why}",
        moderation.SanctionLifted: "Your {sanction} was lifted by {by}.",
    },
}
