#!/usr/bin/env bash
# Run a command with a throwaway one-node Slurm that listens on the loopback address alone.
# Needs root, and Debian's slurm-wlm and munge.
set -euo pipefail

for program in munged slurmctld slurmd; do
    command -v "$program" >/dev/null || { echo "No $program. Run: apt-get install slurm-wlm munge" >&2; exit 1; }
done

state=$(mktemp -d)
chmod 755 "$state"  # munge refuses a socket that its clients cannot reach
node=$(hostname -s)
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=barec
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
# A requeued job waits for its credential to expire, which by default takes two minutes.
AuthInfo=socket=$state/munge.socket,cred_expire=10
StateSaveLocation=$state
SlurmdSpoolDir=$state
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2
KillWait=2
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=$node Default=YES State=UP
CONF

daemons=()
start() {
    "$@" >"$state/$1.log" 2>&1 &
    daemons=("$!" "${daemons[@]}")
}
stop() {
    timeout 5 scancel --partition=all 2>/dev/null || true
    for daemon in "${daemons[@]}"; do kill "$daemon" 2>/dev/null && wait "$daemon" || true; done
    rm -rf "$state"
}
await() {
    for _ in $(seq 60); do eval "$1" && return; sleep 0.5; done
    tail -n 5 "$state"/*.log >&2
    exit 1
}
trap stop EXIT

mungekey --create --keyfile "$state/munge.key"
start munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munged.pid" --seed-file "$state/munge.seed"
await '[ -S "$state/munge.socket" ]'
start slurmctld -D
start slurmd -D
await '[ "$(timeout 2 sinfo --noheader --format=%t 2>/dev/null)" = idle ]'
"$@"
