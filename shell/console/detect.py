"""A first guess at a player's display, from what their SSH client says about itself."""

from shell.display import Charset, Display

MIN_COLUMNS, DEFAULT_COLUMNS, MAX_COLUMNS = 20, 80, 400
MIN_ROWS, DEFAULT_ROWS, MAX_ROWS = 5, 24, 200

_BBS_TERMS = frozenset(
    {"syncterm", "ansi", "ansi-bbs", "pcansi", "pc-ansi", "qansi", "scoansi", "ansi-256color"}
)
_MONOCHROME_FAMILIES = ("vt1", "vt2", "vt3", "vt4", "vt520", "vt525")
_COLOUR_FAMILIES = (
    "alacritty", "contour", "cygwin", "eterm", "foot", "ghostty", "gnome", "iterm", "kitty",
    "konsole", "linux", "mintty", "mlterm", "ms-terminal", "nsterm", "putty", "rio", "rxvt",
    "screen", "st-", "tmux", "vte", "wezterm", "xterm",
)  # fmt: skip


def clamp_size(columns: int, rows: int) -> tuple[int, int]:
    """Return a size that can be drawn in. Zero means that the client does not know."""
    return (
        min(max(columns or DEFAULT_COLUMNS, MIN_COLUMNS), MAX_COLUMNS),
        min(max(rows or DEFAULT_ROWS, MIN_ROWS), MAX_ROWS),
    )


def detect_display(term: str, columns: int, rows: int, client_version: str) -> Display:
    """Guess from TERM and the SSH banner. A TERM we do not know gets no escapes."""
    term = term.lower()
    cryptlib = client_version.startswith("SSH-2.0-cryptlib")
    if cryptlib and (columns, rows) == (80, 48):
        # A constant in the library, whatever the real screen is.
        rows = DEFAULT_ROWS
    columns, rows = clamp_size(columns, rows)

    colour = term in _BBS_TERMS or term.startswith(_COLOUR_FAMILIES) or "color" in term
    if cryptlib or term in _BBS_TERMS:
        charset = Charset.CP437
    else:
        charset = Charset.UTF8 if colour else Charset.ASCII
    return Display(
        columns=columns,
        rows=rows,
        charset=charset,
        colour=colour,
        cursor=colour or term.startswith(_MONOCHROME_FAMILIES),
        bbs_keys=term == "syncterm" or (cryptlib and "(SBBS)" in client_version),
    )
