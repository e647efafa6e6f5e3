#!/usr/bin/env bats
# What R values become in results.csv.
# bats file_tags=any-mpi

load helpers

# returns EXPRESSION...: runs one task for each R expression.
returns() {
    printf '%s\n' "$@" >values.txt
    echo 'code <- readLines("values.txt"); task <- function(i) eval(str2lang(code[i]))' >task.R
    numbers $# >tasks.csv
    run -0 rankfarm run task.R tasks.csv -o out -j 1 --seed 1
}

results_are() {
    diff -u - out/results.csv
}

@test "vectors, lists and time series" {
    returns '1.5' 'c(10L, NA)' 'c(a = 1, 2)' 'list(a = "x", b = NULL, c = c(p = 1, q = 2), d = 1:2)' \
        'NULL' 'numeric()' 'ts(7, start = 2020)' 'c(NaN, -Inf)' 'I(TRUE)' '1 - 2i'
    results_are <<'END'
i,value,index,a,V2,b,c.p,c.q,d.1,d.2
1,1.5,,,,,,,,
2,10,1,,,,,,,
2,,2,,,,,,,
3,,,1,2,,,,,
4,,,x,,,1,2,1,2
7,7,1,,,,,,,
8,NaN,1,,,,,,,
8,-Inf,2,,,,,,,
9,TRUE,,,,,,,,
10,1-2i,,,,,,,,
END
    [[ $output != *"no table"* ]]
}

@test "factors, dates, times and durations" {
    returns 'factor("b", c("a", "b"))' 'factor(NA)' 'as.Date("2024-02-29")' 'as.Date("1969-12-31")' \
        'as.POSIXct("2024-01-31 12:00:05.25", "UTC")' \
        'structure(-1, class = c("POSIXct", "POSIXt"), tzone = "Asia/Tokyo")' \
        'as.difftime(30, units = "secs")' 'as.difftime(2, units = "mins")' 'as.Date(NA)' \
        'iconv("caf\u00e9", "UTF-8", "latin1")' 'rawToChar(as.raw(c(97, 255)))'
    results_are <<'END'
i,value
1,b
2,
3,2024-02-29
4,1969-12-31
5,2024-01-31 12:00:05.25
6,1969-12-31 23:59:59Z
7,30
8,120
9,
10,café
11,a<ff>
END
}

# bats test_tags=sanitize
@test "data frames of all kinds" {
    returns 'data.frame(a = 1:3, b = factor(c("x", "y", NA)))[2:3, ]' \
        'data.table::data.table(b = "z", a = 4)' \
        'tibble::tibble(a = 5:6, b = list("s", NULL))' \
        'data.frame(a = numeric(), never = character())' \
        'aggregate(v ~ a, data.frame(a = 7, v = 1:2), range)' \
        'data.frame(a = 8, row.names = "named")' 'data.frame()'
    results_are <<'END'
i,a,b,never,v.1,v.2,rowname
1,2,y,,,,
1,3,,,,,
2,4,z,,,,
3,5,s,,,,
3,6,,,,,
5,7,,,1,2,
6,8,,,,,named
END
}

@test "matrices and tables keep their row names" {
    returns 'matrix(1:4, 2)' 'round(coef(summary(lm(dist ~ speed, cars)))[, 1:2], 1)' \
        'table(c("x", "x", NA), useNA = "ifany")' 'table(c(0, 1), c("x", "x"))' \
        'ts(cbind(x = 5:6, V1 = 7:8))'
    results_are <<'END'
i,V1,V2,rowname,Estimate,Std. Error,x,NA,index
1,1,3,,,,,,
1,2,4,,,,,,
2,,,(Intercept),-17.6,6.8,,,
2,,,speed,3.9,0.4,,,
3,,,,,,2,1,
4,,,0,,,1,,
4,,,1,,,1,,
5,7,,,,,5,,1
5,8,,,,,6,,2
END
}

@test "a value that is no table has no row, and is counted" {
    returns 'lm(dist ~ speed, cars)' 't.test(1:9)' 'sum' 'list(1, 2)' 'array(1, c(2, 2, 2))' \
        'list(a = 1, m = diag(2))' 'list(a = 1:101)' 'data.frame(a = I(list(1:2)))' '9'
    says "8 tasks returned a value that is no table"
    printf 'i,value\n9,9\n' | results_are
}

@test "read.csv gives every double back" {
    echo 'task <- function() {
        x <- c(rnorm(5e4) * 10^runif(5e4, -320, 307), round(runif(5e4), 7), rnorm(5e4))
        saveRDS(x, "x.rds")
        x
    }' >task.R
    numbers 1 >tasks.csv
    run -0 rankfarm run task.R tasks.csv -o out -j 1 --seed 1
    Rscript -e 'stopifnot(identical(read.csv("out/results.csv")[["value"]], readRDS("x.rds")))'
}

@test "--exact-text turns the formula guard off" {
    returns '"=1+1"' '"-2"'
    says "1 cell that a spreadsheet would run as a formula"
    printf "i,value\n1,'=1+1\n2,-2\n" | results_are
    run -0 rankfarm run task.R tasks.csv -o out -j 1 --seed 1 --exact-text --fresh
    printf 'i,value\n1,=1+1\n2,-2\n' | results_are
}
