import base64
import subprocess

from keys import passwords, sealing, signing
from keys.vault import Vault, new_master_key
from tests.support.live import need

PURPOSE, MESSAGE = "remittance@cepheus-shell", b"pay Cr100"


def new_identity():
    private = new_master_key()
    return private, signing.public_key(private)


def test_a_signature_holds_only_for_its_key_purpose_and_message():
    private, public = new_identity()
    signature = signing.sign(private, PURPOSE, MESSAGE)
    assert signing.verifies(public, PURPOSE, MESSAGE, signature)
    assert not signing.verifies(new_identity()[1], PURPOSE, MESSAGE, signature)
    assert not signing.verifies(public, "warrant@cepheus-shell", MESSAGE, signature)
    assert not signing.verifies(public, PURPOSE, b"pay Cr900", signature)


def test_no_byte_of_a_signature_can_change():
    private, public = new_identity()
    signature = signing.sign(private, PURPOSE, MESSAGE)
    for index in range(len(signature)):
        altered = bytearray(signature)
        altered[index] ^= 1
        assert not signing.verifies(public, PURPOSE, MESSAGE, bytes(altered))
        assert not signing.verifies(public, PURPOSE, MESSAGE, signature[:index])


def test_openssh_accepts_our_signature(tmp_path):
    need("ssh-keygen")
    private, public = new_identity()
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


def test_a_key_belongs_to_one_owner_one_use_and_one_master_key():
    master = new_master_key()
    vault, other = Vault(master), Vault(new_master_key())
    keys = [
        derive(owner)
        for derive in (vault.signing_key, vault.sealing_key, vault.digest, other.signing_key)
        for owner in ("captain:1", "captain:2", "office:1")
    ]
    assert len(set(keys)) == len(keys)
    assert Vault(master).signing_key("captain:1") == keys[0]


def test_a_seal_opens_only_with_its_key_in_its_context_and_unaltered():
    private = new_master_key()
    sealed = sealing.seal(sealing.public_key(private), "to ada", MESSAGE)
    assert MESSAGE not in sealed
    assert sealing.unseal(private, "to ada", sealed) == MESSAGE
    assert sealing.unseal(new_master_key(), "to ada", sealed) is None
    assert sealing.unseal(private, "to bo", sealed) is None
    for index in range(len(sealed)):
        altered = bytearray(sealed)
        altered[index] ^= 1
        assert sealing.unseal(private, "to ada", bytes(altered)) is None
        assert sealing.unseal(private, "to ada", sealed[:index]) is None


def test_passwords_are_argon2id():
    stored = passwords.hash_password("correct horse")
    assert stored.startswith("$argon2id$")
    assert passwords.password_matches("correct horse", stored)
    assert not passwords.password_matches("Correct horse", stored)
