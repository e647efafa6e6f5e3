# The frames that enclose a function. A light one travels as serialize() writes it. A heavy one is
# sent in parts, without its heavy variables that no code names: workers fetch those on first use.

light_bytes <- 2^16

is_light <- function(object, frames) {
  tryCatch(.Call(C_inspect_weigh, object, frames, light_bytes), error = function(e) FALSE)
}

# A frame's position in `needs$frames` is its number in questions and answers.
take_frames <- function(env, needs) {
  while (!is.null(env) && is_local(env)) {
    taken <- taken_from(env, needs)
    if (!is.null(attr(taken, "number"))) break
    needs$frames <- c(needs$frames, env)
    attr(taken, "number") <- length(needs$frames)
    env <- parent.env(env)
  }
}

# One that serves as an object stays in one piece.
goes_whole <- function(frame, needs) {
  if (any(needs$withheld %in% names(frame))) {
    return(FALSE)
  }
  !is.null(attributes(frame)) || environmentIsLocked(frame) ||
    (!is.null(needs$whole) && !is.null(utils::gethash(needs$whole, frame))) ||
    is_light(frame, needs$frames)
}

split_frame <- function(frame, needs) {
  names <- setdiff(names(frame), c("...", needs$withheld))
  active <- names[vapply(names, bindingIsActive, NA, frame)]
  taken <- taken_from(frame, needs)
  values <- sendable(taken)
  values <- values[!names(values) %in% c("...", active)]
  named <- intersect(setdiff(names, active), c(names(values), attr(taken, "failed")))
  written <- Filter(length, sapply(named, simplify = FALSE, function(name) {
    written_variable(name, frame, name %in% names(values))
  }))
  for (name in setdiff(names, c(active, names(values)))) {
    # Of an argument this gives the code, and only a task's use of it should run that.
    found <- list(do.call(substitute, list(as.name(name), frame)))
    if (!is.language(found[[1L]]) && is_light(found, needs$frames)) values[name] <- found
  }
  list(
    parent = parent.env(frame), values = values, written = written,
    absent = setdiff(names, c(active, names(values), names(written))),
    active = sapply(active, activeBindingFunction, frame, simplify = FALSE),
    dots = if ("..." %in% names(frame)) list(frame[["..."]])
  )
}

# The parts of the heavy frames, named by number. Sets `needs$hook`, with which serialize() writes
# that number for each reference to such a frame.
split_heavy_frames <- function(needs) {
  if (is.null(needs$frames)) {
    return(NULL)
  }
  heavy <- which(!vapply(needs$frames, goes_whole, NA, needs))
  if (length(heavy) == 0L) {
    return(NULL)
  }
  numbers <- utils::hashtab("address")
  for (i in heavy) utils::sethash(numbers, needs$frames[[i]], as.character(i))
  needs$hook <- function(reference) utils::gethash(numbers, reference)
  stats::setNames(lapply(needs$frames[heavy], split_frame, needs), heavy)
}
