# The run directory's refusals and notes (rundir/notice.h), in R's words.

word_change <- function(change) {
  switch(change$what,
    sourced = paste("the sourced file", change$name, "changed"),
    missing = paste("the sourced file", change$name, "went missing"),
    if (change$name == "seed") {
      paste0("the seed changed (was ", change$was, ", now ", change$now, ")")
    } else {
      paste(change$name, "changed")
    }
  )
}

word_notice <- function(notice) {
  dir <- notice$folder
  changes <- toString(vapply(notice$changes, word_change, ""), 1000L)
  switch(notice$kind,
    plain = ,
    warning = notice$words,
    foreign_files = paste(
      dir, "holds files that rankfarm did not make, so it is left alone; use another dir"
    ),
    other_kind = paste(dir, "holds the results of another kind of command; use another dir"),
    changed = paste(
      changes, "since", dir, "was started; use fresh = TRUE to start again,",
      "keep_results = TRUE to go on with the results so far, or another dir"
    ),
    kept = paste0(changes, "; the results so far are kept, and run.json records that"),
    only_failed = paste0(
      "nothing is left to run in ", dir, "; retry_failed = TRUE runs the failed tasks again"
    ),
    in_use = paste0(
      dir, " is in use by another run (", notice$words, "); add join = TRUE to work beside it, ",
      "wait for it to end, or use another dir"
    ),
    old_run = paste0(
      dir, " is in use by another run (", notice$words, ") of rankfarm 0.1.0, which cannot be ",
      "joined; wait for it to end, or use another dir"
    ),
    cannot_join = paste0(
      "cannot join ", dir, ": ", changes, " since the jobs that are on it started; make the same ",
      "call as they did, wait for them to end, or use another dir"
    ),
    not_alone = paste0(
      "cannot join ", dir, " with ", chartr("-", "_", notice$words), ", which would undo the work ",
      "of the jobs that are on it; leave it out, or wait for them to end"
    )
  )
}

give_notice <- function(notice) {
  if (notice$kind == "warning") {
    warning(warningCondition(word_notice(notice), class = "rankfarm_warning"))
  } else {
    message("rankfarm: ", word_notice(notice))
  }
}
