"""Boards, their offices and their callers, for tests that need no SSH."""

from models.players import CredentialKind
from server.door.protocol import Call
from server.ssh.gateway import Check, Enter
from sim.players.bbs import login_name
from sim.players.logins import BbsLogin, BbsRole, Caller


def key(role, tag):
    return f"SHA256:{role}{tag}".ljust(50, "A")


def office(role, tag):
    held = BbsLogin(BbsRole(role), tag, key(role, tag))
    return Caller(login_name(held), CredentialKind.KEY, held.key, bbs_login=held)


def enrolling(tag):
    return f"board add {tag} {key('door', tag)} {key('sysop', tag)} The {tag} --yes"


def call(game, tag, alias, user):
    """Return the caller that a door's request becomes, or the code of its refusal."""
    for request in (Check, Enter):
        outcome = game.ask(request(office("door", tag), Call(alias, user)))
        if outcome.refusal:
            return outcome.refusal.code
    return outcome.answer


def league(game):
    game.run(f"league add RIM {key('league', 'RIM')} The Rim", None)


_saved = {}


def enrolled(game, *lines):
    """EMBER, in the league RIM, with one caller. A founding is too slow to do for every test."""
    if game.seed in _saved:
        game.restore(_saved[game.seed])
    else:
        league(game)
        game.run(enrolling("EMBER"), office("league", "RIM"))
        call(game, "EMBER", "Void Runner", "42")
        _saved[game.seed] = game.saved()
    for line, who in lines:
        game.run(line, who)


def _after(line, who):
    return lambda game: enrolled(game, (line, who))


SYSOP, COORDINATOR = office("sysop", "EMBER"), office("league", "RIM")
_OF_A_BOARD = (
    "admin boards",
    "admin board disable",
    "admin board set",
    "admin leagues",
    "coordinator boards",
    "coordinator board disable",
    "admin league set",
)
SET_UPS = {
    **dict.fromkeys(_OF_A_BOARD, enrolled),
    "admin board enable": _after("board disable EMBER", None),
    "coordinator board enable": _after("board disable EMBER", COORDINATOR),
    "sysop unmute": _after("mute Void_Runner", SYSOP),
    "sysop unsuspend": _after("suspend Void_Runner", SYSOP),
}
USUAL_SET_UPS = {SYSOP: enrolled, COORDINATOR: league}
