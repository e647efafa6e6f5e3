# Arguments that a function may quote, as subset() and dplyr's verbs do. The session evaluates each
# once, and workers make a promise again of its value and of how it was written:
#   code       its expression
#   home       the environment that it was written in, if it has to be known
#   evaluated  FALSE if it has no value in the session, as a column's name has none

# In a list, or NULL if it fails. R warns when an argument that failed is tried again.
try_value <- function(value) {
  again <- gettext("restarting interrupted promise evaluation", domain = "R")
  tryCatch(error = function(e) NULL, withCallingHandlers(list(value), warning = function(w) {
    if (identical(conditionMessage(w), again)) tryInvokeRestart("muffleWarning")
  }))
}

dots_codes <- function(frame) as.list(do.call(substitute, list(quote(list(...)), frame)))[-1L]

# The values of a frame's `...`, each as try_value() gives it.
try_dots <- function(frame) {
  lapply(seq_len(eval(quote(...length()), frame)), function(i) {
    try_value(eval(call("...elt", i), frame))
  })
}

# The call that spells out an argument of `frame` may be further up, if `...` passed it on. NULL if
# that call has returned.
home_of_argument <- function(code, frame) {
  frames <- sys.frames()
  for (number in rev(seq_len(Position(function(f) identical(f, frame), frames, nomatch = 0L)))) {
    if (any(vapply(as.list(sys.call(number))[-1L], identical, NA, code))) {
      return(do.call(parent.frame, list(), envir = frames[[number]]))
    }
  }
}

# Whether the code is a name, or a call that starts with one. do.call() puts whole objects there.
is_written <- function(code) {
  head <- list(code)
  while (is.call(head[[1L]])) head <- list(head[[1L]][[1L]])
  is.name(head[[1L]]) && !grepl("^[.][.][0-9]+$", as.character(head[[1L]])) &&
    (is.name(code) || is_light(code, NULL))
}

# The `arguments` in a verb's `...`, and how each was `written`, or NULL. One without a value is
# represented by its text, which a resume compares.
read_dots <- function(frame) {
  if (eval(quote(...length()), frame) == 0L) {
    return(list(arguments = list(), written = list()))
  }
  codes <- dots_codes(frame)
  arguments <- codes
  written <- vector("list", length(codes))
  if (!any(vapply(codes, is.language, NA))) {
    return(list(arguments = arguments, written = written))
  }
  found <- try_dots(frame)
  for (i in seq_along(codes)) {
    evaluated <- !is.null(found[[i]])
    needs_home <- !evaluated || is.call(codes[[i]])
    home <- if (needs_home) home_of_argument(codes[[i]], frame)
    if (!evaluated && is.null(home)) suppressWarnings(eval(call("...elt", i), frame)) # its error
    arguments[i] <- if (evaluated) found[[i]] else code_text(codes[[i]])
    if (!evaluated || is_written(codes[[i]]) && !(needs_home && is.null(home))) {
      written[[i]] <- list(code = codes[[i]], home = home, evaluated = evaluated)
    }
  }
  list(arguments = arguments, written = written)
}

take_written <- function(written, needs) {
  take_frames(written$home, needs)
  if (isFALSE(written$evaluated)) {
    names <- setdiff(all.names(written$code), "")
    needs$further <- c(needs$further, list(list(names, written$home)))
  }
}

# How a frame's variable was written, if it is an argument of a call that still runs.
written_variable <- function(name, frame, evaluated) {
  code <- list(do.call(substitute, list(as.name(name), frame)))
  home <- if (is_written(code[[1L]])) home_of_argument(code[[1L]], frame)
  if (!is.null(home) && !identical(code, list(quote(expr = )))) { # nolint: spaces_inside_linter.
    list(code = code[[1L]], home = if (!evaluated) home, evaluated = evaluated)
  }
}
