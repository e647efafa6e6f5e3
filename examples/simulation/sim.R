# How often do two 95% intervals for a mean cover it, when the data are skewed?
#
#   rankfarm run sim.R grid.csv --reps 1000 --seed 42 -o sim

task <- function(n, skew, resamples = 499) {
  shape <- 4 / skew^2 # a gamma with this skewness and a mean of 1
  x <- rgamma(n, shape, rate = shape)
  student <- t.test(x)$conf.int
  means <- colMeans(matrix(sample(x, n * resamples, replace = TRUE), n))
  bootstrap <- quantile(means, c(0.025, 0.975), names = FALSE)
  list(
    mean = mean(x),
    t_covers = student[1] <= 1 && 1 <= student[2],
    bootstrap_covers = bootstrap[1] <= 1 && 1 <= bootstrap[2]
  )
}
