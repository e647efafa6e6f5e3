#!/usr/bin/env bats
# bats file_tags=any-mpi

load helpers

# browse PAGE [SCRIPT]: prints the text that Chromium shows, after it ran SCRIPT on the page.
browse() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update)
    ((EUID != 0)) || flags+=(--no-sandbox)
    {
        cat "$1"
        echo "<script>${2-}; document.documentElement.textContent = document.body.innerText</script>"
    } >probe.html
    timeout 60 chromium "${flags[@]}" --user-data-dir="$PWD/profile" --enable-logging=stderr \
        --dump-dom "file://$PWD/probe.html" 2>browser.log | sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g'
    ! grep CONSOLE browser.log
}

# series COUNT: prints monthly series named "shop 1" and so on.
series() {
    awk -v count="$1" 'BEGIN {
        print "shop,month,sales"
        srand(1)
        for (s = 1; s <= count; s++)
            for (t = 0; t < 24; t++)
                printf "shop %d,%d-%02d-01,%.2f\n", s, 2020 + t / 12, t % 12 + 1, 50 + t + 9 * rand()
    }'
}

@test "the page shows failures and times, and users' text stays text" {
    echo 'task <- function(name) if (name == "slow") Sys.sleep(0.3) else stop(name)' >task.R
    printf '%s\n' name slow '</script><img src=x onerror=alert(1)><!--' >tasks.csv
    run -1 rankfarm run task.R tasks.csv --key name -o out -j 1
    run -0 rankfarm report out
    says "out/report.html"
    run -0 browse out/report.html 'document.body.append("images: " + document.images.length)'
    says "rankfarm replay out '</script><img src=x onerror=alert(1)><!--'"
    says "images: 0"
    says $'The slowest\ntask slow\tok'
    says "1 rank spent"
}

@test "the page does not grow with the run, and says what it leaves out" {
    echo 'task <- function(i) if (i %% 100 == 0) stop("number ", i) else i' >task.R
    numbers 100000 >tasks.csv
    run -1 rankfarm run task.R tasks.csv -o out -j 1
    rankfarm report out -o page.html
    [[ ! -e out/report.html ]]
    (($(stat -c %s page.html) < 100000))
    run -0 browse page.html
    says "99,000"
    says "Left out: 900 tasks with other messages"

    run -2 rankfarm report out -o tasks.csv
    says "is not an HTML page"
    numbers 100000 | cmp - tasks.csv
    run -2 rankfarm report out --match x
    says "not a forecast run"
}

@test "a forecast run has scores, and series that can be searched" {
    series 14 >sales.csv
    run -0 rankfarm forecast sales.csv --by shop --order month --value sales --holdout 4 -o out -j 1
    mean=$(awk -F, 'NR > 1 { sum += $2 } END { printf "%.3f", sum / 14 }' out/scores.csv)
    says "mean sMAPE $mean, seasonal naive"
    [[ $(head -n 1 out/scores.csv) == shop,smape,mase,naive_smape,naive_mase ]]

    rankfarm report out
    run -0 browse out/report.html '
        const box = document.querySelector("input");
        box.value = "SHOP 13";
        box.dispatchEvent(new Event("input"));
        const shapes = [...document.querySelectorAll("article :is(.band, .past, .held, .mean)")];
        const chart = document.querySelector("article svg");
        chart.dispatchEvent(new PointerEvent("pointermove", {clientX: chart.getBoundingClientRect().right}));
        document.body.append("drawn: " + shapes.filter((shape) => shape.getBBox().width > 10).length)'
    says $'shop 13\nARIMA('
    says "1 of 1 series"
    says "Mean MASE"
    says "drawn: 5"
    says $'2021-12-01\nobserved '"$(awk -F, '$1 == "shop 13" { last = $3 + 0 } END { print last }' sales.csv)"

    rankfarm report out --match "shop 1"
    run -0 browse out/report.html
    says "6 of 6 series"
}
