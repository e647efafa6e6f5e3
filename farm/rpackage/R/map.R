# Tasks that are a data frame's rows or groups.

# X and FUN are lapply()'s names, and stay clear of those in `...`.
# nolint start: object_name_linter.
farm_map <- function(X, FUN, ..., reps = NULL, key = NULL, workers = NULL, threads = 1, pool = NULL,
                     seed = NULL, timeout = NULL, memory = NULL, retries = 1, on_error = "warn",
                     dir = NULL, fresh = FALSE, keep_results = FALSE, retry_failed = FALSE,
                     export = NULL, packages = NULL, progress = interactive()) {
  # nolint end
  columns <- columns_of(X)
  job <- table_job(match.fun(FUN), list(...), parent.frame(), columns)
  keys <- lapply(pick_columns(columns, key, "key"), as_labels)
  labels <- join_labels(keys)
  repeated <- if (length(keys) > 0L) anyDuplicated(group_numbers(keys)) else 0L
  if (repeated > 0L) {
    refuse("the key ", labels[[repeated]], " of row ", repeated, " stands in an earlier row too")
  }
  fields <- lapply(columns, as_field)
  job$table <- list(
    rows = nrow(X), columns = c(fields, keys), empties = lapply(fields, empty_if_classed),
    shown = length(fields), labels = length(fields) + seq_along(keys), positional = FALSE
  )
  job$setup <- c(job$setup, list(fields = names(columns), group = FALSE))
  job$settings <- c("the kind of call" = "map", "the key" = toString(names(keys)))
  map_table(job, read_request(environment()), columns, labels)
}

# nolint start: object_name_linter.
farm_by <- function(X, by, FUN, ..., order = NULL, reps = NULL, workers = NULL, threads = 1,
                    pool = NULL, seed = NULL, timeout = NULL, memory = NULL, retries = 1,
                    on_error = "warn", dir = NULL, fresh = FALSE, keep_results = FALSE,
                    retry_failed = FALSE, export = NULL, packages = NULL,
                    progress = interactive()) {
  # nolint end
  columns <- columns_of(X)
  job <- table_job(match.fun(FUN), list(...), parent.frame(), columns)
  naming <- pick_columns(columns, by, "by")
  if (length(naming) == 0L) refuse("by must name at least one column")
  sorting <- pick_columns(columns, order, "order")
  keys <- lapply(naming, as_labels)
  group <- group_numbers(keys)
  firsts <- which(!duplicated(group))
  keys <- lapply(keys, `[`, firsts)
  labels <- join_labels(keys)
  groups <- split_rows(columns, group, sort_groups(group, sorting, labels), class(X))
  job$table <- list(
    rows = length(firsts), columns = c(keys, list(group = groups)), shown = length(keys),
    labels = seq_along(keys), positional = FALSE
  )
  job$setup <- c(job$setup, list(fields = names(job$table$columns), group = TRUE))
  job$settings <- c(
    "the kind of call" = "by", "the grouping" = toString(names(keys)),
    "the order" = toString(names(sorting))
  )
  map_table(job, read_request(environment()), lapply(naming, take_rows, firsts), labels)
}

columns_of <- function(table) {
  if (!is.data.frame(table)) refuse("X must be a data frame; farm_lapply() takes lists and vectors")
  columns <- lapply(table, function(x) if (inherits(x, "POSIXlt")) as.POSIXct(x) else x)
  names <- as.character(names(columns))
  if (anyNA(names) || !all(nzchar(names))) refuse("every column of X needs a name")
  if (anyDuplicated(names)) refuse("X has two columns named ", names[[anyDuplicated(names)]])
  stats::setNames(columns, names)
}

# As on the command line: exactly, or else by the only match that ignores case and spaces.
pick_columns <- function(columns, wanted, argument) {
  check_names(wanted, argument)
  loosely <- function(names) tolower(gsub(" ", "", names, fixed = TRUE))
  columns[vapply(wanted, function(name) {
    found <- which(names(columns) == name)
    if (length(found) == 0L) found <- which(loosely(names(columns)) == loosely(name))
    if (length(found) != 1L) {
      refuse(argument, ": X has no column ", name, "; it has ", toString(names(columns), 200L))
    }
    if (!is.atomic(columns[[found]]) || !is.null(dim(columns[[found]]))) {
      refuse(argument, ": the column ", name, " is not a vector")
    }
    found
  }, 0L)]
}

# A factor travels as text, and its levels once, so that new levels do not change other tasks.
table_job <- function(fun, arguments, caller, columns) {
  if (sum(nzchar(names(arguments))) < length(arguments)) {
    refuse("the arguments in `...` need names, by which they are passed to FUN")
  }
  levels <- lapply(columns, function(x) if (is.factor(x)) unname(x[0L]))
  list(fun = fun, arguments = arguments, caller = caller, setup = list(levels = levels))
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

# As write.csv() spells them.
as_labels <- function(column) {
  labels <- enc2utf8(as.character(column))
  labels[is.na(labels)] <- "NA"
  labels
}

join_labels <- function(keys) if (length(keys) > 0L) do.call(paste, c(unname(keys), sep = "/"))

# In order of first appearance.
group_numbers <- function(keys) {
  numbers <- lapply(unname(keys), function(key) match(key, unique(key)))
  if (length(numbers) == 1L) numbers[[1L]] else group_numbers(list(do.call(paste, numbers)))
}

sort_groups <- function(group, sorting, labels) {
  rows <- do.call(order, c(list(group), unname(sorting), method = "radix"))
  if (length(sorting) > 0L && length(rows) > 1L) {
    same <- lapply(c(list(group), sorting), function(x) x[rows[-1L]] == x[rows[-length(rows)]])
    tie <- which(Reduce(`&`, same))
    if (length(tie) > 0L) {
      warning(
        "rows of group ", labels[[group[[rows[[tie[[1L]]]]]]]], " tie on ",
        toString(names(sorting)), "; rows that tie keep their order in X",
        call. = FALSE
      )
    }
  }
  rows
}

split_rows <- function(columns, group, rows, class) {
  class <- class[class %in% c("data.table", "tbl_df", "tbl", "data.frame")]
  columns <- lapply(columns, function(x) if (is.factor(x)) as.character(x) else x)
  members <- unname(split(rows, group[rows]))
  lapply(members, function(rows) {
    `attributes<-`(
      lapply(columns, take_rows, rows),
      list(names = names(columns), row.names = c(NA, -length(rows)), class = class)
    )
  })
}

map_table <- function(job, request, inputs, labels) {
  job$setup$repeated <- !is.null(request$reps)
  run_job(job, request, function(run) {
    read_table(run, inputs, labels, request$reps, stops = request$max_failures)
  })
}
