// A backtest: each method's errors and coverage, in all and by steps ahead.

const METHOD_COLOURS = ["var(--accent)", "var(--held)", "var(--ok)", "var(--failed)", "#9a62d6", "#1c9fb0", "#c4559b", "#8f8a1c", "#a0704a", "var(--ink)"];

const percentage = (number) => (number === null ? "" : `${number.toFixed(1)}%`);
const methodColour = (i) => (i < run.part.backtest.methods.length - 1 ? METHOD_COLOURS[i % METHOD_COLOURS.length] : "var(--soft)");

function backtestVerdict({ methods, measures, series }) {
    const naive = methods.at(-1).means[0];
    const best = methods.slice(0, -1).reduce((a, b) => (b.means[0] < a.means[0] ? b : a));
    const own = best.means[0];
    const verb = own < naive ? "beats" : own > naive ? "does not beat" : "only equals";
    return html("div.card.note",
        html("b", `${run.counts.pending > 0 ? "So far, " : ""}${best.name} ${methods.length > 2 ? "is the best of those listed, and " : ""}${verb} the seasonal naive forecast, `),
        "which repeats the last season. ",
        own !== naive && naive > 0 && `Its mean ${measures[0]} is ${rounded(100 * Math.abs(own / naive - 1), 2)}% ${own < naive ? "lower" : "higher"}. `,
        `It wins on ${count(best.wins)} of ${kind.counted(series)}. `,
        measures[0] === "RMSSE" && "Most series are intermittent, where MASE and sMAPE would reward a forecast of zero. ",
        best !== methods[0] && `The forecasts below are by ${methods[0].name}, which was listed first.`);
}

// One number of each step, by each method that has it. `target` is drawn as a dashed line.
function stepsCard(title, methods, index, spellNumber, target) {
    const drawn = methods.filter(({ steps }) => steps.some((step) => step[index] !== null));
    const values = drawn.map(({ steps }) => steps.map((step) => step[index] ?? NaN));
    const steps = methods[0].steps.map((_, i) => i + 1);
    const cells = (i) => drawn.map((method) => spellNumber(method.steps[i][index]));
    const draw = (width) => {
        const span = [0.7, steps.length + 0.3];
        const chart = plot(width, 200, span, extent([...values.flat(), target ?? 0], 0.06));
        markNumbers(chart, span, 1);
        if (target) trace(chart, "target", span, [target, target]);
        drawn.forEach((method, i) => {
            trace(chart, "method", steps, values[i]);
            chart.node.lastChild.style.color = methodColour(methods.indexOf(method));
        });
        return { node: chart.node, points: steps.map((step, i) => ({
            x: chart.x(step), y: chart.y(values[0]?.[i]) || chart.bottom,
            text: [`${counted(step, "step")} ahead`, ...cells(i).map((cell, j) => `${drawn[j].name} ${cell}`)].join("\n"),
        })) };
    };
    return html("div.card", html("h3", title), figure(title, draw),
        html("div.row", drawn.map((method) => fill(html("span.key.small", method.name), { style: `color: ${methodColour(methods.indexOf(method))}` }, []))),
        valueTable(["Steps ahead", ...drawn.map(({ name }) => name)], () => steps.map((step, i) => [String(step), ...cells(i)])));
}

function backtestSection(backtest) {
    const { methods, measures, series } = backtest;
    const { origins, horizon, levels } = run.part.settings;
    const title = html("h2", "Backtest", partial());
    if (series === 0) return html("section", title, html("p.soft", "No series has been scored. Only a finished series with more values than the horizon can be."));
    return html("section.backtest", title,
        html("p.soft", `Forecasts from ${counted(origins, "earlier origin")}, up to ${counted(horizon, "step")} ahead, against what followed. `,
            "Smaller errors are better, a positive bias is a forecast that was too high, and an interval should cover its own percentage."),
        backtestVerdict(backtest),
        html("div.card", table(["Method", ...measures, "Bias", ...levels.map((level) => `In ${level}%`)],
            methods.map(({ name, means, bias, coverage }) => [name, ...means.map(score), percentage(bias), ...coverage.map(percentage)]))),
        html("div.cards", stepsCard(`${measures[0]} by steps ahead`, methods, 0, score),
            levels.map((level, i) => stepsCard(`Coverage at ${level}% by steps ahead`, methods, 1 + i, percentage, level))));
}
