# A replay is a job of another kind, whose task shows its value.
plan_replay <- function(setup) {
  state$copies <- setup$copies
  state$run_folder <- setup$folder
  plan <- make_plan(setup$setup)
  if (setup$debug) {
    routine("become_interactive")
    options(echo = TRUE) # or there is no prompt
    debugonce(plan$fun)
  }
  plan$call <- as.call(list(function(value) {
    print(value)
    NULL
  }, plan$call))
  plan$forced <- 1L
  plan
}
