\name{farm_first}
\alias{farm_first}
\title{Let one worker finish an expression before the others start it}
\description{
Every worker evaluates the expression, but one does so alone first. Use it for code that fills a
cache, such as \code{Rcpp::sourceCpp(cacheDir = )}, in which workers would otherwise race.
}
\usage{
farm_first(expr)
}
\arguments{
\item{expr}{An expression. It is evaluated where the call stands, so its assignments stay.}
}
\details{
It belongs in the \code{init} of \code{\link{farm_start}}, or at the top level of a script for
\code{rankfarm run}, which needs no \code{library} call for it. Outside a farm it simply evaluates
the expression.

If the first worker fails or dies, another takes its place, again alone. Each round of a loop has a
turn of its own. Within tasks, only a worker's first evaluation of each expression waits, and waiting
does not count against the task's time limit.

There is one first worker in the whole farm, not one on each host, so the cache should be in a folder
that the hosts share. Separate jobs do not wait for each other.
}
\value{
The expression's value, invisibly.
}
\examples{
cache <- tempfile()
farm_first({
  if (!file.exists(cache)) saveRDS(cumsum(1:10), cache)
  table <- readRDS(cache)
})
table
}
