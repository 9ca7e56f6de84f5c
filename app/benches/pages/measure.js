// Each page times some jobs and POSTs `{ job: milliseconds }` to /report. Around each job it also
// POSTs `{ started: job }` and `{ finished: job }` to /mark, so that a server can read CPU clocks.

const post = (path, value) => fetch(path, { method: "POST", body: JSON.stringify(value) });

export const next = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** Lets other tasks run, without the 4 ms that nested timers are held to. */
export async function nextTask() {
  const details = document.createElement("details");
  details.open = true;
  await next(details, "toggle");
}

/** Reports the mean time of each `[rounds, job]`, after a tenth as many rounds to warm up. */
export async function measure(jobs) {
  const times = {};
  for (const [name, [rounds, job]] of Object.entries(jobs)) {
    let round = 0;
    while (round < rounds / 10) await job(round++);
    await post("/mark", { started: name });
    const start = performance.now();
    for (let left = rounds; left > 0; left--) await job(round++);
    times[name] = (performance.now() - start) / rounds;
    await post("/mark", { finished: name, rounds });
  }
  await post("/report", times);
}
