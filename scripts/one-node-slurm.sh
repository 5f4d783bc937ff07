#!/usr/bin/env bash
# A one-node Slurm for the checks, on loopback and all inside one folder. Needs root, slurm-wlm and munge.
#   one-node-slurm.sh start FOLDER   prints the path to put in SLURM_CONF
#   one-node-slurm.sh stop FOLDER    deletes the folder too
set -euo pipefail
folder=$(realpath "$2")

PATH=$PATH:/usr/sbin

if [ "$1" = stop ]; then
  [ -e "$folder/slurm.conf" ]
  for daemon in slurmd slurmctld munged; do
    pid=$(cat "$folder/$daemon.pid" 2> /dev/null) && kill "$pid" || continue
    timeout 10 tail --pid="$pid" --sleep-interval=0.1 -f /dev/null || true
  done
  rm -rf "${folder:?}"
  exit
fi

[ -z "$(ls -A "$folder")" ] || { echo "Give an empty folder." >&2; exit 1; }
chmod 755 "$folder"
mkdir -p "$folder/state" "$folder/spool"
(umask 077 && head -c 1024 /dev/urandom > "$folder/munge.key")
munged --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" --pid-file="$folder/munged.pid" \
  --log-file="$folder/munged.log" --seed-file="$folder/munged.seed"

port=$((20000 + RANDOM % 10000))
cat > "$folder/slurm.conf" <<CONF
ClusterName=checks
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
# A container has no cgroups to give.
ProctrackType=proctrack/pgid
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=500
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=checks Nodes=one Default=YES MaxTime=60 State=UP
CONF
echo "CgroupPlugin=cgroup/v1" > "$folder/cgroup.conf"

export SLURM_CONF="$folder/slurm.conf"
slurmctld
slurmd -N one
for _ in $(seq 60); do
  if [ "$(sinfo --noheader --format=%t 2> /dev/null)" = idle ]; then
    echo "$SLURM_CONF"
    exit
  fi
  sleep 0.5
done
tail "$folder"/slurm*.log >&2
exit 1
