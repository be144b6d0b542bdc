import argparse
import tempfile
from pathlib import Path

import benchmarks
from benchmarks import builds, charts, feeds, flat, results, scale, scheduler, streaming, switch

PARTS = ("builds", "charts", "feeds", "flat", "results", "scheduler", "streaming", "switch")


def main() -> None:
    parser = argparse.ArgumentParser(description=benchmarks.__doc__)
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "scale"], default=PARTS)
    parser.add_argument("--small", type=int, default=1_000_000, help="events")
    parser.add_argument("--large", type=int, default=10_000_000, help="events")
    parser.add_argument("--huge", type=int, default=100_000_000, help="events, for `scale`")
    options = parser.parse_args()
    for part in options.only:
        with tempfile.TemporaryDirectory() as folder:
            if part == "builds":
                builds.run(options.small, options.large, Path(folder))
            elif part == "charts":
                charts.run(options.large, Path(folder))
            elif part == "scale":
                scale.run(options.huge, Path(folder))
            elif part == "feeds":
                feeds.run(Path(folder))
            elif part == "results":
                results.run(Path(folder))
            else:
                module = {
                    "flat": flat,
                    "scheduler": scheduler,
                    "streaming": streaming,
                    "switch": switch,
                }[part]
                module.run(options.small, Path(folder))


main()
