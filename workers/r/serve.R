# The interpreter's top level: prepares each job, runs its tasks and records their warnings.
#
# A job's set-up is a named list. Its `kind` names a function plan_<kind>(setup), which returns
# what new_plan() makes. All R files in this folder share one environment, above base.

state <- new.env()
state$silent <- FALSE # whether errors and warnings stay out of the output

routines <- list2env(lapply(getDLLRegisteredRoutines("(embedding)")$.Call, `[[`, "address"))

routine <- function(name, ...) .Call(routines[[name]], ...)

# Each task is `call`, evaluated in `frame` after its fields have been assigned there.
#   variables  for each field a name, or NULL to pass it over; or one name for a list of all fields
#   rep        the name for the repetition's number, or NULL
#   forced     how many of the call's arguments are evaluated beforehand, as lapply() does
#   isolated   whether each task gets a random stream of its own, and what it changes is put back
#   fun        the user's function, for the debugger
new_plan <- function(call, frame, variables, rep = NULL, forced = length(call) - 1L,
                     isolated = TRUE, fun = NULL) {
  list(
    call = call, frame = frame, variables = variables, rep = rep, forced = forced,
    isolated = isolated, fun = fun
  )
}

make_plan <- function(setup) get(paste0("plan_", setup$kind))(setup)

refuse <- function(...) stop(paste0(...), call. = FALSE)

shorten <- function(text, most) {
  text <- iconv(enc2utf8(paste(text, collapse = "\n")), "UTF-8", "UTF-8", sub = "byte")
  if (nchar(text) > most) paste0(substr(text, 1L, most), " ...") else text
}

call_text <- function(call) shorten(deparse(call, width.cutoff = 200L, nlines = 1L), 200L)

where_in_source <- function(reference) {
  if (is.null(reference)) {
    return("")
  }
  paste0(attr(reference, "srcfile")$filename, " line ", reference[[1L]])
}

note_warning <- function(condition) {
  level <- getOption("warn", 0L)
  if (level >= 2L) {
    return()
  }
  if (level >= 0L) {
    message <- shorten(conditionMessage(condition), 2000L)
    count <- routine("task_warn", message)
    if (state$silent) {
      return(tryInvokeRestart("muffleWarning"))
    }
    if (count <= 50L) {
      cat(headline("Warning", conditionCall(condition), message), file = stderr())
    } else if (count == 51L) {
      cat("(further warnings are counted but not logged)\n", file = stderr())
    }
  }
  tryInvokeRestart("muffleWarning")
}

headline <- function(kind, call, message) {
  paste0(kind, if (!is.null(call)) paste(" in", call_text(call)), ": ", message, "\n")
}

# Returns at the end of the last job.
serve_jobs <- function() {
  state$depth <- sys.nframe() + 1L
  restore <- as.call(list(restore_state))
  while (!is.null(routine("run_tasks", state$plan, restore, state$devices))) {
    state$unchanged <- FALSE # a plan may say that what keep_state() kept still holds
    state$sourced <- state$written <- state$opened <- state$session_keeps_sources <- NULL
    state$firsts <- state$encodings <- NULL
    state$remark <- state$plain_generator <- state$seed_remarked <- NULL
    state$plan <- make_plan(routine("job_setup"))
    state$place <- NULL
    if (!state$silent) report_packages(loadedNamespaces())
    if (!state$unchanged) keep_state()
    routine("job_ready")
  }
  TRUE
}

# `why` is given when the last call was left by a jump that no handler could see.
serve <- function(why) {
  if (is.null(why)) {
    state$plan <- new_plan(NULL, NULL, NULL)
    assign("farm_first", farm_first, .AutoloadEnv)
    watch_state()
    watch_undoable()
    watch_sources()
    watch_inputs()
    watch_seeds()
    watch_classes()
    offer_long_tasks()
  } else {
    fail(simpleError(why))
  }
  repeat {
    ended <- tryCatch(
      withCallingHandlers(serve_jobs(), condition = note_condition, warning = note_warning),
      task_failed = function(failed) fail(failed$cause),
      stackOverflowError = fail # which calling handlers do not get to see
    )
    if (isTRUE(ended)) break
  }
}
