// The panels under the graph: a manifest, the grants, and the claim's status.

/** @import { BorrowedRole, Claim, Grant, Resource } from "./view" */
import { listing } from "./code.js";
import { byId, element, prose } from "./dom.js";

/**
 * @param {Resource | undefined} resource
 * @param {Resource[]} all
 */
export function drawManifest(resource, all) {
  if (!resource) return byId("manifest").replaceChildren(empty("There is no resource to show."));
  const awaited = all.filter(({ key }) => resource.waitsFor.includes(key));
  const chips = awaited.map(({ key, state }) => element("span", { class: "pill", "data-state": state, title: state }, key));
  byId("manifest").replaceChildren(
    element("h3", {}, element("code", {}, resource.key), " ", element("small", {}, resource.caption)),
    chips.length ? element("p", { class: "awaited" }, "Waits for", ...chips) : "",
    resource.manifest && listing(resource.manifest),
    ...resource.documents.flatMap(({ field, text }) => [
      element("h3", {}, element("code", {}, field), " ", element("small", {}, "The JSON above, laid out.")),
      listing(text),
    ]),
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
