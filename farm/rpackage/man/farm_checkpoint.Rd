\name{farm_checkpoint}
\alias{farm_checkpoint}
\alias{farm_restore}
\alias{farm_progress}
\title{Checkpoints and progress of a long task}
\description{
A task calls \code{farm_checkpoint} now and then to save its state. If the task has to start again,
\code{farm_restore} gives that state back and resets the random generator to where it was, so the
result is that of an unbroken run. \code{farm_progress} tells \command{rankfarm status} how far the
task has come.

Outside a farm they do nothing, and \code{farm_restore} returns \code{default}. A script for
\command{rankfarm run} can call them without \code{library(rankfarm)}.
}
\usage{
farm_checkpoint(state)
farm_restore(default = NULL)
farm_progress(done, total = NA)
}
\arguments{
\item{state}{All that the task needs to go on: any value that \code{\link{saveRDS}} can keep.}
\item{default}{The state to begin with. It is evaluated only if there is no checkpoint.}
\item{done, total}{Two numbers in any unit, such as iterations. Without \code{total}, the time
that is left is not estimated.}
}
\details{
A checkpoint always outlives a crash of the task's R. In a call with \code{dir}, it also outlives the
session and the job. Only a task's latest checkpoint is kept, until the task succeeds. Each new one
starts the count of \code{retries} again.

If a task calls \code{farm_restore} several times, only the call that came last before the checkpoint
gets the state, and the parts before it run again.
}
\value{
\code{farm_restore} returns the saved state or \code{default}. The others return \code{NULL},
invisibly.
}
\examples{
walk <- function(steps) {
  state <- farm_restore(list(step = 0, x = 0))
  while (state$step < steps) {
    state <- list(step = state$step + 1, x = state$x + rnorm(1))
    if (state$step \%\% 100 == 0) farm_checkpoint(state)
    farm_progress(state$step, steps)
  }
  state$x
}
walk(1000)
}
