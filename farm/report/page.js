// The page, from top to bottom.

function unfinishedNote() {
    const left = `${count(run.counts.pending)} of ${kind.counted(run.tasks)} ${run.counts.pending === 1 ? "is" : "are"} pending`;
    if (run.running) return html("div.card.note", html("b", "This run is unfinished, and still going on. "), `${left}, so the figures below are partial.`);
    return html("div.card.note", html("b", "This run is unfinished. "),
        `It was stopped, and ${left}, so the figures below are partial. `,
        run.resume ? ["This command resumes it:", command(run.resume)] : "The R call that started it resumes it.");
}

function heading() {
    const { counts, failed, times } = run;
    const facts = [
        kind.counted(run.tasks),
        run.seed !== null && `seed ${run.seed}`,
        run.rounds > 1 && `started ${run.rounds} times`,
        `as of ${stamp(run.made).slice(0, 16)} UTC`,
    ];
    const statuses = ["error", "timeout", "crash"].filter((status) => counts[status] > 0);
    const share = (status, tasks) => tasks > 0 &&
        fill(html(`span.${status}`), { style: `width: ${(100 * tasks) / run.tasks}%` }, []);
    return html("header",
        html("div.row", html("h1", html("bdi", run.name)), html(`span.state.${run.state}`, run.state)),
        html("p.soft", facts.filter(Boolean).join(" · ")),
        run.damage && html("p.failed", html("bdi", run.damage), "."),
        counts.pending > 0 && unfinishedNote(),
        html("div.tiles",
            tile("Ok", count(counts.ok), times.warned > 0 && `${counted(times.warned, "task")} warned`, "ok"),
            tile("Failed", count(failed), statuses.map((status) => `${status} ${count(counts[status])}`).join(", "),
                failed > 0 && "failed"),
            tile("Pending", count(counts.pending),
                run.seconds_left > 0 && `about ${duration(run.seconds_left)} ${run.running ? "left" : "of work once resumed"}`),
            run.seconds !== null && tile(run.rounds > 1 ? "Time since the last start" : "Time",
                duration(run.seconds), `on ${counted(run.workers, "worker")}`),
            kind.tiles()),
        html("div.bar", share("ok", counts.ok), share("failed", failed)));
}

function causeSection(title, causes, others) {
    const rows = pager(html("div"), 5, "causes", (cause) => html("div.cause",
        html("div", cause.status === "ok" ? html("span.stopped", "warning") : html("span.failed", cause.status),
            " in ", html("b", counted(cause.count, "task")),
            cause.varies && html("span.soft", ", with numbers that vary")),
        html("div.message", html("bdi", cause.message)), command(cause.replay)));
    rows.show(causes);
    return html("section", html("h2", title),
        html("p.soft", `${counted(causes.length, "cause")}, each with its first task's message and the command that replays it.`,
            others > 0 && ` Left out: ${counted(others, "task")} with other messages; status.csv has them all.`),
        html("div.card", rows.nodes));
}

document.title = `${run.name} · rankfarm`;
fill(document.body, {}, [
    heading(),
    run.failed > 0 && causeSection("Failures", run.failures, run.other_failures),
    kind.sections(),
    run.warnings.length > 0 && causeSection("Warnings", run.warnings, run.other_warnings),
    run.times.slowest.length > 0 ? timeSection() : html("h2.soft", "No task has finished yet."),
    run.timeline.lanes.length > 0 && timelineSection(),
    run.jobs.some(({ joined }) => joined) && jobSection(),
]);
