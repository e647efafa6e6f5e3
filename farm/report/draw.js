"use strict";
// Elements and numbers. Text only ever enters the page as text nodes.

const run = JSON.parse(document.getElementById("data").textContent);

// What a kind of job adds to the page. Its script replaces these, and finds its data in run.part.
const kind = { counted: (tasks) => counted(tasks, "task"), tiles: () => [], sections: () => [] };

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children.flat(Infinity).filter((child) => child || child === ""));
    return node;
}

// html("p.soft.small", child, ...) leaves out children that are false, 0 or null.
function html(selector, ...children) {
    const [tag, ...classes] = selector.split(".");
    const attributes = classes.length ? { class: classes.join(" ") } : {};
    return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const sum = (values) => values.reduce((a, b) => a + b, 0);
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

function stamp(seconds) {
    const date = new Date(seconds * 1000);
    return isNaN(date) ? String(seconds) : date.toISOString().replace("T", " ");
}

const taskName = (task) => html("span", html("span.soft", "task "), html("bdi", task.task), run.repeated && `, rep ${task.rep}`);
const partial = () => run.counts.pending > 0 && html("span.stopped", " (partial)");

function tile(label, value, note, colour) {
    return html("div.card", html("span.soft.small", label), html(colour ? `b.${colour}` : "b", value),
        note && html("span.soft.small", note));
}

function button(text, act) {
    const node = html("button", text);
    node.addEventListener("click", act);
    return node;
}

// Focus selects the whole command, so that Ctrl-C copies it too.
function command(text) {
    const code = fill(html("code", text), { tabindex: 0 }, []);
    const select = () => getSelection().selectAllChildren(code);
    const copy = button("Copy", () => {
        select();
        if (document.execCommand("copy")) copy.textContent = "Copied";
    });
    code.addEventListener("focus", select);
    copy.addEventListener("blur", () => (copy.textContent = "Copy"));
    return html("div.command", code, copy);
}

// The first column is text, and the others are numbers.
function table(heads, rows) {
    const line = (tag, cells) => html("tr", cells.map((cell, i) => html(i ? `${tag}.number` : tag, html("bdi", cell))));
    return fill(html("div.scroll"), { tabindex: 0 }, [html("table", line("th", heads), rows.map((row) => line("td", row)))]);
}

// A chart's values. `rows()` is called when the reader asks for them.
function valueTable(heads, rows) {
    const node = html("details", html("summary", "The values as a table"));
    node.addEventListener("toggle", () => node.append(table(heads, rows())), { once: true });
    return node;
}

// Fills `list` with what `make` makes of the items given to `show`, a few at a time.
function pager(list, atOnce, noun, make, alwaysCounts = false) {
    let items = [];
    const tally = html("span.soft");
    const showMore = () => {
        list.append(...items.slice(list.childElementCount, list.childElementCount + atOnce).map(make));
        more.hidden = list.childElementCount === items.length;
        tally.hidden = more.hidden && !alwaysCounts;
        tally.textContent = items.length ? `${count(list.childElementCount)} of ${count(items.length)} ${noun}` : `No ${noun} to show`;
    };
    const more = button("Show more", showMore);
    const show = (wanted) => {
        items = wanted;
        list.replaceChildren();
        showMore();
    };
    return { nodes: [list, html("div.row", more, tally)], show };
}
