# Jobs from the R package: a function, with what it needs of the session that sent it.
#
# The set-up has:
#   session   for adopt_session()
#   payload   `fun`, its `arguments` and how they were `written`, the `options` that hold code, and
#             the `globals`, `frames` and `methods` of variables.R. They are serialised apart,
#             since reading them may load packages
#   init      the set-up of the pool's init, for run_init()
#   exports   a parcel for each object that stays from call to call
#   absent    the names of the session's other globals
#   refusals  for each global that the function uses and the session cannot send, why not
#   generator the session's RNGkind(), if set.seed() is to seed that
#   keeps_sources  whether the session has the copies of sourced files
#   sources   in an init's set-up, the content of each file that it sourced when it first ran
#   fields    if tasks are a table's rows or groups, as for plan_table(); `levels` then has an empty
#             factor for each column that travels as text

# The call and its frame are those of lapply(), since substitute() and parent.frame() can see them.
plan_elements <- function(payload) {
  frame <- frame_with_dots(payload$arguments, payload$written, .BaseNamespaceEnv)
  frame[["FUN"]] <- payload$fun
  frame[["i"]] <- 1L
  call <- quote(FUN(X[[i]], ...))
  if (isTRUE(payload$input_pointers)) {
    call <- bquote({
      X <- .(renew_pointers)(X) # nolint: object_name_linter.
      forceAndCall(1L, FUN, X[[i]], ...)
    })
  }
  new_plan(call, frame, quote(X), forced = 1L, fun = payload$fun)
}

as_factor_like <- function(text, like) `attributes<-`(match(text, levels(like)), attributes(like))

group_restorer <- function(levels) {
  factors <- which(!vapply(levels, is.null, NA))
  function(group) {
    class <- oldClass(group)
    group <- unclass(group)
    for (i in factors) {
      if (is.character(group[[i]])) group[[i]] <- as_factor_like(group[[i]], levels[[i]])
    }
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
  if (!is.null(setup$init) && is.null(state$initialised)) run_init(setup$init)
  state$silent <- setup$silent
  if (!state$silent) report_files(state$init_files)
  state$remark <- remark_to_session
  state$plain_generator <- setup$generator
  state$session_keeps_sources <- setup$keeps_sources
  forget_variables(setup$absent)
  for (name in names(setup$refusals)) {
    if (!name %in% names(state$globals)) refuse(setup$refusals[[name]])
  }
  state$unchanged <- !adopt_session(setup$session)
  renew_mappings(setup$exports)
  payload <- open_payload(setup$payload)
  setup$payload <- NULL
  state$plan <- NULL # the last call's, with its arguments
  collect_mappings()
  define_variables(payload)
  if (!is.null(payload$options)) {
    replace_options(payload$options)
    state$adopted <- NULL
    state$unchanged <- FALSE
  }
  if (isTRUE(payload$input_pointers)) payload$arguments <- renew_pointers(payload$arguments)
  if (is.null(setup$fields)) {
    return(plan_elements(payload))
  }
  setup$set <- payload$arguments
  setup$written <- payload$written
  words <- list(where = "", fun = "FUN", whose = "FUN", set = "`...`", by = "farm_by()")
  plan <- plan_table(payload$fun, setup, words)
  plan$call <- with_factors(plan, setup$levels, setup$group)
  plan
}
