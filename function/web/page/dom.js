// Making elements. Text only ever becomes a text node or an attribute's value.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} press
 * @param {...(Node | string)} children
 */
export function button(attributes, press, ...children) {
  const made = element("button", attributes, ...children);
  made.addEventListener("click", press);
  return made;
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`index.html has no #${id}`);
  return found;
}

/**
 * A button that is `disabled` would drop the keyboard's focus.
 * @param {string} id
 * @param {unknown} isEnabled
 */
export function enable(id, isEnabled) {
  byId(id).setAttribute("aria-disabled", String(!isEnabled));
}

/**
 * @param {string} id
 * @param {() => void} press is called only while the button is enabled
 */
export function onPress(id, press) {
  byId(id).addEventListener("click", () => byId(id).getAttribute("aria-disabled") === "true" || press());
}

/**
 * A message, with what it has between backticks set as code.
 * @param {string} message
 */
export function prose(message) {
  return message.split(/`([^`]*)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/**
 * A note, with a capital and a full stop.
 * @param {string} note
 */
export function sentence(note) {
  return prose(note.charAt(0).toUpperCase() + note.slice(1) + (note.endsWith(":") ? "" : "."));
}

/**
 * Fills a live region, unless it says that already: a screen reader would repeat it.
 * @param {HTMLElement} region
 * @param {string} message
 */
export function announce(region, message) {
  if (region.dataset.message !== message) region.replaceChildren(...prose(message));
  region.dataset.message = message;
}

/**
 * Gives a list of tabs its clicks and arrow keys, and selects the first.
 * @param {HTMLElement} list
 * @returns {(panel: string) => void} selects the tab of the panel with this id
 */
export function tabs(list) {
  const all = [...list.querySelectorAll("button")];
  const panelOf = (/** @type {Element | undefined} */ tab) => tab?.getAttribute("aria-controls") ?? "";
  const select = (/** @type {string} */ panel) => {
    for (const tab of all) {
      const isSelected = panelOf(tab) === panel;
      tab.setAttribute("aria-selected", String(isSelected));
      tab.tabIndex = isSelected ? 0 : -1;
      byId(panelOf(tab)).hidden = !isSelected;
    }
  };
  for (const tab of all) {
    tab.addEventListener("click", () => select(panelOf(tab)));
    tab.addEventListener("keydown", (event) => {
      const shown = all.filter(({ hidden }) => !hidden);
      const index = shown.indexOf(tab);
      const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      shown.at(to % shown.length)?.focus();
      shown.at(to % shown.length)?.click();
    });
  }
  select(panelOf(all[0]));
  return select;
}
