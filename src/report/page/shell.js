// Helpers that every page shares. Text only ever enters a page as text nodes.

/**
 * The element with this id, which must exist.
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * The value that `Page::data` embedded under this id.
 * @param {string} id
 * @returns {unknown}
 */
export function readData(id) {
  return JSON.parse(byId(`data-${id}`).textContent ?? "");
}

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | (() => void)>} Attributes */

/**
 * Sets attributes and adds children. A function listens to the event of its name; false and undefined set nothing.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {E}
 */
export function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * A new element, such as `make("button", { class: "primary", click: save }, "Save")`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * The CSS colour of the render or method with this index.
 * @param {number} index
 * @returns {string}
 */
export function seriesColour(index) {
  return `var(--series-${index % 8})`;
}

/**
 * A dot in that colour.
 * @param {number} index
 * @returns {HTMLElement}
 */
export function swatch(index) {
  return make("span", { class: "swatch", style: `--series: ${seriesColour(index)}` });
}

/**
 * One line of CSV. The user's text must have been through `table::as_text`.
 * @param {(string | number | boolean)[]} cells
 * @returns {string}
 */
export function csvLine(cells) {
  const quoted = cells.map(String).map((cell) => (/[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell));
  return `${quoted.join(",")}\n`;
}

/**
 * Hands the user a CSV file. Its byte-order mark tells spreadsheets that it is UTF-8.
 * @param {string} name
 * @param {string[]} lines
 * @returns {void}
 */
export function saveCsv(name, lines) {
  const url = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  make("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/**
 * Switches between light and dark. Until then a page follows the system.
 * @returns {void}
 */
export function toggleTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}
