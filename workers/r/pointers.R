# Objects whose pointer arrives empty, and which work as before once it has been made anew. Without
# that, a function cannot add a column to its caller's data.table, and in R 4.2 the first look-up in
# a hash table finds nothing.

renew_pointers <- function(x) {
  if (inherits(x, "data.table") && isNamespaceLoaded("data.table")) {
    return(data.table::setalloccol(x))
  }
  if (inherits(x, "hashtab")) {
    utils::gethash(x, NULL)
  } else if (typeof(x) == "list" && !is.object(x)) {
    x[] <- lapply(x, renew_pointers)
  }
  x
}

# Each place has a variable's `name` and `home`.
renew_variables <- function(places) {
  for (place in places) {
    name <- place$name
    home <- place$home
    if (exists(name, home, inherits = FALSE) && !bindingIsLocked(name, home)) {
      home[[name]] <- renew_pointers(home[[name]])
    }
  }
}
