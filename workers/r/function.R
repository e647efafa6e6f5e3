# Jobs from the R package: a function, with what it needs of the session that sent it.
#
# The set-up has the `session`: its `libraries`, working `folder` and `options`, the `packages` to
# attach and the `namespaces` to load. Its `payload` is `fun` with its `arguments` and `globals`,
# serialised apart since reading them may load packages. With `fields`, tasks are a table's rows or
# groups as for plan_table(), and `levels` has an empty factor for each column that travels as text.

# Leaves the global environment as the profiles did.
forget_globals <- function() {
  if (is.null(state$globals)) {
    state$globals <- as.list(globalenv(), all.names = TRUE)
    state$globals$.Random.seed <- NULL
    state$first_search <- search()
    state$first_folder <- getwd()
  }
  if (isTRUE(state$has_classes)) methods::cacheMetaData(globalenv(), attach = FALSE)
  state$has_classes <- FALSE
  names <- names(globalenv())
  if (any(names != ".Random.seed")) rm(list = names[names != ".Random.seed"], envir = globalenv())
  if (length(state$globals) > 0L) list2env(state$globals, globalenv())
}

define_globals <- function(globals) {
  list2env(globals, globalenv())
  state$has_classes <- any(substr(names(globals), 1L, 6L) %in% c(".__C__", ".__T__"))
  if (state$has_classes) methods::cacheMetaData(globalenv())
}

# A package from an earlier call could mask one of this call's functions.
attach_only <- function(packages) {
  for (name in setdiff(search(), state$first_search)) {
    suppressWarnings(detach(name, character.only = TRUE, force = TRUE))
  }
  for (package in packages) {
    suppressPackageStartupMessages(library(package, character.only = TRUE, warn.conflicts = FALSE))
  }
}

surroundings <- function() list(search(), .libPaths(), getwd())

# Returns whether anything had to change, as it seldom does between a session's calls.
adopt_session <- function(session) {
  if (identical(list(session, surroundings()), state$adopted)) {
    return(FALSE)
  }
  .libPaths(session$libraries)
  # A host that lacks the session's folder stays where the pool started.
  for (folder in c(state$first_folder, session$folder)) if (dir.exists(folder)) setwd(folder)
  options(session$options)
  attach_only(session$packages)
  for (name in session$namespaces) suppressPackageStartupMessages(loadNamespace(name))
  state$adopted <- list(session, surroundings())
  TRUE
}

frame_with_dots <- function(...) environment()

plan_elements <- function(fun, arguments) {
  dots <- length(arguments) > 0L
  frame <- if (dots) do.call(frame_with_dots, arguments, quote = TRUE) else frame_with_dots()
  parent.env(frame) <- globalenv()
  frame$FUN <- fun # nolint: object_name_linter.
  call <- if (dots) quote(FUN(x, ...)) else quote(FUN(x))
  new_plan(call, frame, list(quote(x)), forced = 1L, fun = fun)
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
  state$sourced <- NULL
  forget_globals()
  state$unchanged <- !adopt_session(setup$session)
  payload <- unserialize(setup$payload)
  setup$payload <- NULL
  if (length(payload$globals) > 0L) define_globals(payload$globals)
  if (is.null(setup$fields)) {
    return(plan_elements(payload$fun, payload$arguments))
  }
  setup$set <- payload$arguments
  words <- list(where = "", fun = "FUN", whose = "FUN", set = "`...`", by = "farm_by()")
  plan <- plan_table(payload$fun, setup, words)
  plan$call <- with_factors(plan, setup$levels, setup$group)
  plan
}
