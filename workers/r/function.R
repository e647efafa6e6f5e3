# Jobs from the R package: a function, with what it needs of the session that sent it.
#
# The set-up has the session's `libraries`, working `folder` and `options`, the `packages` to attach
# and `namespaces` to load, and the `payload`: `fun`, its `arguments` and its `globals`, serialised
# apart since reading them may load packages. With `fields`, tasks are a table's rows or groups as
# for plan_table(), and `levels` has an empty factor for each column that travels as text.

# Leaves the global environment as the profiles did.
forget_globals <- function() {
  if (is.null(state$globals)) {
    state$globals <- as.list(globalenv(), all.names = TRUE)
    state$globals$.Random.seed <- NULL
    state$first_search <- search()
    state$first_folder <- getwd()
  }
  names <- names(globalenv())
  if (length(names) > 1L) rm(list = names[names != ".Random.seed"], envir = globalenv())
  list2env(state$globals, globalenv())
}

# A package from an earlier call could mask one of this call's functions.
attach_only <- function(packages) {
  if (identical(list(packages, search()), state$attached)) {
    return()
  }
  for (name in setdiff(search(), state$first_search)) {
    suppressWarnings(detach(name, character.only = TRUE, force = TRUE))
  }
  for (package in packages) {
    suppressPackageStartupMessages(library(package, character.only = TRUE, warn.conflicts = FALSE))
  }
  state$attached <- list(packages, search())
}

# A host that lacks the session's folder stays where the pool started.
enter_folder <- function(folder) {
  if (identical(folder, getwd())) {
    return()
  }
  if (is.null(folder) || !dir.exists(folder)) folder <- state$first_folder
  if (!is.null(folder)) setwd(folder)
}

adopt_session <- function(setup) {
  forget_globals()
  state$sourced <- NULL
  if (!identical(setup$libraries, .libPaths())) .libPaths(setup$libraries)
  enter_folder(setup$folder)
  if (!identical(setup$options, state$adopted)) options(state$adopted <- setup$options)
  attach_only(setup$packages)
  for (name in setup$namespaces) {
    if (!isNamespaceLoaded(name)) suppressPackageStartupMessages(loadNamespace(name))
  }
}

frame_with_dots <- function(...) environment()

plan_elements <- function(fun, arguments) {
  frame <- do.call(frame_with_dots, arguments, quote = TRUE)
  parent.env(frame) <- globalenv()
  frame$FUN <- fun # nolint: object_name_linter.
  new_plan(quote(FUN(x, ...)), frame, list(quote(x)), forced = 1L, fun = fun)
}

as_factor_like <- function(text, like) `attributes<-`(match(text, levels(like)), attributes(like))

group_restorer <- function(levels) {
  factors <- which(!vapply(levels, is.null, NA))
  function(group) {
    class <- oldClass(group)
    group <- unclass(group)
    for (i in factors) group[[i]] <- as_factor_like(group[[i]], levels[[i]])
    oldClass(group) <- class
    if ("data.table" %in% class) data.table::setalloccol(group) else group
  }
}

# The plan's call, with each variable that holds a factor as text turned into that factor.
with_factors <- function(plan, levels, group) {
  wrappers <- list()
  if (group) {
    name <- plan$variables[[length(plan$variables)]]
    plan$frame$.group_of <- group_restorer(levels)
    wrappers[[as.character(name)]] <- call(".group_of", name)
  }
  plan$frame$.factor <- as_factor_like
  plan$frame$.levels <- levels
  for (i in seq_along(if (!group) levels)) {
    name <- plan$variables[[i]]
    if (!is.null(name) && !is.null(levels[[i]])) {
      wrappers[[as.character(name)]] <- bquote(.factor(.(name), .levels[[.(i)]]))
    }
  }
  as.call(c(plan$call[[1L]], lapply(as.list(plan$call)[-1L], function(argument) {
    do.call(substitute, list(argument, wrappers))
  })))
}

plan_function <- function(setup) {
  state$silent <- setup$silent
  adopt_session(setup)
  payload <- unserialize(setup$payload)
  setup$payload <- NULL
  list2env(payload$globals, globalenv())
  if (is.null(setup$fields)) {
    return(plan_elements(payload$fun, payload$arguments))
  }
  setup$set <- payload$arguments
  words <- list(where = "", fun = "FUN", whose = "FUN", set = "`...`", by = "farm_by()")
  plan <- plan_table(payload$fun, setup, words)
  plan$call <- with_factors(plan, setup$levels, setup$group)
  plan
}
