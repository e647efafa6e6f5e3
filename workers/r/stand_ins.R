# A package that the session has loaded and no code names costs no loading until a task uses it.
# Stand-ins hold the places of its exports and of its methods.

exported_value <- function(package, name) {
  getExportedValue(keeping_seed(load_package(package)), name)
}

attach_stand_in <- function(package, exports) {
  env <- attach(NULL, name = paste0("rankfarm:", package))
  for (name in exports) {
    do.call(delayedAssign, list(name, as.call(list(exported_value, package, name)), baseenv(), env))
  }
}

# library() of a package that the session has attached changes nothing there. So here the package
# takes its stand-in's place, and leaves out the names that the session's library() left out.
place_of_package <- function(package, position) {
  match(paste0("rankfarm:", getNamespaceName(package)), search(), nomatch = position)
}

excluded_from <- function(package) {
  shown <- state$attached_names[[getNamespaceName(package)]]
  exports <- getNamespaceExports(package)
  if (!is.null(shown)) setdiff(exports[!startsWith(exports, ".")], shown)
}

method_table <- function(home) asNamespace(home)$.__S3MethodsTable__.

# `state$lazy_methods` has, by each stand-in's name, the namespace whose table holds it.
drop_lazy_methods <- function(names) {
  homes <- state$lazy_methods
  dropped <- names(homes) %in% names
  for (home in unique(homes[dropped])) {
    rm(list = names(homes)[dropped & homes == home], envir = method_table(home))
  }
  state$lazy_methods <- homes[!dropped]
}

loaded_method <- function(package, home, name) {
  drop_lazy_methods(name)
  keeping_seed(load_package(package))
  method_table(home)[[name]]
}

# Without these, an object that a task reads from a file would silently get the default method.
# `methods` has the columns `package`, `home` and `name`.
add_lazy_methods <- function(methods) {
  for (i in which(!methods$package %in% loadedNamespaces())) {
    home <- methods$home[[i]]
    name <- methods$name[[i]]
    table <- method_table(home)
    if (!exists(name, table, inherits = FALSE)) {
      load <- as.call(list(loaded_method, methods$package[[i]], home, name))
      do.call(delayedAssign, list(name, load, baseenv(), table))
      state$lazy_methods[[name]] <- home
    }
  }
}

watch_packages <- function() {
  state$lazy_methods <- character()
  prepend_to_base("registerS3methods", bquote(
    if (NROW(info) > 0L) .(drop_lazy_methods)(paste(info[, 1L], info[, 2L], sep = "."))
  ))
  drop <- bquote(.(drop_lazy_methods)(paste(genname, class, sep = ".")))
  prepend_to_base("registerS3method", drop)
  prepend_to_base("attachNamespace", bquote({
    pos <- .(place_of_package)(ns, pos)
    if (missing(exclude) || is.null(exclude)) exclude <- .(excluded_from)(ns)
  }))
}
