# The settings of a run directory: hashes of all that a resume must find unchanged.

code_text <- function(code) {
  paste(deparse(code, 500L, control = c("keepInteger", "keepNA", "hexNumeric")), collapse = "\n")
}

# What objects of these classes fill in when they are merely looked at: attributes or variables.
caches <- list(
  data.table = "index", Matrix = "factors",
  ggproto = c("computed_geom_params", "computed_stat_params", "computed_mapping")
)

without_caches <- function(parts, x) {
  if (!is.object(x)) {
    return(parts)
  }
  # A reference class copies a method into an object when it is first called.
  if (is.environment(x)) parts <- Filter(function(part) !inherits(part, "refMethodDef"), parts)
  parts[!names(parts) %in% unlist(caches[inherits(x, names(caches), which = TRUE) > 0L])]
}

# `x` as plain vectors and lists, without what differs from session to session: source references,
# byte code and addresses. A function is its code alone, as its variables are listed by themselves.
plain_form <- function(x, seen) {
  if (is.function(x)) {
    return(code_text(if (is.primitive(x)) x else list(formals(x), body(x))))
  }
  if (is.environment(x)) {
    return(plain_environment(x, seen))
  }
  if (is.language(x)) {
    return(code_text(x))
  }
  extras <- attributes(x)
  if (!seen$with_caches) extras <- without_caches(extras, x)
  if (is.atomic(x) || is.list(x)) {
    if (!is.null(extras)) attributes(x) <- NULL
    x <- if (is.list(x)) lapply(x, plain_form, seen) else if (is.character(x)) enc2utf8(x) else x
  } else {
    x <- typeof(x)
  }
  if (is.null(extras)) {
    return(x)
  }
  extras <- extras[sort(names(extras), method = "radix")]
  list(x, lapply(extras, plain_form, seen))
}

plain_environment <- function(env, seen) {
  if (!is_local(env)) {
    return(environmentName(env))
  }
  address <- as.environment(env)
  known <- utils::gethash(seen$environments, address)
  if (!is.null(known)) {
    return(known)
  }
  utils::sethash(seen$environments, address, utils::numhash(seen$environments) + 1L)
  variables <- variables_of(env)
  lapply(if (seen$with_caches) variables else without_caches(variables, env), plain_form, seen)
}

hash_of <- function(x, with_caches = FALSE) {
  seen <- list(environments = utils::hashtab("address"), with_caches = with_caches)
  .Call(C_inspect_hash, plain_form(x, seen))
}

# Version 0.1.0 found fewer names and counted caches. Its folders lack this setting, and go on being
# compared in its way.
comparison_setting <- c("the way of comparing" = "2")

is_released <- function(recorded) !is.null(recorded) && !names(comparison_setting) %in% recorded

is_released_folder <- function(dir, fresh) {
  !is.null(dir) && !isTRUE(fresh) && is_released(.Call(C_inspect_settings, as_folder(dir)))
}

describe_job <- function(job, needs, options, request) {
  recorded <- if (!request$fresh) .Call(C_inspect_settings, request$dir)
  released <- is_released(recorded)
  hashes <- function(values, kind) {
    names <- if (is.null(names(values))) character(length(values)) else names(values)
    names[!nzchar(names)] <- which(!nzchar(names))
    hashes <- vapply(values, hash_once, "", released, needs$exports)
    stats::setNames(hashes, sprintf("the %s %s", kind, make.unique(names)))
  }
  compared <- c("contrasts", "na.action", if (!released) needs$options)
  settings <- c(
    "the function" = hash_of(job$fun, released),
    hashes(if (released) needs$first_values else needs$values, "global"),
    hashes(job$arguments, "argument"), hashes(options[names(options) %in% compared], "option"),
    init_setting(needs$pool$init), if (!released) comparison_setting
  )
  c(settings, if (!is.null(recorded)) fetched_settings(needs, request$dir, recorded))
}
