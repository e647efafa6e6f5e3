# Which of a function's arguments get a table's columns, the fixed values and the repetition.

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
      refuse(
        words$where, words$fun, "'s argument ", argument,
        " matches several columns; spell it exactly"
      )
    }
    if (found > 0L) takers[[free[[found]]]] <- argument
  }
  takers
}

# An argument that is used, has no default and gets no value would fail every task.
check_required <- function(fun, unmatched, supplied, words) {
  used <- all.names(body(fun))
  bare <- vapply(formals(fun)[unmatched], function(x) is.name(x) && !nzchar(x), NA)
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
  with_rep <- setup$repeated ||
    ("rep" %in% arguments && routine("find_name", "rep", supplied) == 0L)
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
  plan_call(fun, setup, takers, unmatched, group, with_rep)
}

# The variable that holds an argument's value, or NULL if no argument takes it.
variable_for <- function(taker, position) {
  if (!is.na(taker)) {
    reserved <- grepl("^(\\.\\.\\.|\\.\\.[0-9]+|)$", taker)
    as.name(if (reserved) paste0(".field", position) else taker)
  }
}

# `takers` are the arguments for the columns, then for the fixed values, then for any `rep`.
plan_call <- function(fun, setup, takers, unmatched, group, with_rep) {
  symbols <- Map(variable_for, takers, seq_along(takers))
  names(symbols) <- takers
  columns <- if (setup$group) 0L else length(setup$fields)
  frame <- frame_for("task", fun)
  quotable <- which(lengths(setup$written) > 0L) # from an R session; they are passed as `...`
  if (length(quotable) > 0L) {
    values <- `names<-`(setup$set[quotable], takers[columns + quotable])
    frame <- frame_with_dots(values, setup$written[quotable], frame)
  }
  for (i in setdiff(seq_along(setup$set), quotable)) {
    assign(as.character(symbols[[columns + i]]), setup$set[[i]], frame)
  }
  variables <- symbols[seq_len(columns)]
  passed <- symbols[!is.na(takers) & !seq_along(takers) %in% (columns + quotable)]
  if (setup$group) {
    passed <- c(list(as.name(c(group, ".group")[[1L]])), passed)
    variables <- c(vector("list", length(setup$fields) - 1L), passed[1L])
  }
  # Named and left empty, so that R does not give them a column whose name merely starts the same.
  shadowed <- Filter(function(name) any(startsWith(name, takers), na.rm = TRUE), unmatched)
  empty <- rep(as.list(formals(function(none) NULL)), length(shadowed))
  names(empty) <- shadowed
  call <- as.call(c(quote(task), passed, empty, if (length(quotable) > 0L) quote(...)))
  rep <- if (with_rep) symbols[[length(symbols)]]
  new_plan(call, frame, variables, rep = rep, forced = length(passed), fun = fun)
}
