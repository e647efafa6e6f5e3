#!/usr/bin/env bats
# C code keeps its R objects safe from the garbage collector.
# bats file_tags=any-mpi

export BATS_TEST_TIMEOUT=400

load helpers

@test "the R package's C code gives the same answers under gctorture" {
    R_DISABLE_BYTECODE=1 Rscript "$BATS_TEST_DIRNAME/gctorture.R"
}

@test "so does the interpreter's, as it reads a group, saves a checkpoint and writes a value" {
    script <<'R'
invisible(compiler::enableJIT(0))
task <- function(d, rep) {
  gctorture(file.exists("torture")) # which lasts into the next task
  farm_checkpoint(d)
  farm_progress(1, 2)
  list(day = d$day[[1]], x = farm_restore(d$x[[1]]), note = d$note[[1]])
}
R
    printf 'shop,day,x,note\na,2020-01-01,1.5,é\nb,2020-01-02,,x\n' >in.csv
    R_DEFAULT_PACKAGES=NULL rankfarm run s.R in.csv --by shop -j 1 -o plain
    touch torture
    R_DEFAULT_PACKAGES=NULL rankfarm run s.R in.csv --by shop --retries 0 -j 1 -o out
    cmp plain/results.csv out/results.csv
}
