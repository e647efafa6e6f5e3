# State of the process that tasks seldom change. The first call of a function that may change it
# notes how it was, and the end of the task puts it back.

locale_categories <- c(
  "LC_COLLATE", "LC_CTYPE", "LC_MONETARY", "LC_NUMERIC", "LC_TIME", "LC_MESSAGES", "LC_PAPER",
  "LC_MEASUREMENT"
)

# Returns the categories that this host has no such locale for.
set_locale <- function(locale) {
  changed <- names(locale)[locale != vapply(names(locale), Sys.getlocale, "")]
  Filter(function(name) !nzchar(suppressWarnings(Sys.setlocale(name, locale[[name]]))), changed)
}

# NA stands for a variable that is not set.
set_variables <- function(values) {
  Sys.unsetenv(names(values)[is.na(values)])
  if (!all(is.na(values))) do.call(Sys.setenv, as.list(values[!is.na(values)]))
  if ("LANGUAGE" %in% names(values)) bindtextdomain(NULL) # which drops cached translations
}

# For each kind, the functions of base that change it, what to `read` before that, and how to
# `write` it back. A call that merely looks is told apart by `when`. Time limits come first, since
# they could interrupt the rest.
undoable <- list(
  time_limits = list(
    changers = c("setTimeLimit", "setSessionTimeLimit"),
    read = function() NULL,
    write = function(before) {
      setSessionTimeLimit()
      setTimeLimit()
    }
  ),
  memory_limits = list(
    changers = c("mem.maxVSize", "mem.maxNSize"),
    read = function() c(mem.maxVSize(), mem.maxNSize()),
    write = function(before) c(mem.maxVSize(before[[1L]]), mem.maxNSize(before[[2L]]))
  ),
  locale = list(
    changers = c("Sys.setlocale", "icuSetCollate"),
    read = function() vapply(locale_categories, Sys.getlocale, ""),
    write = function(before) {
      set_locale(before)
      Sys.setlocale("LC_COLLATE", before[["LC_COLLATE"]]) # which also resets ICU's collator
    }
  ),
  time_zone_and_language = list(
    changers = c("Sys.setenv", "Sys.unsetenv"),
    read = function() Sys.getenv(c("TZ", "LANGUAGE"), NA),
    write = set_variables
  ),
  temporary_folder = list(
    changers = c("tempdir", "unlink", "file.remove", "file.rename", "system", "system2"),
    read = function() tempdir(),
    write = function(before) {
      if (!dir.exists(before)) dir.create(before, FALSE, recursive = TRUE, mode = "0700")
    }
  ),
  file_mode_mask = list(
    changers = "Sys.umask", read = function() Sys.umask(), write = function(mask) Sys.umask(mask)
  ),
  library_paths = list(
    changers = ".libPaths", when = quote(!missing(new)),
    read = function() .libPaths(),
    write = function(before) {
      if (!identical(before, .libPaths())) .libPaths(before, include.site = FALSE)
    }
  ),
  attached_data = list(
    changers = "attach",
    read = function() search(),
    write = function(before) {
      from_last <- function(names) rev(make.unique(rev(names))) # a name may be attached twice
      added <- !from_last(search()) %in% from_last(before) & !startsWith(search(), "package:")
      for (position in rev(which(added))) detach(pos = position)
    }
  )
)

# What a package changes as it loads is kept, since the package stays loaded.
note_undoable <- function(kind) {
  if (is.null(state$undo[[kind]]) && !is_loading_package()) {
    state$undo[[kind]] <- list() # reading may call a changer
    state$undo[[kind]] <- list(undoable[[kind]]$read())
    routine("task_disturb")
  }
}

watch_undoable <- function() {
  for (kind in names(undoable)) {
    note <- as.call(list(note_undoable, kind))
    if (!is.null(undoable[[kind]]$when)) note <- call("if", undoable[[kind]]$when, note)
    for (name in undoable[[kind]]$changers) prepend_to_base(name, note)
  }
}

undo_changes <- function() {
  on.exit(state$undo <- NULL)
  for (kind in intersect(names(undoable), names(state$undo))) {
    undoable[[kind]]$write(state$undo[[kind]][[1L]])
  }
}
