// Runs the module off the page's thread, so that a large claim never holds up typing.

/** @import { Job, Reply } from "./messages" */
import init, { evaluate, examples } from "./module.js";

const loaded = init();

addEventListener("message", async (/** @type {MessageEvent<Job>} */ { data: { draft, runner } }) => {
  try {
    await loaded;
    reply({ json: draft ? await evaluate(JSON.stringify(draft), runner) : examples() });
  } catch (error) {
    reply({ crash: String(error) });
  }
});

/** @param {Reply} message */
function reply(message) {
  postMessage(message);
}
