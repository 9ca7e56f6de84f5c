// `document.open()` erases the window's listeners and runs this script again. The earlier run is
// reached through one of its getters, since it may add no global.

/** Passed to the getter of `agentInvoked`, which then calls `rerun`. */
const RERUN = "wrybill-rerun";

const earlierRun = Object.getOwnPropertyDescriptor(SubmitEvent.prototype, "agentInvoked")?.get;
const isRerun = !!earlierRun && Reflect.apply(earlierRun, undefined, [RERUN]);
