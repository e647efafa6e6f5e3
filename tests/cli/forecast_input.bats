#!/usr/bin/env bats
# Series as they come: transactions, wide files, mixed periods and calendars.
# bats file_tags=any-mpi

load helpers
load forecast

@test "transactions become totals, without the unfinished last period" {
    { echo day,shop,paid && days 2024-01-01 70 | sed 's/.*/&,a,1\n&,a,2/' && echo 2024-01-09,b,5; } >in.csv
    run -1 repeats in.csv --by shop
    says "--every PERIOD"
    run -0 repeats in.csv --by shop --every month
    says "the unfinished month from 2024-03-01 is left out"
    [[ $(cells fc/results.csv 2-3) == "2024-03-01,87 2024-02-01,5" ]]
    repeats in.csv --by shop --every month --missing zero
    [[ $(cells fc/results.csv 2-3) == "2024-03-01,87 2024-03-01,0" ]]
    for rule in sum=21 mean=1.5 count=14 last=2; do
        repeats in.csv --by shop --every week --aggregate "${rule%=*}"
        grep -q "^a,2024-03-11,${rule#*=}," fc/results.csv
    done
    run -2 repeats in.csv --by shop --every hour
    says "needs times of day"
}

@test "a first period that is cut short, and a series with only an unfinished one, get a note" {
    { echo day,shop,paid && days 2024-01-20 50 | sed 's/$/,old,1/' && echo 2024-03-05,new,5; } >in.csv
    run -1 repeats in.csv --by shop --every month
    says "starts at 2024-01-20, so the total of its first month may be too low"
    says "1 series began only in the unfinished month"
    [[ $(cells fc/results.csv 1-3) == old,2024-03-01,29 ]]
    printf '%s\n' day,paid 2023-{01-31,02-28,03-31,04-30,05-31,06-30,07-31,08-31,09-30},1 >in.csv
    run -0 repeats in.csv --every quarter
    [[ $output != *"starts at"* ]]
    sed -i 2d in.csv
    run -0 repeats in.csv --every quarter
    says "starts at 2023-02-28"
}

@test "--missing zero gives the forecast of a file with the zeros written out" {
    printf '%s\n' part,month,sold all,2023-{01..12}-01,3 few,2023-{01,04,07}-01,2 >sparse.csv
    { cat sparse.csv && printf '%s\n' few,2023-{02,03,05,06,08,09,10,11,12}-01,0; } >whole.csv
    forecast whole.csv --by part --model auto -o whole
    forecast sparse.csv --by part --model auto --missing zero
    cmp whole/results.csv fc/results.csv
    run -0 repeats sparse.csv --by part
    says "--missing zero"
    [[ $(cells fc/results.csv 2) == "2024-01-01 2023-08-01" ]]
}

@test "a wide file gives the forecast of its long form, and is refused without --wide" {
    printf '%s\n' '"Source","Made up",' '' '"Name","Code","2016","2017","2018","2019","2020",' \
        '"Aland","AA","1","","4","3","",' '"Empty","EE","","","","","",' '"Bland","BB","","5","7","6","9",' >wide.csv
    printf '%s\n' Name,Code,period,value Aland,AA,{2016\,1,2017\,,2018\,4,2019\,3} \
        Bland,BB,{2017\,5,2018\,7,2019\,6,2020\,9} >long.csv
    forecast long.csv --by Name,Code --order period --model theta -o long
    run -0 forecast wide.csv --wide --model theta
    says "1 row has no value and is left out (line 5)"
    cmp long/results.csv fc/results.csv
    run -2 repeats wide.csv --by Name
    says "say --wide"
    run -2 repeats wide.csv --by Name --value 2019
    says "say --wide"
    run -0 repeats wide.csv --value 2019
    says "warning: wide.csv seems to have periods across its columns"
    sed -i 's/"7"/"x"/' wide.csv
    run -2 repeats wide.csv --wide
    says 'line 6: "x" in column 2018 is not a number'
    printf '%s\n' id,01/02/2024,01/03/2024,01/04/2024 a,1,2,3 >wide.csv
    run -2 repeats wide.csv --wide
    says 'line 1: "01/02/2024"'
}

@test "wide columns may be numbered or dated, and numbered rows may differ in length" {
    printf '%s\n' V1,V2,V3,V4,V5 H1,1,2,3,4 H2,5,6,, H3,7,8,9 >in.csv
    repeats in.csv --wide
    [[ $(cells fc/results.csv 1-3) == "H1,5,4 H2,3,6 H3,4,9" ]]
    printf '%s\n' 'sku;Mar 2024;Feb 2024;Jan 2024;Total' '7;1,5;2;3;6,5' >in.csv
    run -0 repeats in.csv --wide --order month
    says "column Total is left out"
    [[ $(cut -d, -f1-3 fc/results.csv | xargs) == "sku,month,mean 7,2024-04-01,1.5" ]]
    printf '%s\n' id,sold_1,sold_2,cost_1,cost_2 a,1,2,3,4 >in.csv
    run -2 repeats in.csv --wide
    says "two sets of periods"
}

@test "wide columns that would be read in part, or out of order, are refused" {
    for names in X11.1.20,X12.1.20,X1.1.21=%m.%d.%y X2020.11,X2020.12,X2021.1=%Y.%m n_2020_11,n_2020_12,n_2021_1=n_%Y_%m; do
        printf '%s\n' "id,${names%=*}" a,1,2,3 >in.csv
        run -2 repeats in.csv --wide
        says "dates of an unknown form; say --date-format"
        repeats in.csv --wide --date-format "${names#*=}"
        [[ $(cells fc/results.csv 2-3) == 2021-02-01,3 ]]
    done
    printf '%s\n' id,W51,W52,W1,W2 a,1,2,3,4 >in.csv
    run -2 repeats in.csv --wide
    says "start again from column W52 to W1"
    printf '%s\n' id,d_1,d_10,d_2,d_3 a,1,10,2,3 >in.csv
    repeats in.csv --wide
    [[ $(cells fc/results.csv 2-3) == 11,10 ]]
}

@test "a series is read at the finest period at which it has values, below any facts" {
    printf '%s\n' Title,Yearly,Monthly Unit,Index,Index 'Next release,1 May 2024,' Notes \
        2022,10,20 2023,11,21 '2023 Q4,,22' '2023 NOV,,23' '2023 DEC,,24' >in.csv
    run -0 repeats in.csv --value Monthly
    says "lines 2 to 4 hold facts"
    says "leaves out 3 rows"
    [[ $(cells fc/results.csv 1-2) == 2024-01-01,24 ]]
    repeats in.csv --value Yearly --horizon 2
    [[ $(cells fc/results.csv 1-2) == "2024-01-01,11 2025-01-01,11" ]]
    printf '%s\n' s,t,v a,2023,9 a,2023Q{1..4},1 b,2023Q1,9 b,2023M0{1..4},2 >in.csv
    repeats in.csv --by s
    [[ $(cells fc/results.csv 2-3) == "2024-01-01,1 2023-05-01,2" ]]
    { echo day,v && echo soon,1 && days 2024-01-01 20 | sed 's/$/,1/'; } >in.csv
    run -2 repeats in.csv
    says 'line 2: "soon"'
}

@test "hours and days that never occur are not forecast" {
    days 2024-01-01 28 | awk 'BEGIN { print "at,n" } NR % 7 { for (h = 9; h < 17; h++) printf "%s %02d:00,%d\n", $0, h, h }' >in.csv
    forecast in.csv --model snaive --horizon 9
    [[ $(sed -n '2p;9,10p' fc/results.csv | cut -d, -f1-2 | xargs) == \
        "2024-01-29 09:00:00,9 2024-01-29 16:00:00,16 2024-01-30 09:00:00,9" ]]
}

@test "steps by the local clock survive daylight saving, also in the future with --tz" {
    printf '%s\n' at,y 2023-10-{20..28}T{06,18}:00+02:00,1 >in.csv
    repeats in.csv --tz Europe/Paris
    [[ $(cells fc/results.csv 1) == "2023-10-29 06:00:00+01:00" ]]
    printf '%s\n' 2023-10-{29,30}T{06,18}:00+01:00,1 >>in.csv
    repeats in.csv
    [[ $(cells fc/results.csv 1) == "2023-10-31 05:00:00Z" ]]
    printf '%s\n' at,y "2023-10-29 0"{0,1,2,2,3}:00,1 >in.csv
    repeats in.csv --tz Europe/Paris
    [[ $(cells fc/results.csv 1) == "2023-10-29 04:00:00+01:00" ]]
    run -2 repeats in.csv --tz Europe/Parys
    says "no time zone"
}

@test "local midnights that were written in UTC stay midnights with --tz" {
    printf '%s\n' at,y 2023-{08-31T22,09-30T22,10-31T23,11-30T23,12-31T23}:00Z,1 2024-{01-31,02-29}T23:00Z,1 >in.csv
    repeats in.csv --tz Europe/Berlin
    [[ $(cells fc/results.csv 1) == "2024-04-01 00:00:00+02:00" ]]
    sed -i s/T22/T23/ in.csv
    repeats in.csv --tz Europe/Berlin
    [[ $(cells fc/results.csv 1) == "2024-04-01 01:00:00+02:00" ]]
}

@test "a daily peak stays at its hour of the clock if times have no zone, and else at its hour of UTC" {
    days 2023-10-20 9 | awk 'BEGIN { print "at,y" } { for (h = 0; h < 24; h++) printf "%s %02d:00,%d\n", $0, h, h == 8 }' >in.csv
    printf '%s\n' "2023-10-29 0"{0,1,2,2,3}:00,0 >>in.csv
    forecast in.csv --model snaive --horizon 6 --tz Europe/Paris
    grep -q '^2023-10-29 07:00:00+01:00,1,' fc/results.csv
    forecast in.csv --model snaive --horizon 6 --aggregate mean --fresh
    grep -q '^2023-10-29 08:00:00,1,' fc/results.csv
}

@test "numbered weeks continue past week 53" {
    printf '%s\n' week,n 2020{50..53},1 202101,2 >in.csv
    run -2 repeats in.csv --order week
    says "%G%V"
    repeats in.csv --order week --date-format %G%V
    [[ $(cells fc/results.csv 1-2) == 2021-01-11,2 ]]
    run -1 grep 'no row' fc/status.csv
}

@test "months and quarters after a decimal point are not taken for fractions of a year" {
    printf '%s\n' t,n 2022.{09..12},1 2023.{01..12},2 >in.csv
    run -2 repeats in.csv --order t
    says "say --date-format %Y.%m"
    repeats in.csv --order t --date-format %Y.%m
    [[ $(cells fc/results.csv 1-2) == 2024-01-01,2 ]]
    printf '%s\n' t,n {2022,2023}.{1..4},1 >in.csv
    run -2 repeats in.csv --order t
    says "write quarters like"
    printf '%s\n' t,n {2020..2023}.5,1 >in.csv
    repeats in.csv --order t
    [[ $(cells fc/results.csv 1) == 2024.5 ]]
    rm -r fc
    printf '%s\n' t,n {2020..2023}.1,1 >in.csv
    repeats in.csv --order t
    [[ $(cells fc/results.csv 1) == 2024.1 ]]
}

@test "doubtful forecasts get a warning each, and are counted" {
    {
        only mdeaths
        only mdeaths | sed -n '2,30s/^mdeaths/closed/p'
        printf '%s\n' new,1979-1{1,2}-01,5
        only mdeaths | tail -n 12 | awk -F, '{ print "falling," $2 "," 120 - 10 * NR }'
    } >in.csv
    run -0 forecast in.csv --by series --horizon 60
    says "3 doubtful forecasts"
    grep -q '^closed,.*the series ended at 1976-05-01' fc/status.csv
    grep -q '^new,.*only 2 values' fc/status.csv
    grep -q '^falling,.*far outside' fc/status.csv
    grep -q '^mdeaths,.*,0,$' fc/status.csv
}
