# Tasks that are a data frame's rows or groups.

# X and FUN are lapply()'s names, and stay clear of those in `...`.
# nolint start: object_name_linter.
farm_map <- function(X, FUN, ..., reps = NULL, key = NULL, workers = NULL, threads = 1, pool = NULL,
                     seed = NULL, timeout = NULL, memory = NULL, retries = 1, on_error = "warn",
                     dir = NULL, fresh = FALSE, keep_results = FALSE, retry_failed = FALSE,
                     export = NULL, packages = NULL, progress = interactive(), join = FALSE,
                     seed_by = NULL, rerun = NULL, failures = "omit") {
  # nolint end
  columns <- columns_of(X)
  job <- table_job(verb_job(match.fun(FUN)), columns)
  naming <- pick_columns(columns, key, "key")
  fields <- lapply(columns, as_field)
  if (length(naming) == 0L) {
    keys <- list(identities = .Call(C_keys_identities, fields, nrow(X), "rows"))
  } else {
    keys <- name_tasks(naming)
    again <- anyDuplicated(group_numbers(naming))
    if (again > 0L) {
      refuse("the key ", keys$labels[[again]], " of row ", again, " stands in an earlier row too")
    }
  }
  job$table <- list(
    rows = nrow(X), columns = c(fields, keys$names), empties = lapply(fields, empty_if_classed),
    shown = length(fields), labels = length(fields) + seq_along(naming),
    identities = keys$identities
  )
  job$setup <- c(job$setup, list(fields = names(columns), group = FALSE))
  job$settings <- c("the kind of call" = "map", "the key" = toString(names(naming)))
  map_table(job, environment(), columns, keys$labels)
}

# nolint start: object_name_linter.
farm_by <- function(X, by, FUN, ..., order = NULL, reps = NULL, workers = NULL, threads = 1,
                    pool = NULL, seed = NULL, timeout = NULL, memory = NULL, retries = 1,
                    on_error = "warn", dir = NULL, fresh = FALSE, keep_results = FALSE,
                    retry_failed = FALSE, export = NULL, packages = NULL, progress = interactive(),
                    join = FALSE, seed_by = NULL, rerun = NULL, failures = "omit") {
  # nolint end
  columns <- columns_of(X)
  job <- table_job(verb_job(match.fun(FUN)), columns)
  naming <- pick_columns(columns, by, "by")
  if (length(naming) == 0L) refuse("by must name at least one column")
  sorting <- pick_columns(columns, order, "order")
  group <- group_numbers(naming)
  naming <- lapply(naming, `[`, !duplicated(group))
  keys <- name_tasks(naming)
  rows <- sort_groups(group, sorting, keys$labels)
  groups <- split_rows(X, columns, unname(split(rows, group[rows])), is_released_folder(dir, fresh))
  job$table <- list(
    rows = length(groups), columns = c(keys$names, list(group = groups)), shown = length(naming),
    labels = seq_along(naming), identities = keys$identities
  )
  job$setup <- c(job$setup, list(fields = names(job$table$columns), group = TRUE))
  job$settings <- c(
    "the kind of call" = "by", "the grouping" = toString(names(naming)),
    "the order" = toString(names(sorting))
  )
  map_table(job, environment(), naming, keys$labels)
}

columns_of <- function(table, name = "X") {
  if (!is.data.frame(table)) refuse("X must be a data frame; farm_lapply() takes lists and vectors")
  columns <- lapply(table, function(x) if (inherits(x, "POSIXlt")) as.POSIXct(x) else x)
  names <- as.character(names(columns))
  if (anyNA(names) || !all(nzchar(names))) refuse("every column of ", name, " needs a name")
  if (anyDuplicated(names)) refuse(name, " has two columns named ", names[[anyDuplicated(names)]])
  stats::setNames(columns, names)
}

# A factor travels as text, and its levels once, so that new levels do not change other tasks.
table_job <- function(job, columns) {
  if (sum(nzchar(names(job$arguments))) < length(job$arguments)) {
    refuse("the arguments in `...` need names, by which they are passed to FUN")
  }
  job$setup <- list(levels = lapply(columns, function(x) if (is.factor(x)) unname(x[0L])))
  job
}

take_rows <- function(column, rows) {
  if (length(dim(column)) == 2L) column[rows, , drop = FALSE] else column[rows]
}

as_field <- function(column) {
  if (is.factor(column)) {
    return(as.character(column))
  }
  if (length(dim(column)) == 2L) {
    return(lapply(seq_len(nrow(column)), function(i) column[i, ]))
  }
  if (inherits(column, "AsIs")) oldClass(column) <- setdiff(oldClass(column), "AsIs")
  plain <- typeof(column) %in% c("logical", "integer", "double", "character") && !isS4(column)
  if (plain) column else lapply(seq_along(column), function(i) column[[i]])
}

empty_if_classed <- function(field) if (is.object(field) && is.atomic(field)) unname(field[0L])

# As split() does it, except that rows are numbered anew, so that a group does not depend on others.
# A folder of version 0.1.0 goes on with `bare` groups, without row names or classes of their own.
split_rows <- function(table, columns, members, bare) {
  plain <- class(table) %in% c("data.table", "tbl_df", "tbl", "data.frame")
  row_names <- if (!bare) .row_names_info(table, 0L)
  if (!bare && !all(plain | class(table) == "spec_tbl_df")) { # which readr's `[` drops
    return(lapply(members, function(rows) {
      group <- table[rows, , drop = FALSE]
      if (is.character(row_names)) group else `attr<-`(group, "row.names", c(NA, -length(rows)))
    }))
  }
  class <- class(table)[plain]
  columns <- lapply(columns, function(x) if (is.factor(x)) as.character(x) else x)
  lapply(members, function(rows) {
    `attributes<-`(lapply(columns, take_rows, rows), list(
      names = names(columns),
      row.names = if (is.character(row_names)) row_names[rows] else c(NA, -length(rows)),
      class = class
    ))
  })
}

# Rows that agree in the columns `seed_by` get one identity, and so the same random numbers.
# The columns go by name, as in table/reader/schema.c.
share_streams <- function(job, inputs, seed_by) {
  others <- setdiff(names(job$setup$levels), names(inputs))
  if (any(seed_by %in% others)) refuse("seed_by can name only columns of by")
  sharing <- names(inputs) %in% names(pick_columns(inputs, seed_by, "seed_by"))
  fields <- lapply(inputs[sharing], as_field)
  fields <- fields[order(enc2utf8(names(fields)), method = "radix")]
  job$table$identities <- .Call(C_keys_identities, fields, job$table$rows, "cells")
  job$settings[["the argument seed_by"]] <- toString(names(fields))
  job
}

# `frame` is the verb's, and `inputs` are the columns that the result repeats.
map_table <- function(job, frame, inputs, labels) {
  failure_rows <- wants_failure_rows(frame$failures)
  if (!is.null(frame$seed_by)) job <- share_streams(job, inputs, frame$seed_by)
  request <- read_request(frame)
  job$labels <- labels
  job$setup$repeated <- !is.null(request$reps)
  run_job(job, request, function(run) {
    read_table(run, inputs, labels, request$reps, failure_rows, stops = request$max_failures)
  })
}
