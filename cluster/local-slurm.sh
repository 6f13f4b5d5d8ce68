#!/bin/bash
# A private Slurm of two nodes on this machine, for trying job scripts. It needs root, and lives in
# a network namespace of its own that has only loopback, since mpirun listens on all addresses.
#
#   cluster/local-slurm.sh start FOLDER
#   cluster/local-slurm.sh run FOLDER sbatch ...
#   cluster/local-slurm.sh stop FOLDER
set -euo pipefail

fail() {
    echo "local-slurm.sh: $*" >&2
    exit 2
}

(($# >= 2)) || fail "usage: local-slurm.sh start|run|stop FOLDER [COMMAND...]"
((EUID == 0)) || fail "this needs root"
action=$1
state=$(realpath --canonicalize-missing -- "$2")
shift 2
namespace=tocsin-$(sha256sum <<<"$state" | cut -c 1-12)
# With another name, mpirun would take this node for a remote one, unlike on a real cluster.
first_node=$(hostname --short)
nodes=("$first_node" "$first_node-b")

export SLURM_CONF=$state/slurm.conf
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# Shared memory crashes between nodes that are one machine, and their ranks share its cores.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp
export OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none

inside() { ip netns exec "$namespace" "$@"; }

write_configuration() {
    echo "CgroupPlugin=cgroup/v1" >"$state/cgroup.conf"
    cat >"$SLURM_CONF" <<END
ClusterName=tocsin
SlurmctldHost=$first_node(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
MailProg=/bin/true
StateSaveLocation=$state/controller
SlurmctldPidFile=$state/controller.pid
SlurmctldLogFile=$state/controller.log
SlurmdSpoolDir=$state/%n
SlurmdPidFile=$state/%n.pid
SlurmdLogFile=$state/%n.log
TmpFS=$state/%n
NodeName=${nodes[0]} NodeHostname=localhost NodeAddr=127.0.0.1 Port=6818 CPUs=8
NodeName=${nodes[1]} NodeHostname=localhost NodeAddr=127.0.0.1 Port=6819 CPUs=8
PartitionName=local Nodes=ALL Default=YES State=UP
END
}

start() {
    ((${#state} <= 60)) || fail "the folder's path is too long for the sockets in it"
    [[ ! -e $state || -z $(ls -A "$state") ]] || fail "$state is not empty"
    ip netns add "$namespace"
    trap stop EXIT
    inside ip link set lo up
    # Slurm's name look-up fails unless there is an address besides 127.0.0.1.
    inside ip address add 127.0.0.2/8 dev lo
    mkdir -p "$state/controller" "${nodes[@]/#/$state/}"
    write_configuration

    mungekey --create --keyfile="$state/munge.key"
    inside munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
        --pid-file="$state/munge.pid" --log-file="$state/munge.log" --seed-file="$state/munge.seed"
    inside slurmctld
    for node in "${nodes[@]}"; do inside slurmd -N "$node"; done

    for _ in {1..150}; do
        if [[ $(inside sinfo --noheader --states=idle --format=%D) == 2 ]]; then
            trap - EXIT
            return
        fi
        sleep 0.2
    done
    fail "the nodes did not come up; see the logs in $state"
}

# Every process in the namespace descends from `start` or `run`.
stop() {
    local processes
    while processes=$(ip netns pids "$namespace") && [[ $processes ]]; do
        xargs kill -KILL <<<"$processes" 2>/dev/null || true
        sleep 0.1
    done
    ip netns delete "$namespace"
}

case $action in
    start) start ;;
    run) inside "$@" ;;
    stop) stop ;;
    *) fail "'$action' is none of start, run and stop" ;;
esac
