# The data frame of a run's results. src/table.c finds and types its columns.

# Gives a column the levels or the time zone of the vector that it came from.
like_origin <- function(column, origin) {
  if (is.factor(origin) && is.character(column)) {
    return(factor(column, union(levels(origin), column), ordered = is.ordered(origin)))
  }
  if (inherits(origin, "POSIXct") && inherits(column, "POSIXct")) {
    attr(column, "tzone") <- attr(origin, "tzone")
  }
  column
}

# A table in place of a value that is none. What no column of cells can hold goes into `shelf`,
# and a column of NA stands in for it. With `whole` that is all of the value.
tabulate_value <- function(run, value, whole, shelf) {
  put_aside <- function(items, vector = NULL) {
    key <- as.character(length(shelf) + 1L)
    shelf[[key]] <- list(items = items, vector = vector)
    structure(rep(NA, length(items)), class = "rankfarm_stand_in", key = key)
  }
  frame <- is.data.frame(value)
  named <- is.list(value) && !is.object(value) && is.null(dim(value)) && any(nzchar(names(value)))
  if (whole || !(frame || named)) {
    return(list(value = put_aside(list(value))))
  }
  shape <- if (frame) list(class = "data.frame", row.names = attr(value, "row.names"))
  reshape <- function(parts) `attributes<-`(parts, c(list(names = names(parts)), shape))
  reshape(lapply(as.list(value), function(part) {
    if (.Call(C_run_fits_table, run, reshape(list(part = part)))) {
      return(part)
    }
    if (!frame) {
      return(put_aside(list(part)))
    }
    listed <- is.list(part) && is.null(dim(part)) && !inherits(part, "POSIXlt")
    items <- if (listed) unclass(part) else lapply(seq_len(nrow(value)), take_rows, column = part)
    own_class <- is.object(part) && is.null(dim(part)) && !identical(class(part), "AsIs")
    put_aside(items, if (own_class || is.raw(part)) part)
  }))
}

# Puts into a column what its cells could not hold. `pieces` has, for each task, NULL or a vector
# of a class that the cells lack, which may be a stand-in. `tasks` has each row's task.
with_pieces <- function(column, pieces, tasks, shelf, classes) {
  given <- lengths(pieces)[tasks] > 0L
  pieces <- pieces[lengths(pieces) > 0L]
  aside <- vapply(pieces, inherits, NA, "rankfarm_stand_in")
  alone <- all(is.na(column[!given]))
  vectors <- pieces
  vectors[aside] <- lapply(pieces[aside], function(piece) shelf[[attr(piece, "key")]]$vector)
  joined <- if (alone && !any(vapply(vectors, is.null, NA))) join_pieces(vectors, classes)
  if (length(joined) == sum(given) && (!any(aside) || is.object(joined) || all(given))) {
    spread <- if (all(given)) joined else joined[replace(cumsum(given), !given, NA)]
    return(if (is.object(spread)) spread else `attributes<-`(spread, attributes(joined)))
  }
  if (!any(aside) && !(alone && items_stand_alone(pieces[[1L]], classes))) {
    drop_class(pieces[[1L]], classes)
    return(column)
  }
  items <- unname(as.list(column))
  items[is.na(column)] <- list(NULL)
  items[given] <- do.call(c, lapply(pieces, items_of, shelf, classes))
  items
}

items_of <- function(piece, shelf, classes) {
  if (inherits(piece, "rankfarm_stand_in")) {
    return(unname(shelf[[attr(piece, "key")]]$items))
  }
  items <- if (length(piece) == 1L) list(piece) else split_vector(piece, classes)
  if (is.null(items)) as.list(as.vector(unclass(piece))) else items
}

# The columns that tasks returned, and each row's task. A failed task may get a row of NA.
returned_columns <- function(run, taken, failure_rows) {
  shelf <- new.env()
  replace <- function(value, whole) tabulate_value(run, value, whole, shelf)
  classes <- new.env()
  split <- function(vector) split_vector(vector, classes)
  table <- .Call(C_run_table, run, taken, replace, split, failure_rows)
  tasks <- rep.int(seq_along(table$rows), table$rows)
  columns <- Map(like_origin, table$columns, table$origins)
  for (i in which(lengths(table$pieces) > 0L)) {
    columns[[i]] <- with_pieces(columns[[i]], table$pieces[[i]], tasks, shelf, classes)
  }
  report_dropped(classes)
  load_methods_for(columns)
  list(columns = columns, tasks = tasks)
}

# `inputs` are the first columns, with an item for each row of the task list. With `failure_rows`,
# every row also has its task's status, as in status.csv.
read_table <- function(run, inputs, labels, reps, failure_rows, stops = FALSE, warnings = TRUE) {
  about <- .Call(C_run_about, run)
  collector <- collector_run(run, NULL, warnings)
  failures <- failures_of(collector)
  report_trouble(collector, failures, about$tasks, labels, reps, stops, gaps_in(about))

  taken <- c(names(inputs), if (!is.null(reps)) "rep")
  statuses <- if (failure_rows) .Call(C_run_statuses, run)[c("status", "message", "warnings")]
  clashing <- names(statuses) %in% taken
  if (any(clashing)) names(statuses)[clashing] <- paste0(names(statuses)[clashing], ".task")
  returned <- returned_columns(run, c(taken, names(statuses)), failure_rows)
  tasks <- returned$tasks
  columns <- c(
    lapply(inputs, take_rows, (tasks - 1) %/% max(reps, 1) + 1),
    if (!is.null(reps)) list(rep = as.integer((tasks - 1) %% reps + 1)),
    returned$columns, lapply(statuses, `[`, tasks)
  )
  structure(
    columns,
    names = as.character(names(columns)), row.names = .set_row_names(length(tasks)),
    class = "data.frame",
    failures = if (length(failures) > 0L) failure_table(failures, labels, reps)
  )
}
