#!/bin/bash
# How far `bench --against` can be trusted: how often it fails a solver that is 6% slower, and how
# often one that is unchanged, both with a tolerance of 2%; and how often the interval of a short run
# holds the figure of a long one, for two solvers whose ratio depends much on the case.
#
#     cargo build --release && benches/gate.sh [BUSY_LOOPS [SLOWER_RUNS [UNCHANGED_RUNS [TIME [SEEDS]]]]]
#
# The busy loops run beside it. It exits 1 unless 9 in 10 of the slower runs fail, no unchanged one
# does, and 9 in 10 of the intervals hold.
set -euo pipefail

loops=${1:-0} slower_runs=${2:-10} unchanged_runs=${3:-20} time=${4:-10s} seeds=${5:-10}
project=$(cd "$(dirname "$0")/.." && pwd)
dungeon=${DUNGEON:-$project/target/release/dungeon}
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -r "$scratch"' EXIT

# As it exits, a solver spins until it has used FACTOR times its CPU time. All three have that code,
# since another layout in memory would change their speed by a per cent or two.
cat > "$scratch/spin.cpp" <<'END'
#include <ctime>
static volatile double factor = FACTOR;
static struct Spin {
    ~Spin() { for (double end = std::clock() * factor; std::clock() < end;) {} }
} spin;
END
c++ -O2 -c "$project/datasets/solvers/right/bfs.cpp" -o "$scratch/bfs.o"
for solver in old=1 unchanged=1 slower=1.06; do
    c++ -O2 -DFACTOR="${solver#*=}" "$scratch/bfs.o" "$scratch/spin.cpp" -o "$scratch/${solver%=*}"
done

for ((loop = 0; loop < loops; loop++)); do
    while :; do :; done &
done

# Runs the gate on a solver so many times, and counts in `failed` how often it does not pass.
gate() {
    failed=0
    for ((run = 0; run < $2; run++)); do
        status=0
        "$dungeon" bench --solver "$1=$scratch/$1" --against "old=$scratch/old" \
            --tolerance 2% --time "$time" > "$scratch/report" || status=$?
        ((status < 2)) || exit 2
        failed=$((failed + status))
        head -n 2 "$scratch/report" | paste -s -d ' ' -
    done
}

# Prints the change of A* against the queue on random cases, and the ends of its interval.
c++ -O2 "$project/datasets/solvers/right/a-star.cpp" -o "$scratch/a-star"
interval() {
    "$dungeon" bench -q --solver "a-star=$scratch/a-star" --against "old=$scratch/old" --only random \
        --export-csv - "$@" 2> /dev/null |
        awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
            $at["solver"] == "a-star" { print $at["change"], $at["change_low"], $at["change_high"] }'
}

read -r long _ < <(interval --cases 20000 --runs 6 --seed 0)
held=0
for ((seed = 1; seed <= seeds; seed++)); do
    read -r change low high < <(interval --time 3s --seed $seed)
    printf 'seed %d: %.3f (%.3f to %.3f), where 20,000 cases give %.3f\n' $seed "$change" "$low" "$high" "$long"
    held=$((held + $(awk "BEGIN { print ($low <= $long && $long <= $high) }")))
done

gate slower "$slower_runs"
caught=$failed
gate unchanged "$unchanged_runs"
echo "With $loops busy loops and --time $time: 6% slower was caught in $caught of $slower_runs runs," \
    "and unchanged passed $((unchanged_runs - failed)) of $unchanged_runs. The interval held on $held of $seeds seeds."
((10 * caught >= 9 * slower_runs && failed == 0 && 10 * held >= 9 * seeds))
