# Rscript joined.R [EARLIER]: two joined jobs of one worker against one job of two, on 600 tasks of
# 0.1 s, and how many tasks they run twice. Given the program of an earlier release, it also
# compares a single job with that one's, on a million trivial tasks. Times are for whole commands.

earlier <- normalizePath(commandArgs(TRUE), mustWork = TRUE)
dir.create(work <- tempfile())
setwd(work)

# Starts the commands together in a fresh folder, and gives the seconds until all have ended.
seconds <- function(commands) {
  unlink(c("out", "ran"), recursive = TRUE)
  line <- paste(c(paste(commands, "-o out --seed 1 >/dev/null 2>&1 &"), "wait"), collapse = " ")
  elapsed <- system.time(system(line))[["elapsed"]]
  stopifnot(file.exists("out/results.csv"))
  elapsed
}

show <- function(what, value) cat(sprintf("%-62s %6.3f\n", what, value))

writeLines(c(
  "task <- function() {", "  cat('x\\n', file = 'ran', append = TRUE)", "  Sys.sleep(0.1)",
  "  runif(1)", "}"
), "nap.R")
naps <- replicate(3, {
  single <- seconds("rankfarm run nap.R --reps 600 -j 2")
  expected <- readLines("out/results.csv")
  joined <- seconds(rep("rankfarm run nap.R --reps 600 -j 1 --join", 2))
  stopifnot(identical(readLines("out/results.csv"), expected))
  c(ratio = joined / single, twice = length(readLines("ran")) / 600 - 1)
})
show("Two joined jobs of one worker, against one job of two", stats::median(naps["ratio", ]))
show("Percent of their tasks that ran twice", 100 * mean(naps["twice", ]))

if (length(earlier) == 1) {
  writeLines("task <- function(x) x + 1", "trivial.R")
  writeLines(c("x", seq_len(1e6)), "in.csv")
  trivial <- function(program) seconds(paste(shQuote(program), "run trivial.R in.csv -j 2"))
  ratios <- replicate(5, trivial("rankfarm") / trivial(earlier))
  show("A single job, against the earlier release", stats::median(ratios))
}
