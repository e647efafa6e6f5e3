# Checks of arguments, and the wording of messages.

refuse <- function(...) stop(paste0(...), call. = FALSE)

count_text <- function(count) format(count, big.mark = ",", scientific = FALSE, trim = TRUE)

counted <- function(count, noun) paste0(count_text(count), " ", noun, if (count != 1) "s")

is_number <- function(x) is.numeric(x) && length(x) == 1L && !is.na(x)

check_whole <- function(x, name, least, most = .Machine$integer.max) {
  if (!is_number(x) || x != trunc(x) || x < least || x > most) {
    refuse(name, " must be a whole number from ", count_text(least), " to ", count_text(most))
  }
}

check_flags <- function(flags) {
  for (name in names(flags)) {
    x <- flags[[name]]
    if (!is.logical(x) || length(x) != 1L || is.na(x)) refuse(name, " must be TRUE or FALSE")
  }
}

check_names <- function(x, name) {
  if (!is.null(x) && (!is.character(x) || anyNA(x) || !all(nzchar(x)))) {
    refuse(name, " must be a character vector of names")
  }
}

as_folder <- function(dir) {
  if (!is.character(dir) || length(dir) != 1L || is.na(dir) || !nzchar(dir)) {
    refuse("dir must be the path of one folder")
  }
  path.expand(dir)
}

# 0 is no limit.
as_limit <- function(x, name, unit) {
  if (!is_number(x) || x <= 0) refuse(name, " must be a positive number of ", unit)
  if (x < 2^62) x else 0
}
