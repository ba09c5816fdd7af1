"""Encoding of text as bytes, with substitutes for whatever a character set lacks."""

import codecs
import functools
import unicodedata

from wcwidth import iter_graphemes, wcswidth, wcwidth

from shell.display import Charset

_ERROR_HANDLER = "cepheus-stand-in"

# Characters that Unicode does not decompose into ASCII.
_LOOKALIKES = {
    char: stand_in
    for stand_in, chars in {
        "-": "\u2010\u2011\u2012\u2013\u2014\u2212─━═",
        "|": "│┃║",
        "+": "┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬",
        "#": "█▓▒░■",
        "'": "\u2018\u2019\u2032",
        '"': "“”",
        "*": "•",
        ".": "·…",
        "<": "←«",
        ">": "→»",
        "x": "\u00d7",
        "o": "ø°",
        "O": "Ø",
        "l": "ł",
        "L": "Ł",
    }.items()
    for char in chars
}


def encode(text: str, charset: Charset) -> bytes:
    """Encode text so that it fills the same columns in any character set. Never raises."""
    return text.encode(charset, _ERROR_HANDLER)


@functools.lru_cache(maxsize=1024)
def _stand_in(char: str) -> str:
    columns = max(wcwidth(char), 0)
    if columns != 1:
        return "?" * columns
    base = _LOOKALIKES.get(char) or unicodedata.normalize("NFKD", char)
    letters = "".join(part for part in base if not unicodedata.combining(part))
    return letters if len(letters) == 1 and letters.isascii() else "?"


def _replace(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    # Emoji that are joined into one cluster take up only the columns of one.
    clusters = iter_graphemes(error.object[error.start : error.end])
    return "".join("".join(map(_stand_in, c))[: wcswidth(c)] for c in clusters), error.end


codecs.register_error(_ERROR_HANDLER, _replace)
