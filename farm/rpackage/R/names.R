# The names that a function's code takes from outside. The globals package finds them, which takes
# milliseconds, so the answers are kept.

# With these, code can reach a variable or a function that only a string names.
variable_getters <- c("get", "get0", "mget", "exists")
function_getters <- c(
  "do.call", "match.fun", "lapply", "sapply", "vapply", "mapply", "apply", "tapply", "outer", "Map",
  "Reduce", "Filter", "aggregate", "UseMethod"
)

strings_in <- function(code) {
  if (is.character(code)) {
    return(code[!is.na(code) & nzchar(code) & nchar(code, "bytes") < 256L])
  }
  if (is.call(code) || is.list(code)) unlist(lapply(as.list(code), strings_in))
}

# `if (a) x <- 0; x` may read a global x, which shows once the branch is left out.
without_branches <- function(code) {
  if (identical(code[[1L]], quote(`if`)) && length(code) == 3L) {
    return(call("(", code[[2L]]))
  }
  for (i in seq_along(code)) {
    if (is.call(code[[i]])) code[[i]] <- without_branches(code[[i]])
  }
  code
}

find_globals <- function(formals, body) {
  globals::findGlobals(as.function(c(formals, list(body)), globalenv()), dotdotdot = "ignore")
}

analyse <- function(formals, body) {
  symbols <- unique(c(unlist(lapply(formals, all.names)), all.names(body)))
  own <- names(formals)
  # Loading the globals package takes longer than a small call does.
  if (all(symbols %in% c(own, "{", "(", "+", "-", "*", "/", "^"))) {
    return(NULL)
  }
  used <- find_globals(formals, body)
  if (is.call(body) && "if" %in% used) {
    used <- c(used, find_globals(formals, without_branches(body)))
  }
  strings <- if (any(used %in% c(variable_getters, function_getters))) {
    setdiff(strings_in(list(formals, body)), own)
  }
  if (any(used %in% variable_getters)) used <- c(used, strings)
  dots <- "^[.][.]([.]|[0-9]+)$"
  used <- setdiff(used[!grepl(dots, used)], c(own, ".Random.seed"))
  if (!"..." %in% own && any(grepl(dots, symbols))) used <- c(used, "...")
  list(names = used, strings = setdiff(strings, used))
}

# The `names` that it uses, and `strings` that count only where they name a function.
names_used_by <- function(fun) {
  code <- list(formals(fun), body(fun))
  for (known in session$analysed) {
    if (identical(known$code, code)) {
      return(known$used)
    }
  }
  used <- analyse(code[[1L]], code[[2L]])
  kept <- session$analysed[seq_len(min(length(session$analysed), 199L))]
  session$analysed <- c(list(list(code = code, used = used)), kept)
  used
}
