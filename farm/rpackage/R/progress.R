# Progress on standard error: one line that is redrawn on a console, and otherwise one now and then.

seconds_now <- function() proc.time()[[3L]]

new_bar <- function(tasks) {
  now <- seconds_now()
  list2env(list(
    tasks = tasks, console = interactive() || isatty(stderr()), started = now, due = now + 0.5,
    width = 0L, first = NULL
  ))
}

duration_text <- function(seconds) {
  if (seconds < 100) {
    paste(ceiling(seconds), "s")
  } else if (seconds < 6000) {
    paste(round(seconds / 60), "min")
  } else {
    paste(round(seconds / 3600, 1L), "h")
  }
}

draw_bar <- function(bar, done, failed) {
  if (is.null(bar)) {
    return()
  }
  if (is.null(bar$first)) bar$first <- done # which a resume did not have to run
  now <- seconds_now()
  if (now < bar$due || (done == 0 && !bar$console)) {
    return()
  }
  bar$due <- now + if (bar$console) 0.2 else min(max((now - bar$started) / 2, 10), 300)
  left <- (now - bar$started) * (bar$tasks - done) / (done - bar$first)
  line <- paste0(
    count_text(done), " of ", count_text(bar$tasks), " (", floor(100 * done / bar$tasks), "%)",
    if (failed > 0) paste0(", ", count_text(failed), " failed"),
    if (is.finite(left)) paste0(", ", duration_text(left), " left")
  )
  if (!bar$console) {
    return(message("rankfarm: ", line))
  }
  line <- sprintf("[%-20s] %s", strrep("#", floor(20 * done / bar$tasks)), line)
  bar$width <- max(bar$width, nchar(line))
  cat("\r", formatC(line, width = -bar$width), sep = "", file = stderr())
}

erase_bar <- function(bar) {
  if (!is.null(bar) && bar$width > 0L) {
    cat("\r", strrep(" ", bar$width), "\r", sep = "", file = stderr())
    bar$width <- 0L
  }
}
