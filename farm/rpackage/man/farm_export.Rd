\name{farm_export}
\alias{farm_export}
\title{Keep objects on a pool's workers}
\description{
Sends objects to the workers once. Later calls on the pool neither send nor read them again, and the
workers of one host share one copy of their large vectors.
}
\usage{
farm_export(pool, names, envir = parent.frame())
}
\arguments{
\item{pool}{What \code{\link{farm_start}} returned.}
\item{names}{The objects' names, as a character vector.}
\item{envir}{Where the session has them.}
}
\details{
Each object is a global variable in every later call, also on a worker that has crashed since. A call
that passes it as an argument uses the workers' copy too. What a task changes in it is gone by the
next call.

Calls never get an outdated value: if the session has changed or replaced the object, the next call
sends it again. If the session has removed it, the workers keep the last value. The pool holds on to
that value, so assign \code{NULL} to the variable, and not \code{rm} it, to have the next call free
the memory.

Functions, environments, data.tables and objects that hold one can change in place, so each call
reads them again to see whether they did. The one change that goes unnoticed is that of compiled code
which overwrites a plain vector in the session; call \code{farm_export} again after that.

With \code{dir}, a resume compares all exported objects, as it does other globals.
}
\value{
The pool, invisibly, once every worker has the objects.
}
\examples{
X <- matrix(runif(1e6), ncol = 100)
pool <- farm_start(2)
farm_export(pool, "X")
unlist(farm_lapply(1:4, function(j) mean(X[, j]), pool = pool))
farm_stop(pool)
}
