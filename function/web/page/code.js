// Colours for YAML and JSON, guessed a line at a time. No character is added or lost.

import { element } from "./dom.js";

const COMMENT = /^(\s*)(#.*)$/;
const KEY = /^([ -]*)("[^"]*"|[\w./@<][\w./@<-]*)(:(?: .*)?)$/;
/** A policy or a template, which is laid out below its manifest. */
const JSON_VALUE = /^ *\w+: '\{"/;

/** @param {string} line */
export function coloured(line) {
  const [, indent = "", comment] = COMMENT.exec(line) ?? [];
  if (comment) return [indent, element("span", { class: "comment" }, comment)];
  const [, before = "", key, after = ""] = KEY.exec(line) ?? [];
  return key ? [before, element("span", { class: "key" }, key), after] : [line];
}

/** @param {string} text */
export function listing(text) {
  const pre = element("pre");
  for (const line of text.trimEnd().split("\n")) {
    const row = element("span", { class: JSON_VALUE.test(line) ? "row clipped" : "row" }, ...coloured(line), "\n");
    row.style.setProperty("--indent", `${line.search(/[^ -]|$/) + 2}ch`);
    pre.append(row);
  }
  return pre;
}
