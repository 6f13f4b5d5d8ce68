"""jobs/tocsin.sbatch on two nodes of a real, private Slurm."""
import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import PROGRAM, ROOT
from test_resume import first_checkpoint_trap, make_job, send, wait_until

pytestmark = pytest.mark.skipif(os.geteuid() != 0 or not Path("/usr/sbin/slurmctld").exists(),
                                reason="a private Slurm needs root and slurmctld")


class Slurm:
    def __init__(self, state):
        self.state = state

    def script(self, action, *arguments, **variables):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("OMPI_")}
        process = subprocess.run(
            [ROOT / "cluster" / "local-slurm.sh", action, self.state, *map(str, arguments)], timeout=120,
            stdin=subprocess.DEVNULL, capture_output=True, text=True, env={**environment, **variables})
        assert process.returncode == 0, process.stderr
        return process.stdout

    def submit(self, run, *arguments, launcher="mpirun", **variables):
        return self.script("run", "sbatch", "--parsable", "--ntasks-per-node=2", f"--output={run}.log",
                           ROOT / "jobs" / "tocsin.sbatch", run, *arguments,
                           TOCSIN=str(PROGRAM), TOCSIN_LAUNCHER=launcher,
                           OMPI_MCA_odls_base_sigkill_timeout="0", **variables).strip()

    def wait_for(self, job_id, *states):
        """Returns the job's fields once it is in one of the states, or has ended."""
        def fields():
            found = dict(re.findall(r"(\w+)=(\S*)", self.script("run", "scontrol", "show", "job", job_id)))
            return found["JobState"] in {*states, "COMPLETED", "FAILED", "CANCELLED"} and found

        return wait_until(fields, pause=0.2)


@pytest.fixture(scope="module")
def slurm():
    # pytest's own folders have paths that are too long for sockets.
    cluster = Slurm(tempfile.mkdtemp(prefix="slurm-", dir="/tmp"))
    cluster.script("start")
    yield cluster
    cluster.script("stop")
    shutil.rmtree(cluster.state)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    return make_job("mine", tmp_path_factory.mktemp("mine"))


def log_of(run):
    return Path(f"{run}.log").read_text()


def is_pending(number, process):
    mask = re.search(r"ShdPnd:\s*(\w+)", Path(f"/proc/{process}/status").read_text())[1]
    return int(mask, 16) >> (number - 1) & 1 == 1


@pytest.mark.parametrize("launcher", ["mpirun", "srun"])
def test_a_warned_job_checkpoints_requeues_itself_and_finishes(slurm, job, tmp_path, launcher):
    run = tmp_path / "my run"
    with first_checkpoint_trap(run) as caught:
        job_id = slurm.submit(run, *job.arguments, launcher=launcher)
        ranks = caught()
        # At a stopped process the signal stays pending, where it can be seen.
        send(signal.SIGSTOP, ranks)
        slurm.script("run", "scancel", "--batch", "--signal=USR1", job_id)
        wait_until(lambda: [is_pending(signal.SIGUSR1, rank) for rank in ranks] == [True] * 4)
        send(signal.SIGCONT, ranks)
    assert slurm.wait_for(job_id, "PENDING")["Restarts"] == "1", log_of(run)
    # Slurm rejects a restart in the second of the requeue.
    slurm.script("run", "scontrol", "update", f"job={job_id}", "StartTime=now+2")
    fields = slurm.wait_for(job_id)
    assert (fields["JobState"], fields["NumNodes"]) == ("COMPLETED", "2"), log_of(run)
    assert "stopped on a signal" in log_of(run) and "resuming" in log_of(run)
    job.assert_finished(run)


@pytest.mark.parametrize("launcher", ["mpirun", "srun"])
def test_a_cancelled_job_stays_cancelled_and_can_be_submitted_again(slurm, job, tmp_path, launcher):
    run = tmp_path / "run"
    job.start(run, "--stop-after-steps", 1, status=75)
    with first_checkpoint_trap(run) as caught:
        job_id = slurm.submit(run, "resume", "--stop-after-steps", 1, launcher=launcher)
        caught()
        slurm.script("run", "scancel", job_id)
    fields = slurm.wait_for(job_id, "PENDING")
    assert (fields["JobState"], fields["Restarts"]) == ("CANCELLED", "0")
    assert slurm.wait_for(slurm.submit(run, "resume"))["JobState"] == "COMPLETED", log_of(run)
    job.assert_finished(run)


def test_a_job_that_keeps_stopping_gives_up(slurm, job, tmp_path):
    run = tmp_path / "run"
    job_id = slurm.submit(run, *job.arguments, "--stop-after-steps", 1, TOCSIN_MOST_RESTARTS="0")
    fields = slurm.wait_for(job_id)
    assert (fields["ExitCode"], fields["Restarts"]) == ("75:0", "0")


def test_bad_input_fails_the_job_without_a_requeue(slurm, tmp_path):
    fields = slurm.wait_for(slurm.submit(tmp_path / "run", "mine", tmp_path / "absent.csv"))
    assert (fields["ExitCode"], fields["Restarts"]) == ("2:0", "0")
    assert "absent.csv" in log_of(tmp_path / "run")


def test_a_new_job_never_adopts_an_old_run(slurm, job, tmp_path):
    run = tmp_path / "run"
    job.start(run, "--stop-after-steps", 1, status=75)
    assert slurm.wait_for(slurm.submit(run, *job.arguments))["ExitCode"] == "2:0"
    assert "holds another run" in log_of(run)


def test_srun_without_mpi_is_refused(slurm, job, tmp_path):
    with pytest.raises(AssertionError, match="srun --mpi=pmix"):
        slurm.script("run", "srun", "--mpi=none", "--nodes=2", PROGRAM, *job.arguments, "--out", tmp_path)
    assert not any(tmp_path.iterdir())
