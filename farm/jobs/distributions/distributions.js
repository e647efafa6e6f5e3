// The results of a script or a function: each number's distribution, row by row of the input.

const SAMPLES_AT_ONCE = 12;

// As many decimals as the first two digits of the error take.
function meanWithError({ mean, error }) {
    const decimals = error > 0 ? Math.max(1 - Math.floor(Math.log10(error)), 0) : Infinity;
    if (decimals > 12 || Math.abs(mean) >= 1e15) return resolved(mean, 6, error) + (error === null ? "" : ` ± ${rounded(error, 2)}`);
    return `${mean.toFixed(decimals)} ± ${error.toFixed(decimals)}`;
}

// At least `digits` digits, and more if it takes them to tell apart numbers that differ by `step`.
function resolved(number, digits, step) {
    const needed = step > 0 ? Math.ceil(Math.log10(Math.abs(number) / step)) + 1 : 0;
    return rounded(number, Math.min(Math.max(digits, needed), 16));
}

// A bin of whole numbers holds both `from` and `to`.
function binsOf({ bins, width, whole, quantiles: [least, , , , most] }) {
    return bins.map((tasks, i) => ({ tasks, from: least + i * width, to: Math.min(least + (i + 1) * width - (whole ? 1 : 0), most) }));
}

function sampleChart(sample, span, width) {
    const chart = plot(width, 62, span, [0, Math.max(...sample.bins) * 1.05], { axis: false });
    const overhang = sample.whole ? Math.min(0.5, (span[1] - span[0]) / 50) : 0;
    const points = binsOf(sample).map(({ tasks, from, to }) => ({
        ...bar(chart, from - overhang, to + overhang, tasks),
        text: `${counted(tasks, "value")}\n${(from === to ? [from] : [from, to]).map((edge) => resolved(edge, 4, sample.whole ? 1 : sample.width)).join(" to ")}`,
    }));
    const [from, to] = [-2, 2].map((errors) => chart.x(sample.mean + errors * sample.error));
    chart.node.append(
        svg("rect", { class: "error", x: from, y: chart.top, width: to - from, height: chart.bottom - chart.top }),
        svg("line", { class: "centre", x1: chart.x(sample.mean), x2: chart.x(sample.mean), y1: chart.top, y2: chart.bottom }));
    markNumbers(chart, span);
    return { node: chart.node, points };
}

function sampleRow(name, sample, span) {
    return html("div.sample",
        html("div", html("bdi", sample.label || "All tasks"),
            html("div", html("b", meanWithError(sample)), html("span.soft.small", ` from ${counted(sample.count, "value")}`))),
        figure(`${name} ${sample.label}`, (width) => sampleChart(sample, span, width)));
}

function resultCard(name, samples, errorName) {
    const span = extent(samples.flatMap((sample) => sample.quantiles), 0.03);
    const rows = pager(html("div"), SAMPLES_AT_ONCE, "rows", (sample) => sampleRow(name, sample, span));
    rows.show(samples);
    return html("div.card.stacked", html("h3", html("bdi", name)), rows.nodes,
        valueTable(["Row", "Values", "Mean", errorName, "Least", "2.5%", "Median", "97.5%", "Greatest"], () =>
            samples.map((sample) => [sample.label || "All tasks", count(sample.count),
                ...[sample.mean, sample.error, ...sample.quantiles].map((number) => (number === null ? "NA" : resolved(number, 6, sample.error)))])));
}

kind.sections = () => {
    const { results, reps, rows, all_rows: allRows, crowded, empty_rows: emptyRows, first_empty: firstEmpty } = run.part;
    const errorName = reps > 1 ? "Monte Carlo error" : "Standard error";
    return Object.keys(results).length > 0 && html("section", html("h2", "Results", partial()),
        html("p.soft",
            reps > 1 ? `Each input row's ${counted(reps, "repetition")}, with their mean ± its Monte Carlo standard error. `
                : "All tasks together, since none is repeated, with their mean ± its standard error. ",
            "The line marks the mean, and the shaded band reaches two standard errors to each side. TRUE counts as 1. " +
                "Failed tasks, and values that are missing or infinite, are left out.",
            rows < allRows && ` Only the first ${count(rows)} of ${count(allRows)} rows are drawn; results.csv has them all.`,
            crowded && " Tasks returned more numbers than are drawn."),
        emptyRows > 0 && html("p.stopped", `Not drawn: ${counted(emptyRows, "input row")} whose tasks are pending, failed or returned no number. `,
            emptyRows > 1 ? "The first is “" : "It is “", html("bdi", firstEmpty), "”."),
        Object.entries(results).map(([name, samples]) => resultCard(name, samples, errorName)));
};
