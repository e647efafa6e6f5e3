# Every interpreter of a run reads the copy of a sourced file that the run started with. The master
# keeps those copies, and a resume notices when a file differs from its copy. For a call without a
# run directory, and for a pool's init, the session keeps them.

is_users_file <- function(path) {
  others <- normalizePath(c(dirname(tempdir()), .libPaths(), R.home()), mustWork = FALSE)
  !any(startsWith(path, paste0(c(others, "/dev", "/proc", "/sys"), "/")))
}

is_path <- function(x) is.character(x) && length(x) == 1L && !is.na(x) && nzchar(x)

is_code_file <- function(name) is_path(name) && (endsWith(name, ".R") || endsWith(name, ".r"))

# The file itself may be gone, or be a link that is later pointed elsewhere.
full_path <- function(name) {
  folder <- normalizePath(dirname(name), mustWork = FALSE)
  if (!startsWith(folder, "/")) folder <- file.path(getwd(), folder)
  file.path(sub("/$", "", folder), basename(name))
}

# As wire/topics.h has them.
as_texts <- function(texts) writeBin(enc2native(unname(texts)), raw())

remark_to_master <- function(words) routine("report_remark", as_texts(words))

content_of <- function(path) {
  if (file.exists(path) && !dir.exists(path)) readBin(path, "raw", file.size(path))
}

is_generated <- function(path) {
  opened <- state$opened[[path]]
  path %in% state$written || !is.null(opened) && !identical(opened, stamp_of(path))
}

# NULL if the run has none. A file that this interpreter generates is no part of the run's code.
runs_content <- function(name, path) {
  if (name %in% names(state$copies)) {
    return(content_of(state$copies[[name]]))
  }
  if (isTRUE(state$session_keeps_sources)) {
    question <- list(kind = "source", path = path, content = content_of(path))
    return(if (!is_generated(path)) routine("ask_session", question, TRUE)$content)
  }
  if (!is_generated(path)) routine("report_source", name, path)
  answer <- routine("ask_source", as_texts(c(name, path)))
  if (length(answer) > 0L) answer[-1L]
}

new_source <- function(content) list(content = content, copy = tempfile("source", fileext = ".R"))

# A private file with the run's content, or NULL.
copy_of_source <- function(name) {
  if (grepl("^[a-z]+://", name)) {
    return(NULL)
  }
  path <- full_path(name)
  if (is.null(state$sourced[[path]])) {
    state$sourced[[path]] <- new_source(if (is_users_file(path)) runs_content(name, path))
  }
  known <- state$sourced[[path]]
  if (is.null(known$content)) {
    return(NULL)
  }
  if (!identical(content_of(path), known$content) && !is.null(state$remark)) {
    words <- "changed after the run started, and the run goes on with its own copy"
    state$remark(paste(name, words))
  }
  if (!file.exists(known$copy)) writeBin(known$content, known$copy)
  known$copy
}

# A connection that was made without a mode could have been for writing, so it leads to the file
# itself. Returns the one to read.
note_code_connection <- function(connection) {
  name <- if (inherits(connection, "file") && !isOpen(connection)) summary(connection)$description
  copy <- if (is_code_file(name)) unwatched(copy_of_source(name))
  if (is.null(copy) || unwatched(identical(content_of(name), content_of(copy)))) {
    return(connection)
  }
  file(copy, encoding = c(state$encodings[[name]], getOption("encoding"))[[1L]])
}

# A package that compiles code writes R code which loads the library, as sourceCpp() does in its
# cache. A copy of that would lead to the library of an earlier build.
note_glue <- function(name, caller) {
  if (is_package_frame(caller) && is_code_file(name)) {
    content <- content_of(name)
    if (length(content) > 0L && length(grepRaw("dyn.load(", content, fixed = TRUE)) > 0L) {
      state$written <- union(state$written, full_path(name))
    }
  }
}

# source() keeps the file's own name where it can, for `chdir` and tracebacks, and is given the copy
# only when it opens the file.
note_source <- function(name, caller) {
  if (!is_path(name)) {
    return(note_code_connection(name))
  }
  unwatched(note_glue(name, caller))
  copy <- unwatched(copy_of_source(name))
  if (!is.null(copy) && !file.exists(name)) {
    return(copy)
  }
  state$opening <- if (!is.null(copy)) list(name = name, copy = copy)
  name
}

# Returns the file to open. R code that a top level reads counts as sourced, however it is then run.
# A task may read it as data.
note_opening <- function(name, mode, encoding) {
  opening <- state$opening
  state$opening <- NULL
  if (identical(name, opening$name)) {
    return(c(opening$copy, name)[[1L]])
  }
  note_connection(name, mode)
  if (!is_code_file(name)) {
    return(name)
  }
  if (identical(mode, "")) state$encodings[[name]] <- encoding
  reads <- !is.null(state$reading) && isTRUE(mode %in% c("r", "rt", "rb"))
  c(if (reads) unwatched(copy_of_source(name)), name)[[1L]]
}

watch_sources <- function() {
  statement <- bquote(if (!missing(file)) file <- .(note_source)(file, parent.frame()))
  prepend_to_base("source", statement)
  prepend_to_base("sys.source", statement)
  prepend_to_base("file", bquote(description <- .(note_opening)(description, open, encoding)))
  readers <- list(parse = quote(file), readLines = quote(con))
  for (name in names(readers)) {
    argument <- readers[[name]]
    prepend_to_base(name, bquote(
      if (!is.null(.(state)$reading)) .(argument) <- .(note_code_connection)(.(argument))
    ))
  }
}
