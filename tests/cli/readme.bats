#!/usr/bin/env bats
# The README's examples run, and the manual's links lead somewhere.
# bats file_tags=any-mpi

load helpers
load pages

@test "the README's shell commands run" {
    ln -s "$ROOT/examples" .
    # The two set-up commands have tests of their own, and one of them is running this.
    blocks README.md sh | grep -v '^examples/quickstart\|^tests/run' >readme.sh
    run -0 bash -e readme.sh
    says '3,000 tasks: 3,000 ok'
    says '#SBATCH --ntasks=128'
    says $'n,effect,rep,p\n20,0.2,1,'
    [[ -s out/fc/report.html ]]
}

@test "the README's R code runs" {
    blocks README.md r >readme.R
    run -0 Rscript readme.R
    says '97.5%'
    says 'Jan 1961       445.6'
}

@test "every link in the manual leads to a file, and the README lists every page" {
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        grep -o '\]([^):]*\.[a-z]*[)#]' "$page" | tr -d ']()#' | while read -r target; do
            [[ -e $(dirname "$page")/$target ]] || { echo "$page: $target" && false; }
        done
        [[ $page == */README.md ]] || grep -qF "(docs/${page##*/})" "$ROOT/README.md"
    done
}
