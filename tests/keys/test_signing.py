import base64
import subprocess

import pytest
from cryptography.exceptions import InvalidTag

from keys import passwords, signing
from keys.vault import Vault, new_master_key
from tests.support.live import need

PURPOSE, MESSAGE = "remittance@cepheus-shell", b"pay Cr100"


def test_a_signature_holds_only_for_its_key_purpose_and_message():
    private, public = signing.new_identity()
    signature = signing.sign(private, PURPOSE, MESSAGE)
    assert signing.verifies(public, PURPOSE, MESSAGE, signature)
    assert not signing.verifies(signing.new_identity()[1], PURPOSE, MESSAGE, signature)
    assert not signing.verifies(public, "warrant@cepheus-shell", MESSAGE, signature)
    assert not signing.verifies(public, PURPOSE, b"pay Cr900", signature)


def test_no_byte_of_a_signature_can_change():
    private, public = signing.new_identity()
    signature = signing.sign(private, PURPOSE, MESSAGE)
    for index in range(len(signature)):
        altered = bytearray(signature)
        altered[index] ^= 1
        assert not signing.verifies(public, PURPOSE, MESSAGE, bytes(altered))
        assert not signing.verifies(public, PURPOSE, MESSAGE, signature[:index])


def test_openssh_accepts_our_signature(tmp_path):
    need("ssh-keygen")
    private, public = signing.new_identity()
    body = base64.encodebytes(signing.sign(private, PURPOSE, MESSAGE)).decode()
    signature, signers = tmp_path / "signature", tmp_path / "signers"
    signature.write_text(f"-----BEGIN SSH SIGNATURE-----\n{body}-----END SSH SIGNATURE-----\n")
    blob = b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + public
    signers.write_text(f"office ssh-ed25519 {base64.b64encode(blob).decode()}\n")
    verify = ["ssh-keygen", "-Y", "verify", "-I", "office", "-n", PURPOSE]
    verify += ["-f", signers, "-s", signature]
    assert subprocess.run(verify, input=MESSAGE, capture_output=True).returncode == 0
    forged = subprocess.run(verify, input=b"pay Cr900", capture_output=True)
    assert b"incorrect signature" in forged.stderr


def test_a_wrapped_key_opens_only_for_its_owner_and_master_key():
    vault, (private, _) = Vault(new_master_key()), signing.new_identity()
    wrapped = vault.wrap("captain:1", private)
    assert private not in wrapped
    assert vault.unwrap("captain:1", wrapped) == private
    with pytest.raises(InvalidTag):
        vault.unwrap("captain:2", wrapped)
    with pytest.raises(InvalidTag):
        Vault(new_master_key()).unwrap("captain:1", wrapped)


def test_passwords_are_argon2id():
    stored = passwords.hash_password("correct horse")
    assert stored.startswith("$argon2id$")
    assert passwords.password_matches("correct horse", stored)
    assert not passwords.password_matches("Correct horse", stored)
