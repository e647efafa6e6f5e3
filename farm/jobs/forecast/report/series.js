// One series: its card, and the large view that a click opens.

const DAY = 86400;
const POINTS_ON_A_CARD = 120;

const numbers = (text) => (text ? text.split(",").map((item) => (item ? Number(item) : NaN)) : []);
const score = (number) => (number === null ? "NA" : number.toFixed(2));
const spell = (number) => (Number.isFinite(number) ? exact(number) : "NA");
const seriesName = (series) => (run.part.settings.by ? series.name : run.part.settings.value);

// About `room` pairs of a time, in seconds, and its label.
function calendarTicks(low, high, dated, room) {
    const least = (high - low) / room;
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

// Each date that has a value or a forecast, in order: `at`, `date`, `observed`, `mean`, `bounds`.
function datesOf(series) {
    const dates = new Map();
    const entry = (place) => {
        const at = place * (series.axis === "date" ? DAY : 1);
        const date = series.axis === "number" ? String(at) : stamp(at).slice(0, series.axis === "date" ? 10 : 19);
        return dates.get(at) ?? dates.set(at, { at, date }).get(at);
    };
    const [y, mean, bands] = [numbers(series.y), numbers(series.mean), (series.bands ?? []).map(numbers)];
    numbers(series.x).forEach((place, i) => (entry(place).observed = y[i]));
    numbers(series.ahead).forEach((place, i) => Object.assign(entry(place), { mean: mean[i], bounds: bands.map((band) => band[i]) }));
    return [...dates.values()].filter(({ at }) => Number.isFinite(at)).sort((a, b) => a.at - b.at);
}

const intervals = ({ bounds }) => (run.part.settings.levels ?? []).map((level, i) =>
    (bounds ? `${spell(bounds[2 * i])} to ${spell(bounds[2 * i + 1])}` : ""));

function describeDate(date) {
    return [
        date.date,
        "observed" in date && `observed ${spell(date.observed)}`,
        date.bounds && [`forecast ${spell(date.mean)}`, intervals(date).map((text, i) => `${run.part.settings.levels[i]}%: ${text}`)],
    ].flat(2).filter(Boolean).join("\n");
}

function band(chart, ahead, level) {
    const known = ahead.filter(({ bounds }) => Number.isFinite(bounds[2 * level] + bounds[2 * level + 1]));
    const edge = (side) => known.map(({ at, bounds }) => `${chart.x(at).toFixed(1)},${chart.y(bounds[2 * level + side]).toFixed(1)}`);
    const points = [...edge(0), ...edge(1).reverse()].join(" ");
    chart.node.append(svg("polygon", { class: known.length === 1 ? "band single" : "band", points }));
}

function seriesChart(dates, axis, width, height) {
    const span = extent(dates.map(({ at }) => at), 0.005);
    const chart = plot(width, height, span, extent(dates.flatMap(({ observed, mean, bounds }) => [observed, mean, ...(bounds ?? [])]), 0.05));
    const ticks = axis === "number"
        ? multiples(...span, roundStep((span[1] - span[0]) / chart.room)).map((at) => [at, String(at)])
        : calendarTicks(...span, axis === "date", chart.room);
    for (const [at, text] of ticks) markBelow(chart, at, text);

    const ahead = dates.filter(({ bounds }) => bounds);
    const past = dates.slice(0, ahead.length ? dates.indexOf(ahead[0]) : dates.length);
    const line = (style, some, member) => trace(chart, style, some.map(({ at }) => at), some.map((date) => date[member]));
    run.part.settings.levels?.forEach((_, level) => band(chart, ahead, level));
    line("past", past, "observed");
    if (run.part.settings.holdout > 0 && ahead.length) line("held", dates.slice(Math.max(past.length - 1, 0)), "observed");
    line("mean", ahead, "mean");
    const heightOf = ({ observed, mean }) => chart.y([observed, mean].find(Number.isFinite)) || chart.bottom;
    return { node: chart.node, points: dates.map((date) => ({ x: chart.x(date.at), y: heightOf(date), text: describeDate(date) })) };
}

function seriesNotes(series, drawn) {
    const [smape, mase, naiveSmape, naiveMase] = (series.scores ?? []).map(score);
    return [
        series.pending && html("div.stopped.small", "Pending: it has not been forecast yet."),
        "message" in series && html("div.failed.small", "Failed: ", html("bdi", series.message)),
        series.warning && html("div.stopped.small", "Warning: ", html("bdi", series.warning)),
        isScored() && series.scores && html("div.soft.small", `${run.part.backtest ? "Backtest: " : ""}sMAPE ${smape} (naive ${naiveSmape}), ${measureNames()[1]} ${mase} (naive ${naiveMase})`),
        drawn < series.points && html("div.soft.small", `Last ${count(drawn)} of ${count(series.points)} points`),
    ];
}

const countObserved = (dates) => dates.filter((date) => "observed" in date).length;

// The slider reaches every date, also where there are more dates than pixels.
function openSeries(series, dates, picked) {
    const slider = fill(html("input.slider"), { type: "range", min: 0, max: dates.length - 1, "aria-label": "Date" }, []);
    const large = figure(seriesName(series), (width) => seriesChart(dates, series.axis, width, Math.min(420, width)),
        { onPick: (index) => (slider.value = index) });
    const step = (text, by) => button(text, () => large.pick(Math.max(Math.min(slider.valueAsNumber + by, dates.length - 1), 0)));
    const levels = (run.part.settings.levels ?? []).map((level) => `${level}% interval`);
    const dialog = html("dialog.card",
        html("div.row.apart", html("h2", html("bdi", seriesName(series))), button("Close", () => dialog.close())),
        html("p.soft", series.model), large, html("div.row.tight-row", step("Earlier", -1), slider, step("Later", 1)),
        html("div.row", seriesLegend()), seriesNotes(series, countObserved(dates)),
        valueTable([run.part.settings.order ?? "Position", "Observed", "Forecast", ...levels], () => dates.map((date) =>
            [date.date, "observed" in date ? spell(date.observed) : "", date.bounds ? spell(date.mean) : "", ...intervals(date)])));
    slider.addEventListener("input", () => large.pick(slider.valueAsNumber));
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
    large.focus();
    large.pick(picked);
}

function seriesCard(series) {
    const dates = datesOf(series);
    const ahead = dates.filter(({ bounds }) => bounds).length;
    const recent = dates.slice(-Math.max(POINTS_ON_A_CARD + ahead, 5 * ahead));
    const small = figure(seriesName(series), (width) => seriesChart(recent, series.axis, width, 170));
    const open = () => openSeries(series, dates, small.picked() < 0 ? dates.length - (ahead || 1) : dates.indexOf(recent[small.picked()]));
    const card = html("article.card",
        html("div.row.apart", html("h3", html("button.plain", html("bdi", seriesName(series)))), html("span.soft.small", series.model)),
        small, seriesNotes(series, countObserved(recent)));
    card.addEventListener("click", open);
    small.addEventListener("keydown", (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        open();
    });
    return card;
}

function seriesLegend() {
    const { holdout, levels = [] } = run.part.settings;
    return [
        html("span.key.small", "observed"),
        holdout > 0 && html("span.key.held.small", `last ${count(holdout)} kept back`),
        html("span.key.mean.small", "forecast"),
        levels.length > 0 && html("span.key.band.small", levels.map((level) => `${level}%`).join(" and ")),
        run.part.zoned && html("span.soft.small", "times in UTC"),
    ].filter(Boolean);
}
