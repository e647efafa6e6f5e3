# Tells the master which files a script reads at its top level, and which packages are loaded, so
# that a resume can warn when they have changed.
#
# `state$reading` is NULL except at a script's top level and in a pool's init, where it lists the
# files so far.

# For this file's own use of the functions that it watches.
unwatched <- function(code) {
  reading <- state$reading
  state$reading <- NULL
  on.exit(state$reading <- reading)
  code
}

stamp_of <- function(path) c(file.size(path), file.mtime(path))

note_reading <- function(name) {
  if (is_path(name) && !is_loading_package()) {
    path <- unwatched(full_path(name))
    if (is.null(state$reading[[path]])) {
      file <- unwatched(if (is_users_file(path)) list(name = name, stamp = stamp_of(path)))
      state$reading[[path]] <- file
    }
  }
}

# Tasks may write millions of files, so of theirs only R code is remembered. A connection that is
# made without a mode may be read or written, which only the file's stamp tells later.
note_connection <- function(name, mode) {
  at_top <- !is.null(state$reading)
  is_code <- is_code_file(name)
  if (is_code && identical(mode, "")) {
    path <- unwatched(full_path(name))
    if (is.null(state$opened[[path]])) state$opened[[path]] <- unwatched(stamp_of(path))
  }
  if (!is_path(name) || !is_path(mode) || startsWith(mode, "r")) {
    if (at_top) note_reading(name)
  } else if (at_top || is_code) {
    state$written <- union(state$written, unwatched(full_path(name)))
  }
}

is_package_frame <- function(frame) isNamespace(topenv(frame)) && !isBaseNamespace(topenv(frame))

# A package that reads a file in compiled code, as sourceCpp() and fread() do, first looks it up.
note_lookup <- function(names, caller) {
  if (is_package_frame(caller) && length(names) == 1L) note_reading(names[[1L]])
}

# Evaluates a script's top level or an init, and returns the files that it read, for report_files().
# What it writes itself, such as a cache or a log, is no input.
noting_inputs <- function(code) {
  state$reading <- list()
  on.exit(state$reading <- NULL)
  force(code)
  files <- state$reading[!names(state$reading) %in% c(state$written, names(state$sourced))]
  state$reading <- NULL
  texts <- Map(function(file, path) {
    if (!anyNA(file$stamp) && identical(file$stamp, stamp_of(path))) c("file", file$name, path)
  }, files, names(files))
  unlist(texts)
}

report_files <- function(texts) if (length(texts) > 0L) routine("report_inputs", as_texts(texts))

# The packages that come with R all have the version of base.
report_packages <- function(packages) {
  version <- as.character(getRversion())
  versions <- vapply(packages, version_of, "")
  own <- packages == "base" | (versions != version & packages != "rankfarm")
  if (any(own)) routine("report_inputs", as_texts(c(rbind("package", packages, versions)[, own])))
}

# loadNamespace() asks for this event's name as its last step.
note_event <- function(package, event) {
  loaded <- identical(event, "onLoad") && isNamespaceLoaded(package)
  if (loaded && identical(state$remark, remark_to_session) && !package %in% names(state$versions)) {
    routine("ask_session", list(kind = "loaded", package = package), FALSE)
  }
  if (loaded && !state$silent && routine("task_is_running")) report_packages(package)
}

watch_inputs <- function() {
  for (name in c("gzfile", "bzfile", "xzfile")) {
    prepend_to_base(name, bquote(.(note_connection)(description, open)))
  }
  lookups <- list(normalizePath = quote(path), path.expand = quote(path), file.info = quote(c(...)))
  for (name in names(lookups)) {
    prepend_to_base(name, bquote(
      if (!is.null(.(state)$reading)) .(note_lookup)(.(lookups[[name]]), parent.frame())
    ))
  }
  prepend_to_base("packageEvent", bquote(.(note_event)(pkgname, event)))
}
