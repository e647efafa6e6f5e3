# What a function needs of the session: global variables, local ones and packages.
# Values are looked up afresh for every call. What is not found here, a worker fetches on first use.

# Whether serialize() would copy the environment, and not just name it.
is_local <- function(env) .Call(C_inspect_is_local, env)

# Where `name` is bound. NULL also for what every worker has: base, and a package's namespace.
find_home <- function(name, env) .Call(C_inspect_home, name, env)

# The search evaluates arguments, which can fail.
finds_function <- function(name, env) {
  if (!is_local(env)) {
    return(exists(name, env, mode = "function"))
  }
  tryCatch(exists(name, env, mode = "function"), error = function(e) FALSE)
}

# An environment with the variables that have been taken from a local one.
taken_from <- function(env, needs) {
  if (is.null(needs$taken)) needs$taken <- utils::hashtab("address")
  taken <- utils::gethash(needs$taken, env)
  if (is.null(taken)) utils::sethash(needs$taken, env, new.env(parent = emptyenv())) else taken
}

take_function <- function(fun, needs) {
  env <- environment(fun)
  used <- if (!is.null(env) && !isNamespace(env)) names_used_by(fun)
  if (is.null(used)) {
    return()
  }
  strings <- used$strings
  if (length(strings) > 0L) strings <- strings[vapply(strings, finds_function, NA, env)]
  take_names(c(used$names, strings), env, needs, used$called)
  if (length(used$further) > 0L) needs$further <- c(needs$further, list(list(used$further, env)))
  needs$namespaces <- c(needs$namespaces, used$qualifiers)
  needs$options <- c(needs$options, used$options)
  if (used$compiled) needs$unsendable <- "a compiled function"
}

take_environment <- function(env, needs) {
  if (!is_local(env)) {
    return()
  }
  if (is.null(needs$whole)) needs$whole <- utils::hashtab("address")
  if (is.null(utils::gethash(needs$whole, env))) {
    utils::sethash(needs$whole, env, TRUE)
    take_contents(variables_of(env), needs)
  }
}

# Active bindings are left unread.
variables_of <- function(env) {
  names <- setdiff(sort(names(env), method = "radix"), "...")
  names <- names[!vapply(names, bindingIsActive, NA, env)]
  sapply(names, function(name) tryCatch(env[[name]], error = function(e) NULL), simplify = FALSE)
}

take_contents <- function(value, needs) {
  contents <- .Call(C_inspect_contents, value)
  if (!is.null(contents$classes)) needs$classes <- c(needs$classes, as.character(contents$classes))
  if (!is.null(contents$packages)) {
    needs$namespaces <- c(needs$namespaces, as.character(contents$packages))
  }
  for (code in contents$code) {
    if (is.function(code)) {
      take_function(code, needs)
    } else if (is.environment(code)) {
      take_environment(code, needs)
    } else if (is.environment(environment(code))) {
      take_names(unique(all.names(code)), environment(code), needs)
    }
  }
  if (!is.null(contents$unsendable)) needs$unsendable <- contents$unsendable
}

# Every variable and argument passes through here. Returns what to send. If that would not work in
# another process, `needs$unsendable` says what it holds.
take_value <- function(value, needs) {
  if (is.function(value)) {
    if (isS4(value)) needs$names <- c(needs$names, "new") # a generic, or a class's generator
    take_frames(environment(value), needs)
  } else if (typeof(value) == "externalptr" && !is.object(value)) {
    needs$unsendable <- "an external pointer"
  }
  take_contents(value, needs)
  marker_or_value(value, needs$exports)
}

word_unsendable <- function(name, kind) {
  paste0(
    name, " is or holds ", kind, ", which works only in this R session. Make it in each worker, ",
    "as in farm_start(init = function() ...), or within the task"
  )
}

# For what is no variable. `taken` is evaluated here, and takes it.
refuse_unsendable <- function(taken, what, needs) {
  force(taken)
  if (!is.null(needs$unsendable)) refuse(word_unsendable(what, needs$unsendable))
  taken
}

# Puts a variable's value into `taken`. One that cannot be sent is left out, and is refused if the
# code is `sure` to use it: a global by the workers, since they may have made their own.
take_named <- function(name, value, taken, needs, sure) {
  outer <- needs$unsendable
  needs$unsendable <- NULL
  taken[[name]] <- take_value(value, needs)
  kind <- needs$unsendable
  needs$unsendable <- outer
  if (is.null(kind)) {
    return()
  }
  attr(taken, "left_out") <- c(attr(taken, "left_out"), name)
  if (sure && !identical(taken, needs$globals)) refuse(word_unsendable(name, kind))
  if (sure) needs$refusals[[name]] <- word_unsendable(name, kind)
}

# In a list. An argument that is missing or cannot be evaluated gives NULL, since that is an error
# only if a task uses it.
read_variable <- function(name, home) {
  if (name == "...") {
    return(list(stats::setNames(lapply(try_dots(home), `[[`, 1L), names(dots_codes(home)))))
  }
  try_value(get(name, home))
}

# Whether the classes that have been met after the first `known` are those of workers/r/pointers.R.
met_pointers <- function(needs, known) {
  any(needs$classes[seq_along(needs$classes) > known] %in% c("data.table", "hashtab"))
}

# The functions of globals that are active bindings, which workers call at each use. A frame keeps
# its own active bindings.
take_active <- function(needs) {
  while (length(needs$bindings) > 0L) {
    binding <- needs$bindings[[1L]]
    needs$bindings <- needs$bindings[-1L]
    fun <- activeBindingFunction(binding$name, binding$home)
    needs$active[[binding$name]] <- take_value(fun, needs)
  }
}

# Returns whether the variable is a function. A name that is only `called` means nothing else.
take_variable <- function(name, home, needs, called) {
  taken <- if (is_local(home)) taken_from(home, needs) else needs$globals
  if (exists(name, taken, inherits = FALSE)) {
    return(name == "..." || is.function(try_value(home[[name]])[[1L]]))
  }
  taken[[name]] <- NULL # a mark, for functions that call each other
  found <- read_variable(name, home)
  if (is.null(found)) {
    attr(taken, "left_out") <- c(attr(taken, "left_out"), name)
    attr(taken, "failed") <- c(attr(taken, "failed"), name)
    if (is_local(home)) take_written(written_variable(name, home, FALSE), needs)
  } else {
    sure <- needs$sure && (!called || is.function(found[[1L]]))
    known <- length(needs$classes)
    take_named(name, found[[1L]], taken, needs, sure)
    if (bindingIsActive(name, home)) {
      if (!is_local(home)) needs$bindings <- c(needs$bindings, list(list(name = name, home = home)))
    } else if (name != "..." && met_pointers(needs, known)) {
      place <- list(name = name, home = if (is_local(home)) home else globalenv())
      needs$pointers <- c(needs$pointers, list(place))
    }
  }
  if (needs$record) needs$values[[name]] <- c(needs$values[[name]], found)
  is.function(found[[1L]])
}

take_names <- function(names, env, needs, called = NULL) {
  needs$names <- c(needs$names, names)
  for (name in names) {
    home <- find_home(name, env)
    while (!is.null(home)) {
      label <- attr(home, "name")
      if (is.character(label) && startsWith(label, "package:")) {
        needs$attached <- c(needs$attached, label)
        break
      }
      passed_over <- name %in% needs$withheld || (name %in% needs$sent && !is_local(home))
      if (!passed_over && take_variable(name, home, needs, name %in% called)) break
      # A call passes over what is no function, so one further out may be meant as well.
      outside <- parent.env(home)
      home <- if (finds_function(name, outside)) find_home(name, outside)
    }
  }
}

# The variables that were taken and can be sent, as a list.
sendable <- function(taken) {
  values <- as.list.environment(taken, TRUE)
  left_out <- attr(taken, "left_out")
  if (is.null(left_out)) values else values[!names(values) %in% left_out]
}

# `withheld` names stay in the session, and workers have the globals that were `sent` already. With
# `record`, `values` lists all variables in use, by name.
new_needs <- function(record, withheld = NULL, sent = NULL) {
  list2env(parent = emptyenv(), list(
    globals = new.env(parent = emptyenv()), record = record, values = list(), refusals = list(),
    withheld = withheld, sent = sent, sure = TRUE
  ))
}

# Adds what no code names outright: methods, and the further names of names_used_by().
take_implied <- function(needs) {
  if (length(needs$names) + length(needs$classes) + length(needs$further) == 0L) {
    return()
  }
  needs$sure <- FALSE
  take_global_methods(needs)
  take_formal_classes(needs)
  needs$first_values <- needs$values
  take_registered_methods(needs)
  repeat {
    met <- length(needs$names)
    further <- needs$further
    needs$further <- NULL
    for (pair in further) take_names(pair[[1L]], pair[[2L]], needs)
    take_global_methods(needs)
    take_coded_options(needs)
    take_active(needs)
    if (is.null(needs$further)) break
  }
  if (length(needs$names) > met || "package:methods" %in% needs$attached) {
    take_formal_classes(needs, "package:methods" %in% needs$attached)
  }
}

# A loop's `.export` is often as broad as ls(), so it does not show that a variable is used.
take_export <- function(name, job, needs) {
  if (!exists(name, job$caller)) refuse("export names ", name, ", but there is no such object")
  value <- get(name, job$caller)
  take_named(name, value, needs$globals, needs, sure = is.null(job$broad_export))
  needs$values[[name]] <- list(value)
}

# An environment with all that was taken, and the `fun` and `arguments` to send.
find_needs <- function(job, export, record) {
  needs <- new_needs(record, job$withheld)
  needs$pool <- job$pool
  needs$exports <- .subset2(job$pool, "exports")
  fun <- job$fun
  if (!is.primitive(fun) && is_local(environment(fun)) && is.null(names_used_by(fun))) {
    environment(fun) <- globalenv() # code that names nothing cannot reach its frames
  }
  take_frames(environment(fun), needs)
  refuse_unsendable(take_function(fun, needs), "FUN", needs)
  arguments <- job$arguments
  known <- length(needs$classes)
  for (i in seq_along(arguments)) {
    name <- names(arguments)[i]
    arguments[i] <- list(refuse_unsendable(
      take_value(arguments[[i]], needs),
      paste("the argument", if (isTRUE(nzchar(name))) name else i), needs
    ))
  }
  for (written in job$written) take_written(written, needs)
  refuse_unsendable(take_contents(job$table$columns, needs), "a task's input", needs)
  needs$input_pointers <- length(needs$classes) > known && met_pointers(needs, known)
  for (name in export) take_export(name, job, needs)
  take_pool_exports(needs)
  needs$first_values <- needs$values
  take_implied(needs)
  take_unmet_classes(needs)
  needs$fun <- fun
  needs$arguments <- arguments
  needs
}
