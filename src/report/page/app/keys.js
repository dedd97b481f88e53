// The keyboard. One table drives both the keys and their help.
import { byId, make, toggleTheme } from "../shell.js";
import { rowCount, rows } from "./clip.js";
import { holdStep } from "./flip.js";
import { showList, stepList } from "./lists.js";
import { savePicks } from "./save.js";
import { pickRender, selectRow, state, stepRender, update } from "./state.js";
import { zoomBy } from "./timeline.js";
import { stepPictured } from "./viewer.js";

const help = /** @type {HTMLDialogElement} */ (byId("help"));
/** @type {Record<string, string>} */
const KEY_NAMES = { arrowleft: "←", arrowright: "→", arrowup: "↑", arrowdown: "↓", home: "Home", end: "End" };

/** @type {(index: number) => 1 | -1} The first of two keys goes back. */
const way = (index) => (index === 0 ? -1 : 1);

/** @type {[keys: string[], purpose: string, act: (index: number, event: KeyboardEvent) => void][]} */
const KEYS = [
  [
    ["arrowleft", "arrowright"],
    "Previous or next slot; ten with Shift",
    (index, event) => selectRow(state.row + way(index) * (event.shiftKey ? 10 : 1)),
  ],
  [["home", "end"], "First or last slot", (index) => selectRow(index * rowCount)],
  [["k", "j"], "Previous or next slot in the list", (index) => stepList(way(index))],
  [["l"], "Next list", () => showList()],
  [["[", "]"], "Previous or next slot with pictures", (index) => stepPictured(way(index))],
  [["g"], "Go to a slot by its number", () => /** @type {HTMLInputElement} */ (byId("go")).select()],
  [["arrowup", "arrowdown"], "Look at another candidate", (index) => stepRender(way(index))],
  [["f"], "Flip A→B→C in place", () => update({ flipping: !state.flipping })],
  [["a", "b", "c"], "Hold on A, B or C", (index) => holdStep("abc"[index])],
  [["x"], "1:1 crops, side by side", () => update({ cropped: !state.cropped })],
  [["m"], "Fault maps, side by side", () => update({ faults: !state.faults })],
  [["e"], "Larger pictures", () => update({ large: !state.large })],
  [[..."123456789"], "Pick that render", (index) => pickRender(index)],
  [["p"], "Pick the candidate that you are looking at", () => pickRender(state.render)],
  [["0"], "Repeat A", () => pickRender(-1)],
  [["u"], "Undo your pick in this slot", () => pickRender(rows.picked[state.row])],
  [["s"], "Save the picks", savePicks],
  [["-", "+", "="], "Zoom the timeline out or in", (index) => zoomBy(2 ** way(index))],
  [["z"], "Fit the whole clip in the timeline", () => zoomBy(0)],
  [["t"], "Light or dark", toggleTheme],
  [["?"], "These keys", () => help.showModal()],
];

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function onKey(event) {
  if (event.target instanceof HTMLInputElement) {
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
    return;
  }
  // Some layouts type [ and ] with AltGr, which also reports Ctrl and Alt.
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const key = event.key.toLowerCase();
  const [keys, , act] = KEYS.find(([keys]) => keys.includes(key)) ?? [];
  if (isShortcut || help.open || !keys || !act) return;
  event.preventDefault();
  act(keys.indexOf(key), event);
}

/** @returns {void} */
export function startKeys() {
  for (const [keys, purpose] of KEYS) {
    const names = keys.length > 3 ? [`${keys[0]}–${keys.at(-1)}`] : keys.map((key) => KEY_NAMES[key] ?? key);
    byId("keys").append(make("dt", {}, ...names.map((name) => make("kbd", {}, name))), make("dd", {}, purpose));
  }
  byId("help-button").onclick = () => help.showModal();
  addEventListener("keydown", onKey);
}
