"""However a long job is stopped, it resumes to the bytes of an unbroken run, or says why not."""
import fcntl
import json
import os
import random
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import h5py
import pytest

from support import PROGRAM, command_line, refusal, result_bytes, tocsin

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="this needs root")


@pytest.fixture(autouse=True)
def impatient_mpirun(monkeypatch):
    """By default it waits for seconds whenever a rank exits with a status other than 0."""
    monkeypatch.setenv("OMPI_MCA_odls_base_sigkill_timeout", "0")


@dataclass
class Job:
    """A command without its --out, and the files that it gives when nothing disturbs it."""
    arguments: list
    results: dict
    files: set

    def start(self, run, *options, **settings):
        return tocsin(*self.arguments, "--out", run, *options, **settings)

    def assert_finished(self, run):
        assert result_bytes(run) == self.results
        assert set(os.listdir(run)) == self.files

    def assert_resumes(self, run, ranks=1):
        process = tocsin("resume", run, ranks=ranks)
        self.assert_finished(run)
        return process


def make_job(command, folder):
    arguments = [command, folder / "alarms.csv"]
    if command == "mine":
        tocsin("simulate", "--out", folder, "--stations", 200, "--alarms", 40_000)
        arguments += ["--topology", folder / "topology.csv"]
    else:
        # Many types in long windows give enough merges for a kill to fall among them.
        tocsin("simulate", "--out", folder, "--stations", 200, "--alarms", 100_000, "--types", 2000)
        arguments += ["--window", "100h"]
    tocsin(*arguments, "--out", folder / "run")
    return Job(arguments, result_bytes(folder / "run"), set(os.listdir(folder / "run")))


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    return make_job("mine", tmp_path_factory.mktemp("mine"))


@pytest.fixture(scope="module")
def hierarchy(tmp_path_factory):
    return make_job("hierarchy", tmp_path_factory.mktemp("hierarchy"))


@pytest.fixture(params=["mine", "hierarchy"])
def job(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def stopped(mine, run):
    """A run with two checkpoints."""
    mine.start(run, "--stop-after-steps", 5, status=75)
    return run


def wait_until(condition, seconds=120, pause=0.002):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(pause)
    return value


def ranks_at_work(run):
    """The ids of the processes that have this test's folder on their command line, in rising order."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            program, *arguments = (process / "cmdline").read_bytes().split(b"\0")
            if program == bytes(PROGRAM) and any(word.endswith(bytes(run)) for word in arguments):
                found.append(int(process.name))
    return sorted(found)


def send(number, processes):
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, number)


@contextmanager
def first_checkpoint_trap(run):
    """Gives a function that waits for a job to reach its first checkpoint, and returns its ranks.

    A lease on the checkpoint's file holds the job there, however fast it is, until the block ends.
    """
    def caught():
        wait_until(lambda: fcntl.fcntl(file, fcntl.F_GETLEASE) == fcntl.F_UNLCK)
        return ranks_at_work(run)

    run.mkdir(exist_ok=True)
    (run / "checkpoint.h5.partial").touch()
    with open(run / "checkpoint.h5.partial") as file:
        # The notice of a broken lease is SIGIO by default, which would end this process.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        yield caught


@contextmanager
def in_background(job, run, ranks):
    process = subprocess.Popen(
        command_line(*job.arguments, "--out", run, "--checkpoint-every", "10ms", ranks=ranks),
        stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    try:
        yield process
    finally:
        send(signal.SIGKILL, ranks_at_work(run))
        process.kill()
        process.communicate()
        wait_until(lambda: not ranks_at_work(run))


@pytest.mark.parametrize("number, ranks, target", [
    (signal.SIGINT, 1, 0), (signal.SIGTERM, 1, 0), (signal.SIGUSR1, 3, 0), (signal.SIGTERM, 3, 2),
    (signal.SIGINT, 2, 1),
])
def test_a_signal_to_one_rank_stops_all_with_a_checkpoint(mine, run, number, ranks, target):
    with ExitStack() as jobs:
        with first_checkpoint_trap(run) as caught:
            process = jobs.enter_context(in_background(mine, run, ranks))
            os.kill(caught()[target], number)
        _, log = process.communicate(timeout=60)
    assert process.returncode == 75, log
    assert log.count(f"tocsin resume {run}") == 1
    mine.assert_resumes(run, ranks=ranks % 2 + 1)


def test_the_time_limit_stops_a_run_but_not_its_resume(job, run):
    assert "time limit" in job.start(run, "--time-limit", "1ms", ranks=3, status=75).stderr
    assert not result_bytes(run)
    job.assert_resumes(run, ranks=2)


def test_a_run_in_many_pieces(job, run):
    job.start(run, "--stop-after-steps", 1, status=75)
    for piece in range(1, 20):
        command = command_line("resume", run, "--stop-after-steps", 2**piece, ranks=piece % 3 + 1)
        process = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                 timeout=240)
        if process.returncode != 75:
            break
    assert process.returncode == 0 and piece > 3, process.stderr
    job.assert_finished(run)


def test_a_run_resumes_elsewhere_without_its_input_or_config(mine, tmp_path):
    home = shutil.copytree(mine.arguments[1].parent, tmp_path / "home", ignore=shutil.ignore_patterns("run"))
    (home / "config").write_text('topology = "topology.csv"\nstop-after-steps = 3\n')
    tocsin("mine", "alarms.csv", "--config", "config", "--out", "run", ranks=2, cwd=home, status=75)
    moved = (home / "run").rename(tmp_path / "moved")
    shutil.rmtree(home)
    mine.assert_resumes(moved, ranks=3)


def test_resuming_a_finished_run_changes_nothing(mine):
    run = mine.arguments[1].parent / "run"
    before = {path: path.stat().st_mtime_ns for path in run.rglob("*")}
    assert "already finished" in tocsin("resume", run, ranks=2).stderr
    assert {path: path.stat().st_mtime_ns for path in run.rglob("*")} == before


def test_a_folder_without_a_run_is_refused(run):
    assert str(run) in refusal("resume", run, ranks=2)


def kill_at_random(job, run, ranks, dice, working_seconds):
    """Returns what the kill interrupted."""
    with in_background(job, run, ranks) as process:
        def ended_or(name):
            return lambda: (run / name).exists() or process.poll() is not None

        wait_until(ended_or(".lock" if dice.random() < 0.1 else "checkpoint.h5"))
        victims = ranks_at_work(run)
        time.sleep(dice.uniform(0, working_seconds))
        if dice.random() < 0.5:
            wait_until(ended_or("checkpoint.h5.partial"), pause=0.0001)
        send(signal.SIGKILL, victims if dice.random() < 0.5 or not victims else [dice.choice(victims)])
        process.communicate(timeout=60)
    if (run / "run.json").exists():
        return "nothing"
    if not any(run.glob("checkpoint*.h5")):
        return "input"
    return "checkpoint" if (run / "checkpoint.h5.partial").exists() else "work"


def test_runs_killed_at_random_resume_to_the_same_bytes(job, run):
    wanted = int(os.environ.get("TOCSIN_KILL_TRIALS", 6))
    dice = random.Random(wanted)
    job.start(run, "--checkpoint-every", "10ms")
    phases = json.loads((run / "run.json").read_text())["phases"]
    working_seconds = sum(phase["wall_seconds"] for phase in phases if phase["name"] != "read")
    interrupted = Counter()
    while interrupted["checkpoint"] + interrupted["work"] < wanted:
        assert interrupted.total() < 20 * wanted, interrupted
        shutil.rmtree(run)
        ranks, later_ranks = dice.sample([1, 2, 3, 5], 2)
        moment = kill_at_random(job, run, ranks, dice, working_seconds)
        interrupted[moment] += 1
        if moment == "input":
            assert "start the run again" in refusal("resume", run)
            job.start(run)
        if moment != "nothing":
            job.assert_resumes(run, ranks=later_ranks)
    print("kills that interrupted:", dict(interrupted))


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def flip_a_bit(path):
    """In the stored data, since a flip in the padding between datasets is harmless."""
    datasets = []
    with h5py.File(path) as file:
        file.visititems(lambda _, node: datasets.append(node) if isinstance(node, h5py.Dataset) else None)
        offset = max(datasets, key=len).id.get_chunk_info(0).byte_offset
    content = bytearray(path.read_bytes())
    content[offset] ^= 4
    path.write_bytes(content)


@pytest.mark.parametrize("damage", [truncate, flip_a_bit])
def test_a_damaged_checkpoint_falls_back_to_the_one_before(mine, stopped, damage):
    damage(stopped / "checkpoint.h5")
    assert f"warning: {stopped}/checkpoint.h5 is damaged" in mine.assert_resumes(stopped, ranks=2).stderr


@pytest.mark.parametrize("damage", [truncate, flip_a_bit])
@pytest.mark.parametrize("files", ["checkpoint*.h5", "input.parsed/*"])
def test_damage_beyond_repair_is_refused_by_name(stopped, damage, files):
    damaged = list(stopped.glob(files))
    for path in damaged:
        damage(path)
    message = refusal("resume", stopped, ranks=3)
    assert any(f"{path} is damaged" in message for path in damaged)
    assert not result_bytes(stopped)


def test_a_newer_format_is_refused_and_left_alone(stopped):
    with h5py.File(stopped / "checkpoint.h5", "r+") as file:
        file.attrs["format_version"] += 1
    before = (stopped / "checkpoint.h5").read_bytes()
    message = refusal("resume", stopped, ranks=2)
    assert "format_version" in message and "newer release" in message
    assert (stopped / "checkpoint.h5").read_bytes() == before


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", tmp_path]).returncode != 0:
        pytest.skip("a tmpfs cannot be mounted")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def leave_free(disk, byte_count):
    (disk / "filler").unlink(missing_ok=True)
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - byte_count))


@needs_root
@pytest.mark.parametrize("free_bytes, interval", [(0, "1ms"), (4096, "1ms"), (0, "1h"), (65_536, "1h")])
def test_a_full_disk_is_named_and_leaves_the_checkpoint_usable(mine, small_disk, free_bytes, interval):
    run = small_disk / "run"
    mine.start(run, "--stop-after-steps", 5, status=75)
    leave_free(small_disk, free_bytes)
    log = tocsin("resume", run, "--checkpoint-every", interval, ranks=2, status=1).stderr
    assert log.count("error:") == 1 and f"cannot write {run}" in log and "No space left" in log
    (small_disk / "filler").unlink()
    assert "warning" not in mine.assert_resumes(run).stderr


@needs_root
def test_a_disk_too_small_for_the_input_is_named(mine, small_disk):
    leave_free(small_disk, 65_536)
    log = mine.start(small_disk / "run", ranks=3, status=1).stderr
    assert log.count("error:") == 1 and "No space left" in log
    (small_disk / "filler").unlink()
    mine.start(small_disk / "run")
    mine.assert_finished(small_disk / "run")


def test_an_unwritable_folder_is_named_and_leaves_the_checkpoint_usable(mine, stopped):
    # Without this capability, permissions hold for root too.
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    stopped.chmod(0o555)
    process = subprocess.run([*bound, *command_line("resume", stopped)], capture_output=True, text=True)
    stopped.chmod(0o755)
    assert process.returncode == 1
    assert str(stopped) in process.stderr and "Permission denied" in process.stderr
    mine.assert_resumes(stopped)


def test_a_second_process_is_kept_out_of_a_folder(mine, run):
    with ExitStack() as jobs:
        with first_checkpoint_trap(run) as caught:
            process = jobs.enter_context(in_background(mine, run, ranks=1))
            caught()
            assert "in use" in refusal("resume", run, ranks=2)
            assert "in use" in refusal(*mine.arguments, "--out", run, "--overwrite")
        process.communicate(timeout=120)
    mine.assert_finished(run)
