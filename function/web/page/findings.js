// The list of findings, each of which leads to its line, and of what has gone wrong in the steps.

/** @import { Finding, Place, Setback, UserStep, View } from "./view" */
import { announce, button, byId, element, prose, sentence } from "./dom.js";

/**
 * @param {Finding[]} findings
 * @param {View | undefined} view
 * @param {(place: Place) => void} goTo
 * @param {(step: UserStep) => void} take
 */
export function drawFindings(findings, view, goTo, take) {
  const { setbacks = [], notes = [] } = view ?? {};
  byId("findings").replaceChildren(
    ...setbacks.map((setback) => setbackItem(setback, take)),
    ...findings.map((finding) => item(finding, goTo)),
    ...notes.map((note) => element("li", { class: "note" }, ...sentence(note))),
  );
  const errors = findings.filter(({ level }) => level === "Block").length;
  const refusals = setbacks.filter(({ state }) => state === "Refused").length;
  const counts = [
    ...counted(refusals, "refusal"),
    ...counted(setbacks.length - refusals, "failed run"),
    ...counted(errors, "error"),
    ...counted(findings.length - errors, "warning"),
  ];
  // A request is not checked until it is a claim.
  announce(byId("verdict"), counts.join(", ") || (view ? "No problems" : ""));
  byId("verdict").dataset.level = setbacks.length ? "Block" : (findings[0]?.level ?? "None");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return count ? [`${count} ${noun}${count > 1 ? "s" : ""}`] : [];
}

/**
 * @param {Finding} finding
 * @param {(place: Place) => void} goTo
 */
function item({ level, check, field, place, message }, goTo) {
  const head = element(
    "div",
    { class: "head" },
    element("strong", {}, level === "Block" ? "error" : "warning", check && `[${check}]`),
    element("span", { class: "field" }, field),
  );
  // The packaged Compositions are in no editor.
  if (place && ["claim", "settings"].includes(place.file)) {
    head.append(button({ class: "link" }, () => goTo(place), `${place.file}, line ${place.line}`));
  }
  return element("li", { class: "finding", "data-level": level }, head, element("p", {}, ...prose(message)));
}

/**
 * @param {Setback} setback
 * @param {(step: UserStep) => void} take
 */
function setbackItem({ key, state, message, remedy }, take) {
  const head = element(
    "div",
    { class: "head" },
    element("strong", {}, state.toLowerCase()),
    element("span", { class: "field" }, key),
    remedy ? button({ class: "link" }, () => take(remedy.step), `${remedy.label} it`) : "",
  );
  return element("li", { class: "finding", "data-level": "Block" }, head, element("p", {}, ...prose(message)));
}
