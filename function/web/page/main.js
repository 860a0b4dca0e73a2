// Holds the steps, sends them and the texts to the module on each change, and draws what comes back.

/** @import { Example, Finding, Outcome, UserStep, View } from "./view" */
import { listenToClock } from "./clock.js";
import { byId, element, onPress } from "./dom.js";
import { abandon, evaluate, examples, hasRunner } from "./engine.js";
import { drawFindings } from "./findings.js";
import { drawResult, rewindResult } from "./result.js";
import { drawSource, goTo, listenToSource, openSource, texts } from "./source.js";

const chooser = /** @type {HTMLSelectElement} */ (byId("example"));
const onRunner = /** @type {HTMLInputElement} */ (byId("on-runner"));

/** @type {Example[]} */
let offered = [];
/** @type {UserStep[]} */
let steps = [];
/** The last one that could be made of the claim in the editor. @type {View | undefined} */
let view;
/** When the claim is applied. It follows the browser's clock until a step is taken. */
let now = "";
let isRunning = false;
/** Whether the draft has changed since the module was sent it. */
let isOutdated = false;
/** Whether its texts have even been replaced, so that the module's answer is of no use. */
let isReplaced = false;

/**
 * Changes that come while the module runs are sent together, when it has finished.
 * @returns {Promise<void>}
 */
async function update() {
  isOutdated = isRunning;
  if (isRunning) return abandon();

  isRunning = true;
  isReplaced = false;
  byId("main").setAttribute("aria-busy", "true");
  if (!steps.length) now = new Date().toISOString();
  const draft = { ...texts(), steps, now };
  const outcome = await evaluate(draft, onRunner.checked);
  isRunning = false;
  if (isReplaced || (isOutdated && !outcome.view)) return update();
  if (view && !isOfClaim(view, outcome, draft.claim)) {
    view = undefined;
    if (steps.length) return walk([]);
  }
  draw(outcome);
  if (isOutdated) return update();
  // A claim that is blocked in the middle of a word keeps its place in the waves.
  if (outcome.view && !outcome.view.createsNothing) steps = outcome.view.taken;
  byId("main").setAttribute("aria-busy", "false");
}

/**
 * Whether an outcome is of the same claim as an earlier view. Text that cannot be read is taken to
 * be, for as long as the name in its metadata is the claim's.
 * @param {View} earlier
 * @param {Outcome} outcome
 * @param {string} text
 */
function isOfClaim({ claim }, { view, fault }, text) {
  if (!fault) return view?.claim.kind === claim.kind && view.claim.name === claim.name;
  const words = text.split(/[^\w.-]+/);
  const name = claim.name.split("/").at(-1);
  return words[words.indexOf("name", words.indexOf("metadata") + 1) + 1] === name;
}

/** @param {Outcome} outcome */
function draw(outcome) {
  /** @type {Finding[]} */
  const findings = outcome.fault
    ? [{ ...outcome.fault, level: "Block", check: "", field: "" }]
    : (outcome.view?.findings ?? []);
  view = outcome.view ?? view;
  drawSource(findings, outcome.conversion);
  drawFindings(findings, outcome.view, goTo, take);
  drawResult(view, outcome, take);
}

/** @param {UserStep[]} taken */
function walk(taken) {
  steps = taken;
  update();
}

/** @param {UserStep} step */
function take(step) {
  walk([...steps, step]);
}

/** An edit takes back a failure, so that raising `run` shows the next run running. */
function edited() {
  walk(steps.filter((step) => step !== "fail"));
}

function replaced() {
  view = undefined;
  isReplaced = true;
  rewindResult();
  byId("findings").scrollTo(0, 0);
  walk([]);
}

/** Opens the example that the address names after `#`, or else the first. */
function open() {
  const example = offered.find(({ name }) => `#${name}` === location.hash) ?? offered[0];
  if (!example) return;
  chooser.value = example.name;
  openSource(example);
  scrollTo(0, 0);
}

/** @type {Record<string, () => void>} */
const buttons = {
  next: () => take("next"),
  end: () => take("end"),
  // While the module runs, the view does not know the latest step yet.
  back: () => walk(isRunning ? steps.slice(0, -1) : (view?.back ?? [])),
  restart: () => walk([]),
};
for (const [id, press] of Object.entries(buttons)) onPress(id, press);
listenToClock(take);
listenToSource({ edited, replaced });
byId("engine").addEventListener("change", update);
chooser.addEventListener("change", () => {
  history.replaceState(null, "", `#${chooser.value}`);
  open();
});
addEventListener("hashchange", open);

try {
  const [all, isServed] = await Promise.all([examples(), hasRunner()]);
  offered = all;
  chooser.append(...all.map(({ name }) => element("option", {}, name)));
  onRunner.disabled = !isServed;
  byId("no-runner").hidden = isServed;
  byId("loading").hidden = true;
  byId("main").hidden = false;
  open();
} catch (error) {
  byId("loading").textContent = `The playground did not load. ${error}`;
}
