// Colours for YAML and JSON, guessed a line at a time. No character is added or lost.

import { element } from "./dom.js";

const COMMENT = /^(\s*)(#.*)$/;
const KEY = /^([ -]*)("[^"]*"|[\w./@<][\w./@<-]*)(:(?: .*)?)$/s;
/** A line; or else a policy or template, however it is folded, which can be seen laid out on its own. */
const ROW = /^(?<json>(?<indent> *)\w+: (?:'|>-\n *)\{".*(?:\n\k<indent> .*)*)|^[^\n]*/gm;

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
  for (const { 0: line, groups } of text.trimEnd().matchAll(ROW)) {
    const row = element("span", { class: groups?.json ? "row clipped" : "row" }, ...coloured(line), "\n");
    row.style.setProperty("--indent", `${line.search(/[^ -]|$/) + 2}ch`);
    pre.append(row);
  }
  return pre;
}
