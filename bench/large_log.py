#!/usr/bin/env python3
"""Times all of `mine` on simulated logs: beside pandas, on two ranks, and at ten times the size.

With --scaling it runs the large log on many ranks, however few the cores, and models a real cluster from
each phase's processor time and traffic.
"""
import argparse
import math
import shutil
import tempfile
from pathlib import Path
from typing import Any

import pandas

from timing import best_seconds, print_table, read_json, run, tocsin

# The modelled network: the time of one hop of a collective, and a rank's bytes a second.
HOP_SECONDS = 2e-6
BANDWIDTH = 1e9


def simulate(folder: Path, alarms: int, stations: int) -> Path:
    run(tocsin("simulate", "--out", folder, "--alarms", alarms, "--stations", stations, "--types", 400))
    return folder


def mine(log: Path, *options: str, ranks: int = 1, repeats: int = 1) -> Any:
    """The run.json of the quickest run. Its times leave out the start of MPI."""
    records = []
    for _ in range(repeats):
        run(tocsin("mine", log / "alarms.csv", "--topology", log / "topology.csv", "--out", log / "run",
                   *options, ranks=ranks))
        records.append(read_json(log / "run" / "run.json"))
        shutil.rmtree(log / "run")
    return min(records, key=lambda record: float(record["wall_seconds"]))


def windows_by_pandas(log: Path) -> list[frozenset[int]]:
    """Slices of sorted rows, since groupby().agg(frozenset) takes three times as long."""
    rows = pandas.read_csv(log, usecols=["time", "station", "alarm"], parse_dates=["time"],
                           dtype={"station": "category", "alarm": "category"})
    rows["window"] = rows.groupby(["station", rows["time"].dt.floor("5min")], observed=True).ngroup()
    rows = rows.sort_values("window")
    types, ends = rows["alarm"].cat.codes.tolist(), rows.groupby("window").size().cumsum().tolist()
    return [frozenset(types[begin:end]) for begin, end in zip([0, *ends], ends)]


def compare(small: Path, large: Path, alarms: int) -> None:
    peer = best_seconds(lambda: windows_by_pandas(small / "alarms.csv"), patience=10)
    one, two = (mine(small, ranks=ranks, repeats=5) for ranks in (1, 2))
    large_one, large_two = (mine(large, ranks=ranks) for ranks in (1, 2))

    def row(name: str, record: Any, count: int, reference: Any, relation: str) -> list[str]:
        ratio = record["wall_seconds"] / reference
        return [name, f"{record['wall_seconds']:.2f}", relation.format(ratio=ratio, inverse=1 / ratio),
                f"{record['total_peak_bytes'] / count:.0f}"]

    print_table(["Run", "Seconds", "Ratio", "Peak bytes an alarm"], [
        ["pandas: read and window the small log", f"{peer:.2f}", "", ""],
        row("small log, 1 rank", one, alarms, peer, "{ratio:.2f} of pandas' time"),
        row("small log, 2 ranks", two, alarms, one["wall_seconds"], "{inverse:.2f}x 1 rank"),
        row("large log, 1 rank", large_one, 10 * alarms, one["wall_seconds"], "{ratio:.1f}x the small log"),
        row("large log, 2 ranks", large_two, 10 * alarms, large_one["wall_seconds"],
            "{inverse:.2f}x 1 rank")])
    often = mine(large, "--checkpoint-every", "5s", ranks=2)
    print(f"Checkpoints every 5 s took {often['checkpoint_seconds']:.2f} of {often['wall_seconds']:.1f} s.\n")


def model_scaling(log: Path, rank_counts: list[int]) -> None:
    def total(record: Any, figure: str) -> float:
        return float(sum(phase[figure] for phase in record["phases"]))

    alone = total(mine(log), "busiest_compute_seconds")

    def row(ranks: int) -> list[object]:
        record = mine(log, ranks=ranks)
        busiest, collectives = total(record, "busiest_compute_seconds"), total(record, "collectives")
        sent = total(record, "busiest_bytes_sent")
        modelled = busiest + collectives * HOP_SECONDS * math.log2(ranks) + sent / BANDWIDTH
        # Karp and Flatt's measure: the serial share that would explain the busiest rank's time.
        serial = (busiest / alone - 1 / ranks) / (1 - 1 / ranks)
        return [ranks, f"{busiest:.2f}", f"{record['busiest_peak_bytes'] / 1e6:.0f}", f"{100 * serial:.1f}%",
                f"{collectives:.0f}", f"{sent / 1e6:.0f}", f"{alone / modelled:.1f}",
                f"{100 * alone / modelled / ranks:.0f}%"]

    print(f"One rank computes for {alone:.1f} s.\n")
    print_table(["Ranks", "Busiest rank: compute, s", "Peak, MB", "Serial share", "Collectives", "Sent, MB",
                 "Modelled speed-up", "Modelled efficiency"], map(row, rank_counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alarms", type=int, default=2_000_000, help="of the small log")
    parser.add_argument("--scaling", type=int, nargs="+", metavar="RANKS")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        large = simulate(Path(scratch, "large"), 10 * options.alarms, 40_000)
        if options.scaling:
            model_scaling(large, options.scaling)
        else:
            compare(simulate(Path(scratch, "small"), options.alarms, 4096), large, options.alarms)


if __name__ == "__main__":
    main()
