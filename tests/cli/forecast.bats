#!/usr/bin/env bats

load helpers
load forecast

@test "forecasts and scores are the forecast package's, with a gap where a row is missing" {
    only USAccDeaths | grep -v 1975-03-01 >in.csv
    forecast in.csv --by series --order date --value value --holdout 14 --level 99.5,50
    forecast in.csv --by series --holdout 14 --level 50 --level 99.5 --model auto.arima -o r
    [ "$(head -1 fc/results.csv)" = series,date,mean,lo50,hi50,lo99.5,hi99.5,model ]
    script <<'R'
y <- replace(USAccDeaths, 27, NA)
past <- head(y, -14)
actual <- tail(as.numeric(y), 14)
past <- ts(past, frequency = 12)
f <- forecast::forecast(forecast::auto.arima(past), 14, level = c(50, 99.5))
score <- function(x) {
  miss <- abs(actual - x)
  c(mean(200 * miss / (actual + x)), mean(miss) / mean(abs(diff(past, 12)), na.rm = TRUE))
}
for (run in c("fc", "r")) {
  got <- read.csv(file.path(run, "results.csv"))
  stopifnot(
    got$date == format(seq(as.Date("1977-11-01"), by = "month", length.out = 14)),
    got$model == f$method,
    abs(unlist(got[3:7]) / as.numeric(unlist(as.data.frame(f))) - 1) < 1e-3,
    abs(unlist(read.csv(file.path(run, "scores.csv"))[-1]) /
      c(score(as.numeric(f$mean)), score(rep_len(tail(past, 12), 14))) - 1) < 1e-2
  )
}
R
    Rscript s.R
    grep -q 'between 1975-02-01 and 1975-04-01' fc/status.csv
    grep -q 'between 1975-02-01 and 1975-04-01' r/status.csv
}

# bats test_tags=sanitize
@test "a missing row and an empty value give the same forecast, on any number of ranks" {
    only mdeaths fdeaths | grep -v 1976-07-01 >rows.csv
    only mdeaths fdeaths | sed 's/1976-07-01,.*/1976-07-01,/' >cells.csv
    forecast rows.csv --by series
    forecast cells.csv --by series -j 2 -o two
    cmp fc/results.csv two/results.csv
    [ "$(wc -l <fc/results.csv)" = 49 ]
}

@test "ets forecasts from the last date, past gaps" {
    { echo year,n; seq 2001 2020 | awk '{ print $1 "," ($1 == 2015 || $1 == 2020 ? "" : $1 * 2) }'; } >in.csv
    forecast in.csv --order year --model ets --horizon 2
    [ "$(cells fc/results.csv 1)" = "2021 2022" ]
    [ "$(cells fc/results.csv 2 | xargs printf '%.1f ')" = "4042.0 4044.0 " ]
    grep -q 'ETS(' fc/results.csv
}

@test "without the forecast package, --model says how to get it" {
    only mdeaths >in.csv
    echo '.libPaths(character(), include.site = FALSE)' >.Rprofile
    run -2 forecast in.csv --model ets
    says "--model ets needs R's forecast package"
}

@test "short and constant series continue the file's month ends" {
    cat >in.csv <<'CSV'
shop,day,sold,remark
flat,2023-08-31,5,1
flat,2023-09-30,5,2
flat,2023-10-31,,3
flat,2023-12-31,5,4
flat,2023-11-30,5,5
one,2023-12-31,7,6
two,2023-06-30,1,7
two,2023-09-30,3,01/02/2024
CSV
    forecast in.csv --by shop --value sold --horizon 2
    [ "$(cells fc/results.csv 2)" = "2024-01-31 2024-02-29 2024-01-31 2024-02-29 2023-10-31 2023-11-30" ]
    [ "$(cells fc/results.csv 3 | xargs printf '%.2f ')" = "5.00 5.00 7.00 7.00 2.00 2.00 " ]
    grep -q '^one,.*only one value' fc/status.csv
}

@test "bad dates fail only their series, and are named" {
    {
        only mdeaths
        only mdeaths | tail -n +2 | sed 's/^mdeaths/twice/; /1975-0[23]-01/p'
        only mdeaths | tail -n +2 | sed 's/^mdeaths/odd/; s/1975-02-01/1975-02-11/'
        only mdeaths | tail -n +2 | sed 's/^mdeaths/typo/; s/1975-02-01/2975-02-01/'
        printf '%s\n' undated,,4 empty,1975-01-01, endless,1975-01-01,Inf
    } >in.csv
    run -1 forecast in.csv --by series
    says "duplicate date: 1975-02-01, 1975-03-01"
    says "irregular date: 1975-02-11; the others are monthly"
    run cat fc/status.csv
    says "between 1979-12-01 and 2975-02-01"
    says "the row with the value 4 has no date"
    says "every value is missing"
    says "infinite at date 1975-01-01"
    [ "$(tally fc ok)" = 1 ]
}

@test "hourly times need their offsets where the clocks go back" {
    printf '%s\n' at,load 2024-10-27T0{0,1,2}:00+02:00,4 2024-10-27T0{2,3}:00+01:00,4 >in.csv
    forecast in.csv --horizon 1
    [ "$(cells fc/results.csv 1)" = "2024-10-27 03:00:00Z" ]
    sed -i 's/+0.:00//' in.csv
    run -1 forecast in.csv --horizon 1
    says "duplicate at: 2024-10-27 02:00:00"
}

@test "a resume fits only the series that changed, and refuses other settings" {
    only mdeaths fdeaths >in.csv
    forecast in.csv --by series --horizon 1
    echo mdeaths,1980-01-01,1900 >>in.csv
    run -0 forecast in.csv --by series --order date --value value --horizon 1
    says "1 of 2 tasks to run"
    [ "$(cells fc/results.csv 2)" = "1980-01-01 1980-02-01" ]
    run -0 rankfarm status fc
    says "2 ok"
    run -0 rankfarm replay fc mdeaths
    says "$(tail -1 fc/results.csv | cut -d, -f2-)"
    run -2 forecast in.csv --by series --horizon 1 --level 90 --frequency 4
    says "--level changed"
    says "--frequency changed"
}

@test "a short series is fitted again when the rest of the file changes its calendar" {
    printf '%s\n' s,d,v new,2024-01-01,1 old,2023-0{1,2,3,4}-01,1 >in.csv
    forecast in.csv --by s --horizon 1
    [ "$(cells fc/results.csv 2)" = "2024-02-01 2023-05-01" ]
    printf '%s\n' s,d,v new,2024-01-01,1 old,2023-{01,04,07,10}-01,1 >in.csv
    forecast in.csv --by s --horizon 1
    [ "$(cells fc/results.csv 2)" = "2024-04-01 2024-01-01" ]
}

@test "a column of values alone is one series, in the file's order" {
    numbers 20 >in.csv
    forecast in.csv
    [ "$(cells fc/results.csv 1)" = "$(seq -s ' ' 10)" ]
    [ "$(cells fc/results.csv 2 | xargs printf '%.0f ')" = "$(seq -s ' ' 21 30) " ]
    run -1 forecast in.csv --holdout 20 --fresh
    says "--holdout 20 leaves nothing to fit"
}

@test "columns and flags that cannot be forecast are refused" {
    printf '%s\n' month,a,b,c 202311,1,x,1 202312,2,y,2 202401,3,5,3 >in.csv
    run -2 forecast in.csv --order month
    says "say with --value which column to forecast: a, b, c"
    run -2 forecast in.csv --value b
    says 'in.csv line 2: "x" in column b is not a number'
    run -2 forecast in.csv --value a --order month
    says "--date-format %Y%m"
    forecast in.csv --value a --order month --date-format %Y%m --horizon 1
    [ "$(cells fc/results.csv 1)" = 2024-02-01 ]
    run -2 forecast in.csv --value a --level 0.95
    says "--level takes percentages"
    printf '%s\n' share 5% 5% >in.csv
    run -2 forecast in.csv --fresh
    says "--types 'share=double'"
    forecast in.csv --types share=double --horizon 1 --fresh
    [ "$(cells fc/results.csv 2)" = 0.05 ]
}
