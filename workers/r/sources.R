# Tells the master which files the script sources, so that a resume can notice a change in them.

is_users_file <- function(path) {
  others <- normalizePath(c(dirname(tempdir()), .libPaths(), R.home()), mustWork = FALSE)
  !any(startsWith(path, paste0(others, "/")))
}

# Returns the file to read: in a replay, the run's own copy of one that has changed since.
note_source <- function(file) {
  if (!is.character(file) || length(file) != 1L) {
    return(file)
  }
  if (file %in% names(state$copies)) {
    return(state$copies[[file]])
  }
  path <- normalizePath(file, mustWork = FALSE)
  if (file.exists(path) && !path %in% state$sourced && is_users_file(path)) {
    state$sourced <- c(state$sourced, path)
    routine("report_source", file, path)
  }
  file
}

watch_sources <- function() {
  statement <- bquote(if (!missing(file)) file <- .(note_source)(file))
  prepend_to_base("source", statement)
  prepend_to_base("sys.source", statement)
}
