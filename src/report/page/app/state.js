// What the reader has selected and changed. Every part of the page redraws from this.
import { NONE, isOffered, leaders, renders, rowCount, rows } from "./clip.js";

export const state = {
  row: 0,
  /** The render that the panes show. */
  render: NONE,
  /** Each row's pick, with the reader's changes. */
  picks: Int32Array.from(rows.picked),
  /** @type {Set<number>} The rows whose pick is not the run's. */
  changed: new Set(),
  unsaved: false,
  flipping: false,
  cropped: false,
  faults: false,
  large: false,
};

/** @type {(() => void)[]} */
const listeners = [];

/**
 * Calls `listener` after each change.
 * @param {() => void} listener
 * @returns {void}
 */
export function onChange(listener) {
  listeners.push(listener);
}

/**
 * @param {Partial<typeof state>} changes
 * @returns {void}
 */
export function update(changes) {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

/**
 * Goes to the nearest row that exists, and shows its pick.
 * @param {number} wanted
 * @returns {void}
 */
export function selectRow(wanted) {
  const row = Math.max(0, Math.min(rowCount - 1, wanted));
  const choices = [state.picks[row], leaders(row)[0], renders.findIndex((render) => render.frame[row] !== NONE)];
  update({ row, render: choices.find((render) => render !== NONE) ?? NONE });
}

/**
 * Shows the next or the previous render that the row has.
 * @param {1 | -1} direction
 * @returns {void}
 */
export function stepRender(direction) {
  const offered = [...renders.keys()].filter((render) => isOffered(state.row, render));
  update({ render: offered.at((offered.indexOf(state.render) + direction) % offered.length) ?? NONE });
}

/**
 * Picks a render for the selected row, if it has a frame there. NONE repeats A.
 * @param {number} render
 * @returns {void}
 */
export function pickRender(render) {
  const { row, picks, changed } = state;
  if (render === picks[row] || (render !== NONE && !isOffered(row, render))) return;
  picks[row] = render;
  if (render === rows.picked[row]) changed.delete(row);
  else changed.add(row);
  update({ unsaved: true, render: render === NONE ? state.render : render });
}
