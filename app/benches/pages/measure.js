// Each page times some jobs and POSTs `{ job: milliseconds }` to /report. It runs in two browsers at
// once, which take turns, so that both meet the machine in the same state.

const TURNS = 10;

const post = (path, value) =>
  fetch(path + location.search, { method: "POST", body: JSON.stringify(value) });

export const next = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** Lets other tasks run, without the 4 ms that nested timers are held to. */
export async function nextTask() {
  const details = document.createElement("details");
  details.open = true;
  await next(details, "toggle");
}

/** Reports the mean time of each `[rounds, job]`. A further turn comes first, to warm up. */
export async function measure(jobs) {
  const times = {};
  for (const [name, [rounds, job]] of Object.entries(jobs)) {
    const perTurn = Math.ceil(rounds / TURNS);
    let [round, total] = [0, 0];
    for (let turn = 0; turn <= TURNS; turn++) {
      await post("/turn", name);
      const start = performance.now();
      for (let left = perTurn; left > 0; left--) await job(round++);
      if (turn > 0) total += performance.now() - start;
    }
    times[name] = total / (TURNS * perTurn);
  }
  await post("/report", times);
}
