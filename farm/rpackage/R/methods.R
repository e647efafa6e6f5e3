# The session's own classes and methods. No code names them, so they go along when a job may meet
# their generic or their class.

is_met <- function(method, needs) {
  any(startsWith(method, paste0(needs$names, ".")), endsWith(method, paste0(".", needs$classes)))
}

take_global_methods <- function(needs) {
  names <- names(globalenv())
  for (name in names[grepl(".", names, fixed = TRUE) & !startsWith(names, ".")]) {
    if (is_met(name, needs) && is.function(globalenv()[[name]])) {
      take_names(name, globalenv(), needs)
    }
  }
}

# S4 and reference classes, and the tables of their methods.
take_formal_classes <- function(needs, met = FALSE) {
  names <- names(globalenv())
  classes <- names[startsWith(names, ".__C__")]
  tables <- names[startsWith(names, ".__T__")]
  if (length(classes) + length(tables) == 0L) {
    return()
  }
  generics <- sub(":[^:]*$", "", substring(tables, 7L))
  if (!any(met, c(generics, "new") %in% needs$names, substring(classes, 7L) %in% needs$classes)) {
    return()
  }
  take_names(c(tables, generics), globalenv(), needs)
  for (name in setdiff(classes, needs$sent)) { # not recorded, since R changes these as it runs
    needs$globals[[name]] <- definition <- globalenv()[[name]]
    take_contents(attr(definition, "refMethods"), needs)
  }
}

# A task can meet a formal class that no code names, as in a file that it reads, and R would then
# pass over its methods in silence. So all go along, but a resume compares only those that were met.
take_unmet_classes <- function(needs) {
  record <- needs$record
  on.exit(needs$record <- record)
  needs$record <- needs$sure <- FALSE
  take_formal_classes(needs, met = TRUE)
}

# Each generic's namespace has a table of registered S3 methods. `entries` is a call that lists what
# the tables hold, without loading the methods that packages have only promised.
survey_registry <- function(homes, tables) {
  names <- lapply(tables, names)
  entries <- as.call(c(quote(list), Map(function(names, table) {
    call("substitute", as.call(c(list, lapply(names, as.name))), table)
  }, names, tables)))
  found <- eval(entries, baseenv())
  declared <- c(loaded_packages()$methods$name, names(baseenv()))
  own <- list()
  for (i in seq_along(tables)) {
    promised <- vapply(as.list(found[[i]])[-1L], is.language, NA)
    for (name in names[[i]][!promised | !names[[i]] %in% declared]) {
      fun <- tryCatch(tables[[i]][[name]], error = function(e) NULL)
      if (is.function(fun) && !is.primitive(fun) && !isNamespace(topenv(environment(fun)))) {
        own <- c(own, list(list(home = homes[[i]], name = name, fun = fun)))
      }
    }
  }
  list(tables = tables, sizes = lengths(names), entries = entries, found = found, own = own)
}

# Those that the session itself gave to registerS3method() or .S3method().
registered_methods <- function() {
  tables <- c(loaded_packages()$tables, list(.GlobalEnv = globalenv()[[".__S3MethodsTable__."]]))
  if (is.null(tables$.GlobalEnv)) tables$.GlobalEnv <- NULL
  known <- session$registry
  same <- identical(known$tables, tables) && all(lengths(tables) == known$sizes) &&
    identical(eval(known$entries, baseenv()), known$found)
  if (!same) session$registry <- survey_registry(names(tables), tables)
  session$registry$own
}

# All go along, since a task may make an object of any class and a package may call any generic.
take_registered_methods <- function(needs) {
  if (!is.null(needs$sent)) {
    return()
  }
  needs$registered <- registered_methods()
  for (method in needs$registered) {
    if (is_met(method$name, needs)) {
      take_value(method$fun, needs)
      if (needs$record) needs$values[[method$name]] <- list(method$fun)
    }
  }
}
