"""Runs the program as a user would."""
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TOCSIN", ROOT / "build" / "tocsin"))
SHARED = ROOT.parent / "shared"
SAMPLE = ROOT / "data"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data in ../shared is absent")


def command_line(*arguments, ranks=1):
    launcher = ["mpirun", "--quiet", "-n", str(ranks)] if ranks > 1 else []
    return [*launcher, str(PROGRAM), *map(str, arguments)]


def tocsin(*arguments, ranks=1, status=0, **options):
    """Returns the finished process, whose exit status must be `status`."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    process = subprocess.run(command_line(*arguments, ranks=ranks), capture_output=True, text=True,
                             timeout=240, **options)
    assert process.returncode == status, process.stderr
    return process


def refusal(*arguments, ranks=1, **options):
    """The one error message of a command that must exit 2."""
    lines = tocsin(*arguments, ranks=ranks, status=2, **options).stderr.splitlines()
    errors = [number for number, line in enumerate(lines) if "] error: " in line]
    assert len(errors) == 1, lines
    return "\n".join(lines[errors[0]:])


def verify(*arguments):
    """The figures of the independent checker."""
    process = subprocess.run([sys.executable, SHARED / "tools" / "verify.py", *map(str, arguments)],
                             capture_output=True, text=True, timeout=600)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def summary(run):
    return json.loads((run / "summary.json").read_text())


def result_bytes(run):
    """The files of a run that must not depend on ranks or resumes."""
    return {path.name: path.read_bytes() for path in sorted(run.iterdir())
            if path.suffix in {".json", ".jsonl", ".csv"} and path.name != "run.json"}
