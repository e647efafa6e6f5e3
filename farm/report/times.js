// How long tasks took.

const binSeconds = (bin) => 10 ** (bin / run.times.bins_per_decade - 9);

function timeQuantile(share) {
    let left = share * sum(run.times.bins);
    const bin = run.times.bins.findIndex((tasks) => (left -= tasks) <= 0);
    return Math.min(Number(binSeconds(bin + 0.5).toPrecision(2)), run.times.slowest[0].seconds);
}

// Whole decades of the run's fine bins, joined into at most 45 bars.
function timeBars() {
    const { bins, bins_per_decade: perDecade } = run.times;
    const low = Math.floor(bins.findIndex((tasks) => tasks > 0) / perDecade) * perDecade;
    const high = Math.ceil(bins.length / perDecade) * perDecade;
    const size = [2, 3, 4, 5, 6, 10, 15, 20].find((fine) => (high - low) / fine <= 45) ?? 30;
    return Array.from({ length: (high - low) / size }, (_, i) => {
        const [from, to] = [low + i * size, low + (i + 1) * size];
        return { from, to, tasks: sum(bins.slice(from, to)), range: [from, to].map(binSeconds).map(duration).join(" to ") };
    });
}

function timeChart(bars, width) {
    const [low, high, perDecade] = [bars[0].from, bars.at(-1).to, run.times.bins_per_decade];
    const chart = plot(width, 280, [low, high], [0, Math.max(...bars.map(({ tasks }) => tasks)) * 1.05], { leastStep: 1 });
    const step = perDecade * Math.ceil((high - low) / perDecade / chart.room);
    for (let bin = low; bin <= high; bin += step) markBelow(chart, bin, duration(binSeconds(bin)));
    const points = bars.filter(({ tasks }) => tasks > 0).map(({ from, to, tasks, range }) =>
        ({ ...bar(chart, from, to, tasks), text: `${counted(tasks, "task")}\n${range}` }));
    return { node: chart.node, points };
}

function timeSection() {
    const { slowest, total } = run.times;
    const [bars, title] = [timeBars(), "Tasks by their time, on a logarithmic scale"];
    return html("section", html("h2", "Task times"),
        html("p.soft", `Half took under about ${duration(timeQuantile(0.5))}, and 99% under about ` +
            `${duration(timeQuantile(0.99))}. Together they took ${duration(total)}.`),
        html("div.pair",
            html("div.card", html("h3", title), figure(title, (width) => timeChart(bars, width)),
                valueTable(["Time", "Tasks"], () => bars.filter(({ tasks }) => tasks > 0).map(({ range, tasks }) => [range, count(tasks)]))),
            html("div.card", html("h3", "The slowest"),
                html("table", slowest.map((task) => html("tr",
                    html("td", taskName(task)),
                    html(task.status === "ok" ? "td.tight.soft" : "td.tight.failed", task.status),
                    html("td.number", duration(task.seconds))))),
                html("details", html("summary", "Commands that replay them"), slowest.map((task) => command(task.replay))))));
}
