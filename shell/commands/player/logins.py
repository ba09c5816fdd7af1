"""The keys and password that log in as a player."""

import secrets
from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from models.players import Credential, CredentialKind, credentials_of
from shell.arguments.credentials import EXAMPLE_KEY, MAX_LABEL, Password, PublicKey
from shell.context import Context
from shell.screen.page import Page
from shell.screen.result import Result
from shell.syntax.declaration import REGISTERED, Proposal, command
from shell.syntax.kinds import Flag, Suggestion, Word
from shell.syntax.matching import choose
from shell.wording.sentences import worded
from sim.core.facts import Refusal
from sim.players import logins


@worded
class NoPassword(Refusal):
    """You have no password to remove."""


class KeyRow(Struct, frozen=True):
    fingerprint: str
    label: str
    read_only: bool
    in_use: bool
    """Whether this connection logged in with it."""

    @property
    def text(self) -> str:
        notes = [self.label, "read-only" * self.read_only, "in use now" * self.in_use]
        return ", ".join(filter(None, [self.fingerprint, *notes]))


def _row(context: Context, key: Credential) -> KeyRow:
    return KeyRow(key.fingerprint, key.label, key.read_only, key is context.credential)


def _held(context: Context, kind: CredentialKind) -> list[Credential]:
    return [each for each in credentials_of(context.player.id) if each.kind is kind]


class Keys(Result, frozen=True):
    rows_field = "keys"
    keys: list[KeyRow]
    password: bool

    def show(self, page: Page) -> None:
        for key in self.keys:
            page.bullet("-", key.text)
        page.say("You have a password." if self.password else "You have no password.")


@command("keys", topic="Logins", when=REGISTERED, example="keys")
def keys(context: Context) -> Keys:
    """List the keys that can log in as you."""
    logins.check_direct(context.player)
    rows = [_row(context, key) for key in _held(context, CredentialKind.KEY)]
    return Keys(rows, password=bool(_held(context, CredentialKind.PASSWORD)))


class KeyChange(Result, frozen=True):
    key: KeyRow
    added: bool

    def show(self, page: Page) -> None:
        page.say(f"This would {'add' if self.added else 'remove'} {self.key.text}.")

    def done(self, page: Page) -> None:
        page.say(f"{'Added' if self.added else 'Removed'} {self.key.text}.")


@command("keys add", topic="Logins", when=REGISTERED, example=f"keys add {EXAMPLE_KEY} laptop")
def add_key(
    context: Context,
    key: Annotated[tuple[str, str], PublicKey("the line in its .pub file")],
    *,
    read_only: Annotated[bool, Flag("it can look and preview, but change nothing")] = False,
) -> Proposal[KeyChange]:
    """Let another key log in as you."""
    player, fingerprint, label = context.player, key[0], key[1][:MAX_LABEL]
    logins.check_new_credential(player, fingerprint)
    return Proposal(
        KeyChange(KeyRow(fingerprint, label, read_only, in_use=False), added=True),
        lambda: logins.add_credential(
            player, CredentialKind.KEY, fingerprint, label=label, read_only=read_only
        ),
    )


def _fingerprints(context: Context) -> Iterator[Suggestion]:
    return ((key.fingerprint, key.label) for key in _held(context, CredentialKind.KEY))


@command("keys remove", topic="Logins", when=REGISTERED, confirm=True, example="keys remove laptop")
def remove_key(
    context: Context,
    key: Annotated[str, Word("its fingerprint or its label", suggest=_fingerprints)],
) -> Proposal[KeyChange]:
    """Stop a key from logging in as you.

    It stops working at once, on connections that are already open too.
    """
    held = _held(context, CredentialKind.KEY)
    labels = [each.label for each in held]
    named = {each.label: each for each in held if labels.count(each.label) == 1}
    found = choose("key", key, named | {each.fingerprint: each for each in held})
    logins.check_removal(found)
    return Proposal(KeyChange(_row(context, found), added=False), found.delete_instance)


class PasswordChange(Result, frozen=True):
    password: bool

    def show(self, page: Page) -> None:
        page.say(f"This would {'set' if self.password else 'remove'} your password.")

    def done(self, page: Page) -> None:
        page.say(f"Your password is {'set' if self.password else 'removed'}.")


@command("password set", topic="Logins", when=REGISTERED, example='password set "a long secret"')
def set_password(
    context: Context,
    password: Annotated[str, Password("at the prompt, omit it to type it unseen")],
) -> Proposal[PasswordChange]:
    """Set a password, for terminals that have no key.

    It takes at least 8 characters, and is kept out of your history. Other connections that
    used the old password are ended.
    """
    logins.check_direct(context.player)

    def commit() -> None:
        for old in _held(context, CredentialKind.PASSWORD):
            # This connection must stay logged in, so the server ends the others itself.
            if old is context.credential:
                old.password_hash = password
                return
            old.delete_instance()
        token = secrets.token_hex(16)
        logins.add_credential(
            context.player, CredentialKind.PASSWORD, token, password_hash=password
        )

    return Proposal(PasswordChange(password=True), commit)


@command(
    "password remove", topic="Logins", when=REGISTERED, confirm=True, example="password remove"
)
def remove_password(context: Context) -> Proposal[PasswordChange]:
    """Log in with keys only."""
    held = _held(context, CredentialKind.PASSWORD)
    if not held:
        raise NoPassword
    logins.check_removal(held[0])
    return Proposal(PasswordChange(password=False), held[0].delete_instance)
