# Jobs that are R source: a script with its task(), or code from a C program.

# `code` is raw, and may come from Windows.
run_code <- function(code, name) {
  if (any(code == as.raw(0L))) refuse(name, " is not an R script in UTF-8; save it as UTF-8")
  if (identical(code[1:3], as.raw(c(0xef, 0xbb, 0xbf)))) code <- code[-(1:3)]
  lines <- strsplit(rawToChar(code), "\r\n?|\n", useBytes = TRUE)[[1L]]
  odd <- !validUTF8(lines)
  lines[odd] <- sub("#[^\"']*$", "", lines[odd], useBytes = TRUE) # comments do not matter
  lines[odd] <- sub("^[ \t]*#.*", "", lines[odd], useBytes = TRUE)
  if (!all(validUTF8(lines))) {
    refuse(name, " line ", which(!validUTF8(lines))[[1L]], " is not UTF-8; save it as UTF-8")
  }
  Encoding(lines) <- "UTF-8"
  expressions <- parse(text = lines, srcfile = srcfilecopy(name, lines), keep.source = TRUE)
  for (i in seq_along(expressions)) {
    state$place <- paste0(where_in_source(attr(expressions, "srcref")[[i]]), ": ")
    eval(expressions[[i]], globalenv())
  }
  state$place <- NULL
}

find_function <- function(name, script) {
  fun <- get0(name, globalenv(), mode = "function", inherits = FALSE)
  if (is.null(fun)) {
    refuse(script, " does not define ", name, "(); write ", name, " <- function(...) { ... }")
  }
  fun
}

# A frame in which the call's head finds `fun`, whatever tasks do to the global environment.
frame_for <- function(name, fun) {
  new.env(parent = list2env(structure(list(fun), names = name), parent = globalenv()))
}

suggestion <- function(wanted, names) {
  nearest <- routine("nearest_name", wanted, names)
  if (is.null(nearest)) "" else paste0("; did you mean ", nearest, "?")
}

check_supplied_once <- function(supplied, origins) {
  for (i in which(origins != "a column")) {
    other <- routine("find_name", supplied[[i]], supplied[seq_len(i - 1L)])
    if (other != 0L) {
      first <- if (other > 0L) origins[[other]] else "a column"
      refuse(supplied[[i]], " is supplied twice: as ", first, " and as ", origins[[i]])
    }
  }
}

# For each supplied name, the argument that takes it, or NA. Exact matches come first.
match_arguments <- function(arguments, supplied, words) {
  takers <- arguments[match(supplied, arguments)]
  for (argument in setdiff(arguments, takers)) {
    free <- which(is.na(takers))
    found <- routine("find_name", argument, supplied[free])
    if (found < 0L) {
      refuse(words$where, words$fun, "'s argument ", argument, " matches several columns; spell it exactly")
    }
    if (found > 0L) takers[[free[[found]]]] <- argument
  }
  takers
}

# An argument that is used, has no default and gets no value would fail every task.
check_required <- function(fun, unmatched, supplied, words) {
  used <- all.names(body(fun))
  bare <- vapply(formals(fun)[unmatched], function(default) identical(default, quote(expr = )), NA) # nolint: spaces_inside_linter.
  lacking <- unmatched[bare & unmatched %in% used]
  if (length(lacking) > 0L && !any(c("missing", "hasArg") %in% used)) {
    hint <- suggestion(lacking[[1L]], supplied)
    if (!nzchar(hint) && length(supplied) > 0L) {
      hint <- paste0(" (there are: ", shorten(toString(supplied), 200L), ")")
    }
    refuse(
      words$where, "no column or ", words$set, " gives ", words$fun, " its argument ",
      lacking[[1L]], hint
    )
  }
}

# The set-up has the script's `code` and `name`, the names of a row's `fields`, whether the last
# field is a `group`, the values of --set, and whether tasks are `repeated`.
plan_script <- function(setup) {
  run_code(setup$code, setup$name)
  words <- list(
    where = paste0(setup$name, ": "), fun = "task()", whose = paste("task() in", setup$name),
    set = "--set", by = "--by"
  )
  plan_table(find_function("task", setup$name), setup, words)
}

# Passes a table's rows or groups to `fun`. `words` are what messages call things.
plan_table <- function(fun, setup, words) {
  formal <- as.character(names(formals(args(fun))))
  if (setup$group && length(formal) == 0L) {
    refuse(
      words$where, "with ", words$by, ", ", words$fun,
      " needs a first argument, for the group's data frame"
    )
  }
  group <- if (setup$group) setdiff(formal[[1L]], "...")
  arguments <- setdiff(formal, c("...", group))

  columns <- if (!setup$group) setup$fields
  supplied <- as.character(c(columns, names(setup$set)))
  set_value <- paste("a", words$set, "value")
  origins <- rep(c("a column", set_value), c(length(columns), length(setup$set)))
  with_rep <- setup$repeated || ("rep" %in% arguments && routine("find_name", "rep", supplied) == 0L)
  if (with_rep) {
    supplied <- c(supplied, "rep")
    origins <- c(origins, "the repetition")
  }
  check_supplied_once(c(group, supplied), c(rep("the group", length(group)), origins))

  takers <- match_arguments(arguments, supplied, words)
  unmatched <- setdiff(arguments, takers)
  if ("..." %in% formal) takers[is.na(takers)] <- supplied[is.na(takers)]
  for (name in supplied[is.na(takers) & origins == set_value]) {
    hint <- suggestion(name, arguments)
    refuse(words$set, " ", name, ": ", words$whose, " has no such argument", hint)
  }
  check_required(fun, unmatched, supplied, words)

  variable <- function(i) {
    if (is.na(takers[[i]])) {
      return(NULL)
    }
    as.name(if (grepl("^(\\.\\.\\.|\\.\\.[0-9]+|)$", takers[[i]])) paste0(".field", i) else takers[[i]])
  }
  symbols <- lapply(seq_along(supplied), variable)
  names(symbols) <- takers
  frame <- frame_for("task", fun)
  for (i in seq_along(setup$set)) {
    assign(as.character(symbols[[length(columns) + i]]), setup$set[[i]], frame)
  }
  variables <- symbols[seq_along(columns)]
  passed <- symbols[!is.na(takers)]
  if (setup$group) {
    passed <- c(list(as.name(c(group, ".group")[[1L]])), passed)
    variables <- c(vector("list", length(setup$fields) - 1L), passed[1L])
  }
  # Named and left empty, so that R does not give them a column whose name merely starts the same.
  shadowed <- Filter(function(argument) any(startsWith(argument, names(symbols)), na.rm = TRUE), unmatched)
  call <- as.call(c(quote(task), passed, formals(fun)[shadowed]))
  for (argument in shadowed) call[argument] <- list(quote(expr = )) # nolint: spaces_inside_linter.
  new_plan(call, frame, variables, if (with_rep) symbols[[length(symbols)]], length(passed), fun)
}

# From C: a task's fields are the arguments of the function called `name`. With no name, the first
# field is R code that gives the function.
plan_code <- function(setup) {
  run_code(setup$code, "the R code")
  fixed <- if (!is.null(setup$name)) find_function(setup$name, "the R code")
  apply_fields <- function(fields) {
    fun <- fixed
    if (is.null(fun)) {
      fun <- eval(str2lang(fields[[1L]]), globalenv())
      if (!is.function(fun)) refuse(fields[[1L]], " is not a function")
      fields <- fields[-1L]
    }
    names(fields) <- sprintf("x%d", seq_along(fields))
    eval(as.call(c(quote(task), lapply(names(fields), as.name))), fields, frame_for("task", fun))
  }
  new_plan(quote(call_from_c(fields)), frame_for("call_from_c", apply_fields), quote(fields))
}

# A job of another kind, whose task shows its value.
plan_replay <- function(setup) {
  state$copies <- setup$copies
  plan <- make_plan(setup$setup)
  if (setup$debug) {
    routine("become_interactive")
    options(echo = TRUE) # or there is no prompt
    debugonce(plan$fun)
  }
  plan$call <- as.call(list(function(value) {
    print(value)
    NULL
  }, plan$call))
  plan$forced <- 1L
  plan
}
