"""Kill a live server again and again. Run from the root: python -m bench kills [COUNT]"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import killing
from tests.support.live import Server


def main(count: str = "20") -> None:
    with TemporaryDirectory() as folder:
        server = Server(Path(folder), *killing.OPTIONS)
        try:
            answered = killing.kill_repeatedly(server, int(count))
        finally:
            server.kill()
    print(f"{count} kills; all {answered:,} acknowledged commands survived, and every audit passed")
