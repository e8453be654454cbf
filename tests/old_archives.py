"""Data folders of earlier releases, with synthetic voices, each beside what the API answered then."""

import tarfile
from pathlib import Path

ARCHIVES = sorted((Path(__file__).parent / "deployment" / "archives").glob("*.tar.gz"))
[METHOD_1] = [path for path in ARCHIVES if "0.2.1" in path.name]
"""On the neural engine, with a retuned threshold, a frozen report, a destination, and the share link and feed
in `links.json`. Speaker 1 is Ada. Bruno was enrolled, and then erased.

    show 1  the evening news, with a trimmed turn of Ada's at 0:04 and a rejected one at 0:37
    show 2  the morning radio, the newest
    show 3  its repeat, the oldest
"""


def unpack(archive, folder):
    with tarfile.open(archive) as tar:
        tar.extractall(folder)
    return folder / "data"
