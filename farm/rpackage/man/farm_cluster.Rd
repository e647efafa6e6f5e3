\name{farm_cluster}
\alias{farm_cluster}
\alias{print.rankfarm_cluster}
\alias{print.rankfarm_node}
\title{A cluster for the parallel package}
\description{
Starts a cluster that \code{\link[parallel]{parLapply}} and its relatives accept, and so do boot,
pbapply and doParallel. In a scheduler's job its nodes are the job's ranks, on all of its hosts.
}
\usage{
farm_cluster(workers = NULL, threads = 1, outfile = nullfile())
}
\arguments{
\item{workers}{How many nodes. The default is \code{\link{farm_workers}(threads)}.}
\item{threads}{Threads for each node's BLAS, OpenMP and the like.}
\item{outfile}{A file to which the session appends what nodes print, or \code{""} for the console.
  By default it is discarded.}
}
\details{
As in a socket cluster, each node is an R of its own that keeps its variables, random generator and
options from call to call. Nothing is sent for you: use \code{\link[parallel]{clusterExport}}, and
\code{\link[parallel]{clusterSetRNGStream}} for reproducible draws. Nodes start with the session's
library paths and working folder.

If a node crashes, the call ends with an error that names the node and the signal. A new R, without
the old one's variables, takes its place. Ctrl-C interrupts the nodes' work, and they keep their
variables. A node that is still at that work five seconds into the next call is replaced, with a
warning.

The cluster ends with \code{\link[parallel]{stopCluster}}, when it is garbage collected, or with its
session. From R 4.5 on, \code{makeCluster(8, type = "RANKFARM")} works too, once this package is
loaded. It takes \code{threads} and \code{outfile}, and ignores the options for sockets.
}
\value{
An object of the classes \code{rankfarm_cluster} and \code{cluster}.
}
\examples{
library(parallel)
cl <- farm_cluster(2)
power <- 2
clusterExport(cl, "power", environment())
parSapply(cl, 1:4, function(x) x^power)
stopCluster(cl)
}
