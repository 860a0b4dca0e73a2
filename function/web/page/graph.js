// The resources, a wave to a column, and the wires between them.

/** @import { Resource, UserStep, View } from "./view" */
import { button, byId, element } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

const graph = byId("graph");
const svg = document.createElementNS(SVG, "svg");
svg.setAttribute("aria-hidden", "true");

/** @type {{path: SVGPathElement, from: HTMLElement, to: HTMLElement}[]} */
let wires = [];
/** The keys of the resources that had buttons, when the graph was last drawn. */
let front = "";
new ResizeObserver(route).observe(graph);

/**
 * @param {View} view
 * @param {string | undefined} selected
 * @param {(key: string) => void} select
 * @param {(step: UserStep) => void} take
 */
export function drawGraph(view, selected, select, take) {
  const focused = document.activeElement?.closest(".node")?.getAttribute("data-key");
  const resources = new Map(view.resources.map((resource) => [resource.key, resource]));
  /** @type {Map<string, HTMLElement>} */
  let before = new Map();
  wires = [];
  const columns = view.columns.map(({ wave, slots }) => {
    const column = new Map();
    for (const { key, isLane, from } of slots) {
      const resource = resources.get(key);
      const slot =
        isLane || !resource
          ? element("li", { class: "lane", "aria-hidden": "true" })
          : node(resource, key === selected, select, take);
      for (const source of from) wire(before.get(source), slot, resources.get(source));
      column.set(key, slot);
    }
    before = column;
    const title = element("h3", {}, `Wave ${wave}`);
    return element("div", { class: "wave" }, title, element("ul", {}, ...column.values()));
  });
  svg.replaceChildren(...wires.map(({ path }) => path));
  graph.replaceChildren(svg, ...columns);
  if (!columns.length) graph.append(element("p", { class: "empty" }, "No resources."));
  route();
  follow(view);
  // The button that was pressed is gone, so its resource takes the focus.
  for (const again of graph.querySelectorAll(".node")) {
    if (again.getAttribute("data-key") === focused) again.querySelector("button")?.focus({ preventScroll: true });
  }
}

export function rewindGraph() {
  front = "";
  graph.parentElement?.scrollTo(0, 0);
}

/**
 * @param {Resource} resource
 * @param {boolean} isSelected
 * @param {(key: string) => void} select
 * @param {(step: UserStep) => void} take
 */
function node({ key, kind, tick, state, waitsFor, offers }, isSelected, select, take) {
  const name = button(
    { class: "name", "aria-pressed": String(isSelected), title: `${key} (${kind})` },
    () => select(key),
    element("strong", {}, key),
    element("span", { class: "kind" }, tick ? `${kind} for ${tick}` : kind),
  );
  const actions = offers.map(({ label, step }) =>
    button({ class: "offer", "aria-label": `${label}: ${key}` }, () => take(step), label),
  );
  return element(
    "li",
    { class: "node", "data-key": key, "data-state": state },
    name,
    element("p", { class: "waits" }, waitsFor.length ? `Waits for ${waitsFor.join(", ")}` : ""),
    element("div", { class: "foot" }, element("span", { class: "state" }, state), ...actions),
  );
}

/**
 * @param {HTMLElement | undefined} from
 * @param {HTMLElement} to
 * @param {Resource | undefined} awaited
 */
function wire(from, to, awaited) {
  if (!from) return;
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("data-state", awaited?.state ?? "");
  wires.push({ path, from, to });
}

/**
 * Scrolls to where the next step is, when that moves. The page itself stays put.
 * @param {View} view
 */
function follow({ resources }) {
  const keys = resources.flatMap(({ key, offers }) => (offers.length ? [key] : [])).join();
  const [canvas, first] = [graph.parentElement, graph.querySelector(".node:has(.offer)")];
  if (keys !== front && canvas && first instanceof HTMLElement) {
    canvas.scrollLeft = first.offsetLeft - (canvas.clientWidth - first.offsetWidth) / 2;
  }
  front = keys;
}

function route() {
  const middle = (/** @type {HTMLElement} */ slot) => slot.offsetTop + slot.offsetHeight / 2;
  const shapes = wires.map(({ from, to }) => {
    const [x1, y1, x2, y2] = [from.offsetLeft + from.offsetWidth, middle(from), to.offsetLeft, middle(to)];
    const bend = (x1 + x2) / 2;
    const onwards = to.classList.contains("lane") ? `h${to.offsetWidth}` : "";
    return `M${x1},${y1} C${bend},${y1} ${bend},${y2} ${x2},${y2} ${onwards}`;
  });
  wires.forEach(({ path }, index) => path.setAttribute("d", shapes[index] ?? ""));
}
