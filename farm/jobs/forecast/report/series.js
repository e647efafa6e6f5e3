// The forecasts: a chart for each series, and a search over them.

const SERIES_AT_ONCE = 12;
const DAY = 86400;

const numbers = (text) => (text ? text.split(",").map((item) => (item ? Number(item) : NaN)) : []);
const score = (number) => (number === null ? "NA" : number.toFixed(2));

// A few pairs of a time, in seconds, and its label.
function calendarTicks(low, high, dated) {
    const least = (high - low) / 4.2;
    if (least < 20 * DAY) {
        const step = clockStep(Math.max(least, dated ? DAY : 1));
        const part = (time) => (time % DAY ? [11, step < 60 ? 19 : 16] : [step < DAY ? 5 : 0, 10]);
        return multiples(low, high, step).map((time) => [time, stamp(time).slice(...part(time))]);
    }
    const months = least / (30.44 * DAY);
    const step = [1, 2, 3, 6, 12].find((size) => size >= months) ?? 12 * roundStep(Math.max(months / 18, 1));
    const month = (time) => new Date(time * 1000).getUTCFullYear() * 12 + new Date(time * 1000).getUTCMonth();
    return multiples(month(low), month(high), step)
        .map((index) => new Date(0).setUTCFullYear(Math.floor(index / 12), index % 12) / 1000)
        .filter((time) => time >= low)
        .map((time) => [time, stamp(time).slice(0, step < 12 ? 7 : 4)]);
}

function extent(values, margin) {
    const known = values.filter(Number.isFinite);
    const low = known.reduce((a, b) => Math.min(a, b), known[0] ?? 0);
    const high = known.reduce((a, b) => Math.max(a, b), low);
    const extra = high > low ? (high - low) * margin : Math.abs(high) / 1000 || 1;
    return [low - extra, high + extra];
}

// A line that breaks at missing points. One that stands alone is a dot.
function trace(chart, xs, ys) {
    const known = (i) => Number.isFinite(xs[i]) && Number.isFinite(ys[i]);
    return xs.map((x, i) => {
        if (!known(i)) return "";
        const point = `${chart.x(x).toFixed(1)} ${chart.y(ys[i]).toFixed(1)}`;
        if (known(i - 1)) return `L${point}`;
        return known(i + 1) ? `M${point}` : `M${point}m-1 0a1 1 0 1 0 0-.01`;
    }).join("");
}

function band(chart, xs, lower, upper) {
    const rows = xs.map((_, i) => i).filter((i) => Number.isFinite(xs[i] + lower[i] + upper[i]));
    const edge = (ys) => rows.map((i) => `${chart.x(xs[i]).toFixed(1)},${chart.y(ys[i]).toFixed(1)}`);
    const points = [...edge(lower), ...edge(upper).reverse()].join(" ");
    return svg("polygon", { class: rows.length === 1 ? "band single" : "band", points });
}

function seriesChart(series, settings) {
    const unit = series.axis === "date" ? DAY : 1;
    const [x, ahead] = [series.x, series.ahead].map((text) => numbers(text).map((at) => at * unit));
    const [y, mean] = [series.y, series.mean].map(numbers);
    const bands = (series.bands ?? []).map(numbers);
    const span = extent([...x, ...ahead], 0.005);
    const chart = plot(350, 170, series.name, span, extent([y, mean, ...bands].flat(), 0.05));
    const ticks = series.axis === "number"
        ? multiples(...span, roundStep((span[1] - span[0]) / 5)).map((at) => [at, String(at)])
        : calendarTicks(...span, series.axis === "date");
    for (const [at, text] of ticks) markBelow(chart.node, chart.x(at), text);

    for (let i = 0; i < bands.length; i += 2) chart.node.append(band(chart, ahead, bands[i], bands[i + 1]));
    const held = settings.holdout > 0 && ahead.length ? x.findIndex((at) => at >= ahead[0]) : -1;
    const line = (kind, xs, ys) => chart.node.append(svg("path", { class: kind, d: trace(chart, xs, ys) }));
    line("past", held < 0 ? x : x.slice(0, held), y);
    if (held >= 0) line("held", x.slice(Math.max(held - 1, 0)), y.slice(Math.max(held - 1, 0)));
    line("mean", ahead, mean);

    const spell = (number) => (Number.isNaN(number) ? "NA" : exact(number));
    explain(chart.node, (pointer) => {
        const distance = (at) => Math.abs(chart.x(at) - pointer);
        const at = [...x, ...ahead].reduce((a, b) => (distance(a) <= distance(b) || isNaN(b) ? a : b), NaN);
        const [past, step] = [x.indexOf(at), ahead.indexOf(at)];
        return [
            series.axis === "number" ? String(at) : stamp(at).slice(0, series.axis === "date" ? 10 : 19),
            past >= 0 && `observed ${spell(y[past])}`,
            step >= 0 && `forecast ${spell(mean[step])}`,
            ...(step < 0 ? [] : (settings.levels ?? []).map((level, i) =>
                `${level}%: ${spell(bands[2 * i][step])} to ${spell(bands[2 * i + 1][step])}`)),
        ].filter(Boolean).join("\n");
    });
    return chart.node;
}

function seriesCard(series, settings) {
    const drawn = numbers(series.x).length;
    const [smape, mase, naiveSmape, naiveMase] = (series.scores ?? []).map(score);
    const notes = [
        settings.holdout > 0 && series.scores &&
            `sMAPE ${smape} (naive ${naiveSmape}), MASE ${mase} (naive ${naiveMase})`,
        drawn < series.points && `Last ${count(drawn)} of ${count(series.points)} points`,
    ];
    return html("article.card",
        html("div.row.apart", html("h3", html("bdi", settings.by ? series.name : settings.value)), html("span.soft.small", series.model)),
        "message" in series && html("div.failed.small", "Failed: ", html("bdi", series.message)),
        seriesChart(series, settings),
        notes.filter(Boolean).map((note) => html("div.soft.small", note)));
}

function seriesLeftOut({ series, matching, worst, match }) {
    const hint = "rankfarm report DIR --match TEXT";
    return [
        match !== null && html("p.soft", "Only series whose name contains “", html("bdi", match), "” are here."),
        series.length < matching && html("p.soft",
            `To stay small, this page draws and searches ${count(series.length)} of ${count(matching)} series: `,
            worst > 0 && `the ${count(worst)} with the worst MASE, and `,
            "the first in the file. results.csv has them all, and ", html("code", hint), " draws others."),
    ].filter(Boolean);
}

function seriesLegend({ holdout, levels = [] }) {
    return [
        html("span.key.small", "observed"),
        holdout > 0 && html("span.key.held.small", `last ${count(holdout)} kept back`),
        html("span.key.mean.small", "forecast"),
        levels.length > 0 && html("span.key.band.small", levels.map((level) => `${level}%`).join(" and ")),
    ];
}

function forecastSection(forecasts) {
    const settings = forecasts.settings ?? {};
    const axes = [];
    for (const [list, number] of Object.entries(forecasts.axes)) axes[number] = list;
    for (const series of forecasts.series) [series.x, series.ahead] = [axes[series.x], axes[series.ahead]];
    const mase = (series, missing) => series.scores?.[1] ?? missing;
    const orders = {
        "In file order": (a, b) => a.position - b.position,
        "Worst MASE first": (a, b) => mase(b, -1) - mase(a, -1),
        "Best MASE first": (a, b) => mase(a, Number.MAX_VALUE) - mase(b, Number.MAX_VALUE),
    };
    const search = fill(html("input"), { type: "search", placeholder: "Find a series", "aria-label": "Find a series" }, []);
    const order = fill(html("select"), { "aria-label": "Order" }, Object.keys(orders).map((name) => html("option", name)));
    order.hidden = !(settings.holdout > 0);
    const [cards, tally, more] = [html("div.cards"), html("span.soft"), html("button", "Show more")];

    let found = [];
    const showMore = () => {
        const next = found.slice(cards.childElementCount, cards.childElementCount + SERIES_AT_ONCE);
        cards.append(...next.map((series) => seriesCard(series, settings)));
        more.hidden = cards.childElementCount === found.length;
        tally.textContent = found.length ? `${count(cards.childElementCount)} of ${count(found.length)} series` : "No series to show";
    };
    const refresh = () => {
        const wanted = search.value.trim().toLowerCase();
        const isExact = (series) => series.name.toLowerCase() === wanted;
        found = forecasts.series
            .filter((series) => series.name.toLowerCase().includes(wanted))
            .sort((a, b) => isExact(b) - isExact(a) || orders[order.value](a, b));
        cards.replaceChildren();
        showMore();
    };
    search.addEventListener("input", refresh);
    order.addEventListener("change", refresh);
    more.addEventListener("click", showMore);
    refresh();
    return html("section", html("h2", "Forecasts"), seriesLeftOut(forecasts),
        html("div.row", search, order, ...seriesLegend(settings)), cards, html("div.row", more, tally));
}
