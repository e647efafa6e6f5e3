// A forecast run: how well it did, and a search over its series.

const SERIES_AT_ONCE = 12;

const isScored = () => run.part.scored.some((series) => series > 0);
const measureNames = () => ["sMAPE", run.part.backtest?.measures[0] === "RMSSE" ? "RMSSE" : "MASE"];

// A search ignores case, accents and spaces, as --match does. Unicode does not take these letters apart.
const PLAIN_LETTERS = { æ: "ae", ð: "d", đ: "d", ħ: "h", ı: "i", ł: "l", ø: "o", œ: "oe", ß: "ss", ŧ: "t", þ: "th", ς: "σ", "’": "'", "–": "-" };
const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}\s]/gu, "")
    .replace(/[^ -~]/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);

kind.counted = (series) => `${count(series)} series`;

kind.tiles = () => measureNames().map((name, i) => {
    const { scores, scored } = run.part;
    return scored[i] > 0 && tile(
        [scored[i] === run.tasks ? `Mean ${name}` : `Mean ${name} of ${count(scored[i])}`, partial()],
        score(scores[i]), `seasonal naive ${score(scores[i + 2])}`);
});

function scoreVerdict(listLosers) {
    const { scores, scored, compared, losing } = run.part;
    const measure = scored[1] > 0 ? 1 : 0;
    const [own, naive] = [scores[measure], scores[measure + 2]];
    const verb = own < naive ? "beats" : own > naive ? "does not beat" : "only equals";
    return html("div.card.note",
        html("b", `${run.counts.pending > 0 ? "So far, the" : "The"} forecast ${verb} the seasonal naive forecast, `),
        "which repeats the last season. ",
        own !== naive && naive > 0 && `Its mean ${measureNames()[measure]} is ${rounded(100 * Math.abs(own / naive - 1), 2)}% ${own < naive ? "lower" : "higher"}. `,
        `It loses on ${count(losing)} of ${kind.counted(compared)}. `,
        losing > 0 && button("List them", listLosers));
}

function doubtNote(list) {
    const lines = run.part.doubts.map(({ words, series }, bit) => series > 0 &&
        html("div.row.apart", html("span", html("b", kind.counted(series)), ` ${words}.`), button("List them", () => list(bit))));
    return lines.some(Boolean) && html("div.card.note.doubts", html("b", "Some forecasts are doubtful."), lines);
}

function seriesLeftOut({ series, matching, worst, match }) {
    return [
        match !== null && html("p.soft", "Only series whose name contains “", html("bdi", match), "” are here."),
        series.length < matching && html("div.soft",
            `To stay small, this page draws and searches ${count(series.length)} of ${count(matching)} series: `,
            worst > 0 && `the ${count(worst)} with the largest error, and `,
            run.part.doubts.some(({ series }) => series > 0) && "some doubtful ones, and ",
            "the first in the file. results.csv has them all, and this draws others:", command(run.narrow)),
    ].filter(Boolean);
}

function forecastSection() {
    const axes = [];
    for (const [list, number] of Object.entries(run.part.axes)) axes[number] = list;
    for (const series of run.part.series) [series.x, series.ahead] = [axes[series.x], axes[series.ahead]];
    const error = (series, missing) => series.error ?? missing;
    const orders = {
        "In file order": (a, b) => a.position - b.position,
        "Largest error first": (a, b) => error(b, -1) - error(a, -1),
        "Smallest error first": (a, b) => error(a, Number.MAX_VALUE) - error(b, Number.MAX_VALUE),
    };
    const search = fill(html("input"), { type: "search", placeholder: "Find a series", "aria-label": "Find a series" }, []);
    const order = fill(html("select"), { "aria-label": "Order" }, Object.keys(orders).map((name) => html("option", name)));
    const filters = [
        ["All series", () => true],
        isScored() && ["Those that lose to the naive forecast", (series) => series.loses],
        ...run.part.doubts.map(({ words, series }, bit) => series > 0 && [`Those that ${words}`, ({ doubts }) => (doubts >> bit) & 1]),
    ];
    const filter = fill(html("select.filter"), { "aria-label": "Which series" },
        filters.map((entry, value) => entry && fill(html("option", entry[0]), { value }, [])));
    const cards = pager(html("div.cards"), SERIES_AT_ONCE, "series", seriesCard, true);
    const refresh = () => {
        const wanted = fold(search.value);
        const isExact = (series) => fold(series.name) === wanted;
        cards.show(run.part.series
            .filter((series) => fold(series.name).includes(wanted) && filters[filter.value][1](series))
            .sort((a, b) => isExact(b) - isExact(a) || orders[order.value](a, b)));
    };
    const list = (which) => {
        [filter.value, search.value, order.selectedIndex] = [which, "", isScored() ? 1 : 0];
        refresh();
    };
    for (const control of [search, order, filter]) control.addEventListener("input", refresh);
    refresh();
    return html("section", html("h2", "Forecasts"), isScored() && !run.part.backtest && scoreVerdict(() => list(1)),
        doubtNote((bit) => list(2 + bit)), seriesLeftOut(run.part),
        html("div.row", search, isScored() && order, filter.length > 1 && filter, seriesLegend()),
        cards.nodes);
}

kind.sections = () => [run.part.backtest && backtestSection(run.part.backtest), forecastSection()];
