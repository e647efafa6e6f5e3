# Vectors with a class of their own, cut into cells and joined into columns. `classes` is an
# environment for one table, with the `methods` that were looked up and the classes `dropped`.

has_method <- function(generic, vector, classes) {
  key <- paste(c(generic, class(vector)), collapse = " ")
  if (is.null(classes$methods[[key]])) {
    load_methods_for(vector)
    found <- lapply(class(vector), function(class) {
      utils::getS3method(generic, class, optional = TRUE, envir = globalenv())
    })
    classes$methods[[key]] <- any(lengths(found) > 0L)
  }
  classes$methods[[key]]
}

marks_of <- function(vector) attributes(unname(vector))

# Whether an attribute has a part for each item, as a zoo series' index does. Without a method, as
# when the class's package is not loaded, only the lengths can tell.
describes_each_item <- function(vector, classes) {
  if (has_method("[", vector, classes)) {
    marks <- function(rows) suppressWarnings(marks_of(vector[rows]))
    return(tryCatch(!identical(marks(1L), marks(c(1L, 1L))), error = function(e) TRUE))
  }
  marks <- marks_of(vector)
  marks <- Filter(is.atomic, marks[!names(marks) %in% c("class", "levels")])
  length(vector) > 1L && length(vector) %in% lengths(marks)
}

items_stand_alone <- function(vector, classes) {
  has_method("[", vector, classes) && !describes_each_item(vector, classes)
}

drop_class <- function(vector, classes) {
  classes$dropped <- union(classes$dropped, class(vector)[[1L]])
  NULL
}

# The items of a vector that is spread over columns, or NULL if its class is only the whole's. That
# is so where `[` leaves the class behind, and a method that shows the vector would miss the rest.
# A matrix gives plain columns, which loses something if its class minds being cut, as xts does.
split_vector <- function(vector, classes) {
  if (is.array(vector)) {
    return(if (has_method("[", vector, classes)) drop_class(vector, classes))
  }
  if (has_method("[", vector, classes)) {
    items <- tryCatch(lapply(seq_along(vector), function(i) vector[i]), error = function(e) NULL)
  } else {
    shown <- has_method("print", vector, classes) || has_method("format", vector, classes)
    whole <- shown || describes_each_item(vector, classes)
    items <- if (!whole) lapply(as.vector(unclass(vector)), `attributes<-`, marks_of(vector))
  }
  kept <- vapply(items, function(item) is.object(item) && length(item) == 1L, NA)
  if (sum(kept) == length(unclass(vector))) unname(items) else drop_class(vector, classes)
}

# One vector of the pieces' class, or NULL if they cannot be joined.
join_pieces <- function(pieces, classes) {
  first <- pieces[[1L]]
  joined <- function() tryCatch(unname(do.call(c, pieces)), error = function(e) NULL)
  if (!is.atomic(first) || isS4(first)) {
    return(joined())
  }
  bare <- unlist(lapply(pieces, unclass), use.names = FALSE)
  marks <- marks_of(first)
  if (length(pieces) > 1L && describes_each_item(first, classes)) {
    whole <- joined() # which may sort, as zoo's method does
    return(if (is.object(whole) && identical(as.vector(unclass(whole)), bare)) whole)
  }
  if (all(vapply(pieces, function(piece) identical(marks_of(piece), marks), NA))) {
    return(`attributes<-`(bare, marks))
  }
  whole <- joined()
  if (is.object(whole)) whole
}

report_dropped <- function(classes) {
  if (!is.null(classes$dropped)) {
    message(
      "rankfarm: the table has the plain values of results of class ", toString(classes$dropped),
      ", since its columns cannot keep that class; to get such a result whole, use farm_lapply(), ",
      "or farm_values() on a run directory"
    )
  }
}
