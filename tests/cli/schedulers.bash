# shellcheck shell=bash
# For the tests that start a scheduler.

# scenario_in WRAPPER...: runs the test's function `scenario` under tests/with-slurm or the like,
# and shows the jobs' logs if it fails.
scenario_in() {
    local status=0
    PATH=$ROOT/tests:$PATH "$@" bash -exc "$(declare -f scenario await has_left ends_with in_terminal); scenario" \
        </dev/null 3>&- || status=$?
    ((status != 77)) || skip "$* needs its packages, root and the right to make namespaces"
    ((status == 0)) || find . -name '*.o[u0-9]*' -exec tail -v -n 30 {} +
    return $status
}

# has_left JOB: of Slurm's queue.
has_left() {
    [[ -z $(squeue --noheader --jobs "$1") ]]
}

# ends_with JOB STATUS
ends_with() {
    { await has_left "$1" || await has_left "$1" || await has_left "$1"; } 2>/dev/null
    scontrol show job "$1" | grep " ExitCode=$2:0"
}

# in_terminal COMMAND LINE: types the line into the shell that the command opens.
in_terminal() {
    printf '%s; exit\n' "$2" | command script --quiet --return --command "$1" /dev/null
}

# Tasks above 4 wait for the file "open".
gated_tasks() {
    cat >gated.R <<'EOT'
task <- function(i) {
  if (i > 4 && !file.exists("open")) {
    file.create(paste0("waiting-", i))
    while (!file.exists("open")) Sys.sleep(0.05)
  }
  cat(paste(i, "\n"), file = "ran", append = TRUE)
  i * 2
}
EOT
    numbers 8 >tasks.csv
    { echo i,value && seq 8 | awk '{ print $1 "," $1 * 2 }'; } >expected.csv
}

# meeting_tasks N: writes meet.R, whose tasks wait until N workers have each begun one. Each worker
# leaves a file in the folder `at`, with its host and the variable FROM_MODULE.
meeting_tasks() {
    cat >meet.R <<EOT
task <- function(at) {
  dir.create(at, showWarnings = FALSE)
  host <- Sys.info()[["nodename"]]
  writeLines(paste0(host, Sys.getenv("FROM_MODULE")), file.path(at, paste0(host, Sys.getpid())))
  for (i in 1:600) if (length(dir(at)) < $1) Sys.sleep(0.05)
  1
}
EOT
}

# met AT: prints what those workers left.
met() {
    sort "$1"/* | xargs
}
