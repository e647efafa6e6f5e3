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

# The set-up has the script's `code` and `name`, the names of a row's `fields`, whether the last
# field is a `group`, the values of --set, and whether tasks are `repeated`.
plan_script <- function(setup) {
  state$remark <- remark_to_master
  report_files(noting_inputs(run_code(setup$code, setup$name)))
  words <- list(
    where = paste0(setup$name, ": "), fun = "task()", whose = paste("task() in", setup$name),
    set = "--set", by = "--by"
  )
  plan_table(find_function("task", setup$name), setup, words)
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
