# Makes promises of arguments as the session has `written` them (see promises.R in the R package). A
# function that evaluates one gets the session's value, and one that quotes it gets its code.

# Stands for the function that `code` starts with. Called in `env` itself, it gives the value.
# Called in data that mask `env`, it is the real function. A result may hold it, so it sees only
# base.
head_stand_in <- function(name, depth, value, env) {
  around <- list2env(list(name = name, env = env, value = value), parent = baseenv())
  if (depth > 1L) { # as in stats::rnorm(1), where `::` has to give a function
    return(head_stand_in(name, depth - 1L, `environment<-`(function(...) value, around), env))
  }
  stand_in <- function(...) {
    if (identical(parent.frame(), env)) {
      return(value)
    }
    call <- sys.call()
    call[[1L]] <- get(name, parent.env(env), mode = "function")
    eval(call, parent.frame())
  }
  `environment<-`(stand_in, around)
}

# An environment for the promise.
promise_home <- function(written, value) {
  env <- new.env(parent = if (is.null(written$home)) globalenv() else written$home)
  if (isTRUE(written$evaluated)) {
    head <- written$code
    depth <- 0L
    while (is.call(head)) {
      head <- head[[1L]]
      depth <- depth + 1L
    }
    name <- as.character(head)
    env[[name]] <- if (depth == 0L) value else head_stand_in(name, depth, value, env)
  }
  env
}

as_constant <- function(value) if (is.language(value)) call("quote", value) else value

# A frame that holds nothing but `...`.
frame_with_dots <- function(arguments, written, parent) {
  gather <- `environment<-`(function(...) environment(), parent)
  if (all(lengths(written) == 0L)) {
    return(do.call(gather, lapply(arguments, as_constant), envir = baseenv()))
  }
  frame <- gather()
  for (i in seq_along(arguments)) {
    known <- !is.null(written[[i]])
    code <- if (known) written[[i]]["code"] else list(as_constant(arguments[[i]]))
    names(code) <- names(arguments)[i]
    env <- promise_home(written[[i]], arguments[[i]])
    if (i > 1L) env[["..."]] <- frame[["..."]]
    frame <- eval(as.call(c(gather, if (i > 1L) quote(...), code)), env)
    if (i > 1L) rm("...", envir = env)
  }
  frame
}
