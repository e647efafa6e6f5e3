#!/usr/bin/env bats
# bats file_tags=any-mpi

load helpers
load browser

setup_file() {
    start_browser
}

teardown_file() {
    stop_browser
}

setup() {
    [[ ${DRIVER-} ]] || skip "there is no chromedriver"
    cd "$BATS_TEST_TMPDIR" || return
}

# look [WIDTH]: makes the report of out/, opens it, and leaves its text in $output.
look() {
    rankfarm report out
    visit out/report.html "$@"
    run -0 shown
}

# monthly NAME...: prints two years of sales for each shop.
monthly() {
    echo shop,month,sales
    printf '%s\n' "$@" | awk 'BEGIN { srand(1) } {
        for (t = 0; t < 24; t++) printf "%s,%d-%02d-01,%.2f\n", $0, 2020 + t / 12, t % 12 + 1, 50 + t + 9 * rand()
    }'
}

forecast() {
    rankfarm forecast sales.csv --by shop --order month --value sales -o out -j 1 "$@"
}

@test "the page shows failures and times, and users' text stays text" {
    script <<<'task <- function(name) if (name == "slow") Sys.sleep(1) else stop(name)'
    printf '%s\n' name slow '</script><img src=x onerror=alert(1)><!--' >tasks.csv
    run -1 rankfarm run s.R tasks.csv --key name -o out -j 1
    look
    says "/out '</script><img src=x onerror=alert(1)><!--'"
    says $'The slowest\ntask slow\tok'
    [[ $(js 'return document.images.length') == 0 ]]
}

@test "the page does not grow with the run, and says what it leaves out" {
    script <<<'task <- function(i) if (i %% 100 == 0) stop(chartr("0-9", "a-j", i)) else i'
    numbers 100000 >tasks.csv
    run -1 rankfarm run s.R tasks.csv -o out -j 1
    rankfarm report out -o page.html
    [[ ! -e out/report.html ]]
    (($(stat -c %s page.html) < 100000))
    visit page.html
    run -0 shown
    says "99,000"
    says "Left out: 900 tasks with other messages"

    run -2 rankfarm report out -o tasks.csv
    says "is not an HTML page"
    numbers 100000 | cmp - tasks.csv
    run -2 rankfarm report out --match x
    says "not a forecast run"
}

@test "a stopped run says so, and its command resumes it from any folder" {
    script <<<'task <- function(i) {
        while (i > 3 && !file.exists("go")) { file.create("waiting"); Sys.sleep(0.05) }
        i
    }'
    numbers 6 >"my tasks.csv"
    rankfarm run s.R "my tasks.csv" -o out -j 1 --fresh --walltime 1h 3>&- &
    await test -e waiting
    kill -USR1 $!
    wait $! || (($? == 75))
    look
    says "This run is unfinished"
    says "3 of 6 tasks are pending"
    says "Results (partial)"

    resume=$(shown '.note code')
    touch go
    run -0 env -C / bash -c "$resume"
    says "3 of 6 tasks to run"
    [[ ! -e out/report.html ]]
}

@test "a series that has not been forecast is shown as pending, and means as partial" {
    { monthly first && echo second,2020-01-01,1 && monthly "last "{1..200} | tail -n +2; } >sales.csv
    run -1 forecast --holdout 4 --model ets --max-failures 1
    look
    says "Mean sMAPE of"
    says "(partial)"
    says "So far, the forecast"
    click 'input[type=search]'
    keys "last 200"
    run -0 shown article
    says "Pending"
}

@test "errors that differ in a number are one cause, and do not hide the others" {
    script <<<'task <- function(i) {
        if (i == 166) tools::pskill(Sys.getpid(), 11)
        if (i == 167) Sys.sleep(100)
        if (i > 167) warning("slow after ", i, " steps") else stop("no root near ", i / 7)
    }'
    numbers 170 >tasks.csv
    run -1 rankfarm run s.R tasks.csv -o out -j 1 --timeout 5s
    run rankfarm status out
    (($(grep -c 'rankfarm replay' <<<"$output") == 3))
    look
    says "3 causes"
    says "error in 165 tasks, with numbers that vary"
    says "crash in 1 task"
    says "timeout in 1 task"
    says "warning in 3 tasks, with numbers that vary"

    tab_to code
    replay=$(js 'return String(getSelection())')
    run -1 env -C / bash -c "$replay"
    says "no root near 0.142857"
}

@test "each input row's results have R's mean, Monte Carlo error and quantiles" {
    script <<<'task <- function(n) c(estimate = mean(rnorm(n, 10)))'
    printf '%s\n' n 4 400 >grid.csv
    rankfarm run s.R grid.csv --reps 200 --seed 1 -o out -j 1
    look
    click summary
    run -0 shown '.stacked table'
    says "$(Rscript -e 'x <- with(read.csv("out/results.csv"), estimate[n == 400])' \
        -e 'cat("n = 400", 200, signif(c(mean(x), sd(x) / sqrt(200), quantile(x, c(0, 0.025, 0.5))), 6), sep = "\t")')"
}

# bars N: what the keyboard reads from the first three bars of the Nth result.
bars() {
    js 'const figure = document.querySelectorAll(".sample .figure")[argument - 1];
        return [0, 1, 2].map((i) => (figure.pick(i), figure.querySelector(".tip").textContent.replace("\n", ": "))).join("; ")' "$1"
}

@test "bars hold whole numbers evenly, close values stay apart, and a row with no result is named" {
    script <<<'task <- function(method, rep) {
        if (method == "broken") stop("no")
        list(few = rep %% 3, many = rep, close = -1234567 + rep / 100)
    }'
    printf '%s\n' method good broken >grid.csv
    run -1 rankfarm run s.R grid.csv --reps 99 -o out -j 1
    look 390
    says "Not drawn: 1 input row"
    says "method = broken"
    [[ $(bars 1) == "33 values: 0; 33 values: 1; 33 values: 2" ]]
    [[ $(bars 2) == "5 values: 1 to 5; 5 values: 6 to 10; 5 values: 11 to 15" ]]
    [[ $(bars 3) == "5 values: -1234566.99 to -1234566.94; "* ]]
    click '.stacked:last-child summary'
    run -0 shown '.stacked table'
    says $'\t-1234566.5\t'
    [[ $(js 'return [...document.querySelectorAll(".sample svg")].every((chart) => {
        const { left, right } = chart.getBoundingClientRect();
        const labels = [...chart.querySelectorAll("text")].map((label) => label.getBoundingClientRect());
        return labels.length > 1 && labels.every((box, i) => box.left >= (labels[i - 1]?.right ?? left - 1) && box.right <= right + 1);
    })') == true ]]
}

@test "rows of one task that share their text are not pooled into one mean" {
    script <<<'task <- function(rep) data.frame(method = c("a", "b", "a"), error = c(1, 5, 100) + rep)'
    rankfarm run s.R --reps 3 -o out -j 1
    look
    says $'a, item 1\n3.00 ± 0.58 from 3 values'
    says $'b\n7.00 ± 0.58 from 3 values'
    says $'a, item 2\n102.00 ± 0.58 from 3 values'
}

@test "on a phone a tap reads a value, labels are legible, and nothing is cut off" {
    script <<<'task <- function() if (runif(1) < 0.1) stop("unlucky") else rnorm(1)'
    run -1 rankfarm run s.R --reps 100 --seed 1 -o out -j 1
    look 390
    point touch .figure 0.5 press
    run -0 shown .tip
    says " value"
    (($(js 'return Math.floor(Math.min(...[...document.querySelectorAll("svg text")]
        .map((label) => label.getBoundingClientRect().height)))') >= 11))
    (($(js 'return document.documentElement.scrollWidth') == 390))
    (($(js 'return [...document.querySelectorAll(".figure")].filter((f) => !f.closest(".card").querySelector("details")).length') == 0))
}

@test "a series opens large, and the keyboard alone reaches every date" {
    Rscript -e 'set.seed(1); write.csv(data.frame(shop = "a", month = as.Date("2024-01-01") + 0:179,' \
        -e 'sales = round(100 + cumsum(rnorm(180)), 1)), "sales.csv", row.names = FALSE)'
    forecast --horizon 5
    look
    tab_to 'article .figure'
    keys "$ENTER"
    (($(js 'return document.querySelector("dialog svg").clientWidth') > 1000))
    js 'window.seen = new Set();
        addEventListener("keyup", () => seen.add(document.querySelector("dialog .tip").textContent.slice(0, 10)))'
    keys "$HOME_KEY$(printf "$RIGHT%.0s" {1..184})"
    [[ $(js 'return seen.size + " " + document.querySelectorAll("dialog .mark").length') == "185 1" ]]
    run -0 shown 'dialog .tip'
    says $'2024-07-03\nforecast '

    tab_to 'dialog summary'
    keys "$ENTER"
    run -0 shown 'dialog table'
    says $'2024-06-28\t'"$(tail -n 1 sales.csv | cut -d, -f3)"
}

@test "a holdout is judged in words, and the series that lose can be listed" {
    {
        monthly "shop "{1..13}
        for year in 2020 2021; do for month in {01..12}; do
            echo "repeats,$year-$month-01,$((10#$month * 37 % 11 + 20))" # the naive forecast is exact, so there is no MASE
        done; done
    } >sales.csv
    run -0 forecast --holdout 4
    losing=$(Rscript -e 's <- read.csv("out/scores.csv")' \
        -e 'cat(with(s, sum(ifelse(is.finite(mase), mase > naive_mase, smape > naive_smape))))')
    look
    says "The forecast beats the seasonal naive forecast"
    says "It loses on $losing of 14 series"
    click '.note button'
    run -0 shown 'article h3'
    ((${#lines[@]} == losing))
    [[ ${lines[0]} == repeats ]]
}

@test "a backtest is shown by method and by steps ahead, and doubtful series can be listed" {
    { monthly "shop "{1..3} && printf 'new,2021-%s-01,5\n' 11 12; } >sales.csv
    forecast --model theta,naive --origins 3 --horizon 4
    look
    says "beats the seasonal naive forecast"
    click '.backtest summary'
    run -0 shown '.backtest table'
    says "$(Rscript -e 's <- subset(read.csv("out/scores.csv"), method == "naive")' \
        -e 'with(s, cat(sprintf("naive\t%.2f\t%.2f", mean(mase, na.rm = TRUE), mean(smape, na.rm = TRUE))))')"
    says $'Steps ahead\ttheta\tnaive\tseasonal naive\n1\t'
    click '.doubts button'
    run -0 shown 'article h3'
    [[ $output == new ]]
}

@test "a search ignores case and accents, and takes the tooltip away" {
    monthly Évry "São Paulo" Bergen >sales.csv
    forecast
    look
    click 'input[type=search]'
    point mouse 'article .figure' 0.2
    run -0 shown .tip
    says observed
    keys "sao paulo"
    run -0 shown 'article h3'
    [[ $output == "São Paulo" ]]
    run -0 shown .tip
    [[ $output == "" ]]

    LC_ALL=C rankfarm report out --match évry
    visit out/report.html
    run -0 shown 'article h3'
    [[ $output == Évry ]]
}

@test "the search and --match find the same names, also by letters that have no separate accent" {
    local names=(Łódź Tromsø Straße "Đà Nẵng" Œuvre Diyarbakır ΟΔΟΣ "L’Aquila") i
    local typed=(lodz tromso strasse danang oeuvre diyarbakir οδος "l'aquila")
    monthly "${names[@]}" >sales.csv
    forecast
    look
    for i in "${!names[@]}"; do
        js 'const search = document.querySelector("input[type=search]");
            search.value = argument;
            search.dispatchEvent(new Event("input"))' "${typed[i]}"
        [[ $(shown 'article h3') == "${names[i]}" ]]
        rankfarm report out --match "${typed[i]}" -o match.html
        grep -q '"matching":1,' match.html
    done
}

busy_share() {
    shown | sed -n 's/^The workers were \([0-9]*\)% busy.*/\1/p'
}

@test "the workers' time counts the starts of their interpreters" {
    script <<<'Sys.sleep(1); task <- function() Sys.sleep(0.1)'
    rankfarm run s.R --reps 8 --recycle 2 -o out -j 2
    look
    (($(busy_share) < 25))
    shown | grep -E 'on [45] starts of an interpreter'
}

@test "an idle worker counts, and so does each job's own number of workers" {
    script <<<'task <- function(i) Sys.sleep(1)'
    numbers 1 >tasks.csv
    rankfarm run s.R tasks.csv -o out -j 3
    look
    (($(busy_share) <= 33))
    says "worker 3"

    numbers 2 >tasks.csv
    rankfarm run s.R tasks.csv -o out -j 1
    look
    says "in which no job was on the run"
    [[ $(js 'return run.timeline.lanes.map((lane) => lane.present.at(-1)).join()') == 100,0,0 ]]
}

@test "the jobs of a joined run are listed" {
    cp -r "$ROOT/tests/fixtures/format-2" out
    look
    says "2 jobs worked on this run. A lost job was killed"
    [[ $output =~ node1[[:space:]]+[0-9]+[[:space:]]+stopped[[:space:]]+1[[:space:]] ]]
}
