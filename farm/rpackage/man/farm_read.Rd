\name{farm_read}
\alias{farm_read}
\alias{farm_values}
\alias{farm_status}
\title{Read a run directory}
\description{
These open any run directory, from R or from the command line, also while its run goes on. They
change nothing in it.
}
\usage{
farm_read(dir, failures = "omit")

farm_values(dir)

farm_status(dir)
}
\arguments{
\item{dir}{The run directory.}
\item{failures}{See \code{\link{farm_map}}.}
}
\details{
\code{farm_read} and \code{farm_values} give one warning if tasks have failed or are pending.

As with \code{\link{readRDS}}, stored values can hold code, so read only folders that you trust.
}
\value{
\code{farm_read} returns the rows of \file{results.csv} as a data frame, like
\code{\link{farm_map}}. It reads the journal, so numbers are exact and types are kept.

\code{farm_values} returns a list of what each task returned, fitted models too, in the order of
\code{farm_status}. It has the tasks' names if they are groups or have a key. A failed task's element
is a condition, as from \code{\link{farm_lapply}}, and a pending one's is \code{NULL}.

\code{farm_status} returns a data frame with a row for every task: \code{task}, \code{rep},
\code{status} (\code{ok}, \code{error}, \code{timeout}, \code{crash} or \code{pending}),
\code{attempts}, \code{seconds}, \code{rank}, \code{host}, \code{warnings} and \code{message}.
}
\examples{
dir <- tempfile()
farm_by(iris, "Species", function(d) colMeans(d[1:2]), dir = dir, workers = 2)
farm_read(dir)
farm_values(dir)$setosa
table(farm_status(dir)$status)
unlink(dir, recursive = TRUE)
}
