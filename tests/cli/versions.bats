#!/usr/bin/env bats
# One run uses one version of its code, and says when its data or packages change.
# bats file_tags=any-mpi

load helpers

# install_edition N LIBRARY: installs version N.0 of a package whose edition() returns N.
install_edition() {
    mkdir -p edition/R "$2"
    printf 'Package: edition\nVersion: %s.0\n' "$1" >edition/DESCRIPTION
    echo 'export(edition)' >edition/NAMESPACE
    echo "edition <- function() $1" >edition/R/edition.R
    R CMD INSTALL --no-test-load --no-byte-compile --no-docs -l "$2" edition 2>/dev/null
}

@test "interpreters use the run's copy of a sourced file that is edited or removed" {
    mkdir lib
    echo 'edition <- "old"; source("inner.R", local = TRUE)' >lib/outer.R
    echo 'inner <- "old"' >lib/inner.R
    echo 'late <- "old"' >late.R
    script <<'R'
source("lib/outer.R", chdir = TRUE)
task <- function(i) {
  sys.source("late.R", environment())
  writeLines(paste("own <-", i), "generated.R")
  source("generated.R", local = TRUE)
  if (i == 1) {
    writeLines('edition <- "new"', "lib/outer.R")
    writeLines('late <- "new"', "late.R")
    unlink("lib/inner.R")
  }
  paste(edition, inner, late, own == i)
}
R
    numbers 4 >in.csv
    run -0 rankfarm run s.R in.csv --recycle 2 -j 1 -q -o out
    says 'lib/outer.R changed after the run started'
    [ "$(grep -c ',old old old TRUE$' out/results.csv)" = 4 ]
}

@test "code that is parsed, or read from a connection, has one version too" {
    for name in parsed read opened unopened late; do echo "$name <- 'old'" >$name.R; done
    printf 'latin <- "\xe9"\n' >latin.R
    script <<'R'
eval(parse("parsed.R"))
eval(parse(text = readLines(file("read.R"))))
source(file("opened.R", "r"))
eval(parse(file("unopened.R")))
source(file("latin.R", encoding = "latin1"))
task <- function(i) {
  source(file("late.R"))
  if (i == 1) system("sed -i s/old/new/ parsed.R read.R opened.R late.R; rm unopened.R latin.R")
  paste(parsed, read, opened, unopened, late, utf8ToInt(latin))
}
R
    numbers 3 >in.csv
    LC_ALL=C.UTF-8 run -0 rankfarm run s.R in.csv --recycle 2 -j 1 -q -o out
    says 'parsed.R changed after the run started'
    [ "$(grep -c ',old old old old old 233$' out/results.csv)" = 3 ]
    run -2 rankfarm run s.R in.csv -j 1 -q -o out
    says 'parsed.R'
}

@test "the R code that a package writes to load a compiled library is no sourced file" {
    script <<'R'
load_build <- function() source("cache.R")
environment(load_build) <- asNamespace("tools")
load_build()
task <- function() build
R
    echo 'build <- 1; if (FALSE) dyn.load("1.so")' >cache.R
    run -0 rankfarm run s.R --reps 1 -j 1 -q -o out
    echo 'build <- 2; if (FALSE) dyn.load("2.so")' >cache.R
    run -0 rankfarm run s.R --reps 2 -j 1 -q -o out
    [ "$(column out/results.csv value)" = '1 2' ]
}

@test "a resume warns of a changed file that a pool's init read" {
    script <<'R'
pool <- rankfarm::farm_start(1, init = function() rate <- scan("rate.txt", quiet = TRUE))
cat(unlist(rankfarm::farm_lapply(seq_len(commandArgs(TRUE)), \(i) rate, pool = pool, dir = "out")))
R
    echo 1 >rate.txt
    run -0 Rscript s.R 1
    [ "$output" = 1 ]
    echo 22 >rate.txt
    run -0 Rscript s.R 2
    says '1 22'
    says 'the file rate.txt changed since'
}

@test "a resume warns of changed data files and packages, records that, and goes on" {
    install_edition 1 library
    echo 1 >rate.txt
    echo A=1 >settings
    printf 'a\n1\n' | tee table.csv >touched.csv
    Rscript -e 'saveRDS(1, "model.rds")'
    script <<'R'
.libPaths("library")
rate <- scan("rate.txt", quiet = TRUE)
model <- readRDS("model.rds")
table <- data.table::fread("table.csv")
readRenviron("settings")
touched <- read.csv("touched.csv")
cat("started\n", file = "starts.log", append = TRUE)
starts <- readLines("starts.log")
task <- function() rate + edition::edition()
R
    run -0 rankfarm run s.R --reps 1 -j 1 -q -o out
    touch touched.csv
    run -0 rankfarm run s.R --reps 2 -j 1 -q -o out
    [[ $output != *warning* ]]

    install_edition 2 library
    echo 2 | tee rate.txt >>table.csv
    echo A=2 >settings
    Rscript -e 'saveRDS(2, "model.rds")'
    run -0 rankfarm run s.R --reps 3 -j 1 -q -o out
    says 'the file rate.txt changed, the file model.rds changed, the file table.csv changed'
    says 'the file settings changed since'
    says 'the package edition changed from version 1.0 to 2.0'
    [ "$(column out/results.csv value)" = '2 2 4' ]
    run -0 rankfarm run s.R --reps 4 -j 1 -q -o out
    [[ $output != *warning* ]]
    [ "$(jq '[.changed_inputs[].changes[]] | length' out/run.json)" = 5 ]
}

@test "workers load the session's version of a package, or say why not" {
    install_edition 1 usual
    install_edition 2 other
    script <<'R'
library(rankfarm)
.libPaths(c("usual", .libPaths()))
pool <- farm_start(1)
asked <- function(i) edition::edition()
ask <- function(...) farm_lapply(1:2, asked, pool = pool, ...)[[2]]
stopifnot(farm_lapply(1, asked, pool = pool, dir = "out")[[1]] == 1)
library(edition, lib.loc = "other")
stopifnot(ask() == 2)
warned <- withCallingHandlers(ask(dir = "out"), warning = function(w) cat(conditionMessage(w), "\n"))
unloadNamespace("edition")
stopifnot(ask() == 1)
farm_stop(pool)

library(edition)
file.copy("other/edition", "usual", recursive = TRUE)
try(farm_lapply(1, asked, workers = 1))
R
    run -0 Rscript s.R
    says 'the package edition changed from version 1.0 to 2.0 since out was started'
    says 'the session has loaded version 1.0 of the package edition, but workers get 2.0'
}

@test "a replay has the variables that the run fetched from its session" {
    Rscript -e 'pi <- 3; cars <- 4' \
        -e 'task <- function(i) get(c("p", "c")[i] |> paste0(c("i", "ars")[i]))' \
        -e 'x <- rankfarm::farm_lapply(1:2, task, workers = 1, dir = "out")'
    run -0 rankfarm replay out 1
    says '[1] 3'
    rm -r out/fetched
    run -1 rankfarm replay out 2
    says 'variable cars was not sent'
    says 'export = "cars"'
}
