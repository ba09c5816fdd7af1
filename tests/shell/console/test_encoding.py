import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shell.console.encoding import encode
from shell.console.text import printable, width_of
from shell.display import Charset


@pytest.mark.parametrize(
    ("text", "charset", "expected"),
    [
        ("é─", Charset.UTF8, "é─".encode()),
        ("é─ő", Charset.CP437, b"\x82\xc4o"),
        ("é─ő…Ж", Charset.ASCII, b"e-o.?"),
        ("e\u0301星ﬁ", Charset.ASCII, b"e???"),
        ("\ud800", Charset.UTF8, b"?"),
    ],
)
def test_stand_ins(text, charset, expected):
    assert encode(text, charset) == expected


@settings(derandomize=True, deadline=None, database=None)
@given(st.text().map(printable), st.sampled_from(Charset))
def test_columns_never_shift(text, charset):
    assert width_of(encode(text, charset).decode(charset)) == width_of(text)
