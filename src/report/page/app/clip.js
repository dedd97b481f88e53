// The report's data, as report.rs embeds it. A row is one inbetween: a slot and a phase.
import { readData } from "../shell.js";

/** @typedef {{ name: string, path: string, cell: string, id: string | null, standby: boolean }} Input */
/**
 * @typedef {object} About
 * @property {number} version
 * @property {Input} source
 * @property {Input[]} renders
 * @property {number} width
 * @property {number} height
 * @property {boolean} fused
 * @property {number | null} lookBelow
 * @property {number} budget
 * @property {number} blocks
 * @property {number[]} pictured
 */
/** @typedef {{ count: number, mean: number, low: number }} Stats */
/** @typedef {{ wins: number, frozen: number, scores: Stats | null, share: number | null }} RenderStats */
/** @typedef {{ inbetweens: number, repeats: number, picks: Stats | null, renders: RenderStats[] }} Group */
/**
 * @typedef {object} Summary
 * @property {string} metric
 * @property {string[]} renders
 * @property {number} slots
 * @property {number} cuts
 * @property {number} stills
 * @property {number} need_a_look
 * @property {{ slot: number, score: number } | null} lowest
 * @property {{ render: number, gain: number } | null} best
 * @property {Group} overall
 * @property {Record<string, Group>} by_difficulty
 * @property {(Group & { first_slot: number, last_slot: number })[]} by_shot
 */

export const about = /** @type {About} */ (readData("about"));
export const summary = /** @type {Summary} */ (readData("summary"));
export const pictured = new Set(about.pictured);

export const NONE = -1;
export const [MOVING, STILL, CUT] = [0, 1, 2];
export const KINDS = ["moving", "still", "cut"];
export const LEVELS = ["easy", "medium", "hard"];

const blocks = Array.from({ length: about.blocks }, (_, index) => /** @type {number[]} */ (readData(`rows-${index}`)));
const [ROW_HEAD, PER_RENDER] = [10, 3];
const stride = ROW_HEAD + PER_RENDER * about.renders.length;
export const rowCount = blocks.reduce((sum, block) => sum + block.length, 0) / stride;

/**
 * One figure of every row.
 * @param {number} offset
 * @returns {Float64Array}
 */
function readColumn(offset) {
  const values = new Float64Array(rowCount);
  let row = 0;
  for (const block of blocks) for (let at = offset; at < block.length; at += stride) values[row++] = block[at];
  return values;
}

export const rows = {
  slot: readColumn(0),
  phase: readColumn(1),
  time: readColumn(2),
  kind: readColumn(3),
  picked: readColumn(4),
  needsALook: readColumn(5),
  level: readColumn(6),
  motion: readColumn(7),
  deviation: readColumn(8),
  occlusion: readColumn(9),
};

/** Each render's columns. A score is NaN where there is none. */
export const renders = about.renders.slice(0, summary.renders.length).map((input, index) => {
  const [frame, frozen, score] = [0, 1, 2].map((offset) => readColumn(ROW_HEAD + PER_RENDER * index + offset));
  for (let row = 0; row < rowCount; row++) if (frozen[row] === NONE) score[row] = NaN;
  return { ...input, frame, frozen, score };
});
blocks.length = 0;

/**
 * Whether a render can be picked in a row. The built-in one has no path, and needs no frame.
 * @param {number} row
 * @param {number} render
 * @returns {boolean}
 */
export function isOffered(row, render) {
  if (render >= renders.length) return false;
  const { frame, frozen, path, standby } = renders[render];
  return frame[row] !== NONE || frozen[row] !== NONE || rows.picked[row] === render || (path === "" && !standby);
}

/**
 * The two best renders that move in a row; NONE for each that is lacking.
 * @param {number} row
 * @returns {[number, number]}
 */
export function leaders(row) {
  let [first, second] = [NONE, NONE];
  for (let index = 0; index < renders.length; index++) {
    if (renders[index].frozen[row] !== 0) continue;
    const score = renders[index].score[row];
    if (first === NONE || score > renders[first].score[row]) [first, second] = [index, first];
    else if (second === NONE || score > renders[second].score[row]) second = index;
  }
  return [first, second];
}

/**
 * A render's score in a row; NaN for NONE.
 * @param {number} row
 * @param {number} render
 * @returns {number}
 */
export function scoreOf(row, render) {
  return render === NONE ? NaN : renders[render].score[row];
}

/**
 * The first row of a slot, or the nearest row after it.
 * @param {number} slot
 * @returns {number}
 */
export function rowOfSlot(slot) {
  let [low, high] = [0, rowCount - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows.slot[middle] < slot) low = middle + 1;
    else high = middle;
  }
  return low;
}
