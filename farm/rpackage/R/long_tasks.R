# A worker has the real functions in its Autoloads environment, where a plain R has none.

farm_checkpoint <- function(state) {
  save <- .AutoloadEnv$farm_checkpoint
  if (is.null(save)) force(state) else save(state)
  invisible()
}

farm_restore <- function(default = NULL) {
  restore <- .AutoloadEnv$farm_restore
  if (is.null(restore)) default else restore(default)
}

farm_progress <- function(done, total = NA) {
  report <- .AutoloadEnv$farm_progress
  if (is.null(report)) c(done, total) else report(done, total)
  invisible()
}
