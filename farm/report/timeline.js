// What the ranks did, and when.

const laneName = ({ first, last }) => (first === last ? `rank ${first}` : `ranks ${first}–${last}`);

function timelineChart(width) {
    const { seconds, lanes, pauses } = run.timeline;
    const pitch = Math.max(14, Math.min(40, 160 / lanes.length));
    const left = 12 + LETTER_WIDTH * Math.max(...lanes.map((lane) => laneName(lane).length));
    const chart = plot(width, lanes.length * pitch + 28, [0, seconds], [0, 1], { axis: false, left });
    const steps = lanes[0].busy.length;
    const x = (step) => chart.x((seconds * step) / steps);
    const points = lanes.flatMap((lane, row) => {
        const [top, tall] = [chart.top + row * pitch, pitch - 3];
        const outline = lane.busy.map((busy, i) => `V${top + tall * (1 - busy / 100)}H${x(i + 1)}`);
        chart.node.append(
            svg("text", { x: left - 8, y: top + tall / 2 + 4, "text-anchor": "end" }, laneName(lane)),
            svg("rect", { class: "idle", x: left, y: top, width: x(steps) - left, height: tall }),
            svg("path", { class: "fill step", d: `M${left} ${top + tall}${outline.join("")}V${top + tall}Z` }));
        return lane.busy.map((busy, i) => ({ x: x(i + 0.5), y: top + tall / 2,
            text: `${laneName(lane)} at ${duration((seconds * i) / steps)}\n${Math.round(busy)}% busy` }));
    });
    for (const { at } of pauses) chart.node.append(svg("line", { class: "pause", x1: chart.x(at), x2: chart.x(at), y1: 0, y2: chart.bottom }));
    for (const at of multiples(0, seconds, clockStep(seconds / chart.room))) markBelow(chart, at, duration(at));
    return { node: chart.node, points };
}

function timelineSection() {
    const { seconds, lanes } = run.timeline;
    const ranks = sum(lanes.map((lane) => lane.ranks));
    return html("section", html("h2", "How busy the ranks were"),
        html("p.soft", `${counted(ranks, "rank")} spent ${Math.round((100 * run.times.total) / (seconds * ranks))}% of ` +
            `${duration(seconds)} inside tasks.`),
        html("div.card", figure("What the ranks did over time", timelineChart, { inRows: true })));
}
