#!/usr/bin/env python3
"""Times `tocsin inspect` beside pandas' read_csv with dates, on one rank.

tocsin also windows the log, and its time includes the start of its process; that of pandas does not.
"""
import argparse
import tempfile
from pathlib import Path

import pandas

from timing import best_seconds, print_table, run, tocsin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", nargs="?", type=Path, help="a comma-separated log; simulated if not given")
    parser.add_argument("--alarms", type=int, default=2_000_000, help="of the simulated log")
    parser.add_argument("--dates", nargs="*", default=["time", "cleared"], help="the columns with dates")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.log is None:
            run(tocsin("simulate", "--out", folder, "--stations", 4096, "--alarms", options.alarms))
        log: Path = options.log or Path(folder, "alarms.csv")
        ours = best_seconds(lambda: run(tocsin("inspect", log)))
        theirs = best_seconds(lambda: pandas.read_csv(log, parse_dates=options.dates), patience=10)
        megabytes = log.stat().st_size / 1e6
        print_table(["Megabytes", "tocsin, MB/s", f"pandas {pandas.__version__}, MB/s", "Times faster"],
                    [[f"{megabytes:.0f}", f"{megabytes / ours:.0f}", f"{megabytes / theirs:.0f}",
                      f"{theirs / ours:.1f}"]])


if __name__ == "__main__":
    main()
