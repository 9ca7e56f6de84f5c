// A queue whose jobs each get a task of their own, so that the page's microtasks run between them.

/** Adding a listener takes longer for each that is there already. */
const MOST_STEPS_PER_TASK = 2048;

/** @type {(() => void)[]} */
const jobs = [];
let jobScheduled = false;
let isStepping = false;

const isIdle = () => jobs.length === 0 && !isStepping;

/**
 * Toggling it queues a task. Timers are throttled, and message ports go through another process.
 * @returns {HTMLDetailsElement}
 */
const newTaskSource = () => invoke(ownDocument, "createElementNS", HTML, "details");

/** @type {HTMLDetailsElement | undefined} */
let taskSource;

function scheduleJob() {
  if (jobScheduled) return;
  jobScheduled = true;
  taskSource ??= Object.assign(newTaskSource(), { ontoggle: runJob });
  taskSource.open = !taskSource.open;
}

function runJob() {
  jobScheduled = false;
  if (isStepping) return;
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

/**
 * Runs the page's microtasks at each `yield`, as the engine does between its own events, while the
 * other jobs wait. Only a listener's return drains them, so one event has a listener for each step.
 * @param {Generator} steps
 * @param {number} expected So many steps share a task, and so a layout.
 */
function stepThrough(steps, expected) {
  const source = newTaskSource();
  let isDone = false;
  const step = () => {
    if (isDone) return;
    isDone = true; // Even if it throws.
    isDone = !!steps.next().done;
  };
  const count = Math.min(expected, MOST_STEPS_PER_TASK);
  for (let i = 0; i < count; i++) source.addEventListener("toggle", () => step());
  source.addEventListener("toggle", () => {
    isStepping = !isDone;
    if (isStepping) source.open = !source.open;
    else if (jobs.length > 0) scheduleJob();
  });
  isStepping = source.open = true;
}
