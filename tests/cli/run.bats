#!/usr/bin/env bats
# rankfarm run: arguments, random streams, errors and what one task may do to the next.

load helpers

@test "results are the same bytes with 1, 2 and 5 ranks, under a launcher, and in every build" {
    script <<'R'
shift <- runif(1)
task <- function(i, rep) c(u = runif(1), z = rnorm(1) + shift, s = sample(100, 1))
R
    numbers 40 >in.csv
    for ranks in 1 2 5; do rankfarm run s.R in.csv --reps 5 --seed 42 -j $ranks -o j$ranks; done
    launch 3 rankfarm run s.R in.csv --reps 5 --seed 42 --dedicated-master -o launched
    for other in j2 j5 launched; do cmp j1/results.csv $other/results.csv; done
    [[ $(sed -n 2p j1/results.csv) == 1,1,0.8224455262694205,1.8529568397461076,33 ]]
    [[ $(cut -d, -f3 j1/results.csv | sort -u | wc -l) == 201 ]]
    [[ $(cut -d, -f6 launched/status.csv | grep -cx 0) == 0 ]]
}

@test "a subset or a reordering of the rows keeps each task's draws, and another seed does not" {
    script <<<'task <- function(a, b) runif(1)'
    printf 'a,b\n1,x\n2,y\n2,y\n3,z\n' >all.csv
    printf 'a,b\n3.0,z\n2,y\n' >some.csv
    rankfarm run s.R all.csv --seed 1 -j 1 -o all
    rankfarm run s.R some.csv --seed 1 -j 1 -o some
    rankfarm run s.R some.csv --seed 2 -j 1 -o other
    [[ $(grep -cxFf some/results.csv all/results.csv) == 3 ]]
    [[ $(grep -cxFf other/results.csv all/results.csv) == 1 ]]
    [[ $(sort -u all/results.csv | wc -l) == 5 ]]
}

@test "neighbouring tasks' draws are uniform and uncorrelated" {
    script <<<'task <- function() c(a = runif(1), b = runif(1))'
    rankfarm run s.R --reps 20000 --seed 1 -j 2 -o out
    Rscript -e 'x <- read.csv("out/results.csv")' \
        -e 'stopifnot(suppressWarnings(ks.test(x[["a"]], "punif"))[["p.value"]] > 0.001)' \
        -e 'stopifnot(abs(c(cor(x)[2, 3], acf(x[["a"]], plot = FALSE)[["acf"]][2:9])) < 0.03)'
}

@test "columns, rep and --set reach task() by name, typed, and are never evaluated" {
    script <<'R'
task <- function(samplesize, day, rep, h, note, sigma = "default", ...) {
  list(classes = paste(class(samplesize), class(day), class(h), note, sigma, names(list(...))))
}
R
    printf 'Sample Size,day,note,s\n5,2024-01-31,stop(1),9\n' >in.csv
    rankfarm run s.R in.csv --set h=12 -j 1 -o out
    [[ $(column out/results.csv classes) == 'numeric Date numeric stop(1) default s' ]]
}

# bats test_tags=sanitize
@test "with --by a task is a sorted group, and NA, 007 and 7 are three" {
    script <<<'task <- function(d, k) list(v = paste(d[["v"]] * k, collapse = "+"))'
    printf 's,t,v\nNA,2,1\n007,1,2\n7,1,3\nNA,1,4\n007,2,5\n' >in.csv
    rankfarm run s.R in.csv --by s --order t --set k=2 -j 2 -o out
    [[ $(<out/results.csv) == $'s,v\nNA,8+2\n007,4+10\n7,6' ]]
}

@test "arguments that cannot be right are refused before any task runs" {
    script <<<'task <- function(size, horizon = 1) size'
    printf 'size\n1\n' >in.csv
    printf 'sise\n1\n' >typo.csv
    run -2 rankfarm run s.R in.csv --set horizn=2 -j 1 -o out
    says 'did you mean horizon?'
    run -2 rankfarm run s.R in.csv --set Size=2 -j 1 -o out
    says 'Size is supplied twice'
    run -2 rankfarm run s.R typo.csv -j 1 -o out
    says 'argument size; did you mean sise?'
    run -2 rankfarm run in.csv s.R -o out
    says 'the script comes first'
    run -2 rankfarm run s.R in.csv --timout 5 -o out
    says 'did you mean --timeout?'
    printf 'size\n1\n1\n' >twice.csv
    run -2 rankfarm run s.R twice.csv --key size -j 2 -o out
    says 'twice.csv line 3'
    printf 'size\n1\n2,3\n4\n' >ragged.csv
    run -2 rankfarm run s.R ragged.csv -j 1 -o out
    says 'ragged.csv line 3 has 2 cells'
    [[ ! -e out ]]
}

@test "a script that cannot run gives one message and status 2" {
    numbers 9 >in.csv
    printf 'x <- 1\ntask <- function(i) {\n' >parse.R
    printf 'x <- 1\nlibrary(nosuchpackage)\n' >top.R
    printf 'x <- 1\nquit()\n' >quit.R
    echo 'x <- 1' >none.R
    for case in 'parse.R:3:0: unexpected end' 'top.R line 2: there is no package' \
        'quit.R line 2: quit()' 'none.R does not define task()'; do
        run -2 rankfarm run "${case%%.R*}.R" in.csv -j 3 -o out
        [[ $(grep -cF "$case" <<<"$output") == 1 ]]
    done
    script <<<'task <- function(i) i'
    rankfarm run s.R in.csv -j 1 -o out
}

# bats test_tags=sanitize
@test "an error fails its own task, with a traceback, and warnings are counted" {
    script <<'R'
inner <- function(i) stop("no luck with ", i)
task <- function(i) {
  if (i == 2) inner(i)
  if (i == 3) for (k in 1:70) warning("careful ", k)
  if (i == 4) {
    cat("no newline")
    message("a message")
    system("printf 'from a shell'")
  }
  i
}
R
    numbers 5 >in.csv
    run -1 rankfarm run s.R in.csv -j 2 -o out
    says 'task 2: no luck with 2'
    [[ $(column out/results.csv value) == '1 3 4 5' ]]
    [[ $(column out/status.csv warnings) == '0 0 70 0 0' ]]
    [[ $(column out/status.csv attempts) == '1 1 1 1 1' ]]
    grep -qxF '[2]   2: inner(i) at s.R line 3' out/output.log
    grep -qF '[3] Warning in task(i = i): careful 2' out/output.log
    [[ $(grep -F '[4]' out/output.log) == $'[4] no newlinea message\n[4] from a shell' ]]
}

@test "each line of output is tagged with the task that printed it" {
    script <<<'task <- function(i) cat("task", i, "\n")'
    numbers 3000 >in.csv
    rankfarm run s.R in.csv -j 2 -o out
    [[ $(grep -cE '^\[([0-9]+)\] task \1 $' out/output.log) == 3000 ]]
}

@test "one task's generator, options, folder, sinks and plots do not reach the next" {
    script <<'R'
options(from.script = 1)
calls <- 0
task <- function(i, meddle) {
  calls <<- calls + 1
  seen <- list(
    z = rnorm(1), kind = RNGkind()[2], digits = getOption("digits"), own = getOption("own", 0),
    kept = getOption("from.script"), folder = getwd(), sinks = sink.number(),
    messages = sink.number("message"), devices = length(dev.list()), calls = calls
  )
  if (meddle) {
    set.seed(1, kind = "Mersenne-Twister", normal.kind = "Box-Muller")
    rnorm(1)
    options(digits = 3, own = 1, from.script = NULL)
    setwd("/")
    sink(tempfile())
    sink(file(tempfile(), "w"), type = "message")
    plot(1)
    if (i == 2) stop("and fails")
  }
  seen
}
R
    numbers 4 >in.csv
    rankfarm run s.R in.csv --seed 1 --set meddle=FALSE -j 1 -o calm
    run -1 rankfarm run s.R in.csv --seed 1 --set meddle=TRUE -j 1 -o wild
    [[ $(<wild/results.csv) == "$(sed 3d calm/results.csv)" ]]
    [[ $(column wild/results.csv calls) == '1 3 4' ]]
    [[ ! -e Rplots.pdf ]]
}

@test "options that a package creates as it loads are kept" {
    script <<'R'
task <- function(i) {
  leaked <- getOption("mine", 0)
  options(mine = 1)
  library(data.table)
  list(total = data.table(x = 1:4)[x > i, sum(x)], leaked = leaked, set = !is.null(getOption("datatable.verbose")))
}
R
    numbers 2 >in.csv
    rankfarm run s.R in.csv -j 1 -o out
    [[ $(<out/results.csv) == $'i,total,leaked,set\n1,9,0,TRUE\n2,7,0,TRUE' ]]
}

@test "Renviron and Rprofile are read, but --threads wins over them and the environment" {
    script <<'R'
task <- function() {
  m <- matrix(runif(250000), 500)
  m %*% m
  status <- readLines("/proc/self/status")
  list(
    threads = length(dir("/proc/self/task")), omp = Sys.getenv("OMP_NUM_THREADS"),
    cpus = length(parallel::mcaffinity()), seen = paste(Sys.getenv("FROM_RENVIRON"), from_profile),
    launcher = sum(grepl("^(OMPI|PMIX?)_", names(Sys.getenv()))), blas = extSoftVersion()[["BLAS"]]
  )
}
R
    printf 'OPENBLAS_NUM_THREADS=2\nOMP_NUM_THREADS=7\nFROM_RENVIRON=a\n' >.Renviron
    echo 'from_profile <- "b"' >.Rprofile
    export OPENBLAS_NUM_THREADS=2
    rankfarm run s.R --reps 2 -j 2 -o one
    rankfarm run s.R --reps 2 -j 2 --threads 2 -o two
    rm .Rprofile
    [[ $(column one/results.csv seen) == 'a b a b' && $(column one/results.csv launcher) == '0 0' ]]
    [[ $(column one/results.csv omp) == '1 1' && $(column one/results.csv threads) == '1 1' ]]
    cpus=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
    [[ $(column two/results.csv cpus) == "$cpus $cpus" ]]
    [[ $(column two/results.csv blas) == *openblas-pthread* ]] || skip "R's BLAS is not threaded OpenBLAS"
    ((cpus == 1)) || [[ $(column two/results.csv threads) == '2 2' ]]
}

@test "a script from Windows and other scripts' text run under LC_ALL=C" {
    printf '\xef\xbb\xbf# caf\xe9\r\ntask <- function(name) {\r\n  list(n = nchar(name), u = paste0(toupper(name), "é"))\r\n}\r\n' >s.R
    printf 'name\nzoë\n東京\n' >in.csv
    LC_ALL=C rankfarm run s.R in.csv -j 2 -o out
    [[ $(<out/results.csv) == $'name,n,u\nzoë,3,ZOËé\n東京,2,東京é' ]]
}

@test "tasks may come from standard input or a process substitution" {
    script <<<'task <- function(i) i'
    numbers 300000 | rankfarm run s.R /dev/stdin -j 2 -o piped
    rankfarm run s.R <(numbers 3) -j 2 -o substituted
    [[ $(tally piped ok) == 300000 && $(tally substituted ok) == 3 ]]
}

# bats test_tags=sanitize
@test "unstarted tasks are taken back from a rank that is stuck" {
    script <<'R'
task <- function(i) {
  if (i == 150) while (length(dir("ran")) < 399) Sys.sleep(0.01)
  file.create(file.path("ran", i))
}
R
    mkdir ran
    numbers 400 >in.csv
    rankfarm run s.R in.csv -j 2 --timeout 30s -o out
}

@test "waiting ranks sleep" {
    script <<'R'
field <- function(pid, i) as.numeric(strsplit(readLines(sprintf("/proc/%d/stat", pid)), " ")[[1]][i])
task <- function() {
  rank <- field(field(Sys.getpid(), 4), 4)
  before <- sum(field(rank, 14:15))
  Sys.sleep(2)
  sum(field(rank, 14:15)) - before
}
R
    rankfarm run s.R --reps 2 -j 2 -o out
    # In hundredths of a second of CPU: a rank that spun would show about 200.
    for ticks in $(column out/results.csv value); do ((ticks < 20)); done
}

@test "a terminal gets a bar, and a log gets lines" {
    script <<<'task <- function() Sys.sleep(0.1)'
    run -0 env TERM=xterm script -qec 'rankfarm run s.R --reps 20 -j 2 -o bar' /dev/null </dev/null
    [[ $output == *'[##'*'] '*' of 20 ('*' left'* ]]
    run -0 rankfarm run s.R --reps 55 -j 1 -o lines
    [[ $output == *' of 55 ('*'/s, '*' left'* && $output != *$'\r'* ]]
}

@test "every command has help with an example, and the version names MPI and R" {
    for command in $(rankfarm --help | sed -n '/^Commands/,/^$/s/^  \([a-z]\+\) .*/\1/p'); do
        rankfarm "$command" --help | grep -A1 '^Example' | grep -q "rankfarm $command"
    done
    [[ $command ]]
    run -0 rankfarm --version
    [[ $output =~ MPI:.*(Open\ MPI|MPICH).*R:\ +[0-9] ]]
}

# bats test_tags=large
@test "a result above 2 GiB arrives whole" {
    (($(awk '/MemAvailable/ { print $2 }' /proc/meminfo) > 12000000)) || skip 'needs 12 GB of memory'
    script <<<'task <- function() structure(list(rep_len(as.raw(0:250), 2^31 + 1000)), class = "big")'
    rankfarm run s.R --reps 1 -j 2 --dedicated-master -o out
    (($(stat -c %s out/journal) > 2 ** 31))
    Rscript -e 'x <- rankfarm::farm_values("out")[[1]][[1]]; at <- c(seq(1, 2^31, by = 99991), 2^31 + 1000)' \
        -e 'stopifnot(length(x) == 2^31 + 1000, x[at] == as.raw((at - 1) %% 251))'
    rm -r out
}
