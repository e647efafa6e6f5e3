# The session's packages and settings, as adopt_session() in the interpreter reads them.

is_installed_at <- function(path) file.exists(file.path(path, "Meta", "package.rds"))

# Each after those that it imports.
in_import_order <- function(names) {
  seen <- ordered <- character()
  visit <- function(name) {
    if (name %in% c(seen, "", "base") || !isNamespaceLoaded(name)) {
      return()
    }
    seen <<- c(seen, name)
    for (import in names(getNamespaceImports(name))) visit(import)
    ordered <<- c(ordered, name)
  }
  for (name in names) visit(name)
  intersect(ordered, names)
}

# For each package that the library paths would not lead to, the library that it came from.
unusual_libraries <- function(paths) {
  unusual <- Filter(function(name) {
    usual <- Find(is_installed_at, file.path(.libPaths(), name))
    is_installed_at(paths[[name]]) && !identical(normalizePath(c(usual, "/")[[1L]]), paths[[name]])
  }, names(paths))
  vapply(paths[in_import_order(unusual)], dirname, "")
}

# Of the declared `methods`, those that other packages add to the generics that every R has.
added_methods <- function(methods, usual) {
  homes <- rep(NA_character_, length(methods$name))
  for (home in intersect(c("base", "stats", "utils", "graphics"), loadedNamespaces())) {
    homes[methods$name %in% names(asNamespace(home)$.__S3MethodsTable__.)] <- home
  }
  added <- !is.na(homes) & !methods$package %in% usual
  list(package = methods$package[added], home = homes[added], name = methods$name[added])
}

# R loads the table on first use, and cannot if the package has been installed again since. Then
# nothing was ever registered in it.
methods_table <- function(namespace) {
  tryCatch(suppressWarnings(namespace[[".__S3MethodsTable__."]]), error = function(e) NULL)
}

survey_packages <- function(namespaces) {
  others <- namespaces[names(namespaces) != "base"]
  paths <- normalizePath(vapply(others, getNamespaceInfo, "", "path"), mustWork = FALSE)
  names(paths) <- names(others)
  versions <- vapply(others, function(namespace) getNamespaceVersion(namespace)[[1L]], "")
  # pkgload::load_all() loads code that no library has.
  versions[!is_installed_at(paths)] <- paste(versions[!is_installed_at(paths)], "from its sources")
  attached <- sub("^package:", "", grep("^package:", search(), value = TRUE))
  attached <- rev(intersect(attached, names(others)))
  usual <- c("rankfarm", "methods", "datasets", "utils", "grDevices", "graphics", "stats")
  exports <- sapply(setdiff(attached, usual), function(name) {
    ls(paste0("package:", name), sorted = FALSE)
  }, simplify = FALSE)
  declared <- lapply(others, getNamespaceInfo, "S3methods")
  generics <- unlist(lapply(declared, function(methods) methods[, 1L]), use.names = FALSE)
  classes <- unlist(lapply(declared, function(methods) methods[, 2L]), use.names = FALSE)
  methods <- list(
    package = rep(names(others), vapply(declared, nrow, 0L)), generic = generics, class = classes,
    name = paste0(generics, ".", classes), of_base = generics %in% names(baseenv())
  )
  list(
    names = names(others), exporters = names(exports),
    tables = Filter(is.environment, lapply(namespaces, methods_table)),
    methods = methods,
    for_workers = serialize(xdr = FALSE, connection = NULL, list(
      versions = versions, libraries = unusual_libraries(paths), attached = attached,
      exports = exports, methods = added_methods(methods, usual)
    ))
  )
}

# The survey is kept until a package is loaded or attached.
loaded_packages <- function() {
  names <- loadedNamespaces()
  now <- list(names, lapply(names, .getNamespace), search(), .libPaths())
  if (!identical(now, session$packages_seen)) {
    session$packages <- survey_packages(stats::setNames(now[[2L]], names))
    session$packages_seen <- now
  }
  session$packages
}

# The packages whose methods give objects of these classes their meaning, as data.table's `[` does.
owners_of <- function(classes) {
  names <- outer(c("[.", "print.", "format."), unique(classes), paste0)
  methods <- mget(names, .BaseNamespaceEnv[[".__S3MethodsTable__."]], ifnotfound = list(NULL))
  homes <- lapply(Filter(is.function, methods), environment)
  vapply(Filter(isNamespace, homes), environmentName, "", USE.NAMES = FALSE)
}

# Those that the code names before `::`, those that own its data's classes, and those with a method
# for a generic that it calls. Any package has methods for base's generics, so there the class must
# be met too.
namespaces_for <- function(needs, loaded) {
  if (is.null(needs$names) && is.null(needs$classes) && length(needs$namespaces) == 0L) {
    return(NULL)
  }
  methods <- loaded$methods
  called <- which(methods$generic %in% needs$names)
  packages <- methods$package[called]
  met <- methods$class[called] %in% setdiff(needs$classes, c("data.frame", "factor", "formula"))
  unique(c(
    intersect(needs$namespaces, loaded$names),
    if (!is.null(needs$classes)) owners_of(needs$classes),
    packages[met | (!methods$of_base[called] & packages %in% loaded$exporters)]
  ))
}

new_description <- function(needs, loaded, packages, namespaces) {
  description <- list(
    libraries = .libPaths(), folder = getwd(), time_zone = Sys.getenv("TZ", NA),
    locale = c(LC_COLLATE = Sys.getlocale("LC_COLLATE"), LC_TIME = Sys.getlocale("LC_TIME")),
    options = options_for(needs, c(packages, namespaces)), packages = packages,
    namespaces = namespaces, loaded = loaded$for_workers,
    all_options = all_options(needs$record), variables = changed_variables(needs)
  )
  c(description, list(bytes = serialize(description, NULL, xdr = FALSE)))
}

# Workers get its `bytes`. A pool keeps it for as long as all that it was made `from` is the same.
describe_session <- function(needs, packages) {
  loaded <- loaded_packages()
  packages <- c(if (!is.null(needs$attached)) substring(unique(needs$attached), 9L), packages)
  namespaces <- namespaces_for(needs, loaded)
  known <- .subset2(needs$pool, "described")
  from <- list(
    environ = .Call(C_inspect_environ, known$from$environ), as.vector(.Options, "list"), getwd(),
    Sys.getlocale(), .libPaths(), loaded$for_workers, packages, namespaces, needs$options,
    needs$record
  )
  if (!identical(from, known$from)) {
    known <- list(from = from, description = new_description(needs, loaded, packages, namespaces))
    needs$pool$described <- known
  }
  known$description
}
