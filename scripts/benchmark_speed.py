"""Time every feature through every interface, with the peers in the same run.

It takes about half an hour on an otherwise idle machine, and needs the [dev] extra.
"""

import argparse
from pathlib import Path

from speed import features, paths, peers

SECTIONS = {
    "moa": peers.beside_moa,
    "forest": peers.beside_forest,
    "refitted": peers.beside_refitted,
    "python": peers.beside_python,
    "jobs": paths.every_job,
    "migration": paths.migration,
    "function": peers.a_function,
    "calls": features.python_calls,
    "files": features.long_files,
    "interfaces": features.every_interface,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the benchmark streams")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    arguments = parser.parse_args()
    for section in arguments.only:
        SECTIONS[section](arguments.folder.resolve())


if __name__ == "__main__":
    main()
