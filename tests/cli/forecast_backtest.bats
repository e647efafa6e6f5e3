#!/usr/bin/env bats
# Backtests, regressors and transformations.
# bats file_tags=any-mpi

load helpers
load forecast

# Writes sales.csv, where an offer adds 50, and plan.csv with three more days.
offers() {
    days 2024-01-01 63 | awk 'BEGIN { srand(1); print "day,offer,sold" }
        { offer = NR % 9 == 8; print $0 "," (offer ? "TRUE" : "FALSE") "," 20 + 50 * offer + rand() }' >all.csv
    head -n 61 all.csv >sales.csv
    sed '2,61d' all.csv | cut -d, -f1-2 >plan.csv
}

@test "an origin's forecast is that of the file cut there, and its scores are as defined" {
    only mdeaths >in.csv
    head -n -6 in.csv >cut.csv
    run -0 forecast in.csv --by series --model auto,naive --origins 3 --step 2 --horizon 4
    says "By MASE, auto is the best of those listed"
    forecast cut.csv --by series --model auto --horizon 4 -o cut
    forecast in.csv --by series --model auto --horizon 4 -o plain
    cmp plain/results.csv fc/results.csv
    [[ $(head -1 fc/backtest.csv) == series,origin,date,ahead,actual,mean,lo80,hi80,lo95,hi95,method,model ]]
    script <<'R'
all <- read.csv("fc/backtest.csv")
cut <- read.csv("cut/results.csv")
own <- all[all$method == "auto", ]
y <- as.numeric(mdeaths)
known <- rep(c(64, 66, 68), each = 4)
scale <- function(lag, power) sapply(known, function(n) mean(abs(diff(y[1:n], lag))^power))
scores <- function(f, miss = f - own$actual) {
  c(mean(200 * abs(miss) / (f + own$actual)), mean(abs(miss) / scale(12, 1)),
    sqrt(mean(miss^2 / scale(1, 2))), mean(miss))
}
covers <- function(lo, hi) 100 * mean(lo <= own$actual & own$actual <= hi)
stopifnot(
  own$actual == y[known + 1:4], all$mean[all$method == "naive"] == y[known],
  own[own$origin == "1979-06-01", names(cut)] == cut,
  all.equal(unlist(read.csv("fc/scores.csv")[1, -(1:2)], use.names = FALSE), c(
    scores(own$mean), scores(y[known + 1:4 - 12]), covers(own$lo80, own$hi80), covers(own$lo95, own$hi95)
  ))
)
R
    Rscript s.R
}

@test "a backtest of intermittent series leads with RMSSE, and a short series loses origins" {
    { echo s,day,n && days 2024-01-01 40 | awk '{ print "a," $0 "," (NR % 5 ? 0 : NR % 3) } NR > 33 { print "b," $0 ",0" }'; } >in.csv
    run -0 forecast in.csv --by s --model intermittent --origins 4 --horizon 5
    says "By RMSSE"
    grep -q '^b,.*room for only 2 of 4 origins' fc/status.csv
    run -2 forecast in.csv --by s --model intermittent --origins 5 --horizon 5
    says "--origins changed"
    forecast in.csv --by s --fresh
    [[ ! -e fc/backtest.csv && ! -e fc/scores.csv ]]
}

@test "future regressors come from a file or from last rows, and a missing one is named" {
    offers
    forecast sales.csv --xreg offer --future plan.csv --model auto
    [[ $(cells fc/results.csv 2 | xargs -n 1 | cut -c1 | xargs) == "2 7 2" ]]
    tail -n +2 plan.csv | sed 's/$/,/' | cat sales.csv - >rows.csv
    forecast rows.csv --xreg offer --model auto -o rows
    cmp fc/results.csv rows/results.csv
    run -1 forecast rows.csv --xreg offer --horizon 4 --fresh
    says "the regressor offer has no value at 2024-03-04"

    sed -i s/TRUE/FALSE/ plan.csv
    forecast sales.csv --xreg offer --future plan.csv --model auto -o rows
    [[ $(cells rows/results.csv 2 | xargs -n 1 | cut -c1 | xargs) == "2 2 2" ]]
}

@test "a date twice in --future counts once, or is refused if its rows differ and it is needed" {
    offers
    forecast sales.csv --xreg offer --future plan.csv -o once
    printf '%s\n' 2024-03-02,TRUE 2024-01-05,{TRUE,FALSE} >>plan.csv
    forecast sales.csv --xreg offer --future plan.csv
    cmp once/results.csv fc/results.csv
    echo 2024-03-02,FALSE >>plan.csv
    run -2 forecast sales.csv --xreg offer --future plan.csv
    says "plan.csv has rows for 2024-03-02 that differ"
}

@test "--xreg, --lambda and --min give the forecast package's numbers, compiled or not" {
    offers
    for model in arima auto.arima; do
        forecast sales.csv --xreg offer --future plan.csv --lambda 0.5 --min 20.4 --model $model -o $model
    done
    script <<'R'
d <- read.csv("all.csv")
x <- cbind(offer = as.numeric(d$offer))
fit <- forecast::auto.arima(ts(d$sold[1:60], frequency = 7), xreg = x[1:60, ], lambda = 0.5)
right <- unlist(as.data.frame(forecast::forecast(fit, xreg = x[61:63, ])))
stopifnot(any(right < 20.4))
for (file in c("arima/results.csv", "auto.arima/results.csv")) {
  stopifnot(abs(unlist(read.csv(file)[2:6]) / pmax(right, 20.4) - 1) < 1e-3)
}
R
    Rscript s.R
}

@test "flags that do not go together are refused" {
    offers
    refuses() {
        run -2 forecast sales.csv "${@:2}"
        says "$1"
    }
    refuses "several models need --origins" --model auto,naive
    refuses "do not go together" --origins 2 --holdout 2
    refuses "--future needs --xreg" --future plan.csv
    refuses "cannot use --xreg" --model theta --xreg offer
    refuses "--frequency takes whole numbers" --frequency 24,x
    refuses "--lambda takes auto or a number" --lambda log
    [[ ! -e fc ]]
}

@test "the summary speaks of scores only if some series has finished" {
    only mdeaths >in.csv
    printf '%s\n' y 1 Inf 3 4 >bad.csv
    echo 'Sys.sleep(100)' >.Rprofile
    for flag in --holdout --origins; do
        run -0 forecast in.csv --model naive --fresh $flag 2
        says scores.csv
        run -1 forecast bad.csv --model naive --fresh $flag 2
        [[ $output != *scores.csv* ]]
        run -75 forecast in.csv --model ets --fresh $flag 2 --walltime 1s
        [[ $output != *scores.csv* ]]
    done
}
