// Holds the draft, sends it to the module on each change, and draws the view that comes back.

/** @import { Example, Finding, Outcome, Place, UserStep, View } from "./view" */
import { drawClock, listenToClock } from "./clock.js";
import { drawGrants, drawManifest, drawStatus } from "./details.js";
import { announce, byId, element, enable, onPress, tabs } from "./dom.js";
import { Editor } from "./editor.js";
import { abandon, evaluate, examples, hasRunner } from "./engine.js";
import { drawFindings } from "./findings.js";
import { drawGraph } from "./graph.js";

const chooser = /** @type {HTMLSelectElement} */ (byId("example"));
const onRunner = /** @type {HTMLInputElement} */ (byId("on-runner"));
const editors = {
  claim: new Editor(byId("claim"), "Claim", edit),
  settings: new Editor(byId("settings"), "Settings", edit),
};
const showFile = tabs(byId("files"));
const showDetail = tabs(byId("details"));

/** Each example as it was left, so that looking at another loses no edit. @type {Map<string, Example>} */
const edited = new Map();
/** @type {Example[]} */
let offered = [];
/** @type {Example | undefined} */
let example;
/** @type {UserStep[]} */
let steps = [];
/** The last one that could be made. @type {View | undefined} */
let view;
/** The key of the resource whose manifest is shown. @type {string | undefined} */
let selected;
/** When the claim is applied. It follows the browser's clock until a step is taken. */
let now = "";
let isRunning = false;
let isOutdated = false;

/**
 * Changes that come while the module runs are sent together, when it has finished.
 * @returns {Promise<void>}
 */
async function update() {
  const texts = { claim: editors.claim.text, settings: editors.settings.text };
  if (example) edited.set(example.name, { ...example, ...texts });
  byId("revert").hidden = texts.claim === example?.claim && texts.settings === example.settings;
  isOutdated = isRunning;
  if (isRunning) return abandon();

  isRunning = true;
  byId("main").setAttribute("aria-busy", "true");
  if (!steps.length) now = new Date().toISOString();
  const outcome = await evaluate({ ...texts, steps, now }, onRunner.checked);
  isRunning = false;
  // The steps were taken with another claim.
  if (outcome.view?.taken.length && view && outcome.view.claim.name !== view.claim.name) return walk([]);
  if (outcome.view || !isOutdated) draw(outcome);
  if (isOutdated) return update();
  // A claim that is blocked in the middle of a word keeps its place in the waves.
  if (outcome.view && !outcome.view.createsNothing) steps = outcome.view.taken;
  byId("main").setAttribute("aria-busy", "false");
}

/** @param {Outcome} outcome */
function draw(outcome) {
  /** @type {Finding[]} */
  const findings = outcome.fault
    ? [{ ...outcome.fault, level: "Block", check: "", field: "" }]
    : (outcome.view?.findings ?? []);
  drawFindings(findings, outcome.view?.notes ?? [], goTo);
  for (const [file, editor] of Object.entries(editors)) {
    const own = findings.filter(({ place }) => place?.file === file);
    editor.mark(own);
    const count = byId(`${file}-count`);
    count.textContent = own.length ? String(own.length) : "";
    count.dataset.level = own[0]?.level;
  }

  view = outcome.view ?? view;
  byId("stale").hidden = !outcome.fault;
  enable("next", outcome.view?.next);
  enable("end", outcome.view?.next);
  enable("back", outcome.view?.taken.length);
  enable("restart", outcome.view?.taken.length);
  byId("clock").inert = !outcome.view;
  if (outcome.view) {
    const { claim, clock, grants, notGranted, borrowedRole, next } = outcome.view;
    byId("subject").replaceChildren(element("span", {}, claim.kind), " ", claim.name);
    byId("phase").textContent = byId("phase").dataset.state = claim.phase;
    byId("next").textContent = next?.label ?? "Next wave";
    announce(byId("headline"), claim.headline);
    drawClock(clock);
    drawGrants(grants, notGranted, borrowedRole);
    drawStatus(claim);
  }
  drawResources();
}

function drawResources() {
  if (!view) return;
  const isStale = !byId("stale").hidden;
  const resources = isStale ? view.resources.map((resource) => ({ ...resource, offers: [] })) : view.resources;
  const shown = resources.find(({ key }) => key === selected) ?? resources[0];
  drawGraph({ ...view, resources }, shown?.key, select, (step) => walk([...steps, step]));
  drawManifest(shown, resources);
}

/** @param {string} key */
function select(key) {
  selected = key;
  showDetail("manifest");
  drawResources();
  // In one column, the manifest may be far below.
  if (byId("details").getBoundingClientRect().bottom > innerHeight) byId("details").scrollIntoView({ block: "center" });
}

/** @param {Place} place */
function goTo(place) {
  showFile(place.file);
  editors[place.file === "settings" ? "settings" : "claim"].goTo(place);
}

/** @param {UserStep[]} taken */
function walk(taken) {
  steps = taken;
  update();
}

/** An edit takes back a failure, so that raising `run` shows the next run running. */
function edit() {
  walk(steps.filter((step) => step !== "fail"));
}

/** Opens the example that the address names after `#`, or else the first. */
function open() {
  example = offered.find(({ name }) => `#${name}` === location.hash) ?? offered[0];
  if (!example) return;
  chooser.value = example.name;
  const { claim, settings } = edited.get(example.name) ?? example;
  editors.claim.text = claim;
  editors.settings.text = settings;
  walk([]);
}

/** @type {Record<string, () => void>} */
const buttons = {
  next: () => walk([...steps, "next"]),
  end: () => walk([...steps, "end"]),
  back: () => walk(steps.slice(0, -1)),
  restart: () => walk([]),
  revert: () => {
    edited.delete(chooser.value);
    open();
    chooser.focus();
  },
};
for (const [id, press] of Object.entries(buttons)) onPress(id, press);
listenToClock((step) => walk([...steps, step]));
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
