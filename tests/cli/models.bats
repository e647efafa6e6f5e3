#!/usr/bin/env bats
# The compiled models against the forecast package, through the command.
# bats file_tags=any-mpi

load helpers
load pages

@test "the page on the models runs" {
    blocks docs/models.md sh | sed '/^make /d' >page.sh
    ln -s "$ROOT/examples" examples
    bash -e page.sh
    grep -q 'ETS(.*ARIMA(.*Theta' out/models/results.csv
}

@test "arima with regressors and a chosen lambda forecasts as auto.arima does" {
    script <<'R'
belts <- window(Seatbelts, start = 1979)
x <- belts[, c("PetrolPrice", "law")]
y <- window(belts[, "front"], end = c(1984, 6))
dates <- seq(as.Date("1979-01-01"), by = "month", length.out = nrow(x))
write.csv(data.frame(dates, y = c(y, rep(NA, 6)), x), "in.csv", row.names = FALSE, na = "")
for (lambda in list(0, "auto")) {
  stopifnot(system(paste(
    "rankfarm forecast in.csv -j 1 --fresh -o fc --value y --xreg PetrolPrice,law --horizon 6",
    "--lambda", lambda
  )) == 0)
  f <- forecast::forecast(forecast::auto.arima(y, xreg = x[1:66, ], lambda = lambda), xreg = x[67:72, ])
  got <- read.csv("fc/results.csv")
  stopifnot(got$model == f$method, abs(unlist(got[2:6]) / unlist(as.data.frame(f)) - 1) < 1e-3)
}
R
    Rscript s.R
}

@test "arima differences a series with empty values at its end as auto.arima does" {
    script <<'R'
set.seed(1)
all <- replicate(6, ts(c(100 + cumsum(rnorm(32)), rep(NA, 16)), frequency = 4), simplify = FALSE)
for (y in c(all, list(ts(c(UKgas[1:32], rep(NA, 16)), frequency = 4)))) {
  stopifnot(rankfarm::auto_arima(y)$arma[6:7] == forecast::auto.arima(y)$arma[6:7])
}
R
    Rscript s.R
}

@test "a long series whose gaps arima fills for speed gets one warning" {
    seq 2000 | awk 'BEGIN { print "s,y" } {
        y = 100 + 10 * sin($1 * 3.14159265 / 6) + $1 * $1 * 7919 % 10007 / 2000
        print "whole," y; print "gappy," ($1 == 1800 ? "" : y)
    }' >in.csv
    for flags in "--origins 2 --horizon 3" "--model auto --horizon 450"; do
        # shellcheck disable=SC2086 # words
        run -0 rankfarm forecast in.csv --by s --frequency 12 -j 1 --fresh -o fc $flags
        says "for speed"
        [[ $(grep ^gappy fc/status.csv | grep -o "for speed" | wc -l) == 1 ]]
        grep -q '^whole,.*,0,$' fc/status.csv
    done
}
