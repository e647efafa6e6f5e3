#!/usr/bin/env bats
# A script's task behaves as it does in plain R, and leaves the next task as it found things.
# bats file_tags=any-mpi

load helpers

@test "only a condition that stops plain R fails a task" {
    script <<'R'
problem <- function() tryCatch(solve(matrix(0, 2, 2)), error = identity)
cases <- expression(
  message(problem()), warning(problem()), signalCondition(problem()),
  withCallingHandlers(try(stop("x"), silent = TRUE), error = message),
  stop(problem()), stop(simpleCondition("no error")), stop(simpleWarning("a warning")),
  warning(stop("inside")), withRestarts(list()[[1]], again = identity),
  (function() { on.exit(stop("second")); stop("first") })()
)
task <- function(i) { eval(cases[[i]]); "went on" }
R
    numbers 10 >in.csv
    run -1 rankfarm run s.R in.csv -j 1 -q -o out
    [ "$(column out/status.csv status)" = 'ok ok ok ok error error error error error error' ]
    [[ $(column out/status.csv message) == *'no error a warning inside subscript'*' second' ]]
}

@test "the locale, limits, temporary folder and the like are put back after a task" {
    script <<'R'
folder <- tempdir()
look <- function() list(
  Sys.getlocale(), sort(c("a", "B")), format(.POSIXct(0)), Sys.umask(), .libPaths(), search(),
  mem.maxVSize(), dir.exists(folder)
)
first <- look()
changes <- expression(
  Sys.setlocale("LC_CTYPE", "C"), Sys.setenv(TZ = "UTC-9"), Sys.umask("777"), .libPaths(getwd()),
  attach(list(pi = 3)), mem.maxVSize(4000), unlink(folder, TRUE), system2("rm", c("-r", folder)),
  file.remove(folder), setTimeLimit(cpu = 0.3),
  { setSessionTimeLimit(cpu = 0.3); setTimeLimit(); stop("failed") }
)
task <- function(i) {
  if (i %% 2 == 1) return(is.null(eval(changes[[(i + 1) / 2]])) || TRUE)
  until <- proc.time()[[1]] + if (i > 18) 0.4 else 0
  while (proc.time()[[1]] < until) NULL
  identical(look(), first)
}
R
    numbers 22 >in.csv
    LC_ALL=C.UTF-8 run -1 rankfarm run s.R in.csv -j 1 -q -o out
    [ "$(grep -c ',TRUE$' out/results.csv)" = 21 ]
}

@test "set.seed() in tasks earns one note, and RNGkind() before it gives plain R's numbers" {
    script <<<'task <- function(i) { set.seed(i); runif(1) }'
    numbers 6 >in.csv
    run -0 rankfarm run s.R in.csv -j 2 --recycle 2 -o noted
    [ "$(grep -c "L'Ecuyer.*RNGkind(\"default\")" <<<"$output")" = 1 ]
    script <<<'task <- function(i) { RNGkind("default"); set.seed(i); sample(1e6, 1) }'
    run -0 rankfarm run s.R in.csv -j 1 -o plain
    [[ $output != *Ecuyer* ]]
    [ "$(column plain/results.csv value)" = \
        "$(Rscript -e 'source("s.R"); cat(sapply(1:6, task))')" ]
}
