// A queue whose jobs each get a task of their own, so that the page's microtasks run between them.

/** @type {(() => void)[]} */
const jobs = [];
let jobScheduled = false;

/**
 * Toggling it queues a task. Timers are throttled, and message ports go through another process.
 * @type {HTMLDetailsElement | undefined}
 */
let taskSource;

function scheduleJob() {
  if (jobScheduled) return;
  jobScheduled = true;
  if (!taskSource) {
    taskSource = /** @type {HTMLDetailsElement} */ (
      invoke(ownDocument, "createElementNS", HTML, "details")
    );
    taskSource.ontoggle = runJob;
  }
  taskSource.open = !taskSource.open;
}

function runJob() {
  jobScheduled = false;
  const job = jobs.shift();
  if (jobs.length > 0) scheduleJob();
  job?.();
}

/**
 * Runs a job after those already queued.
 * @param {() => void} job
 */
function later(job) {
  jobs.push(job);
  scheduleJob();
}

/**
 * Runs a job in the next task, before those already queued.
 * @param {() => void} job
 */
function soon(job) {
  jobs.unshift(job);
  scheduleJob();
}
