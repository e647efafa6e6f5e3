// What the workers did, and when.

const laneName = ({ first, last }) => (first === last ? `worker ${first}` : `${first}–${last}`);
const percent = (part, whole) => `${Math.round((100 * part) / whole) || 0}%`;
const stepTime = (step) => (run.timeline.seconds * step) / run.timeline.lanes[0].busy.length;

// Stretches of steps in which a lane looks the same.
function stretchesOf(lane) {
    const shares = lane.present.map((present, i) => [lane.busy[i], lane.starting[i]].map((part) => present && percent(part, present)));
    const starts = [...shares.keys()].filter((i) => String(shares[i]) !== String(shares[i - 1]));
    return starts.map((from, i) => ({ from, to: starts[i + 1] ?? shares.length, busy: shares[from][0], starting: shares[from][1] }))
        .filter(({ busy }) => busy);
}

const stretchTime = ({ from, to }) => `${duration(stepTime(from))} to ${duration(stepTime(to))}`;

function timelineChart(width) {
    const { seconds, lanes, pauses } = run.timeline;
    const pitch = Math.max(15, Math.min(40, 160 / lanes.length));
    const left = 12 + widestLabel(lanes.map(laneName));
    const chart = plot(width, lanes.length * pitch + 28, [0, seconds], [0, 1], { axis: false, left });
    const x = (step) => chart.x(stepTime(step)).toFixed(1);
    const points = lanes.flatMap((lane, row) => {
        const [foot, tall] = [chart.top + (row + 1) * pitch - 3, pitch - 3];
        const area = (style, shares) => svg("path", { class: `${style} step`, d:
            `M${left} ${foot}${shares.map((share, i) => `V${foot - (tall * Math.min(share, 100)) / 100}H${x(i + 1)}`).join("")}V${foot}Z` });
        chart.node.append(
            svg("text", { x: left - 8, y: foot - tall / 2 + 4, "text-anchor": "end" }, laneName(lane)),
            area("idle", lane.present), area("starting", lane.starting.map((share, i) => share + lane.busy[i])), area("fill", lane.busy));
        return stretchesOf(lane).map((stretch) => ({ x: Number(x((stretch.from + stretch.to) / 2)), y: foot - tall / 2,
            text: `${laneName(lane)}, ${stretchTime(stretch)}\n${stretch.busy} in tasks, ${stretch.starting} starting` }));
    });
    for (const { at } of pauses) chart.node.append(svg("line", { class: "pause", x1: chart.x(at), x2: chart.x(at), y1: 0, y2: chart.bottom }));
    for (const at of multiples(0, seconds, clockStep(seconds / chart.room))) markBelow(chart, at, duration(at));
    return { node: chart.node, points };
}

function timelineSection() {
    const { lanes, pauses, starts, totals: { present, busy, starting } } = run.timeline;
    return html("section", html("h2", "How busy the workers were"),
        html("p.soft", html("b", `The workers were ${percent(busy, present)} busy. `),
            starts > 0 && `They spent ${percent(starting, present)} of their time on ${counted(starts, "start")} of an interpreter. `,
            "Tasks that are still running, and attempts that were repeated, count as idle.",
            pauses.length > 0 && ` Dashed lines stand for ${duration(sum(pauses.map((pause) => pause.seconds)))} in which no job was on the run.`),
        html("div.card", figure("What the workers did over time", timelineChart, { inRows: true }),
            html("div.row", html("span.key.busy.small", "in tasks"), html("span.key.starting.small", "starting"), html("span.key.idle.small", "idle")),
            valueTable(["Workers", "Time", "In tasks", "Starting"], () => lanes.flatMap((lane) =>
                stretchesOf(lane).map((stretch) => [laneName(lane), stretchTime(stretch), stretch.busy, stretch.starting])))));
}
