\name{farm_lapply}
\alias{farm_lapply}
\title{Apply a function over a list, on a farm}
\description{
Like \code{\link{lapply}}, but each element is a task that one of several workers runs. Every task
has its own random stream, and an error, a timeout or a crash costs only that task.
}
\usage{
farm_lapply(X, FUN, ..., workers = NULL, threads = 1, pool = NULL, seed = NULL,
            timeout = NULL, memory = NULL, retries = 1, on_error = "warn",
            dir = NULL, fresh = FALSE, keep_results = FALSE,
            retry_failed = FALSE, export = NULL, packages = NULL,
            progress = interactive(), join = FALSE)
}
\arguments{
\item{X}{A vector or list, or anything that \code{as.list} takes.}
\item{FUN}{A function, or its name.}
\item{...}{Further arguments for \code{FUN}. They go to each worker once.}
\item{workers}{How many workers to start for this call. The default is the ranks of the scheduler's
  job that R runs in, or else the CPUs divided by \code{threads}.}
\item{threads}{Threads for each worker's BLAS, OpenMP and the like.}
\item{pool}{A pool from \code{\link{farm_start}}, in place of \code{workers} and \code{threads}.}
\item{seed}{A whole number, which with a task's identity fixes its random stream. The default is
  drawn from the session's generator, so \code{set.seed} makes the call reproducible. A resume
  uses the recorded seed.}
\item{timeout}{Seconds, or a \code{difftime}, after which a task is ended and has failed.}
\item{memory}{Bytes that a worker may hold; a task that needs more has failed.}
\item{retries}{How many more times to try a task that crashed its worker.}
\item{on_error}{\code{"warn"} runs all tasks and gives one warning. \code{"stop"} ends the call at
  the first failure, with that task's error.}
\item{dir}{A run directory. Results are recorded there as they come, and the same call resumes. A
  changed function, global, argument or seed is refused, and a new version of a package earns a
  warning. A changed element is run again.}
\item{fresh}{Discard the results in \code{dir} and start again.}
\item{keep_results}{Go on with the results in \code{dir} although something changed.}
\item{retry_failed}{Run the tasks that failed in \code{dir} again.}
\item{join}{Work beside the jobs that are running this call in \code{dir}, or else start it.}
\item{export}{Names of further variables for the workers' global environment.}
\item{packages}{Names of further packages to attach on the workers.}
\item{progress}{Whether to show progress on standard error.}
}
\details{
Workers get the variables that \code{FUN} uses, directly or through other functions, and the frames
that enclose it. They fetch any other variable from the session when a task first uses it. A process
that a task forks cannot fetch, and needs \code{export} for a name that the code computes.

Workers load the session's versions of packages, from the same libraries. They use its working folder,
time zone and order of text, and those of its options that change what ordinary code computes, that
the code names, or that start with the name of a package in use.

A connection, an external pointer or a compiled function among the variables is refused by name. Make
it in each worker, with the \code{init} argument of \code{\link{farm_start}}.

A task is identified by its position, so its draws do not depend on the number of workers. The
generator is L'Ecuyer-CMRG, which \code{set.seed} in a task seeds too. Call
\code{RNGkind("default")} before it for the numbers that plain R gives.

What tasks print is shown after the task's number. With \code{dir} it goes to \file{output.log} in
that folder instead, together with tracebacks. Failures and the tasks' own warnings are summed up in
one warning of class \code{rankfarm_warning}.

In a job from \code{rankfarm script} or \code{rankfarm submit}, a call stops shortly before the
job's time limit, and a non-interactive R then exits with status 75. An interactive one gets an
error of class \code{rankfarm_stopped}.
}
\value{
A list as long as \code{X}, with its names. A failed task's element is a condition of class
\code{rankfarm_failure} and \code{error}, and also of \code{rankfarm_error}, \code{rankfarm_timeout}
or \code{rankfarm_crash}. It keeps the classes and the fields of the task's own error, and has
the elements
\code{message}, \code{call}, \code{task}, \code{status}, \code{attempts} and \code{traceback}.
}
\seealso{\code{\link{farm_map}} for data frames, and \code{\link{farm_values}} to read \code{dir}.}
\examples{
size <- 100
means <- farm_lapply(c(low = 1, high = 10), function(mu) mean(rnorm(size, mu)),
                     workers = 2, seed = 42)
unlist(means)
}
