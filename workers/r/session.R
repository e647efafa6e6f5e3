# The packages and settings of the session that sent a job:
#   libraries, folder, time_zone, locale, options
#   all_options           serialised; those that a pool's init has set keep its values
#   variables             of the process's environment, which have changed since the pool started
#   packages, namespaces  those that the job is known to need attached, and loaded
#   loaded                serialised: the `versions` of all that the session has loaded, the
#                         `libraries` of those that the library paths do not lead to, the order in
#                         which they were `attached`, their `exports`, and their `methods`

version_of <- function(package) getNamespaceVersion(package)[[1L]]

other_versions <- function() {
  packages <- intersect(loadedNamespaces(), names(state$versions))
  packages[vapply(packages, version_of, "") != state$versions[packages]]
}

check_versions <- function() {
  for (package in other_versions()) {
    refuse(
      "the session has loaded version ", state$versions[[package]], " of the package ", package,
      ", but workers get ", version_of(package), " from ",
      dirname(getNamespaceInfo(package, "path")),
      "; install the version that you want, and restart R"
    )
  }
}

load_package <- function(package) {
  if (!isNamespaceLoaded(package)) {
    suppressPackageStartupMessages(loadNamespace(package))
    check_versions()
  }
  asNamespace(package)
}

unload_package <- function(package) {
  if (isNamespaceLoaded(package)) {
    for (user in getNamespaceUsers(package)) unload_package(user)
    unloadNamespace(package)
  }
}

# An earlier call may have loaded a package from elsewhere.
load_from_libraries <- function(libraries) {
  before <- state$libraries
  pairs <- function(libraries) paste(names(libraries), libraries)
  moved <- c(
    names(before)[!pairs(before) %in% pairs(libraries)],
    names(libraries)[!pairs(libraries) %in% pairs(before)]
  )
  for (package in c(moved, other_versions())) try(unload_package(package), silent = TRUE)
  state$libraries <- libraries
  for (package in names(libraries)) {
    # It is an error only for a job that uses the package.
    try(silent = TRUE, suppressPackageStartupMessages(
      loadNamespace(package, c(libraries[[package]], .libPaths()))
    ))
  }
}

# A package from an earlier call could mask one of this call's functions.
detach_others <- function() {
  for (name in setdiff(search(), state$first_search)) {
    suppressWarnings(detach(name, character.only = TRUE, force = TRUE))
  }
}

adopt_packages <- function(session) {
  loaded <- if (!is.null(session$loaded)) unserialize(session$loaded)
  detach_others()
  if (is.null(state$lazy_methods)) watch_packages()
  drop_lazy_methods(names(state$lazy_methods))
  state$versions <- loaded$versions
  state$attached_names <- loaded$exports
  load_from_libraries(loaded$libraries)
  for (package in union(loaded$attached, session$packages)) {
    if (package %in% session$packages) {
      suppressPackageStartupMessages(
        library(package, character.only = TRUE, warn.conflicts = FALSE)
      )
    } else if (package %in% names(loaded$exports)) {
      attach_stand_in(package, loaded$exports[[package]])
    }
  }
  for (package in session$namespaces) load_package(package)
  check_versions()
  add_lazy_methods(loaded$methods)
}

# They are put back before the next session's are adopted.
replace_options <- function(values) {
  before <- options(as.list(values))
  first <- !names(before) %in% names(state$replaced_options)
  if (length(values) > 0L) state$replaced_options <- c(state$replaced_options, before[first])
}

adopt_variables <- function(values) {
  if (!is.null(state$replaced_variables)) set_variables(state$replaced_variables)
  state$replaced_variables <- if (!is.null(values)) Sys.getenv(names(values), NA, names = TRUE)
  if (!is.null(values)) set_variables(values)
}

remark_to_session <- function(words) {
  routine("ask_session", list(kind = "remark", words = words), FALSE)
}

surroundings <- function() list(search(), .libPaths(), getwd())

# Returns whether anything had to change, as it seldom does between a session's calls. The
# description is serialised, except in a run directory of version 0.1.0.
adopt_session <- function(description) {
  if (identical(list(description, surroundings()), state$adopted)) {
    return(FALSE)
  }
  session <- if (is.raw(description)) unserialize(description) else description
  state$adopted <- NULL
  .libPaths(session$libraries)
  # A host that lacks the session's folder stays where the pool started.
  for (folder in c(state$first_folder, session$folder)) if (dir.exists(folder)) setwd(folder)
  if (!is.null(session$locale)) {
    set_variables(c(TZ = session$time_zone))
    for (category in set_locale(session$locale)) {
      remark_to_session(paste0(
        "a worker's host lacks the session's locale ", session$locale[[category]],
        ", so it may sort text and spell dates otherwise"
      ))
    }
  }
  options(state$replaced_options)
  state$replaced_options <- NULL
  adopt_variables(session$variables)
  all <- if (!is.null(session$all_options)) unserialize(session$all_options)
  all <- all[!names(all) %in% state$init_options]
  replace_options(all) # for packages that read them as they load
  adopt_packages(session)
  needed <- without_overruled(session$options)
  replace_options(c(all[!names(all) %in% names(needed)], needed))
  options(rankfarm.fetch = fetch_local)
  state$adopted <- list(description, surroundings())
  TRUE
}
