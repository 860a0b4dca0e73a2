// A plain textarea, over a copy of its text that has the colours, line numbers and marks.

/** @import { Finding, Place } from "./view" */
import { coloured } from "./code.js";
import { element } from "./dom.js";

/** A longer text has no copy, which would make each keystroke slow. */
const MAX_LINES = 4000;

export class Editor {
  #panel;
  #area;
  /** The request for the frame in which the copy catches up, or 0 if it has. */
  #frame = 0;
  #copy = element("div", { class: "copy", "aria-hidden": "true" });

  /**
   * @param {HTMLElement} panel
   * @param {string} label
   * @param {() => void} changed
   */
  constructor(panel, label, changed) {
    this.#panel = panel;
    this.#area = element("textarea", {
      "aria-label": label,
      "aria-describedby": "verdict",
      autocapitalize: "off",
      autocomplete: "off",
      autocorrect: "off",
      spellcheck: "false",
      wrap: "off",
    });
    this.#area.addEventListener("input", () => {
      // Text that is inserted, not pasted, comes as one event for each line.
      this.#frame ||= requestAnimationFrame(() => this.#draw());
      changed();
    });
    this.#area.addEventListener("keydown", (event) => this.#keepIndent(event));
    panel.append(element("div", { class: "sheet" }, this.#copy, this.#area));
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
    this.#copy.replaceChildren();
    this.#draw();
    this.#panel.scrollTo(0, 0);
  }

  /** @param {Finding[]} findings those in this text, the blocking ones first */
  mark(findings) {
    if (this.#frame) this.#draw();
    for (const line of this.#copy.querySelectorAll("[data-level]")) line.removeAttribute("data-level");
    for (const { place, level, check } of findings) {
      const line = place && this.#line(place.line);
      if (!line || line.hasAttribute("data-level")) continue;
      line.setAttribute("data-level", level);
      line.setAttribute("data-check", check);
    }
    this.#area.setAttribute("aria-invalid", String(findings.some(({ level }) => level === "Block")));
  }

  /** @param {Place} place */
  goTo({ line, column }) {
    const lines = this.text.split("\n");
    // A column counts characters, and a textarea UTF-16 units.
    const start = [...(lines[line - 1] ?? "")].slice(0, column - 1).join("");
    const offset = [...lines.slice(0, line - 1), start].join("\n").length;
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(offset, offset);
    this.#line(line)?.scrollIntoView({ block: "center", inline: "start" });
  }

  /**
   * The parser puts the end of the text on the line after the last.
   * @param {number} number
   */
  #line(number) {
    return this.#copy.children[number - 1] ?? this.#copy.lastElementChild;
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const lines = this.text.split("\n", MAX_LINES + 1);
    const isPlain = lines.length > MAX_LINES;
    this.#panel.classList.toggle("plain", isPlain);
    if (isPlain) lines.length = 0;
    for (const [index, text] of lines.entries()) {
      const line = this.#copy.children[index] ?? this.#copy.appendChild(element("div"));
      if (line.textContent !== text) line.replaceChildren(...coloured(text));
    }
    while (this.#copy.children.length > lines.length) this.#copy.lastElementChild?.remove();
    // The browser scrolled to the caret before the copy had made room for it.
    if (!isPlain) {
      this.#panel.scrollBy(this.#area.scrollLeft, this.#area.scrollTop);
      this.#area.scrollTo(0, 0);
    }
  }

  /**
   * Tab is left alone, so that it moves on.
   * @param {KeyboardEvent} event
   */
  #keepIndent(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    const before = this.text.slice(0, this.#area.selectionStart);
    const [indent] = /^ */.exec(before.slice(before.lastIndexOf("\n") + 1)) ?? [];
    // Deprecated, but the only way to insert text that Undo knows of.
    if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  }
}
