# An S4 object that a task reads from a file gets its methods at once, as wire/rvalue/classes.h
# explains. Otherwise its first use would depend on what earlier tasks had loaded.

load_classes_of <- function(object) keeping_seed(routine("load_formal_packages", object))

# The statement sees what the function has returned as `value`, and gives the result.
append_to_base <- function(name, statement) {
  fun <- baseenv()[[name]]
  body(fun) <- call("{", call("<-", quote(value), body(fun)), statement)
  replace_in(baseenv(), name, fun)
}

watch_classes <- function() {
  append_to_base("readRDS", bquote({
    .(load_classes_of)(value)
    value
  }))
  append_to_base("load", bquote({
    .(load_classes_of)(mget(value, as.environment(envir)))
    invisible(value)
  }))
}
