#!/usr/bin/env python3
"""Times Slim and Krimp beside `fic`, their authors' program: whole processes, one rank against one thread.

The peer gets its input already converted to its own format; that conversion is not timed.
"""
import argparse
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from timing import SHARED, best_seconds, print_table, run, tocsin, verify

SETS = SHARED / "data" / "itemsets"
SLIM = ["iris", "wine", "led7", "tictactoe", "anneal", "nursery", "chess", "mushroom", "ionosphere", "adult",
        "pendigits", "retail"]
KRIMP = {"iris": ("all", 1), "wine": ("all", 1), "led7": ("all", 1), "tictactoe": ("all", 1),
         "anneal": ("all", 1), "nursery": ("all", 1), "chess": ("closed", 1500), "mushroom": ("closed", 1),
         "adult": ("all", 20), "pendigits": ("all", 50)}
# The peer's Slim does not end on this many items.
MOST_PEER_ITEMS = 5000


class Peer:
    def __init__(self, program: Path, folder: Path) -> None:
        # It writes logs beside itself.
        self.program = Path(shutil.copy(program, folder))
        self.folder = folder
        (folder / "data" / "datasets").mkdir(parents=True)
        (folder / "xps").mkdir()

    def call(self, **settings: object) -> str:
        settings |= {"datadir": f"{self.folder}/data/", "expdir": f"{self.folder}/xps/", "numthreads": 1,
                     "maxmemusage": 0.6}
        lines = (f"{key} = {value}\n" for key, value in settings.items())
        (self.folder / "job.conf").write_text("".join(lines))
        return run([self.program, "job.conf"], cwd=self.folder)

    def compress(self, name: str, item_count: int, task: str, algorithm: str,
                 isc: str) -> tuple[float, float]:
        """Its bits and seconds."""
        shutil.copyfile(SETS / f"{name}.dat", self.folder / "data" / "datasets" / f"{name}.dat")
        self.call(taskclass="datatrans", command="convertdb", dbname=name, dbinencoding="fimi",
                  dboutencoding="fic", dboutorderintrans="true")
        outputs: list[str] = []
        seconds = best_seconds(lambda: outputs.append(self.call(
            taskclass=task, command="compress", iscname=f"{name}-{isc}d", algo=algorithm, prunestrategy="pop",
            datatype="bm128" if item_count <= 128 else "bai32", iscifmined="zap", internalmineto="memory")))
        # It exits 0 even when it fails.
        result = re.search(r"Result:.*,(\d+)\)", outputs[-1]) or sys.exit(f"the peer failed:\n{outputs[-1]}")
        return float(result[1]), seconds


def ours(name: str, folder: Path, *options: str | int) -> tuple[float, float]:
    """Checked bits, and seconds."""
    runs: list[Path] = []

    def mine() -> None:
        runs.append(Path(folder, f"{name}{''.join(map(str, options))}-{len(runs)}"))
        run(tocsin("mine", SETS / f"{name}.dat", "--out", runs[-1], *options))

    seconds = best_seconds(mine)
    return verify("table", SETS / f"{name}.dat", runs[-1])["compressed_bits"], seconds


def count_items(name: str) -> int:
    return len(set((SETS / f"{name}.dat").read_text().split()))


def beside(own: tuple[float, float], peer: tuple[float, float] | None) -> list[str]:
    if peer is None:
        return [f"{own[0]:.0f}", f"{own[1]:.3f}", ""]
    return [f"{100 * (own[0] / peer[0] - 1):+.2f}%", f"{own[1]:.3f}", f"{peer[1] / own[1]:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="the fic executable")
    parser.add_argument("--only", nargs="+", default=SLIM, metavar="SET")
    parser.add_argument("--search", choices=["slim", "krimp"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        peer = Peer(options.peer, folder)
        ratios: list[tuple[float, float]] = []

        def slim_row(name: str) -> list[str]:
            items = count_items(name)
            theirs = (peer.compress(name, items, "compress_ng", "slimMJ-cccoverpartial-usg", "all-1")
                      if items <= MOST_PEER_ITEMS else None)
            normal, high = ours(name, folder), ours(name, folder, "--effort", "high")
            if theirs:
                ratios.append((normal[0] / theirs[0], high[0] / theirs[0]))
            cells = [f"{theirs[0]:.0f}", f"{theirs[1]:.3f}"] if theirs else ["", ""]
            return [name, *cells, *beside(normal, theirs), *beside(high, theirs)]

        def krimp_row(name: str) -> list[str]:
            kind, support = KRIMP[name]
            theirs = peer.compress(name, count_items(name), "main", "coverpartial", f"{kind}-{support}")
            own = ours(name, folder, "--search", "krimp", "--candidates", kind, "--min-support", support)
            return [f"{name} ({kind}, {support})", f"{theirs[0]:.0f}", f"{theirs[1]:.3f}",
                    *beside(own, theirs)]

        columns = ["Peer, bits", "Peer, s", "Bits", "Seconds", "Times faster"]
        if options.search != "krimp":
            print_table(["Slim", *columns, "High effort: bits", "Seconds", "Times faster"],
                        map(slim_row, options.only))
            for effort, values in zip(["normal", "high"], zip(*ratios)):
                print(f"Geometric mean of the bits against the peer's, {effort} effort: "
                      f"{statistics.geometric_mean(values):.3f}\n")
        if options.search != "slim":
            print_table(["Krimp", *columns], (krimp_row(name) for name in options.only if name in KRIMP))


if __name__ == "__main__":
    main()
