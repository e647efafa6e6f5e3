\name{farm_map}
\alias{farm_map}
\alias{farm_by}
\title{Run a function for each row or group of a data frame}
\description{
\code{farm_map} calls \code{FUN} once for each row, and \code{farm_by} once for each group of rows.
With the same table and seed, tasks draw the same random numbers as under \code{rankfarm run}.
}
\usage{
farm_map(X, FUN, ..., reps = NULL, key = NULL, workers = NULL, threads = 1,
         pool = NULL, seed = NULL, timeout = NULL, memory = NULL, retries = 1,
         on_error = "warn", dir = NULL, fresh = FALSE, keep_results = FALSE,
         retry_failed = FALSE, export = NULL, packages = NULL,
         progress = interactive(), join = FALSE, seed_by = NULL, rerun = NULL,
         failures = "omit")

farm_by(X, by, FUN, ..., order = NULL, reps = NULL, workers = NULL, threads = 1,
        pool = NULL, seed = NULL, timeout = NULL, memory = NULL, retries = 1,
        on_error = "warn", dir = NULL, fresh = FALSE, keep_results = FALSE,
        retry_failed = FALSE, export = NULL, packages = NULL,
        progress = interactive(), join = FALSE, seed_by = NULL, rerun = NULL,
        failures = "omit")
}
\arguments{
\item{X}{A data frame.}
\item{FUN}{A function, or its name. \code{farm_map} passes a row's columns by name to the arguments
  that it has, or all of them if it has \code{...}. \code{farm_by} passes the group's data frame
  first. An argument \code{rep} gets the repetition's number.}
\item{...}{Named values for further arguments of \code{FUN}.}
\item{reps}{Run each task this many times, each with its own random stream.}
\item{key}{Names of the columns that identify a row and name its task. The default is all its cells.}
\item{by}{Names of the columns whose values make a group. \code{NA} is a value like any other.}
\item{order}{Names of the columns that each group is sorted by. Ties keep their order, with a
  warning.}
\item{seed_by}{Names of columns. Tasks that agree in them draw the same random numbers in each
  repetition, so that methods can be compared on the same data. For \code{farm_by} they must be
  among \code{by}.}
\item{rerun}{With \code{dir}, run the tasks that match again, as in \code{list(method = "lasso")}.
  A task must match in every column named, and any of a column's values will do. After a fix to
  the code, add \code{keep_results = TRUE}.}
\item{failures}{\code{"rows"} gives each failed task a row, and every row the columns
  \code{status}, \code{message} (the failure, or else the first warning) and \code{warnings} (their
  number). With \code{"omit"} a failed task has no row.}
\item{workers, threads, pool, seed, timeout, memory, retries, on_error}{See
  \code{\link{farm_lapply}}.}
\item{dir, fresh, keep_results, retry_failed, export, packages, progress, join}{See
  \code{\link{farm_lapply}}.}
}
\details{
A task's random stream comes from the seed, its identity and its repetition, and not from its place.
So adding, removing or sorting rows leaves other tasks' results as they were, and with \code{dir}
only new or changed tasks are run.

Groups are formed by exact value. A group's stream comes from its values as \code{write.csv} spells
them, so two groups that are spelled alike, such as \code{0.3} and \code{0.1 + 0.2} or \code{NA} and
\code{"NA"}, draw the same numbers.

If \code{FUN} has an argument named \code{join}, \code{seed_by}, \code{rerun} or \code{failures}, a
value of that name is passed to \code{FUN}.
}
\value{
A data frame in the order of the tasks: the input columns (for \code{farm_by}, those in \code{by}),
\code{rep} if tasks are repeated, and then what each task returned. Columns keep their classes.

An unnamed scalar is the column \code{value}. A named vector or list is one row. A longer unnamed
vector gives rows of \code{index} and \code{value}. A data frame or matrix gives its rows, and
\code{NULL} none. Anything else, such as a fitted model, comes back in a list column: \code{value}, or
its own name within a named list or a data frame. A returned name that is taken gets the suffix \code{.result}.

If tasks failed, the attribute \code{failures} is a data frame of their
\code{task}, \code{rep}, \code{status}, \code{attempts} and \code{message}.
}
\examples{
pool <- farm_start(2)

grid <- expand.grid(n = c(10, 40), effect = c(0, 0.5))
trial <- function(n, effect) c(p = t.test(rnorm(n, effect))$p.value)
trials <- farm_map(grid, trial, reps = 50, seed = 1, pool = pool)
aggregate(cbind(power = p < 0.05) ~ n + effect, trials, mean)

farm_by(ChickWeight, "Diet", function(chicks) coef(lm(weight ~ Time, chicks)), pool = pool)

farm_stop(pool)
}
