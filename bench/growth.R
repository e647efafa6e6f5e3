# Rscript growth.R: the master's time and memory as runs grow, 64 real ranks, a waiting rank, and
# what the master spends on a message and on a task, which the simulation of more ranks then uses.
# Writes growth.csv and scale.csv.

launcher <- c(Sys.getenv("MPIEXEC"), "-n")
Sys.setenv(
  OMPI_ALLOW_RUN_AS_ROOT = 1, OMPI_ALLOW_RUN_AS_ROOT_CONFIRM = 1, OMPI_MCA_pml = "ob1",
  OMPI_MCA_btl = "self,vader", OMPI_MCA_rmaps_base_oversubscribe = 1,
  OMPI_MCA_hwloc_base_binding_policy = "none"
)
home <- getwd()
dir.create(work <- tempfile())
setwd(work)

# The whole command's seconds, and rank 0's own CPU seconds and peak memory. The master is
# dedicated, since `time` would count an interpreter as part of it.
measure <- function(..., workers = 2, command = "run") {
  timed <- c("/usr/bin/time", "-o", "usage", "-f", "%U %S %M", "rankfarm", command, ...)
  if (command == "run") {
    flags <- c("-o", "out", "--dedicated-master")
    timed <- c(launcher, 1, timed, flags, ":", "-n", workers, "rankfarm", command, ..., flags)
  }
  seconds <- system.time(status <- system2(timed[1], shQuote(timed[-1]), FALSE, FALSE))[["elapsed"]]
  stopifnot(status == 0)
  usage <- scan("usage", quiet = TRUE)
  list(seconds = seconds, cpu = usage[1] + usage[2], mb = usage[3] * 1024 / 1e6)
}

row <- function(what, tasks, used, extra = 0) {
  limit <- 64 + (48 * tasks + extra) / 1e6
  print(data.frame(what, tasks, used[1:2], mb = round(used$mb), limit_mb = round(limit)))
}

afresh <- function(...) {
  unlink("out", recursive = TRUE)
  measure(...)
}

writeLines("task <- function(x) x + 1", "trivial.R")
rows <- NULL
for (n in c(1e5, 1e6, 1e7)) {
  system(sprintf("(echo x; seq %d) >in.csv", n))
  rows <- rbind(
    rows, row("run", n, afresh("trivial.R", "in.csv")),
    row("resume", n, measure("trivial.R", "in.csv")),
    row("status", n, measure("out", command = "status"))
  )
}
largest <- with(rows[rows$tasks == 1e7, ], setNames(seconds, what))
cat(sprintf("the same command again: %.2f times the run\n", largest[["resume"]] / largest[["run"]]))
system("(echo x; seq 10000000 -1 1) >in.csv")
rows <- rbind(rows, row("resume, rows reversed", 1e7, measure("trivial.R", "in.csv")))

writeLines("task <- function(d) sum(d$v)", "groups.R")
system("(echo g,v; seq 0 4999999 | awk '{ print $1 * 7919 % 1000000 \",\" $1 % 97 }') >in.csv")
grouped <- afresh("groups.R", "in.csv", "--by", "g")
rows <- rbind(rows, row("--by, 5 million shuffled rows", 1e6, grouped, 2 * file.size("in.csv")))

system("(echo g,v; seq 0 3999999 | awk '{ print \"1,\" $1 % 97 }') >in.csv")
single <- afresh("groups.R", "in.csv", "--by", "g")
rows <- rbind(rows, row("--by, one group", 1, single, 2 * file.size("in.csv")))
cat(sprintf("one group: %.1f times the file's size\n", single$mb * 1e6 / file.size("in.csv")))

writeLines("task <- function() structure(list(numeric(2^18)), class = 'model')", "large.R")
rows <- rbind(rows, row("2 GB of results of 2 MiB", 1000, afresh("large.R", "--reps", 1000), 2^21))
write.csv(rows, file.path(home, "growth.csv"), row.names = FALSE)

# Busy from the moment when the last rank has started until the last task ends.
writeLines(c(
  "task <- function() {", "  start <- as.numeric(Sys.time())", "  Sys.sleep(0.05)",
  "  c(pid = Sys.getpid(), start = start, end = as.numeric(Sys.time()))", "}"
), "sleep.R")
unlink("out", recursive = TRUE)
stopifnot(system2("rankfarm", c("run sleep.R --reps 25600 -j 64 -o out"), FALSE, FALSE) == 0)
naps <- read.csv("out/results.csv")
from <- max(tapply(naps$start, naps$pid, min))
busy <- sum(pmax(naps$end - pmax(naps$start, from), 0)) / (64 * (max(naps$end) - from))
cat(sprintf("%d ranks with sleeps of 50 ms: %.1f%% busy\n", length(unique(naps$pid)), 100 * busy))

# Rank 0 and three others wait for one task. The shorter run takes out the cost of starting.
waiting_cpu <- function(seconds) {
  unlink("out", recursive = TRUE)
  flags <- paste0("run wait.R --reps 1 -j 4 -o out --set seconds=", seconds)
  used <- system.time(stopifnot(system2("rankfarm", flags, FALSE, FALSE) == 0))
  used[["user.child"]] + used[["sys.child"]]
}
writeLines("task <- function(seconds) Sys.sleep(seconds)", "wait.R")
waiting <- (waiting_cpu(61) - waiting_cpu(1)) / (4 * 60)
cat(sprintf("a waiting rank and its helpers: %.2f%% of a core\n", 100 * waiting))

# Tasks of 25 ms go one to a batch, which makes two messages each. The cost includes the master's
# waking up, which a busy master is spared, so it errs on the high side.
writeLines("task <- function() Sys.sleep(0.025)", "message.R")
few <- afresh("message.R", "--reps", 64, workers = 32)
many <- afresh("message.R", "--reps", 12864, workers = 32)
message_cost <- (many$cpu - few$cpu) / (2 * 12800) * 1e6
task_cost <- with(rows[rows$what == "run", ], diff(range(cpu)) / diff(range(tasks))) * 1e6
cat(sprintf("the master's CPU: %.1f us a message, %.2f us a task\n", message_cost, task_cost))

setwd(home)
stopifnot(system2("./scale", c(message_cost, task_cost), stdout = "scale.csv") == 0)
cat("simulated:\n")
print(read.csv("scale.csv"), row.names = FALSE)
