"""Times whole processes, and prints Markdown tables."""
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Callable, Iterable, Sequence

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("TOCSIN", ROOT / "build" / "tocsin"))
SHARED = ROOT.parent / "shared"

Command = Sequence[str | int | Path]


def tocsin(*arguments: str | int | Path, ranks: int = 1) -> Command:
    """The command line. With more ranks than cores, idle ranks yield."""
    if ranks == 1:
        return [PROGRAM, *arguments]
    crowded = ["--oversubscribe", "--mca", "mpi_yield_when_idle", "1"] * (ranks > (os.cpu_count() or 1))
    return ["mpirun", *["--allow-run-as-root"] * (os.geteuid() == 0), *crowded, "-n", ranks, PROGRAM,
            *arguments]


def run(command: Command, cwd: Path | None = None) -> str:
    """Its standard output. Ends the benchmark if it fails."""
    process = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                             errors="replace", stdin=subprocess.DEVNULL, cwd=cwd)
    if process.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} exited {process.returncode}:\n{process.stderr}")
    return process.stdout


def best_seconds(action: Callable[[], object], patience: float = 3.0) -> float:
    """The shortest of up to nine runs; no new one starts after `patience` seconds."""
    times: list[float] = []
    while len(times) < 9 and sum(times) < patience:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def read_json(path: Path) -> Any:
    return json.loads(path.read_text())


def verify(*arguments: str | Path) -> Any:
    """The figures of the independent checker, which ends the benchmark if it disagrees."""
    return json.loads(run([sys.executable, SHARED / "tools" / "verify.py", *arguments]))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints each row as soon as it is ready."""
    print(f"| {' | '.join(header)} |\n|---|{'---:|' * (len(header) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
