// The list of findings, each of which leads to its line.

/** @import { Finding, Place } from "./view" */
import { announce, button, byId, element, prose } from "./dom.js";

/**
 * @param {Finding[]} findings
 * @param {string[]} notes
 * @param {(place: Place) => void} goTo
 */
export function drawFindings(findings, notes, goTo) {
  byId("findings").replaceChildren(
    ...findings.map((finding) => item(finding, goTo)),
    ...notes.map((note) => element("li", { class: "note" }, "Note: ", ...prose(note), ".")),
  );
  const errors = findings.filter(({ level }) => level === "Block").length;
  const counts = [...counted(errors, "error"), ...counted(findings.length - errors, "warning")];
  announce(byId("verdict"), counts.join(", ") || "No problems");
  byId("verdict").dataset.level = findings[0]?.level ?? "None";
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
