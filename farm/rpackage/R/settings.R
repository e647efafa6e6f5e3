# The settings of a run directory: hashes of all that a resume must find unchanged.

code_text <- function(code) {
  paste(deparse(code, 500L, control = c("keepInteger", "keepNA", "hexNumeric")), collapse = "\n")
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
  known <- position_in(env, seen$environments)
  if (known > 0L) {
    return(known)
  }
  seen$environments <- c(seen$environments, env)
  lapply(variables_of(env), plain_form, seen)
}

hash_of <- function(x) .Call(C_inspect_hash, plain_form(x, new.env()))

describe_job <- function(job, needs, options) {
  hashes <- function(values, kind) {
    names <- if (is.null(names(values))) character(length(values)) else names(values)
    names[!nzchar(names)] <- which(!nzchar(names))
    stats::setNames(vapply(values, hash_of, ""), sprintf("the %s %s", kind, make.unique(names)))
  }
  c(
    "the function" = hash_of(job$fun), hashes(needs$values, "global"),
    hashes(job$arguments, "argument"), hashes(options[c("contrasts", "na.action")], "option")
  )
}
