\name{farm_workers}
\alias{farm_workers}
\title{The default number of workers}
\description{
How many ranks a pool, a cluster or a plan starts if you name no number: those of the scheduler's
job that R runs in, or else the CPUs divided by \code{threads}. Above 128 ranks, one of them only
manages the others.
}
\usage{
farm_workers(threads = 1)
}
\arguments{
\item{threads}{Threads for each worker.}
}
\value{
An integer.
}
\examples{
farm_workers()
}
