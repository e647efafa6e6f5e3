\name{farm_start}
\alias{farm_start}
\alias{farm_stop}
\alias{print.rankfarm_pool}
\title{Start and stop a warm pool of workers}
\description{
A pool keeps its workers, and the packages that they have loaded, from one call to the next.
}
\usage{
farm_start(workers = NULL, threads = 1, init = NULL)

farm_stop(pool)
}
\arguments{
\item{workers}{How many workers. The default is the ranks of the scheduler's job that R runs in, or
  else the CPUs divided by \code{threads}.}
\item{threads}{Threads for each worker's BLAS, OpenMP and the like.}
\item{init}{A function without arguments, or code in braces, that each worker runs once, and again
  after a crash. Every call starts from the variables, attached packages and options that it leaves.
  A variable that a call takes from the session hides one of the same name, unless it cannot be sent,
  as a connection or a compiled function cannot. See also \code{\link{farm_first}} and
  \code{\link{farm_export}}.}
\item{pool}{What \code{farm_start} returned.}
}
\details{
A call does not see the globals, attached packages, options or working folder of an earlier one.
Workers keep the environment variables that the session had when the pool started.

Ctrl-C ends the running tasks and leaves the pool usable. A pool ends with \code{farm_stop}, when it
is garbage collected, or with its session, even a killed one. It has no address: only the process
that started it can use it, and a fork or a saved copy cannot.

Start R itself without \code{mpirun} or \code{srun}, as the pool starts its own ranks. In a
scheduler's job, R must run on the job's first host, as a batch script does.
}
\value{
\code{farm_start} returns a pool, whose element \code{workers} is their number. \code{farm_stop}
returns \code{NULL}, invisibly, once the workers have ended. Stopping a pool again does nothing.
}
\examples{
pool <- farm_start(2)
pool
unlist(farm_lapply(1:4, sqrt, pool = pool))
farm_stop(pool)
}
