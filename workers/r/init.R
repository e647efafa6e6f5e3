# A pool's init: a function job that an interpreter runs once, before its first call. What it leaves
# behind is what each call then starts from.

# Defaults that a package has made are in `state$options`, and are not the init's choice.
keep_init_options <- function(before) {
  state$init_options <- Filter(function(name) {
    value <- getOption(name)
    !identical(value, before[[name]]) &&
      (name %in% names(before) || !identical(value, state$options[[name]]))
  }, names(.Options))
  state$before_init <- before[names(before) %in% state$init_options]
  replaced <- state$replaced_options
  state$replaced_options <- replaced[!names(replaced) %in% state$init_options]
}

# The session's option is no news if it is the very value that the init chose to replace.
without_overruled <- function(options) {
  for (name in intersect(names(options), names(state$before_init))) {
    if (identical(options[[name]], state$before_init[[name]])) options[[name]] <- NULL
  }
  options
}

run_init <- function(setup) {
  state$place <- "init failed: "
  init <- plan_function(setup)$fun
  state$init_holder <- state$holder
  state$holder <- NULL
  options(rankfarm.fetch = NULL) # the session would answer for the present call's frames
  # The same draws in each interpreter, whichever call it was started for.
  set.seed(0L, "L'Ecuyer-CMRG", "Inversion", "Rejection")
  note_frame <- function() state$init_frame <- parent.frame()
  body(init) <- call("{", as.call(list(note_frame)), body(init))
  before <- as.list(.Options)
  state$sourced <- lapply(setup$sources, new_source)
  state$init_files <- noting_inputs(init())
  keep_init_options(before)
  sourced <- Filter(function(path) is_users_file(path) && !is_generated(path), names(state$sourced))
  contents <- sapply(sourced, content_of, simplify = FALSE)
  routine("ask_session", list(kind = "init_sources", contents = contents), FALSE)
  locals <- setdiff(names(state$init_frame), names(formals(init)))
  list2env(mget(locals, state$init_frame), globalenv())

  for (name in grep("^rankfarm:", search(), value = TRUE)) detach(name, character.only = TRUE)
  keep_globals()
  state$has_classes <- state$replaced_methods <- state$adopted <- NULL
  state$init_frame <- state$place <- state$sourced <- NULL
  state$initialised <- TRUE
}
