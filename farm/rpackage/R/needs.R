# What a function needs of the session: global variables, local ones and packages.
# Values are looked up afresh for every call.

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

position_in <- function(env, envs) {
  for (i in seq_along(envs)) {
    if (identical(envs[[i]], env)) {
      return(i)
    }
  }
  0L
}

# A stand-in for a local environment, which gets only the variables that are used. So a function
# that is defined inside another does not bring along all else in that frame.
stand_in <- function(env, needs) {
  if (!is_local(env)) {
    return(env)
  }
  known <- position_in(env, needs$originals)
  if (known > 0L) {
    return(needs$stand_ins[[known]])
  }
  copy <- new.env(parent = stand_in(parent.env(env), needs))
  needs$originals <- c(needs$originals, env)
  needs$stand_ins <- c(needs$stand_ins, copy)
  copy
}

# Returns what to send in place of a function. One that a package made keeps its whole environment,
# since such code often looks into that.
take_function <- function(fun, needs) {
  env <- environment(fun)
  if (is.null(env) || isNamespace(env)) {
    return(fun)
  }
  used <- names_used_by(fun)
  called <- used$strings
  if (length(called) > 0L) called <- called[vapply(called, finds_function, NA, env)]
  if (!is.null(used)) take_names(c(used$names, called), env, needs)
  if (is_local(env) && !is.object(fun) && identical(topenv(env, emptyenv()), globalenv())) {
    environment(fun) <- stand_in(env, needs)
  }
  fun
}

take_environment <- function(env, needs) {
  if (is_local(env) && position_in(env, needs$visited) == 0L) {
    needs$visited <- c(needs$visited, env)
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
  if (!is.null(contents$classes)) {
    needs$classes <- c(needs$classes, as.character(contents$classes))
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
}

take_value <- function(value, needs) {
  if (is.function(value)) {
    if (isS4(value)) needs$names <- c(needs$names, "new") # a generic, or a class's generator
    return(take_function(value, needs))
  }
  take_contents(value, needs)
  value
}

take_dots <- function(home, copy, needs) {
  values <- eval(quote(list(...)), home)
  take_contents(values, needs)
  frame <- do.call(function(...) environment(), values, quote = TRUE, envir = baseenv())
  copy[["..."]] <- frame[["..."]]
  values
}

# An argument that is missing or cannot be evaluated is an error only if a task uses it.
postpone_error <- function(condition, name, copy) {
  message <- conditionMessage(condition)
  do.call(delayedAssign, list(name, call("stop", message, call. = FALSE), baseenv(), copy))
  NULL
}

# Returns whether the variable is a function.
take_variable <- function(name, home, needs) {
  local <- is_local(home)
  copy <- if (local) stand_in(home, needs) else needs$globals
  if (exists(name, copy, inherits = FALSE)) {
    return(name == "..." || is.function(tryCatch(home[[name]], error = function(e) NULL)))
  }
  copy[[name]] <- NULL # a mark, for functions that call each other
  if (name == "...") {
    found <- list(take_dots(home, copy, needs))
  } else {
    found <- if (local) {
      tryCatch(list(get(name, home)), error = function(e) postpone_error(e, name, copy))
    } else {
      list(home[[name]])
    }
    if (!is.null(found)) copy[[name]] <- take_value(found[[1L]], needs)
  }
  if (needs$record) needs$values[[name]] <- c(needs$values[[name]], found)
  is.function(found[[1L]])
}

take_names <- function(names, env, needs) {
  needs$names <- c(needs$names, names)
  for (name in names) {
    home <- find_home(name, env)
    while (!is.null(home)) {
      label <- attr(home, "name")
      if (is.character(label) && startsWith(label, "package:")) {
        needs$attached <- c(needs$attached, label)
        break
      }
      if (take_variable(name, home, needs)) break
      # A call passes over what is no function, so one further out may be meant as well.
      outside <- parent.env(home)
      home <- if (finds_function(name, outside)) find_home(name, outside)
    }
  }
}

# S3 methods in the global environment, which no code names, for generics or classes that are met.
take_methods <- function(needs) {
  names <- names(globalenv())
  names <- names[grepl(".", names, fixed = TRUE) & !startsWith(names, ".")]
  if (length(names) == 0L) {
    return()
  }
  generics <- paste0(needs$names, ".")
  classes <- paste0(".", needs$classes)
  for (name in names) {
    met <- any(startsWith(name, generics), endsWith(name, classes))
    if (met && is.function(globalenv()[[name]])) take_names(name, globalenv(), needs)
  }
}

# The global environment's S4 and reference classes and their methods, if the job may meet one.
take_formal_classes <- function(needs) {
  names <- names(globalenv())
  classes <- names[startsWith(names, ".__C__")]
  tables <- names[startsWith(names, ".__T__")]
  if (length(classes) + length(tables) == 0L) {
    return()
  }
  generics <- sub(":[^:]*$", "", substring(tables, 7L))
  met <- any(c(generics, "new") %in% needs$names, substring(classes, 7L) %in% needs$classes)
  if (!met) {
    return()
  }
  take_names(c(tables, generics), globalenv(), needs)
  for (name in classes) { # not recorded, since R changes these as it runs
    needs$globals[[name]] <- definition <- globalenv()[[name]]
    take_contents(attr(definition, "refMethods"), needs)
  }
}

# The packages whose methods give objects of these classes their meaning, as data.table's `[` does.
namespaces_for <- function(classes) {
  if (is.null(classes)) {
    return(NULL)
  }
  names <- outer(c("[.", "print.", "format."), unique(classes), paste0)
  methods <- mget(names, .BaseNamespaceEnv[[".__S3MethodsTable__."]], ifnotfound = list(NULL))
  homes <- lapply(Filter(is.function, methods), environment)
  unique(vapply(Filter(isNamespace, homes), environmentName, "", USE.NAMES = FALSE))
}

# For a job: the `fun` and `arguments` to send, their `globals`, the `packages` to attach in that
# order, the `namespaces` to load, and with `record` the `values` of all variables in use, by name.
find_needs <- function(job, export, record) {
  needs <- new.env(parent = emptyenv())
  needs$globals <- new.env(parent = emptyenv())
  needs$record <- record
  needs$values <- list()
  fun <- take_function(job$fun, needs)
  arguments <- job$arguments
  if (length(arguments) > 0L) arguments <- lapply(arguments, take_value, needs)
  take_contents(job$table$columns, needs)
  for (name in export) {
    if (!exists(name, job$caller)) refuse("export names ", name, ", but there is no such object")
    value <- get(name, job$caller)
    needs$globals[[name]] <- take_value(value, needs)
    needs$values[[name]] <- list(value)
  }
  if (length(needs$names) + length(needs$classes) > 0L) {
    take_methods(needs)
    take_formal_classes(needs)
  }
  attached <- if (!is.null(needs$attached)) search()
  list(
    fun = fun, arguments = arguments, globals = as.list.environment(needs$globals, TRUE),
    packages = if (!is.null(attached)) substring(rev(attached[attached %in% needs$attached]), 9L),
    namespaces = namespaces_for(needs$classes), values = needs$values
  )
}
