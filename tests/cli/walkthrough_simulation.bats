#!/usr/bin/env bats
# The simulation study of the manual, on a real Slurm.
# bats file_tags=any-mpi
# shellcheck disable=SC2317 # the scenario is called by scenario_in

load helpers
load pages
load schedulers

@test "the walk-through's study has the bytes of one run of the corrected script" {
    blocks docs/walkthrough-simulation.md sh >page.sh
    blocks docs/walkthrough-simulation.md r >page.R
    scenario() {
        bash -e page.sh >said
        job=$(grep -x '[0-9]\+' said)
        { await has_left "$job" || await has_left "$job" || await has_left "$job"; } 2>/dev/null
    }
    scenario_in with-slurm
    run -0 Rscript page.R
    [[ ${#lines[@]} == 9 ]]
    rankfarm run cover.R grid.csv --reps 2000 --seed 1 --seed-by n,skew -j 1 -o alone
    cmp cover/results.csv alone/results.csv
}
