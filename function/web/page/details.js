// The panels under the graph: a manifest, the grants, the claim's status, and an import's notes.

/** @import { BorrowedRole, Claim, Conversion, Grant, Resource } from "./view" */
import { listing } from "./code.js";
import { button, byId, element, prose, sentence, tabs } from "./dom.js";

/** How much of a panel must be in sight, in pixels, for a reader to see more than its heading. */
const GLIMPSE = 240;

const showDetail = tabs(byId("details"));
byId("details").addEventListener("click", reveal);

/** The resource that is shown, and the field of it that is laid out in place of its YAML. */
let chosen = { key: "", field: "" };

/**
 * @param {Resource | undefined} resource
 * @param {Resource[]} all
 */
export function drawManifest(resource, all) {
  if (!resource) return byId("manifest").replaceChildren(empty("There is no resource to show."));
  if (chosen.key !== resource.key) chosen = { key: resource.key, field: "" };
  const awaited = all.filter(({ key }) => resource.waitsFor.includes(key));
  const chips = awaited.map(({ key, state }) => element("span", { class: "pill", "data-state": state, title: state }, key));
  byId("manifest").replaceChildren(
    element("h3", {}, element("code", {}, resource.key), " ", element("small", {}, resource.caption)),
    chips.length ? element("p", { class: "awaited" }, "Waits for", ...chips) : "",
    ...(resource.manifest ? parts(resource) : []),
  );
}

/**
 * The manifest and each policy or template in it, one at a time, since any of them may be long.
 * @param {Resource} resource
 */
function parts({ manifest, documents }) {
  if (!documents.length) return [listing(manifest)];
  const all = [{ field: "", text: manifest }, ...documents].map(({ field, text }) => ({
    field,
    pre: listing(text),
    switcher: button({}, () => show(field), ...(field ? prose(`\`${field}\`, laid out`) : ["Whole manifest"])),
  }));
  const show = (/** @type {string} */ wanted) => {
    chosen.field = all.some(({ field }) => field === wanted) ? wanted : "";
    for (const { field, pre, switcher } of all) {
      pre.hidden = field !== chosen.field;
      switcher.setAttribute("aria-pressed", String(!pre.hidden));
    }
  };
  show(chosen.field);
  const group = { class: "parts", role: "group", "aria-label": "Part of the manifest" };
  return [element("div", group, ...all.map(({ switcher }) => switcher)), ...all.map(({ pre }) => pre)];
}

export function revealManifest() {
  showDetail("manifest");
  reveal();
}

/** Under a tall graph, or in one column, the panel may be far below. */
function reveal() {
  const tabBar = byId("details");
  if (tabBar.getBoundingClientRect().bottom + GLIMPSE > innerHeight) tabBar.scrollIntoView({ block: "center" });
}

/** @param {Conversion | undefined} conversion is the one that the claim came from */
export function drawImport(conversion) {
  if (conversion) showDetail("import");
  else if (!byId("import").hidden) showDetail("manifest");
  byId("import-tab").hidden = !conversion;
  byId("import").replaceChildren(
    element("ul", {}, ...(conversion?.notes ?? []).map((note) => element("li", {}, ...sentence(note)))),
    conversion?.allow ? listing(conversion.allow) : "",
  );
}

/**
 * @param {Grant[]} grants
 * @param {Grant[]} notGranted
 * @param {BorrowedRole | null} role
 */
export function drawGrants(grants, notGranted, role) {
  byId("grant-count").textContent = grants.length ? String(grants.length) : "";
  if (role) return byId("grants").replaceChildren(...borrowed(role));
  byId("grants").replaceChildren(
    grants.length ? table(["Access", "On", "Why"], grants.map(grantRow)) : empty("Nothing is granted."),
    ...(notGranted.length ? [table(["Not granted", "On", "Why it is asked for"], notGranted.map(grantRow))] : []),
  );
}

/** @param {BorrowedRole} role */
function borrowed({ name, needs, documents }) {
  return [
    element("h3", {}, ...prose(`The job runs as ${name}`)),
    needs.length ? table(["Needs", "On", "Why"], needs.map(grantRow)) : empty("It needs no access."),
    ...documents.flatMap(([title, text]) => [element("h3", {}, title), listing(text)]),
  ];
}

/** @param {Grant} grant */
function grantRow({ access, resource, reason, field }) {
  return [
    element("span", { class: "pill", "data-access": access }, access),
    element("code", {}, resource),
    element("span", {}, ...prose(reason), element("small", {}, field ?? "")),
  ];
}

/** @param {Claim} claim */
export function drawStatus({ conditions, status }) {
  const rows = conditions.map(({ name, status, reason, message }) => [
    element("strong", {}, name),
    element("span", { class: "pill", "data-holds": status }, status),
    element("span", {}, ...prose(message), element("small", {}, reason)),
  ]);
  byId("status").replaceChildren(
    rows.length ? table(["Condition", "Status", "Why"], rows) : empty("A blocked claim has only its findings."),
    status && listing(status),
  );
}

/**
 * @param {string[]} titles
 * @param {Node[][]} rows
 */
function table(titles, rows) {
  const head = element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)));
  const body = rows.map((cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell))));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
}

/** @param {string} text */
function empty(text) {
  return element("p", { class: "empty" }, text);
}
