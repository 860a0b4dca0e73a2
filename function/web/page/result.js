// The side of the page that shows a view: its steps, its graph and its details.

/** @import { Outcome, UserStep, View } from "./view" */
import { drawClock } from "./clock.js";
import { drawGrants, drawManifest, drawStatus, revealManifest } from "./details.js";
import { announce, byId, element, enable } from "./dom.js";
import { drawGraph, rewindGraph } from "./graph.js";

/** The key of the resource whose manifest is shown. @type {string | undefined} */
let selected;

/**
 * @param {View | undefined} view is the outcome's own, or else the last good one
 * @param {Outcome} outcome
 * @param {(step: UserStep) => void} take
 */
export function drawResult(view, outcome, take) {
  byId("nothing").hidden = Boolean(view);
  byId("nothing").textContent = outcome.conversion
    ? "Convert the request, to see the resources that its job needs."
    : "There is no result yet. Findings says why.";
  byId("stale").hidden = view === outcome.view;
  enable("next", outcome.view?.next);
  enable("end", outcome.view?.next);
  enable("back", outcome.view?.back);
  enable("restart", outcome.view?.back);
  byId("clock").inert = !outcome.view;
  if (!view) return;

  const { claim, clock, grants, notGranted, borrowedRole, next } = view;
  byId("subject").replaceChildren(element("span", {}, claim.kind), " ", claim.name);
  byId("phase").textContent = byId("phase").dataset.state = claim.phase;
  byId("next").textContent = next?.label ?? "Next wave";
  announce(byId("headline"), claim.headline);
  drawClock(clock);
  drawGrants(grants, notGranted, borrowedRole);
  drawStatus(claim);
  const resources = outcome.view?.resources ?? view.resources.map((resource) => ({ ...resource, offers: [] }));
  drawResources({ ...view, resources }, take);
}

/** Forgets where the reader was, for a view that has nothing to do with the one before. */
export function rewindResult() {
  selected = undefined;
  for (const id of ["result", "headline"]) byId(id).scrollTo(0, 0);
  rewindGraph();
}

/**
 * @param {View} view
 * @param {(step: UserStep) => void} take
 */
function drawResources(view, take) {
  const shown = view.resources.find(({ key }) => key === selected) ?? view.resources[0];
  const select = (/** @type {string} */ key) => {
    selected = key;
    drawResources(view, take);
    revealManifest();
  };
  drawGraph(view, shown?.key, select, take);
  drawManifest(shown, view.resources);
}
