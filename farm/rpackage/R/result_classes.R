# Under lapply(), the packages that tasks load would be loaded in the session too. Without them, a
# result such as a zoo series or an integer64 would silently get the default methods. So the session
# loads those that have methods for a class that it meets in results and does not know.

# `session$offered` has, for each package that workers have loaded, the classes of its S3 methods.
note_packages <- function(packages) {
  for (package in setdiff(packages, c(names(session$offered), loadedNamespaces()))) {
    path <- system.file("Meta", "nsInfo.rds", package = package)
    if (nzchar(path)) session$offered[package] <- list(unique(readRDS(path)$S3methods[, 2L]))
  }
}

answer_loaded <- function(question, job) note_packages(question$package)

load_methods_for <- function(values) {
  if (length(session$offered) == 0L) {
    return()
  }
  classes <- as.character(.Call(C_inspect_contents, values)$classes)
  classes <- intersect(classes, unlist(session$offered, use.names = FALSE))
  unknown <- Filter(function(class) length(owners_of(class)) == 0L, classes)
  for (package in names(Filter(function(served) any(unknown %in% served), session$offered))) {
    session$offered[[package]] <- NULL
    requireNamespace(package, quietly = TRUE)
  }
}
