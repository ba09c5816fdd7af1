"""Set-ups for the operator's examples."""

from models.core import event_for
from sim.estate.bills import AccountsDue

NEED_A_SERVER = {"backup", "health"}
"""Tested in tests/server."""


def after(*lines):
    def set_up(game):
        game.enlist()
        for line in lines:
            game.run(line, None)

    return set_up


def invited(game):
    return {"3fa9c1": game.run("invite --note Grace", None)["id"]}


def parked(game):
    game.enlist()
    game.do(lambda _: setattr(event_for(AccountsDue.kind(), 1), "fault", "0badc0de"))


SET_UPS = {
    **{f"admin {name}": after() for name in ("mute", "suspend", "notice")},
    **dict.fromkeys(("admin recover key", "admin recover password"), after()),
    **dict.fromkeys(("admin unmute", "admin players", "admin log"), after("mute ada Flooding")),
    "admin unsuspend": after("suspend ada"),
    **dict.fromkeys(("admin invitations", "admin uninvite"), invited),
    "admin retry": parked,
}
