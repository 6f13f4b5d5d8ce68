#!/usr/bin/env python3
"""Times `tocsin hierarchy` against counting all pairs once, as the input grows, and on two ranks."""
import argparse
import json
import shutil
import tempfile
from pathlib import Path

from timing import PROGRAM, SHARED, Command, best_seconds, print_table, read_json, run, tocsin


def hierarchy(source: Path, out: Path, *options: str | int, ranks: int = 1) -> Command:
    return tocsin("hierarchy", source, "--out", out, "--overwrite", *options, ranks=ranks)


def simulated_sets(folder: Path, count: int, days: int) -> list[str]:
    """Windows of a simulated log, as lines of numbers. Fewer days put more faults in a window."""
    alarms = 4 * count
    while True:
        run(tocsin("simulate", "--out", folder / "net", "--overwrite", "--stations", 4096,
                   "--alarms", alarms, "--days", days))
        run(hierarchy(folder / "net" / "alarms.csv", folder / "run", "--max-merges", 0))
        windows = (folder / "run" / "sets.jsonl").read_text().splitlines()
        if len(windows) >= count:
            break
        alarms *= 2
    numbers: dict[str, str] = {}
    return [" ".join(numbers.setdefault(name, str(len(numbers))) for name in json.loads(window)) + "\n"
            for window in windows[:count]]


def measure(sets: Path, folder: Path) -> list[str]:
    out, tenth = folder / "run", folder / "tenth.dat"
    tenth.write_text("".join(sets.read_text().splitlines(keepends=True)[::10]))

    def recorded_seconds(ranks: int) -> float:
        """From run.json, which leaves out the start of MPI."""
        shutil.rmtree(out)
        run(hierarchy(sets, out, ranks=ranks))
        return float(read_json(out / "run.json")["wall_seconds"])

    counting = best_seconds(lambda: run([PROGRAM.parent / "bench" / "count_pairs", sets]))
    whole = best_seconds(lambda: run(hierarchy(sets, out)))
    growth = whole / best_seconds(lambda: run(hierarchy(tenth, out)))
    one, two = (min(recorded_seconds(ranks) for _ in range(5)) for ranks in (1, 2))
    launched = best_seconds(lambda: run(hierarchy(sets, out, ranks=2)))
    return [f"{counting:.3f}", f"{whole:.3f}", f"{whole / counting:.1f}", f"{growth:.1f}", f"{one / two:.2f}",
            f"{launched:.3f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help=".dat files of numbers, instead of the usual")
    parser.add_argument("--sets", type=int, default=1_000_000, help="in the simulated inputs")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder, inputs = Path(name), options.files
        if not inputs:
            if SHARED.is_dir():
                inputs = [SHARED / "data" / "itemsets" / file for file in ("retail.dat", "adult.dat")]
            else:
                print("Skipping retail and adult: the reference data in ../shared is absent.\n")
            for days in 30, 3:
                inputs.append(folder / f"simulated-{days}-days.dat")
                inputs[-1].write_text("".join(simulated_sets(folder, options.sets, days)))
        print_table(["Input", "Counting pairs, s", "Hierarchy, s", "Ratio", "Against a tenth of the sets",
                     "Speed-up on 2 ranks", "2 ranks with MPI's start, s"],
                    ([sets.stem, *measure(sets, folder)] for sets in inputs))


if __name__ == "__main__":
    main()
