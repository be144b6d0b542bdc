import argparse
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace

from tests import fault_run
from tests.fault_run.episode import Episode

FAULTS_PER_WAREHOUSE = 75


def run_episode(seed, faults):
    with tempfile.TemporaryDirectory() as folder:
        episode, failure = Episode(Path(folder), seed), None
        try:
            episode.run(faults)
        except AssertionError as error:
            failure = f"{seed}, after {', '.join(episode.history[-12:])}: {error}"
            print(f"FAILED {failure}\n{traceback.format_exc(limit=-2)}", flush=True)
        finally:
            episode.warehouse.run("down")
    counts = {name: getattr(episode, name) for name in ("history", "comparisons", "lines")}
    return SimpleNamespace(failure=failure, **counts)


def main():
    parser = argparse.ArgumentParser(description=fault_run.__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=300, help="at least so many in all")
    parser.add_argument("--at-once", type=int, default=4, help="warehouses")
    options, started = parser.parse_args(), time.monotonic()
    shares = [
        min(FAULTS_PER_WAREHOUSE, options.faults - done)
        for done in range(0, options.faults, FAULTS_PER_WAREHOUSE)
    ]
    seeds = [options.seed * 1000 + number for number in range(len(shares))]
    # Not threads: one that starts a command could take another's exit code.
    with ProcessPoolExecutor(options.at_once, get_context("fork")) as pool:
        episodes = list(pool.map(run_episode, seeds, shares))

    faults = Counter(fault for episode in episodes for fault in episode.history)
    for fault, count in sorted(faults.items()):
        print(f"{count:>5}  {fault}")
    failed = [episode for episode in episodes if episode.failure]
    print(
        f"{faults.total()} faults on {len(episodes)} warehouses in {(time.monotonic() - started) / 60:.0f} "
        f"minutes. {sum(e.comparisons for e in episodes)} comparisons with the oracle; "
        f"{sum(e.lines for e in episodes):,} lines at the end. Warehouses with a difference: {len(failed)}."
    )
    sys.exit(bool(failed))


main()
