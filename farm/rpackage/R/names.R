# The names that a function's code takes from outside. The globals package finds them, which takes
# milliseconds, so the answers are kept.

# With these, code can reach a variable or a function that only a string names.
variable_getters <- c("get", "get0", "mget", "exists")
function_getters <- c(
  "do.call", "match.fun", "lapply", "sapply", "vapply", "mapply", "apply", "tapply", "outer", "Map",
  "Reduce", "Filter", "aggregate", "UseMethod"
)
text_parsers <- c("parse", "str2lang", "str2expression", "parse_expr")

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

# The code in a string: the fields of a template, a formula, or with `parsed` all of it.
code_in_text <- function(text, parsed) {
  pieces <- regmatches(text, gregexpr("(?<=[{])[^{}]+(?=[}])", text, perl = TRUE))[[1L]]
  if (parsed || grepl("~", text, fixed = TRUE)) pieces <- c(pieces, text)
  code <- lapply(pieces, function(piece) tryCatch(str2lang(piece), error = function(e) NULL))
  as.call(c(quote(c), code))
}

# The code with what it quotes or holds as text turned into ordinary calls.
unquoted <- function(code, parsed) {
  if (is.character(code) && length(code) == 1L && validUTF8(code) && !is.na(code)) {
    return(code_in_text(code, parsed))
  }
  if (!is.call(code)) {
    return(code)
  }
  head <- if (is.name(code[[1L]])) as.character(code[[1L]]) else ""
  if (head %in% c("quote", "bquote", "expression")) code[[1L]] <- quote(c)
  for (i in seq_along(code)) {
    target <- i == 2L && head %in% c("<-", "=", "<<-")
    if (!target && (is.call(code[[i]]) || is.character(code[[i]]))) {
      code[[i]] <- unquoted(code[[i]], parsed)
    }
  }
  code
}

# As `functions` and `variables`. Unlike the globals package, codetools keeps an inner function's
# arguments apart from the outer names.
scoped_names <- function(formals, body, parsed) {
  fun <- as.function(c(formals, list(unquoted(body, parsed))), globalenv())
  tryCatch(suppressWarnings(codetools::findGlobals(fun, merge = FALSE)), error = function(e) NULL)
}

# Rcpp and inline put a routine's address into the body of the function that they make.
holds_address <- function(code) {
  typeof(code) == "externalptr" || (is.call(code) && any(vapply(as.list(code), holds_address, NA)))
}

analyse <- function(formals, body) {
  symbols <- unique(c(unlist(lapply(formals, all.names)), all.names(body)))
  own <- names(formals)
  # Loading the globals package takes longer than a small call does.
  if (all(symbols %in% c(own, "{", "(", "+", "-", "*", "/", "^")) && !holds_address(body)) {
    return(NULL)
  }
  used <- find_globals(formals, body)
  if (is.call(body) && "if" %in% used) {
    used <- c(used, find_globals(formals, without_branches(body)))
  }
  texts <- unique(strings_in(list(formals, body)))
  strings <- if (any(used %in% c(variable_getters, function_getters))) setdiff(texts, own)
  if (any(used %in% variable_getters)) used <- c(used, strings)
  dots <- "^[.][.]([.]|[0-9]+)$"
  used <- setdiff(used[!grepl(dots, used)], c(own, ".Random.seed"))
  if (!"..." %in% own && any(grepl(dots, symbols))) used <- c(used, "...")
  scoped <- scoped_names(formals, body, any(symbols %in% text_parsers))
  further <- setdiff(unlist(scoped), c(used, ".Random.seed"))
  list(
    names = used, strings = setdiff(strings, used), further = further[!grepl(dots, further)],
    called = setdiff(scoped$functions, scoped$variables), compiled = holds_address(body),
    qualifiers = if (any(c("::", ":::") %in% symbols)) qualifiers_in(body),
    options = if (any(c("getOption", "options", "Sys.getenv") %in% symbols)) texts
  )
}

qualifiers_in <- function(code) {
  names <- all.names(code)
  unique(names[which(names %in% c("::", ":::")) + 1L])
}

# NULL for code that names nothing, or else:
#   names       that it uses
#   strings     that count only where they name a function
#   further     names that it may use: in templates, text and quoted calls, or beside an inner
#               function's argument of the same name
#   called      those that stand only at the head of a call
#   qualifiers  the packages before `::`
#   options     strings that may name an option or an environment variable
#   compiled    whether it calls a routine by its address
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
