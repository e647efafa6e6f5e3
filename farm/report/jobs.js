// The jobs of a run that several have joined.

function jobSection() {
    const lost = run.jobs.filter(({ state }) => state === "lost").length;
    return html("section", html("h2", "Jobs"),
        html("p.soft", `${counted(run.jobs.length, "job")} worked on this run.`,
            lost > 0 && ` A lost job was killed or fell silent; the tasks that it finished still count.`),
        html("div.card", table(["Host", "Process", "State", "Workers", "Tasks", "Started (UTC)", "Time"],
            run.jobs.map((job) => [job.host, String(job.process || ""), job.state, count(job.workers), count(job.tasks),
                stamp(job.started).slice(0, 19), duration(job.seconds)]))));
}
