"""Reading a password or a public key."""

import stringprep
import unicodedata

from keys import passwords
from keys.ssh_keys import read_public_key
from shell.syntax.kinds import ArgumentKind, Unreadable

MAX_LABEL = 40
_BARRED = (
    stringprep.in_table_a1,
    stringprep.in_table_b1,
    stringprep.in_table_c21_c22,
    stringprep.in_table_c6,
    stringprep.in_table_c7,
    stringprep.in_table_c8,
)
EXAMPLE_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAB"


class PublicKey(ArgumentKind):
    name = "public key"
    greedy = True

    def read(self, text: str) -> tuple[str, str]:
        # A DSA key or a certificate would parse, but the server accepts neither at login.
        algorithm = text.strip().partition(" ")[0]
        if algorithm == "ssh-dss" or "-cert-" in algorithm:
            raise Unreadable("an Ed25519, ECDSA or RSA key, and not a certificate")
        try:
            return read_public_key(text)
        except ValueError:
            raise Unreadable("the one line of a .pub file, such as ssh-ed25519 AAAA...") from None


class Password(ArgumentKind):
    name = "password"
    secret = hardens = True

    def harden(self, secret: str) -> str:
        return passwords.hash_password(secret)

    def read(self, text: str) -> str:
        at_login = unicodedata.normalize("NFKC", text)
        if not passwords.SHORTEST <= len(at_login) <= passwords.LONGEST:
            raise Unreadable(f"from {passwords.SHORTEST} to {passwords.LONGEST} characters")
        if not _ssh_can_carry(text):
            raise Unreadable("text that SSH can carry: no emoji, and one direction of writing")
        return text


def _ssh_can_carry(password: str) -> bool:
    """Return whether SASLprep (RFC 4013), which a login applies, keeps every character."""
    if any(barred(char) for char in password for barred in _BARRED):
        return False
    password = unicodedata.normalize("NFKC", password)
    right_to_left = list(map(stringprep.in_table_d1, password))
    if not any(right_to_left):
        return True
    return right_to_left[0] and right_to_left[-1] and not any(map(stringprep.in_table_d2, password))
