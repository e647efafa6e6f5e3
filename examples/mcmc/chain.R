# A Metropolis sampler for a logistic regression: does a car's weight tell its kind of gearbox?
# Each row of chains.csv is a chain. It saves its state now and then, so it can outlast a job.

weight <- mtcars$wt - mean(mtcars$wt)
side <- 2 * mtcars$am - 1

log_posterior <- function(beta) {
  sum(plogis(side * (beta[[1]] + beta[[2]] * weight), log.p = TRUE), dnorm(beta, 0, 10, log = TRUE))
}

advance <- function(beta, steps) {
  now <- log_posterior(beta)
  for (step in seq_len(steps)) {
    proposal <- beta + rnorm(2, sd = c(0.8, 1.8))
    proposed <- log_posterior(proposal)
    if (log(runif(1)) < proposed - now) {
      beta <- proposal
      now <- proposed
    }
  }
  beta
}

task <- function(start, draws = 500, thin = 20, pause = 0.01) {
  state <- farm_restore(list(beta = advance(c(0, start), 500), slopes = numeric()))
  while (length(state$slopes) < draws) {
    Sys.sleep(pause) # stands in for a costly model, so that the example is as long on any machine
    state$beta <- advance(state$beta, thin)
    state$slopes <- c(state$slopes, state$beta[[2]])
    if (length(state$slopes) %% 10 == 0) farm_checkpoint(state)
    farm_progress(length(state$slopes), draws)
  }
  c(mean = mean(state$slopes), sd = sd(state$slopes))
}
