#!/usr/bin/env python3
"""Times `tocsin inspect` beside pandas' read_csv with dates, on one rank.

tocsin also windows the log, and its time includes the start of its process; that of pandas does not.
"""
import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas

PROGRAM = Path(__file__).resolve().parents[1] / "build" / "tocsin"


def best_seconds(action: Callable[[], object], repeats: int) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return min(seconds() for _ in range(repeats))


def compare(program: Path, log: Path, date_columns: list[str], repeats: int) -> None:
    command = [str(program), "inspect", str(log)]
    ours = best_seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), repeats)
    theirs = best_seconds(lambda: pandas.read_csv(log, parse_dates=date_columns), repeats)
    megabytes = log.stat().st_size / 1e6
    print(f"{megabytes:.0f} MB, best of {repeats}")
    for name, seconds in [("tocsin inspect", ours), (f"pandas {pandas.__version__}", theirs)]:
        print(f"{name:<16}{seconds:8.3f} s{megabytes / seconds:8.0f} MB/s")
    print(f"ratio {theirs / ours:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", nargs="?", type=Path, help="a comma-separated log; simulated if not given")
    parser.add_argument("--alarms", type=int, default=2_000_000, help="of the simulated log")
    parser.add_argument("--dates", nargs="*", default=["time", "cleared"], help="the columns with dates")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.log is None:
            subprocess.run([options.program, "simulate", "--out", folder, "--stations", "4096",
                            "--alarms", str(options.alarms)], check=True, capture_output=True)
        compare(options.program, options.log or Path(folder, "alarms.csv"), options.dates, options.repeats)


if __name__ == "__main__":
    main()
