#!/usr/bin/env bash
# Runs one job as N shards in a Slurm job array, then merges them. The nodes must share this folder.
#
#     shards_slurm.sh N OUT SOURCE [RENDER...] [ASSEMBLE OPTIONS]
#
# A task that is preempted is queued again, and goes on from where it was.
set -euo pipefail
count=${1:?the number of shards} out=${2:?the output} cores=${CORES:-8}
shift 2
stem=${out%.*}.part extension=${out##*.}

array=$(sbatch --parsable --job-name=tweenpick --array="1-$count" --cpus-per-task="$cores" --requeue <<EOF
#!/usr/bin/env bash
tweenpick assemble ${*@Q} --threads $cores --shard "\$SLURM_ARRAY_TASK_ID/$count" \\
  -o ${stem@Q}"\$SLURM_ARRAY_TASK_ID".${extension@Q}
EOF
)
sbatch --job-name=tweenpick-merge --dependency="afterok:${array%%;*}" <<EOF
#!/usr/bin/env bash
tweenpick merge -o ${out@Q} -- ${stem@Q}{1..$count}.${extension@Q}
EOF
