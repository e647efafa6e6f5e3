"use strict";
// Elements, numbers and axes. Text only ever enters the page as text nodes.

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children.flat().filter((child) => child || child === ""));
    return node;
}

// html("p.soft.small", child, ...) leaves out children that are false, 0 or null.
function html(kind, ...children) {
    const [tag, ...classes] = kind.split(".");
    const attributes = classes.length ? { class: classes.join(" ") } : {};
    return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const count = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const rounded = (number, digits) => String(Number(number.toPrecision(digits)));
const exact = (number) => number.toLocaleString("en-US", { maximumSignificantDigits: 15 });

function duration(seconds) {
    const whole = Math.round(seconds);
    const two = (large, one, small, other) => `${large} ${one}` + (small ? ` ${small} ${other}` : "");
    if (seconds === 0) return "0";
    if (whole >= 3600) return two(count(Math.floor(whole / 3600)), "h", Math.floor(whole / 60) % 60, "min");
    if (whole >= 60) return two(Math.floor(whole / 60), "min", whole % 60, "s");
    const units = [[1, "s"], [1e-3, "ms"], [1e-6, "µs"], [1e-9, "ns"]];
    const [size, unit] = units.find(([least]) => seconds >= least * 0.9995) ?? units[3];
    return `${rounded(seconds / size, 3)} ${unit}`;
}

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

// A chart with a value axis at the left. `x` and `y` map values to the picture.
function plot(width, height, label, [xLow, xHigh], [yLow, yHigh], leastStep = 0) {
    const ticks = multiples(yLow, yHigh, roundStep(Math.max((yHigh - yLow) / 5, leastStep)));
    const labels = tickLabels(ticks);
    const left = 10 + 6.5 * Math.max(3, ...labels.map((text) => text.length));
    const x = scale(xLow, xHigh, left, width - 8);
    const y = scale(yLow, yHigh, height - 20, 8);
    const node = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label });
    ticks.forEach((tick, i) => node.append(
        svg("line", { class: "grid", x1: left, x2: width - 8, y1: y(tick), y2: y(tick) }),
        svg("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, labels[i])));
    return { node, x, y };
}

// A label under a chart, which stays inside the picture.
function markBelow(node, at, text) {
    const { width, height } = node.viewBox.baseVal;
    const x = Math.min(at, width - 3.3 * text.length);
    node.append(
        svg("line", { class: "pointer", x1: at, x2: at, y1: height - 20, y2: height - 16 }),
        svg("text", { x, y: height - 4, "text-anchor": "middle" }, text));
}

const tip = fill(html("div"), { id: "tip", hidden: "" }, []);

// Shows what `describe(x, y)` says of the point of the picture that is under the pointer.
function explain(node, describe) {
    node.addEventListener("pointermove", (event) => {
        const point = new DOMPoint(event.clientX, event.clientY);
        const { x, y } = point.matrixTransform(node.getScreenCTM().inverse());
        tip.textContent = describe(x, y) ?? "";
        tip.hidden = !tip.textContent;
        const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
        tip.style.left = `${Math.min(event.clientX + 14, room)}px`;
        tip.style.top = `${Math.max(event.clientY - tip.offsetHeight - 8, 0)}px`;
    });
    node.addEventListener("pointerleave", () => (tip.hidden = true));
}

function stamp(seconds) {
    const date = new Date(seconds * 1000);
    return isNaN(date) ? String(seconds) : date.toISOString().replace("T", " ");
}
