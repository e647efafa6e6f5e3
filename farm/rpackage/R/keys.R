# Columns that group, sort and name a data frame's rows. src/keys.c does as the command line does.

pick_columns <- function(columns, wanted, argument, table = "X") {
  check_names(wanted, argument)
  columns[vapply(wanted, function(name) {
    found <- .Call(C_find_name, name, names(columns))
    if (found <= 0L) {
      refuse(
        argument, ": ", table, " has no column ", name, "; it has ", toString(names(columns), 200L)
      )
    }
    if (!is.atomic(columns[[found]]) || !is.null(dim(columns[[found]]))) {
      refuse(argument, ": the column ", name, " is not a vector")
    }
    found
  }, 0L)]
}

# Doubles or text that differ wherever the column's values do.
exact_values <- function(column) {
  if (is.complex(column)) {
    sprintf("%a %a", Re(column) + 0, Im(column) + 0)
  } else if (isS4(column)) { # its slots may hold most of the value, as a lubridate Period's do
    enc2utf8(paste(as.character(column), if (is.double(column)) sprintf("%a", column@.Data + 0)))
  } else if (is.character(column) || inherits(column, "integer64")) {
    enc2utf8(as.character(column))
  } else {
    as.double(unclass(column))
  }
}

# In order of first appearance.
group_numbers <- function(columns) .Call(C_keys_groups, lapply(columns, exact_values))

# Each time by itself, since format() decides for a whole vector whether the clock is shown.
spell_times <- function(times) {
  whole <- .POSIXct(floor(as.numeric(times)), attr(times, "tzone"))
  clock <- function(times) format(times, "%Y-%m-%d %H:%M:%S")
  fraction <- sub("[.]?0*$", "", substring(sprintf("%.6f", as.numeric(times) %% 1), 2L))
  again <- clock(whole) == clock(whole - 3600) | clock(whole) == clock(whole - 1800)
  text <- paste0(clock(whole), fraction, ifelse(again, format(whole, "%z"), ""))
  ifelse(is.finite(times), sub(" 00:00:00$", "", text), as.character(as.numeric(times)))
}

# As write.csv() spells values in a new session. Random streams come from these texts, so no text
# may depend on the options or on the other values.
spell_values <- function(values) {
  before <- options(scipen = 0, OutDec = ".", digits = 7, digits.secs = NULL)
  on.exit(options(before))
  if (inherits(values, "POSIXct")) {
    text <- spell_times(values)
  } else if (is.object(values) && !is.factor(values) && !identical(class(values), "Date")) {
    text <- vapply(seq_along(values), function(i) as.character(values[i]), "")
  } else {
    text <- as.character(values)
  }
  if (is.double(values) && !is.object(values)) {
    cut <- which(abs(values) >= 1e15 & abs(values) <= 2^53 & as.numeric(text) != values)
    text[cut] <- sprintf("%.0f", values[cut])
  }
  enc2utf8(replace(text, is.na(text), "NA"))
}

# Values that are spelled alike, such as 0.3 and 0.1 + 0.2 or NA and "NA", get names that differ.
tell_apart <- function(values, text) {
  alike <- text %in% text[duplicated(text)]
  if (is.double(values) && !is.object(values)) {
    alike <- which(alike & is.finite(values))
    alike <- alike[as.numeric(text[alike]) != values[alike]]
    text[alike] <- sprintf("%.17g", values[alike])
  } else {
    text[alike & text == "NA" & !is.na(values)] <- "\"NA\""
  }
  make.unique(text, " #")
}

# For columns with a row for each task: the `names` in each column, the tasks' `labels`, and their
# `identities`.
name_tasks <- function(columns) {
  texts <- lapply(columns, function(column) {
    number <- group_numbers(list(column))
    values <- column[!duplicated(number)]
    spelled <- spell_values(values)
    list(spelled = spelled[number], name = tell_apart(values, spelled)[number])
  })
  names <- lapply(texts, `[[`, "name")
  labels <- do.call(paste, c(unname(names), sep = "/"))
  spelled <- lapply(texts, `[[`, "spelled")
  identities <- .Call(C_keys_identities, spelled, length(labels), "labels")
  list(names = names, labels = labels, identities = identities)
}

sort_values <- function(column) {
  if (is.character(column)) {
    enc2utf8(column)
  } else {
    as.double(if (inherits(column, "integer64")) column else xtfrm(column))
  }
}

# The rows in order of their groups, and within those of the `sorting` columns.
sort_groups <- function(group, sorting, labels) {
  if (length(sorting) == 0L) {
    return(seq_along(group))
  }
  order <- .Call(C_keys_order, lapply(c(list(group), sorting), sort_values))
  if (order$tie > 0L) {
    warning(
      "rows of group ", labels[[group[[order$tie]]]], " tie on ", toString(names(sorting)),
      "; rows that tie keep their order in X",
      call. = FALSE
    )
  }
  order$rows
}
