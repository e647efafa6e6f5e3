// The page, from top to bottom.

const run = JSON.parse(document.getElementById("data").textContent);

const taskName = (task) => html("span", html("span.soft", "task "), html("bdi", task.task), run.repeated && `, rep ${task.rep}`);

function tile(label, value, note, kind) {
    return html("div.card", html("span.soft.small", label), html(kind ? `b.${kind}` : "b", value),
        note && html("span.soft.small", note));
}

function scoreTiles({ settings, scores, scored }) {
    if (!(settings?.holdout > 0)) return [];
    return ["sMAPE", "MASE"].map((name, i) => scored[i] > 0 && tile(
        scored[i] === run.counts.ok ? `Mean ${name}` : `Mean ${name} of ${count(scored[i])}`,
        score(scores[i]), `seasonal naive ${score(scores[i + 2])}`));
}

function heading() {
    const { counts, failed, times } = run;
    const facts = [
        run.part ? `${count(run.tasks)} series` : counted(run.tasks, "task"),
        run.seed !== null && `seed ${run.seed}`,
        run.rounds > 1 && `started ${run.rounds} times`,
        `as of ${stamp(run.made).slice(0, 16)} UTC`,
    ];
    const kinds = ["error", "timeout", "crash"].filter((kind) => counts[kind] > 0);
    const part = (kind, tasks) => tasks > 0 &&
        fill(html(`span.${kind}`), { style: `width: ${(100 * tasks) / run.tasks}%` }, []);
    return html("header",
        html("div.row", html("h1", html("bdi", run.folder)), html(`span.state.${run.state}`, run.state)),
        html("p.soft", facts.filter(Boolean).join(" · ")),
        run.damage && html("p.failed", html("bdi", run.damage), "."),
        html("div.tiles",
            tile("Ok", count(counts.ok), times.warned > 0 && `${counted(times.warned, "task")} warned`, "ok"),
            tile("Failed", count(failed), kinds.map((kind) => `${kind} ${count(counts[kind])}`).join(", "),
                failed > 0 && "failed"),
            tile("Pending", count(counts.pending),
                run.seconds_left > 0 && `about ${duration(run.seconds_left)} left`),
            run.seconds !== null && tile(run.rounds > 1 ? "Time since the last start" : "Time",
                duration(run.seconds), `on ${counted(run.workers, "worker")}`),
            run.part && scoreTiles(run.part)),
        html("div.bar", part("ok", counts.ok), part("failed", failed)));
}

function failureSection() {
    const atOnce = 5;
    const rows = run.failures.map((failure) => html("tr",
        html("td.number", count(failure.count)),
        html("td.tight.failed", failure.status),
        html("td", html("div.message", html("bdi", failure.message)), html("code", failure.replay))));
    rows.slice(atOnce).forEach((row) => (row.hidden = true));
    const more = rows.length > atOnce && html("button", `Show ${counted(rows.length - atOnce, "more message")}`);
    if (more) more.addEventListener("click", () => [...rows, more].forEach((node) => (node.hidden = node === more)));
    return html("section", html("h2", "Failures"),
        html("p.soft", "Grouped by message, each with the command that replays its first task.",
            run.other_failures > 0 &&
                ` Left out: ${counted(run.other_failures, "task")} with other messages; status.csv has them all.`),
        html("div.card", html("table",
            html("tr", html("th.number", "Tasks"), html("th.tight", "Status"), html("th", "Message")), rows), more));
}

const sum = (values) => values.reduce((a, b) => a + b, 0);
const binSeconds = (bin) => 10 ** (bin / run.times.bins_per_decade - 9);

function quantile(share) {
    let left = share * sum(run.times.bins);
    const bin = run.times.bins.findIndex((tasks) => (left -= tasks) <= 0);
    return Math.min(Number(binSeconds(bin + 0.5).toPrecision(2)), run.times.slowest[0].seconds);
}

function histogram() {
    const { bins, bins_per_decade: perDecade } = run.times;
    const low = Math.floor(bins.findIndex((tasks) => tasks > 0) / perDecade) * perDecade;
    const high = Math.ceil(bins.length / perDecade) * perDecade;
    const width = [2, 3, 4, 5, 6, 10, 15, 20].find((size) => (high - low) / size <= 45) ?? 30;
    const starts = Array.from({ length: (high - low) / width }, (_, i) => low + i * width);
    const bars = starts.map((start) => sum(bins.slice(start, start + width)));
    const chart = plot(540, 300, "Tasks by their time", [low, high], [0, Math.max(...bars) * 1.05], 1);
    bars.forEach((tasks, i) => {
        // One slow task among a million must still show.
        const height = tasks && Math.max(chart.y(0) - chart.y(tasks), 2);
        const x = chart.x(starts[i]);
        chart.node.append(svg("rect",
            { class: "fill", x, y: chart.y(0) - height, width: chart.x(starts[i] + width) - x - 1, height }));
    });
    const step = perDecade * Math.ceil((high - low) / perDecade / 7);
    for (let bin = low; bin <= high; bin += step) markBelow(chart.node, chart.x(bin), duration(binSeconds(bin)));
    explain(chart.node, (x) => {
        const i = starts.findLastIndex((start) => chart.x(start) <= x);
        if (i < 0) return null;
        const [from, to] = [starts[i], starts[i] + width].map((bin) => duration(binSeconds(bin)));
        return `${counted(bars[i], "task")}\n${from} to ${to}`;
    });
    return chart.node;
}

function timeSection() {
    const { slowest, total } = run.times;
    return html("section", html("h2", "Task times"),
        html("p.soft", `Half took under about ${duration(quantile(0.5))}, and 99% under about ` +
            `${duration(quantile(0.99))}. Together they took ${duration(total)}.`),
        html("div.pair",
            html("div.card", html("h3", "Tasks by their time, on a logarithmic scale"), histogram()),
            html("div.card", html("h3", "The slowest"), html("table", slowest.map((task) =>
                fill(html("tr"), { title: task.replay }, [
                    html("td", taskName(task)),
                    html(task.status === "ok" ? "td.tight.soft" : "td.tight.failed", task.status),
                    html("td.number", duration(task.seconds))]))))));
}

const laneName = (lane) => (lane.ranks > 1 ? `ranks ${lane.first}–${lane.last}` : `rank ${lane.first}`);

function timelineChart({ seconds, lanes, pauses }) {
    const pitch = Math.max(14, Math.min(40, 160 / lanes.length));
    const [width, height] = [1110, lanes.length * pitch + 20];
    const left = 12 + 6.2 * Math.max(...lanes.map((lane) => laneName(lane).length));
    const x = scale(0, seconds, left, width);
    const steps = lanes[0].busy.length;
    const stepWidth = (width - left) / steps;
    const node = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Busy share of the ranks over time" });
    lanes.forEach((lane, row) => {
        const [top, tall] = [row * pitch, pitch - 3];
        const outline = lane.busy.map((busy, i) => `V${top + tall * (1 - busy / 100)}H${left + (i + 1) * stepWidth}`);
        node.append(
            svg("text", { x: left - 8, y: top + tall / 2 + 4, "text-anchor": "end" }, laneName(lane)),
            svg("rect", { class: "idle", x: left, y: top, width: width - left, height: tall }),
            svg("path", { class: "fill step", d: `M${left} ${top + tall}${outline.join("")}V${top + tall}Z` }));
    });
    for (const { at } of pauses) node.append(svg("line", { class: "pause", x1: x(at), x2: x(at), y1: 0, y2: height - 18 }));
    for (const at of multiples(0, seconds, clockStep(seconds / 10))) markBelow(node, x(at), duration(at));
    explain(node, (pointerX, pointerY) => {
        const pause = pauses.find(({ at }) => Math.abs(x(at) - pointerX) < 4);
        if (pause) return `No task ran for ${duration(pause.seconds)}`;
        const [lane, step] = [lanes[Math.floor(pointerY / pitch)], Math.floor((pointerX - left) / stepWidth)];
        if (lane?.busy[step] === undefined) return null;
        return `${laneName(lane)} at ${duration((seconds * step) / steps)}\n${Math.round(lane.busy[step])}% busy`;
    });
    return node;
}

function timelineSection() {
    const { seconds, lanes, pauses } = run.timeline;
    const ranks = sum(lanes.map((lane) => lane.ranks));
    return html("section", html("h2", "How busy the ranks were"),
        html("p.soft",
            `${counted(ranks, "rank")} spent ${Math.round((100 * run.times.total) / (seconds * ranks))}% of ` +
                `${duration(seconds)} inside tasks; a full lane is 100%. ` +
                "Left out: start-up, tasks that are still running, and attempts that were repeated.",
            pauses.length > 0 && ` Dashed lines stand for ${duration(sum(pauses.map((pause) => pause.seconds)))} in which no task ran.`),
        html("div.card", timelineChart(run.timeline)));
}

document.title = `${run.folder} · rankfarm`;
fill(document.body, {}, [
    heading(),
    run.failed > 0 && failureSection(),
    run.part && forecastSection(run.part),
    run.times.slowest.length > 0 ? timeSection() : html("h2.soft", "No task has finished yet."),
    run.timeline.lanes.length > 0 && timelineSection(),
    tip,
]);
