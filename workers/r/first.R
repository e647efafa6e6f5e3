# farm_first(): one interpreter finishes an expression before the others start it.

# Evaluates `work` in this interpreter's turn for `key`, or `otherwise` after another's success.
in_turn <- function(key, work, otherwise) {
  if (isTRUE(state$has_turn)) { # waiting now could deadlock, and the others are waiting anyway
    return(work)
  }
  if (!routine("turn_await", key)) {
    return(otherwise)
  }
  succeeded <- FALSE
  state$has_turn <- TRUE
  on.exit({
    state$has_turn <- FALSE
    routine("turn_end", succeeded)
  })
  force(work)
  succeeded <- TRUE
  work
}

# All interpreters run the same set-up, so there each round of a loop can have a turn of its own.
# Tasks differ from one interpreter to the next, so in them only the expression's text counts.
farm_first <- function(expr, code = substitute(expr)) {
  text <- paste(deparse(code, 500L), collapse = "\n")
  seen <- sum(state$firsts == text)
  if (seen > 0L && routine("task_is_running")) {
    return(invisible(expr))
  }
  value <- in_turn(c(text, seen), expr, expr)
  state$firsts <- c(state$firsts, text)
  invisible(value)
}
