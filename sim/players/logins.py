"""Player names, and the credentials that answer for them."""

import enum
import hashlib
import re
import secrets
import unicodedata

from msgspec import Struct

from keys import passwords
from models.players import (
    Credential,
    CredentialKind,
    Invitation,
    Player,
    credentials_of,
    player_named,
)
from sim.core.facts import Refusal

MAX_PLAYER_NAME = 30
MAX_CREDENTIALS = 20
# ASCII only, so that no name can pass for another. "[TAG]" is kept for boards.
_PLAYER_NAME = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_.-]{{0,{MAX_PLAYER_NAME - 1}}}")


class Registration(enum.StrEnum):
    OPEN = "open"
    INVITE = "invite"
    CLOSED = "closed"


class BbsRole(enum.StrEnum):
    """What a BBS login is for. Its login name is this value, a plus and a tag."""

    DOOR = "door"
    SYSOP = "sysop"
    COORDINATOR = "league"


class BbsLogin(Struct, frozen=True):
    """The login of a board or a league, and the fingerprint of the key that opened it."""

    role: BbsRole
    tag: str
    key: str


class Caller(Struct, frozen=True):
    """A login name and the credential that completed authentication for it."""

    name: str
    kind: CredentialKind
    fingerprint: str
    password_hash: str = ""
    """The hash of a guest's password, kept for `register`. It is empty if that was too short."""
    bbs_login: BbsLogin | None = None
    """The BBS login that was used. For a board's caller, it is the door that vouched for them."""


class BadPlayerName(Refusal):
    most: int


class NameTaken(Refusal):
    name: str


class PasswordTooShort(Refusal):
    least: int


class RegistrationClosed(Refusal):
    pass


class InvitationNeeded(Refusal):
    pass


class CredentialExists(Refusal):
    fingerprint: str


class TooManyCredentials(Refusal):
    most: int


class LastCredential(Refusal):
    pass


class VouchedFor(Refusal):
    player: str


def fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def credential_for(caller: Caller) -> Credential | None:
    """Return the caller's credential, or None for a guest or if it has since been removed."""
    return Credential.find(f"{fold(caller.name)} {caller.fingerprint}")


def check_registration(caller: Caller, mode: Registration, invitation: str | None) -> None:
    if not _PLAYER_NAME.fullmatch(caller.name):
        raise BadPlayerName(MAX_PLAYER_NAME)
    if player_named(fold(caller.name)):
        raise NameTaken(caller.name)
    if caller.kind is CredentialKind.PASSWORD and not caller.password_hash:
        raise PasswordTooShort(passwords.SHORTEST)
    if mode is Registration.CLOSED:
        raise RegistrationClosed
    if mode is Registration.INVITE and not _invitation(invitation):
        raise InvitationNeeded


def register(caller: Caller, invitation: str | None) -> Player:
    if used := _invitation(invitation):
        used.delete_instance()
    player = Player.create(name=caller.name, folded_name=fold(caller.name))
    add_credential(player, caller.kind, caller.fingerprint, password_hash=caller.password_hash)
    return player


def check_direct(player: Player) -> None:
    """Refuse a board's caller a key or password, with which the board could not shut them out."""
    if player.name.startswith("["):
        raise VouchedFor(player.name)


def check_new_credential(player: Player, fingerprint: str) -> None:
    check_direct(player)
    held = credentials_of(player.id)
    if any(credential.fingerprint == fingerprint for credential in held):
        raise CredentialExists(fingerprint)
    if len(held) >= MAX_CREDENTIALS:
        raise TooManyCredentials(MAX_CREDENTIALS)


def add_credential(
    player: Player, kind: CredentialKind, fingerprint: str, **details: str | bool
) -> None:
    Credential.create(
        id=f"{player.folded_name} {fingerprint}",
        player_id=player.id,
        kind=kind,
        fingerprint=fingerprint,
        **details,
    )


def check_removal(credential: Credential) -> None:
    others = [c for c in credentials_of(credential.player_id) if c is not credential]
    if all(other.read_only for other in others):
        raise LastCredential


def new_invitation() -> str:
    """Return a random invitation code. Like a key, it never derives from the seed."""
    return secrets.token_hex(6)


def invite(code: str, note: str = "") -> None:
    Invitation.create(id=code_digest(code), note=note)


def _invitation(code: str | None) -> Invitation | None:
    return Invitation.find(code_digest(code)) if code else None


def code_digest(code: str) -> str:
    return hashlib.sha256(code.lower().encode()).hexdigest()
