# Objects that stay on a pool's workers. Each of `pool$exports` is an environment with:
#   name, home  where the session has the object
#   value       what was sent. R copies an object that is also held here before it changes it, so
#               the session's is the very same object for as long as it is unchanged
#   parcel      NULL for one that holds environments or pointers, which change in place. That goes
#               with each call, as any global does
#   marker      stands for the value in a call's payload
#   hashes      those that a run directory has asked for

farm_export <- function(pool, names, envir = parent.frame()) {
  check_pool(pool)
  check_names(names, "names")
  if (!is.environment(envir)) refuse("envir must be an environment")
  before <- pool$exports
  on.exit(pool$exports <- before)
  for (name in names) {
    if (!exists(name, envir)) refuse("there is no object ", name, " to export")
    needs <- new_needs(record = FALSE)
    refuse_unsendable(take_value(get(name, envir), needs), name, needs)
    pool$exports[[name]] <- new_export(pool, name, envir)
  }
  visit_workers(pool)
  on.exit()
  invisible(pool)
}

new_export <- function(pool, name, home) {
  value <- get(name, home)
  export <- list2env(list(name = name, home = home, value = value), parent = emptyenv())
  parcel <- if (!is.function(value)) pack(pool, value, least = least_for_pool)
  if (!is.null(parcel) && !parcel$has_references) {
    export$parcel <- c(parcel, version = pool$versions <- sum(pool$versions, 1))
    export$marker <- new_marker(c("export", name))
  }
  export
}

# It returns at once for the very same object.
is_same <- function(a, b) {
  identical(a, b, num.eq = FALSE, single.NA = FALSE, attrib.as.set = FALSE, ignore.srcref = FALSE)
}

# Sends again what the session has changed. An object that it has removed stays.
refresh_exports <- function(pool) {
  for (export in .subset2(pool, "exports")) {
    if (!exists(export$name, export$home)) next
    value <- get(export$name, export$home)
    if (is_same(value, export$value)) {
      export$value <- value
    } else {
      pool$exports[[export$name]] <- new_export(pool, export$name, export$home)
    }
  }
}

kept_exports <- function(exports) Filter(function(export) !is.null(export$parcel), exports)

# What to send for a value, under whatever name a call has it.
marker_or_value <- function(value, exports) {
  for (export in exports) {
    if (!is.null(export$marker) && is_same(value, export$value)) {
      return(export$marker)
    }
  }
  value
}

# Each is a global of every call, unless the call has another of that name.
take_pool_exports <- function(needs) {
  for (export in needs$exports) {
    if (!exists(export$name, needs$globals, inherits = FALSE)) {
      take_named(export$name, export$value, needs$globals, needs, sure = TRUE)
      needs$values[[export$name]] <- list(export$value)
    }
  }
}

# As hash_of(), for an argument or for the list of a variable's values.
hash_once <- function(x, with_caches, exports) {
  for (export in kept_exports(exports)) {
    forms <- c(is_same(x, export$value), is_same(x, list(export$value)))
    if (any(forms)) {
      key <- toString(c(forms, with_caches))
      if (is.null(export$hashes[[key]])) export$hashes[[key]] <- hash_of(x, with_caches)
      return(export$hashes[[key]])
    }
  }
  hash_of(x, with_caches)
}
