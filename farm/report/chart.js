// Charts: axes, and a cursor that a mouse, a finger or the keyboard moves from value to value.

// The least of 1, 2 or 5 times a power of ten that is at least `least`.
function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(least));
    return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

// A round number of seconds, as a clock counts them.
function clockStep(least) {
    const steps = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400];
    if (least <= 10) return roundStep(least);
    return steps.find((step) => step >= least) ?? 86400 * roundStep(least / 86400);
}

function multiples(low, high, step) {
    const first = Math.ceil(low / step);
    const length = Math.min(Math.floor(high / step) - first + 1, 50) || 0;
    return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(15)));
}

// Labels for the ticks of one axis, all in one unit.
function tickLabels(ticks) {
    const largest = Math.max(...ticks.map(Math.abs));
    if (largest >= 1e15 || largest < 1e-4) return ticks.map((tick) => tick ? tick.toExponential() : "0");
    const units = [[1e12, "T"], [1e9, "G"], [1e6, "M"], [1e3, "k"]];
    const [size, unit] = (largest >= 1e4 && units.find(([least]) => largest >= least)) || [1, ""];
    return ticks.map((tick) => (tick ? exact(tick / size) + unit : "0"));
}

const scale = (low, high, from, to) => (value) => from + ((value - low) / (high - low)) * (to - from);

function extent(values, margin) {
    const known = values.filter(Number.isFinite);
    const low = known.reduce((a, b) => Math.min(a, b), known[0] ?? 0);
    const high = known.reduce((a, b) => Math.max(a, b), low);
    const extra = high > low ? (high - low) * margin : Math.abs(high) / 1000 || 1;
    return [low - extra, high + extra];
}

const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: "12px system-ui, sans-serif" });
const widestLabel = (labels) => Math.ceil(Math.max(0, ...labels.map((text) => ruler.measureText(text).width)));

// A chart in pixels, with a value axis at the left. `x` and `y` map values to the picture, and
// `room` is how many labels fit below it.
function plot(width, height, [xLow, xHigh], [yLow, yHigh], { leastStep = 0, axis = true, left = 8 } = {}) {
    const ticks = axis ? multiples(yLow, yHigh, roundStep(Math.max((yHigh - yLow) / 5, leastStep))) : [];
    const labels = tickLabels(ticks);
    if (axis) left = 10 + widestLabel(["000", ...labels]);
    const [top, right, bottom] = [8, width - 8, height - 20];
    const [x, y] = [scale(xLow, xHigh, left, right), scale(yLow, yHigh, bottom, top)];
    const node = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
        svg("line", { class: "grid", x1: left, x2: right, y1: bottom, y2: bottom }));
    ticks.forEach((tick, i) => node.append(
        svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
        svg("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, labels[i])));
    return { node, x, y, top, bottom, width, room: Math.max((right - left) / 75, 2), labelledTo: -Infinity };
}

// A label under a chart, which stays inside the picture. Add them from left to right: one that would
// touch the last is left out.
function markBelow(chart, value, text) {
    const [at, half] = [chart.x(value), widestLabel([text]) / 2];
    const middle = Math.max(Math.min(at, chart.width - half), half);
    if (middle - half < chart.labelledTo + 6) return;
    chart.labelledTo = middle + half;
    chart.node.append(
        svg("line", { class: "pointer", x1: at, x2: at, y1: chart.bottom, y2: chart.bottom + 4 }),
        svg("text", { x: middle, y: chart.bottom + 16, "text-anchor": "middle" }, text));
}

function markNumbers(chart, [low, high], leastStep = 0) {
    const ticks = multiples(low, high, roundStep(Math.max((high - low) / (chart.room + 1), leastStep)));
    tickLabels(ticks).forEach((text, i) => markBelow(chart, ticks[i], text));
}

// Draws a histogram's bar, and returns its top. One value among a million must still show.
function bar(chart, from, to, amount) {
    const height = amount && Math.max(chart.y(0) - chart.y(amount), 2);
    const [x, y, width] = [chart.x(from), chart.y(0) - height, Math.max(chart.x(to) - chart.x(from) - 1, 2)];
    chart.node.append(svg("rect", { class: "fill", x, y, width, height }));
    return { x: x + width / 2, y };
}

// A line that breaks at missing points. One that stands alone is a dot.
function trace(chart, style, xs, ys) {
    const known = (i) => Number.isFinite(xs[i]) && Number.isFinite(ys[i]);
    chart.node.append(svg("path", { class: `line ${style}`, d: xs.map((x, i) => {
        if (!known(i)) return "";
        const point = `${chart.x(x).toFixed(1)} ${chart.y(ys[i]).toFixed(1)}`;
        if (known(i - 1)) return `L${point}`;
        return known(i + 1) ? `M${point}` : `M${point}m-1 0a1 1 0 1 0 0-.01`;
    }).join("") }));
}

// `draw(width)` returns a picture's `node` and its `points`, each an `x`, a `y` and a `text`. It is
// called again when the width changes, so that labels keep their size. Points that lie `inRows`
// are picked by both directions.
function figure(label, draw, { inRows = false, onPick = () => {} } = {}) {
    const tip = fill(html("div.tip"), { role: "status", hidden: "" }, []);
    const mark = svg("circle", { class: "mark", r: 4 });
    const node = fill(html("div.figure"), { tabindex: 0, role: "group", "aria-label": `${label}. The arrow keys read its values.` }, []);
    let [picture, width, at] = [null, 0, -1];

    const pick = (index) => {
        const point = picture.points[(at = index)];
        tip.hidden = !point;
        if (!point) return mark.remove();
        picture.node.append(fill(mark, { cx: point.x, cy: point.y }, []));
        tip.textContent = point.text;
        const side = point.x > width / 2 ? point.x - tip.offsetWidth - 10 : point.x + 10;
        tip.style.left = `${Math.max(Math.min(side, width - tip.offsetWidth), 0)}px`;
        tip.style.top = `${Math.max(point.y - tip.offsetHeight - 8, 0)}px`;
        onPick(at);
    };
    const resize = (wanted) => {
        if (wanted === width || wanted === 0) return;
        picture = draw((width = wanted));
        node.replaceChildren(picture.node, tip);
        pick(at);
    };
    const follow = (event) => {
        const box = node.getBoundingClientRect();
        const distances = picture.points.map(({ x, y }) =>
            Math.abs(box.left + x - event.clientX) + (inRows ? Math.abs(box.top + y - event.clientY) : 0));
        pick(distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity)));
    };
    node.addEventListener("pointermove", follow);
    node.addEventListener("pointerdown", follow);
    node.addEventListener("pointerleave", (event) => event.pointerType === "touch" || pick(-1));
    node.addEventListener("focus", () => at < 0 && pick(0));
    node.addEventListener("blur", () => pick(-1));
    node.addEventListener("keydown", (event) => {
        const last = picture.points.length - 1;
        const moves = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -last - 1, End: last + 1 };
        if (!(event.key in moves)) return;
        event.preventDefault();
        pick(Math.max(Math.min(at + moves[event.key], last), 0));
    });
    resize(340);
    new ResizeObserver(() => requestAnimationFrame(() => resize(node.clientWidth))).observe(node);
    return Object.assign(node, { pick, picked: () => at });
}
