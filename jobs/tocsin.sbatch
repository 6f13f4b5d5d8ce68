#!/bin/bash
# Runs a long tocsin command under Slurm. Shortly before the time limit it checkpoints and requeues
# itself, and it resumes after every restart. Copy it and edit the lines that start with #SBATCH.
#
#   sbatch tocsin.sbatch RUN mine alarms.csv --topology links.csv      (--out RUN is added)
#   sbatch tocsin.sbatch RUN resume
#
#SBATCH --job-name=tocsin
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --time=01:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

tocsin=${TOCSIN:-tocsin}
launcher=${TOCSIN_LAUNCHER:-mpirun}
most_restarts=${TOCSIN_MOST_RESTARTS:-20}

fail() {
    echo "tocsin.sbatch: $*" >&2
    exit 2
}

(($# >= 2)) || fail "usage: sbatch tocsin.sbatch RUN COMMAND [ARGUMENT...]"
run=$1
shift
restarts=${SLURM_RESTART_COUNT:-0}

# Under mpirun, this gives the ranks time for a checkpoint between SIGTERM and SIGKILL.
export OMPI_MCA_odls_base_sigkill_timeout=${OMPI_MCA_odls_base_sigkill_timeout:-5}

case $launcher in
    mpirun) launch=(mpirun --quiet) ;;
    srun) launch=(srun --mpi=pmix) ;;
    *) fail "TOCSIN_LAUNCHER is '$launcher', and must be mpirun or srun" ;;
esac

holds_run() {
    [[ -e $run/checkpoint.h5 || -e $run/checkpoint.previous.h5 || -e $run/run.json ]]
}

if [[ $1 == resume ]]; then
    arguments=("$@" -- "$run")
elif ! holds_run; then
    arguments=("$@" "--out=$run")
elif ((restarts > 0)); then
    arguments=(resume -- "$run")
else
    # Even with --overwrite: after an early restart, the old run would pass for this one.
    fail "$run holds another run; remove it, or go on with: sbatch tocsin.sbatch $run resume"
fi

# Slurm's own signalling misses the ranks that mpirun starts on this node, so the warning comes to
# this shell (the B: above), which passes it on. SIGTERM reaches every process anyway.
warned=false woken=true
"${launch[@]}" "$tocsin" "${arguments[@]}" &
child=$!
trap 'woken=true warned=true; kill -USR1 "$child" 2>/dev/null || true' USR1
trap 'woken=true' TERM

# A trap ends `wait` early.
while $woken; do
    woken=false status=0
    wait "$child" || status=$?
done

# A warning during start-up ends the launcher with some status other than 75.
if ((status == 75)) || { $warned && ((status != 0)); }; then
    if [[ $(squeue --jobs="$SLURM_JOB_ID" --noheader --format=%T) != RUNNING ]]; then
        echo "tocsin.sbatch: not requeueing a job that Slurm is ending" >&2
    elif ((restarts >= most_restarts)); then
        echo "tocsin.sbatch: not requeueing after $restarts restarts" >&2
    else
        echo "tocsin.sbatch: requeueing job $SLURM_JOB_ID" >&2
        scontrol requeue "$SLURM_JOB_ID"
    fi
fi
exit "$status"
