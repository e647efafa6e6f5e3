# Rscript peers.R FOLDER [WORKLOAD...]: rankfarm beside its peers, as ratios of medians.
#
# Rounds are interleaved, so that a noisy minute falls on all tools alike. Writes peers.csv,
# and each measurement to times.csv.
#   BENCH_ROUNDS       for rankfarm and what it is compared with (5)
#   BENCH_PEER_ROUNDS  for the other tools (3)
#   BENCH_PEERS        a prefix whose bin/Rscript has the peers that this R lacks

arguments <- commandArgs(TRUE)
folder <- arguments[1]
source(file.path(folder, "tools.R"))
source(file.path(folder, "workloads.R"))
chosen <- if (length(arguments) > 1) arguments[-1] else names(workloads)
impossible <- Filter(function(name) {
  !is.null(workloads[[name]]$possible) && !workloads[[name]]$possible()
}, chosen)
for (name in impossible) message(name, " needs newer R packages, and is left out")
chosen <- setdiff(chosen, impossible)
rounds <- as.integer(Sys.getenv("BENCH_ROUNDS", "5"))
peer_rounds <- as.integer(Sys.getenv("BENCH_PEER_ROUNDS", "3"))
Sys.setenv(OPENBLAS_NUM_THREADS = 1, OMP_NUM_THREADS = 1)

# The command that starts an R that has the tool, or NULL.
starter <- function(tool) {
  package <- if (tool %in% names(tools)) tools[[tool]]$package else "base"
  prefix <- Sys.getenv("BENCH_PEERS")
  if (package == "Rmpi" && nzchar(system.file(package = package))) {
    flags <- c("--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", 1)
    c("mpiexec.openmpi", flags, "Rscript")
  } else if (nzchar(system.file(package = package))) {
    "Rscript"
  } else if (dir.exists(file.path(prefix, "lib/R/library", package))) {
    this_rs <- grep("^(R_|LD_LIBRARY)", names(Sys.getenv()), value = TRUE)
    c("env", paste0("-u", this_rs), file.path(prefix, "bin/Rscript"))
  }
}

cpu_ticks <- function() as.numeric(scan("/proc/stat", "", n = 9, quiet = TRUE)[-1])

# The seconds, and the share of the CPUs' time that a hypervisor gave to other guests meanwhile.
attempt <- function(tool, workload) {
  command <- c(starter(tool), file.path(folder, "measure.R"), folder, tool, workload)
  before <- cpu_ticks()
  lines <- suppressWarnings(system2("timeout", c(120, shQuote(command)), TRUE, TRUE))
  ticks <- cpu_ticks() - before
  found <- grep("^seconds: ", lines, value = TRUE)
  if (length(found) == 0) writeLines(c(paste(tool, "failed on", workload), tail(lines, 5)))
  c(seconds = as.numeric(sub("seconds: ", "", found)[1]), stolen = ticks[8] / sum(ticks))
}

# A disturbed attempt is made once more, and the less disturbed one counts, whatever its time.
measure <- function(tool, workload) {
  first <- attempt(tool, workload)
  second <- if (first[["stolen"]] > 0.02) attempt(tool, workload) else first
  if (second[["stolen"]] < first[["stolen"]]) second else first
}

reference <- function(workload) {
  against <- strsplit(workloads[[workload]]$against, ":")[[1]]
  c(against[1], if (against[1] %in% names(baselines)) against[1] else c(against[-1], workload)[1])
}

present <- Filter(function(tool) !is.null(starter(tool)), names(tools))
for (tool in setdiff(names(tools), present)) message(tool, " is not installed, and is left out")
cases <- do.call(rbind, lapply(chosen, function(workload) {
  peers <- if (!is.null(workloads[[workload]]$run)) setdiff(present, "rankfarm")
  rbind(
    data.frame(tool = "rankfarm", workload = workload, rounds = rounds),
    data.frame(tool = reference(workload)[1], workload = reference(workload)[2], rounds = rounds),
    if (length(peers) > 0) data.frame(tool = peers, workload = workload, rounds = peer_rounds)
  )
}))
cases <- cases[order(-cases$rounds), ]
cases <- cases[!duplicated(cases[1:2]) & cases$tool %in% c(present, names(baselines)), ]
cases <- cases[order(match(cases$workload, names(workloads))), ]

times <- do.call(rbind, lapply(seq_len(max(cases$rounds)), function(round) {
  message("round ", round)
  due <- cases[cases$rounds >= round, 1:2]
  cbind(due, do.call(rbind, unname(Map(measure, due$tool, due$workload))))
}))
write.csv(times, "times.csv", row.names = FALSE)

seconds_of <- function(tool, name) times$seconds[times$tool == tool & times$workload == name]
table <- do.call(rbind, lapply(chosen, function(workload) {
  base <- median(seconds_of(reference(workload)[1], reference(workload)[2]))
  do.call(rbind, lapply(intersect(present, times$tool[times$workload == workload]), function(tool) {
    seconds <- seconds_of(tool, workload)
    data.frame(
      workload = workloads[[workload]]$title, against = reference(workload)[1], tool = tool,
      seconds = median(seconds), ratio = median(seconds) / base,
      lowest = min(seconds) / base, highest = max(seconds) / base
    )
  }))
}))
write.csv(table, "peers.csv", row.names = FALSE)
table[4:7] <- lapply(table[4:7], formatC, digits = 4, format = "fg")
options(width = 200)
print(table, row.names = FALSE, right = FALSE)
if (anyNA(times$seconds[times$tool == "rankfarm"])) quit(status = 1)
