"""Writes the art in data/ afresh."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from tools.art.catalog import FILES


def main(arguments: Sequence[str] | None = None) -> None:
    known = sorted({Path(path).stem for path in FILES})
    parser = argparse.ArgumentParser(prog="python -m tools.art", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"what to write (default: all): {', '.join(known)}")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "data", help="the folder to write in")
    options = parser.parse_args(arguments)
    for name in options.names:
        if name not in known:
            parser.error(f"there is no art named {name!r}; choose from {', '.join(known)}")
    for path, make in FILES.items():
        if Path(path).stem in (options.names or known):
            target = options.out / path
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                size = target.write_bytes(make())
            except OSError as error:
                parser.exit(1, f"cannot write {target}: {error.strerror}\n")
            print(f"{target}  {size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
