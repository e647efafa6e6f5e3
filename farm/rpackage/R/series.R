# Series as farm_forecast() gives them to the command, and its forecasts as data frames.

# These classes of tsibble's hold days, as a Date does.
period_classes <- c("yearmonth", "yearquarter", "yearweek")

series_columns <- function(table, argument) {
  if (!is.data.frame(table)) refuse(argument, " must be a data frame")
  if (nrow(table) == 0L) refuse(argument, " has no rows")
  Filter(function(x) is.atomic(x) && is.null(dim(x)), columns_of(table, argument))
}

# The zone in which R shows the first column of times, unless that is UTC.
zone_of <- function(columns) {
  times <- Find(function(x) inherits(x, "POSIXct"), columns)
  if (is.null(times)) {
    return(NULL)
  }
  zone <- c(attr(times, "tzone"), "")[[1L]]
  if (!nzchar(zone)) zone <- suppressWarnings(Sys.timezone())
  if (zone %in% setdiff(OlsonNames(), c("UTC", "GMT", "Etc/UTC", "Etc/GMT"))) zone
}

in_zone <- function(columns, zone) {
  times <- vapply(columns, inherits, NA, "POSIXct") & !is.null(zone)
  replace(columns, times, lapply(columns[times], `attr<-`, "tzone", zone))
}

# The command takes times without an offset as readings of the zone's clock, if there is a zone.
spell_series_times <- function(times) {
  seconds <- round(as.numeric(times), 6L)
  whole <- .POSIXct(floor(seconds), attr(times, "tzone"))
  fraction <- sub("[.]?0*$", "", substring(sprintf("%.6f", seconds %% 1), 2L))
  offsets <- format(whole, "%z")
  if (all(offsets %in% c("+0000", NA))) offsets <- ""
  ifelse(is.finite(seconds), paste0(format(whole, "%Y-%m-%dT%H:%M:%S"), fraction, offsets), NA)
}

# Text from which the command reads the same values.
spell_series <- function(column) {
  if (inherits(column, "POSIXct")) {
    spell_series_times(column)
  } else if (inherits(column, c("Date", period_classes))) {
    format(.Date(as.double(unclass(column))), "%Y-%m-%d")
  } else if (is.logical(column) || is.numeric(unclass(column)) && !is.factor(column)) {
    replace(sprintf("%.17g", as.numeric(column)), is.na(column), NA)
  } else {
    enc2utf8(as.character(column))
  }
}

# Returns the cells of each column. Those of `by` name the series as farm_by() names its groups.
write_series <- function(columns, by, zone, path) {
  naming <- names(columns) %in% by
  cells <- columns
  cells[!naming] <- lapply(in_zone(columns[!naming], zone), spell_series)
  if (any(naming)) cells[naming] <- name_tasks(columns[naming])$names
  quoted <- function(text) {
    special <- grepl("^$|^\\s|\\s$|[,\"\r\n]", text, perl = TRUE, useBytes = TRUE)
    replace(text, special, paste0("\"", gsub("\"", "\"\"", text[special], fixed = TRUE), "\""))
  }
  header <- paste(quoted(enc2utf8(names(columns))), collapse = ",")
  rows <- do.call(paste, c(unname(lapply(cells, quoted)), sep = ","))
  writeLines(c(header, rows), path, useBytes = TRUE)
  cells
}

# Gives dates the class of the column that they continue.
like_order <- function(dates, origin) {
  if (inherits(origin, "POSIXct")) {
    .POSIXct(as.numeric(dates) * if (inherits(dates, "Date")) 86400 else 1, attr(origin, "tzone"))
  } else if (inherits(origin, c(period_classes, "yearmon", "yearqtr"))) {
    `attributes<-`(as.numeric(dates), attributes(unname(origin[0L])))
  } else if (is.integer(origin) && !is.object(origin) && !is.object(dates)) {
    as.integer(dates)
  } else {
    dates
  }
}

# `tables` has a data frame or NULL for each series, and `keys` a row.
stack_tables <- function(tables, keys) {
  rows <- vapply(tables, NROW, 0L)
  tables <- tables[lengths(tables) > 0L]
  first <- if (length(tables) > 0L) tables[[1L]]
  columns <- lapply(seq_along(first), function(i) {
    marks <- attributes(first[[i]])
    `attributes<-`(unlist(lapply(tables, .subset2, i)), marks[names(marks) != "utc_offsets"])
  })
  names(columns) <- names(first)
  table <- c(lapply(keys, `[`, rep.int(seq_along(rows), rows)), columns)
  list2DF(stats::setNames(table, make.unique(as.character(names(table)))), sum(rows))
}

# The `by` columns with a row for each series, in the classes that the caller's have.
series_keys <- function(run, columns, cells) {
  keys <- .Call(C_run_inputs, run)
  for (name in intersect(names(keys), names(columns))) {
    rows <- match(keys[[name]], replace(cells[[name]], is.na(cells[[name]]), "NA"))
    if (!anyNA(rows)) keys[[name]] <- columns[[name]][rows]
  }
  keys
}

# Gives the call's warning, and returns the tables of warnings and failures.
series_trouble <- function(run, collector, keys, folder) {
  about <- .Call(C_run_about, run)
  labels <- labels_of(run, about)
  failures <- lapply(failures_of(collector), function(failure) {
    replace(failure, "message", in_r_words(failure$message, folder))
  })
  statuses <- .Call(C_run_statuses, run)
  warned <- which(statuses$status == "ok" & statuses$warnings > 0L)
  messages <- list(message = in_r_words(statuses$message[warned], folder))
  if (length(warned) > 0L) collector$warning <- messages$message[[1L]]
  report_trouble(collector, failures, about$tasks, labels, remarks = gaps_in(about))
  list(
    warnings = if (length(warned) > 0L) list2DF(c(lapply(keys, `[`, warned), messages)),
    failures = if (length(failures) > 0L) failure_table(failures, labels, NULL)
  )
}

read_forecasts <- function(folder, columns, cells, keeps_class) {
  with_run(folder, function(run) {
    collector <- collector_run(run, .Call(C_run_about, run)$tasks, warnings = TRUE)
    results <- collector$values
    keys <- series_keys(run, columns, cells)
    order <- names(Find(Negate(is.null), results))[1L]
    stack <- function(tables, dated = NULL) {
      table <- stack_tables(tables, keys)
      dated <- if (keeps_class && isTRUE(order %in% names(columns))) length(keys) + dated
      table[dated] <- lapply(table[dated], like_order, columns[[order]])
      table
    }
    extra <- function(name, dated = NULL) {
      tables <- lapply(results, function(result) as.list(attr(result, name)))
      if (any(lengths(tables) > 0L)) stack(lapply(tables, list2DF), dated)
    }
    trouble <- series_trouble(run, collector, keys, folder)
    structure(
      stack(results, 1L),
      backtest = extra("backtest", 1:2), scores = extra("scores"),
      warnings = trouble$warnings, failures = trouble$failures
    )
  })
}
