// The two editors, and the buttons that replace their text.

/** @import { Conversion, Example, Finding, Place } from "./view" */
import { drawImport } from "./details.js";
import { announce, byId, onPress, tabs } from "./dom.js";
import { Editor } from "./editor.js";

/**
 * What is in the editors, and the conversion that it came from.
 * @typedef {{claim: string, settings: string, imported?: Conversion}} Texts
 *
 * The work on one example. Undo swaps `texts` with `other`, so it loses nothing either.
 * @typedef {{example: Example, texts: Texts, other?: Texts, change?: string, isUndone?: boolean}} Work
 */

const HINT = "Edit the claim, or paste a claim or a StartJobRun request.";

/** Each example as it was left, so that looking at another loses no edit. @type {Map<string, Work>} */
const works = new Map();
/** @type {Work | undefined} */
let work;
/** What the request in the editor would become. @type {Conversion | undefined} */
let offered;
let listener = { edited() {}, replaced() {} };

const editors = {
  claim: new Editor(byId("claim"), "Claim", edit),
  settings: new Editor(byId("settings"), "Settings", edit),
};
const showFile = tabs(byId("files"));

/** @param {typeof listener} to is told of each edit, and of each time that both texts are replaced */
export function listenToSource(to) {
  listener = to;
  onPress("revert", () => work && replace(work.example, "reverting"));
  onPress("convert", () => offered && replace({ ...texts(), claim: offered.claim, imported: offered }, "the conversion"));
  onPress("undo", () => {
    if (work?.other) show(Object.assign(work, { texts: work.other, other: work.texts, isUndone: !work.isUndone }));
  });
}

export function texts() {
  return { claim: editors.claim.text, settings: editors.settings.text };
}

/** @param {Example} example */
export function openSource(example) {
  work = works.get(example.name) ?? { example, texts: example };
  works.set(example.name, work);
  show(work);
}

/**
 * @param {Finding[]} findings
 * @param {Conversion | undefined} conversion
 */
export function drawSource(findings, conversion) {
  for (const [file, editor] of Object.entries(editors)) {
    const own = findings.filter(({ place }) => place?.file === file);
    editor.mark(own);
    const count = byId(`${file}-count`);
    count.textContent = own.length ? String(own.length) : "";
    count.dataset.level = own[0]?.level;
  }
  offered = conversion;
  drawButtons();
}

/** @param {Place} place */
export function goTo(place) {
  showFile(place.file);
  editors[place.file === "settings" ? "settings" : "claim"].goTo(place);
}

function edit() {
  if (!work) return;
  // An import's notes go with the comment that heads its claim, as when another is pasted over it.
  const [heading = ""] = work.texts.imported?.claim.split("\n", 1) ?? [];
  const isImported = editors.claim.text.includes(heading);
  work.texts = { ...texts(), imported: isImported ? work.texts.imported : undefined };
  if (!isImported) drawImport(undefined);
  offered = undefined;
  listener.edited();
}

/**
 * @param {Texts} texts
 * @param {string} change is what Undo calls it
 */
function replace(texts, change) {
  if (!work) return;
  show(Object.assign(work, { texts, other: work.texts, change, isUndone: false }));
  // The button that was pressed is gone.
  byId("undo").focus({ preventScroll: true });
}

/** @param {Work} work */
function show({ texts }) {
  // An editor that is hidden cannot be scrolled back to its start.
  for (const file of /** @type {const} */ (["settings", "claim"])) {
    showFile(file);
    editors[file].text = texts[file];
  }
  offered = undefined;
  drawButtons();
  drawImport(texts.imported);
  listener.replaced();
}

function drawButtons() {
  if (!work) return;
  const { example, texts, other, change, isUndone } = work;
  byId("revert").hidden = texts.claim === example.claim && texts.settings === example.settings;
  byId("convert").hidden = !offered;
  byId("undo").hidden = !other;
  byId("undo").textContent = `${isUndone ? "Redo" : "Undo"} ${change}`;
  announce(byId("hint"), offered ? "This is a StartJobRun request." : other ? "" : HINT);
}
