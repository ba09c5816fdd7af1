import pytest

from shell.console.detect import clamp_size, detect_display
from shell.display import Charset

OPENSSH = "SSH-2.0-OpenSSH_9.2"


@pytest.mark.parametrize(
    ("term", "banner", "charset", "colour", "cursor", "bbs_keys"),
    [
        ("xterm-256color", OPENSSH, Charset.UTF8, True, True, False),
        ("tmux", OPENSSH, Charset.UTF8, True, True, False),
        ("vt100", "SSH-2.0-paramiko_5.1", Charset.ASCII, False, True, False),
        ("syncterm", "SSH-2.0-SyncTERM", Charset.CP437, True, True, True),
        ("ANSI-BBS", OPENSSH, Charset.CP437, True, True, False),
        ("xterm", "SSH-2.0-cryptlib", Charset.CP437, True, True, False),
        ("xterm", "SSH-2.0-cryptlib(SBBS)", Charset.CP437, True, True, True),
        *[
            (term, OPENSSH, Charset.ASCII, False, False, False)
            for term in ("dumb", "unknown", "", "adm3a")
        ],
    ],
)
def test_terminals(term, banner, charset, colour, cursor, bbs_keys):
    display = detect_display(term, 80, 24, banner)
    assert (display.charset, display.colour) == (charset, colour)
    assert (display.cursor, display.bbs_keys) == (cursor, bbs_keys)


def test_cryptlibs_constant_height_is_not_believed():
    assert detect_display("xterm", 80, 48, "SSH-2.0-cryptlib").rows == 24
    assert detect_display("xterm", 80, 48, OPENSSH).rows == 48


@pytest.mark.parametrize(
    ("size", "clamped"),
    [((0, 0), (80, 24)), ((65535, 65535), (400, 200)), ((1, 1), (20, 5)), ((132, 0), (132, 24))],
)
def test_sizes(size, clamped):
    display = detect_display("xterm", *size, OPENSSH)
    assert clamp_size(*size) == (display.columns, display.rows) == clamped
