# set.seed() in a task. It seeds the present generator, which is the task's L'Ecuyer stream, so its
# numbers are not those of plain R. A foreach loop gets plain R's, and other jobs say so once.
#
# `state$generator` is "seen" once a task has called RNGkind(), and "chosen" if it wants L'Ecuyer.

seed_remark <- paste(
  "a task called set.seed(), which seeds its L'Ecuyer-CMRG generator; for the numbers that plain R",
  "gives, call RNGkind(\"default\") before it. Each task has a stream of its own without either"
)

set_generator <- function(how) {
  state$generator <- how
  routine("task_disturb")
}

minds_seeds <- function() {
  (!is.null(state$plain_generator) || !is.null(state$remark) && is.null(state$seed_remarked)) &&
    routine("task_is_running")
}

# Code that puts the generator back, as withr does, has seen the kinds and gives all of them again.
note_kind <- function(kind, normal_kind) {
  if (!minds_seeds()) {
    return()
  }
  putting_back <- identical(state$generator, "seen") && !is.null(normal_kind)
  if (is.character(kind) && !anyNA(pmatch(kind, "L'Ecuyer-CMRG")) && !putting_back) {
    set_generator("chosen")
  } else if (is.null(state$generator)) {
    set_generator("seen")
  }
}

note_seed <- function(kind) {
  if (!is.null(kind)) {
    return(note_kind(kind, NULL))
  }
  if (!minds_seeds() || identical(state$generator, "chosen")) {
    return()
  }
  now <- RNGkind()
  if (now[[1L]] != "L'Ecuyer-CMRG") {
    return()
  }
  if (is.null(state$plain_generator)) {
    state$seed_remarked <- TRUE
    return(state$remark(seed_remark))
  }
  kinds <- ifelse(now == c("L'Ecuyer-CMRG", "Inversion", "Rejection"), state$plain_generator, now)
  suppressWarnings(RNGkind(kinds[[1L]], kinds[[2L]], kinds[[3L]]))
}

watch_seeds <- function() {
  prepend_to_base("RNGkind", as.call(list(note_kind, quote(kind), quote(normal.kind))))
  prepend_to_base("set.seed", as.call(list(note_seed, quote(kind))))
}
