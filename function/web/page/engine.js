// The page's side of the worker. Ask one thing at a time.

/** @import { Job, Reply } from "./messages" */
/** @import { Draft, Example, Outcome } from "./view" */

const DEADLINE_SECONDS = 60;

/** How long a job that is no longer wanted may go on. Most end sooner than a new worker starts. */
const GRACE_SECONDS = 1;

// The page's policy lets no string become markup or a script's address, but for this one.
const address = new URL("worker.js", import.meta.url).href;
const policy = Reflect.get(window, "trustedTypes")?.createPolicy("worker", { createScriptURL: () => address });

/** @type {Worker | undefined} */
let worker;
/** Ends the current job, unless it ends by itself in the grace time. @type {(() => void) | undefined} */
let abandonCurrent;

/** @returns {Promise<Example[]>} */
export async function examples() {
  return JSON.parse(await ask({}));
}

/**
 * @param {Draft} draft
 * @param {boolean} onRunner
 * @returns {Promise<Outcome>}
 */
export async function evaluate(draft, onRunner) {
  try {
    return JSON.parse(await ask({ draft, runner: onRunner ? location.origin : undefined }));
  } catch (error) {
    return { fault: { message: `the playground gave up: ${error instanceof Error ? error.message : error}` } };
  }
}

/** Says that the result being worked on is no longer wanted. It may then be a fault. */
export function abandon() {
  abandonCurrent?.();
  abandonCurrent = undefined;
}

/** Whether this page came from `function-emr playground`. */
export async function hasRunner() {
  try {
    return (await (await fetch("runner.json")).json()).available === true;
  } catch {
    return false;
  }
}

/**
 * A worker that fails is not used again: a trap may have left its memory in any state.
 * @param {Job} job
 * @returns {Promise<string>}
 */
function ask(job) {
  const asked = (worker ??= new Worker(policy?.createScriptURL("") ?? address, { type: "module" }));
  return new Promise((resolve, reject) => {
    const finish = () => {
      clearTimeout(timer);
      abandonCurrent = undefined;
    };
    const fail = (/** @type {string} */ why) => {
      finish();
      asked.terminate();
      worker = undefined;
      reject(new Error(why));
    };
    let timer = setTimeout(fail, DEADLINE_SECONDS * 1000, `there was no result after ${DEADLINE_SECONDS} seconds`);
    abandonCurrent = () => {
      clearTimeout(timer);
      timer = setTimeout(fail, GRACE_SECONDS * 1000, "the result was no longer wanted");
    };
    asked.onerror = (event) => fail(event.message ?? "its module did not load");
    asked.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
      if ("crash" in data) return fail(data.crash);
      finish();
      resolve(data.json);
    };
    asked.postMessage(job);
  });
}
