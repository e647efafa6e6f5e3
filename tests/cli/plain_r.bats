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

@test "environment variables, the palette and the JIT level are put back after a task" {
    mkdir -p setter/R library
    printf 'Package: setter\nVersion: 1.0\n' >setter/DESCRIPTION
    touch setter/NAMESPACE
    echo '.onLoad <- function(...) Sys.setenv(OF_PACKAGE = "kept")' >setter/R/load.R
    R CMD INSTALL --no-test-load --no-byte-compile --no-docs -l library setter 2>/dev/null
    printf '# A=1\n AT_TOP = file\nFROM_FILE="a=b"\n' >settings
    script <<'R'
Sys.setenv(AT_TOP = "top", EMPTY = "")
palette(c("red", "#00FF0080"))
compiler::enableJIT(1)
look <- function() list(
  Sys.getenv(c("AT_TOP", "EMPTY", "NEW", "FROM_FILE"), NA), system("echo $NEW", intern = TRUE),
  col2rgb(1:3, TRUE), compiler::enableJIT(-1)
)
first <- look()
changes <- expression(
  { Sys.setenv(NEW = 1, AT_TOP = 2); Sys.setenv(NEW = 3) }, Sys.unsetenv(c("AT_TOP", "EMPTY")),
  readRenviron("settings"), palette("R3"), { plot(1); grDevices::palette(rainbow(3)) },
  compiler::enableJIT(0), { Sys.setenv(NEW = 1); loadNamespace("setter", "library") }
)
task <- function(i) {
  if (i == 15) return(Sys.getenv("OF_PACKAGE") == "kept")
  if (i %% 2 == 1) eval(changes[[(i + 1) / 2]])
  identical(look(), first) == (i %% 2 == 0)
}
R
    numbers 15 >in.csv
    run -0 rankfarm run s.R in.csv -j 1 -q -o out
    [ "$(grep -c ',TRUE$' out/results.csv)" = 15 ]
}

@test "an S4 object has its methods at its first use, wherever it comes from" {
    mkdir -p shapes/R library
    printf 'Package: shapes\nVersion: 1.0\nImports: methods\n' >shapes/DESCRIPTION
    printf 'import(methods)\nexport(shape)\nexportMethods(length)\n' >shapes/NAMESPACE
    cat >shapes/R/shape.R <<'R'
shape <- setClass("shape", list(sides = "integer"))
setMethod("length", "shape", function(x) x@sides)
R
    R CMD INSTALL --no-test-load --no-byte-compile --no-docs -l library shapes 2>/dev/null
    script <<'R'
library(rankfarm)
.libPaths(c("library", .libPaths()))
farm <- function(...) farm_lapply(..., workers = 1)[[1]]
made <- farm(1, function(i) shapes::shape(sides = 5L))
stopifnot(length(made) == 5)
held <- structure(1, about = list(made))
sides <- function(x) length(attr(x, "about")[[1]])
saveRDS(held, "held.rds")
save(held, file = "held.RData")
stopifnot(
  farm(1, function(i) sides(held)) == 5, farm(1, function(i) sides(readRDS("held.rds"))) == 5,
  farm(1, function(i) sides(get(load("held.RData")))) == 5
)
R
    run -0 Rscript s.R
}

@test "a result has the methods of a package that only workers had loaded" {
    mkdir -p tally/R library
    printf 'Package: tally\nVersion: 1.0\n' >tally/DESCRIPTION
    printf 'export(tally)\nS3method(mean, tally)\n' >tally/NAMESPACE
    cat >tally/R/tally.R <<'R'
tally <- function(x) structure(x, class = "tally")
mean.tally <- function(x, ...) "own"
R
    R CMD INSTALL --no-test-load --no-byte-compile --no-docs -l library tally 2>/dev/null
    script <<'R'
library(rankfarm)
.libPaths(c("library", .libPaths()))
pool <- farm_start(1)
plain <- farm_lapply(1, function(i) unclass(tally::tally(i)), pool = pool)
stopifnot(!isNamespaceLoaded("tally"))
table <- farm_map(data.frame(i = 1), function(i) tally::tally(i), pool = pool)
stopifnot(identical(mean(table$value), "own"))
R
    run -0 Rscript s.R
    for _ in started resumed; do
        run -0 Rscript -e '.libPaths(c("library", .libPaths()))' \
            -e 'x <- rankfarm::farm_lapply(1, function(i) tally::tally(i), workers = 1, dir = "out")' \
            -e 'stopifnot(identical(mean(x[[1]]), "own"))'
    done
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
