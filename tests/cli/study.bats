#!/usr/bin/env bats
# bats file_tags=any-mpi
# A simulation study as it grows: shared streams, reruns, and rows that are added.
# shellcheck disable=SC2016 # R code in quotes

load helpers

design() {
    printf '%s\n' method,n,tau lasso,10,0.50 ridge,10,0.50 lasso,20,0.50 ridge,20,0.50 >grid.csv
}

@test "--seed-by gives rows that agree the same numbers, as seed_by does in R" {
    design
    script <<<'task <- function(...) runif(1)'
    rankfarm run s.R grid.csv --seed 3 --reps 2 --seed-by tau,n -j 1 -o out
    rankfarm run s.R grid.csv --seed 3 --reps 2 --seed-by n,tau -j 1 -o out
    awk -F, -v OFS=, '{ print $3, $2, $1 }' grid.csv >turned.csv
    rankfarm run s.R turned.csv --seed 3 --reps 2 --seed-by n,tau --by method,n,tau -j 1 -o groups
    Rscript -e 'out <- read.csv("out/results.csv"); grid <- read.csv("grid.csv")' \
        -e 'stopifnot(with(out, value[method == "lasso"] == value[method == "ridge"]))' \
        -e 'stopifnot(length(unique(out$value)) == 4, out$value == read.csv("groups/results.csv")$value)' \
        -e 'f <- function() runif(1); by <- c("n", "tau")' \
        -e 'stopifnot(rankfarm::farm_map(rev(grid), f, seed = 3, reps = 2, seed_by = by, workers = 1)$value == out$value)'
    run -2 rankfarm run s.R grid.csv --seed 3 --reps 2 --seed-by n --by method,n,tau -j 1 -o groups
    says '--seed-by changed (was n,tau, now n)'
    run -2 rankfarm run s.R grid.csv --seed-by n --by method -j 1 -o other
    says 'column n is not in --by'
}

@test "output.log names a row by its present number" {
    script <<<'task <- function(x) cat("I am", x, "\n")'
    printf '%s\n' x b c d >in.csv
    rankfarm run s.R in.csv --reps 2 -j 1 -o out
    printf '%s\n' x a b d >in.csv
    rankfarm run s.R in.csv --reps 2 -j 1 -o out
    [[ $(grep 'rep 2' out/output.log) == $'[2 rep 2] I am b \n[was 2 rep 2] I am c \n[3 rep 2] I am d \n[1 rep 2] I am a ' ]]
}

@test "--walltime and signals stop the reading of an endless or a silent input" {
    script <<<'task <- function(d) 1'
    run -75 rankfarm run s.R <(echo a,b && yes 1,2) --by a -j 1 -o out --walltime 300ms
    says 'stopped by --walltime'
    mkfifo silent
    exec {writer}<>silent
    run -75 rankfarm run s.R silent -j 1 -o out --walltime 300ms
    says 'stopped by --walltime'
    rankfarm run s.R silent -j 1 -o out 2>log {writer}>&- &
    await grep -qs pipe_read "/proc/$!/wchan"
    kill -TERM $!
    wait $! || (($? == 75))
    grep -q 'stopped by a signal' log
    [[ ! -e out ]]
}
