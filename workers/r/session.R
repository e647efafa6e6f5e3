# The packages and settings of the session that sent a job:
#   libraries, folder, time_zone, locale, options
#   packages, namespaces  those that the job is known to need attached, and loaded
#   loaded                serialised: the `versions` of all that the session has loaded, the
#                         `libraries` of those that the library paths do not lead to, the order in
#                         which they were `attached`, and their `exports`

version_of <- function(package) getNamespaceVersion(package)[[1L]]

other_versions <- function() {
  packages <- intersect(loadedNamespaces(), names(state$versions))
  packages[vapply(packages, version_of, "") != state$versions[packages]]
}

check_versions <- function() {
  for (package in other_versions()) {
    refuse(
      "the session has loaded version ", state$versions[[package]], " of the package ", package,
      ", but workers get ", version_of(package), " from ", dirname(getNamespaceInfo(package, "path")),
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

exported_value <- function(package, name) {
  getExportedValue(keeping_seed(load_package(package)), name)
}

# A package that no code names costs no loading until a task uses it, yet masks what it masks in the
# session.
attach_stand_in <- function(package, exports) {
  env <- attach(NULL, name = paste0("rankfarm:", package))
  for (name in exports) {
    do.call(delayedAssign, list(name, as.call(list(exported_value, package, name)), baseenv(), env))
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
  state$versions <- loaded$versions
  load_from_libraries(loaded$libraries)
  for (package in union(loaded$attached, session$packages)) {
    if (package %in% session$packages) {
      suppressPackageStartupMessages(library(package, character.only = TRUE, warn.conflicts = FALSE))
    } else if (package %in% names(loaded$exports)) {
      attach_stand_in(package, loaded$exports[[package]])
    }
  }
  for (package in session$namespaces) load_package(package)
  check_versions()
}

remark_to_session <- function(words) {
  routine("ask_session", list(kind = "remark", words = words), FALSE)
}

surroundings <- function() list(search(), .libPaths(), getwd())

# Returns whether anything had to change, as it seldom does between a session's calls.
adopt_session <- function(session) {
  if (identical(list(session, surroundings()), state$adopted)) {
    return(FALSE)
  }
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
  adopt_packages(session)
  state$replaced_options <- options(session$options)
  options(rankfarm.fetch = fetch_local)
  state$adopted <- list(session, surroundings())
  TRUE
}
