# Rscript measure.R FOLDER TOOL WORKLOAD: one measurement, in a fresh R. Prints "seconds: N".

arguments <- commandArgs(TRUE)
source(file.path(arguments[1], "tools.R"))
source(file.path(arguments[1], "workloads.R"))
invisible(compiler::enableJIT(0)) # or compiling this harness would count as the tool's time
options(parallelly.slurm_expand_nodelist.manual = TRUE) # or counting cores looks for a Slurm

tool <- arguments[2]
workload <- workloads[[arguments[3]]]
seconds <- if (tool %in% names(baselines)) {
  baselines[[tool]]()
} else if (is.null(workload$run)) {
  workload$alone()
} else {
  workload$run(tools[[tool]])
}
cat("seconds:", format(seconds, digits = 8), "\n")
