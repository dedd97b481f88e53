// The timeline's rows, gathered into as many columns as there is room for.
import { CUT, LEVELS, NONE, STILL, pictured, renders, rowCount, rows, scoreOf } from "./clip.js";
import { state } from "./state.js";

const hasPictures = Uint8Array.from(rows.slot, (slot) => Number(pictured.has(slot)));

/**
 * @typedef {object} Bucket
 * @property {number} from The first row.
 * @property {number} to The row after the last.
 * @property {number[]} means Each render's mean score, or NaN.
 * @property {number} lowest The lowest picked score, or Infinity.
 * @property {number[]} wins How many rows each render has.
 * @property {number[]} levels How many rows each difficulty has.
 * @property {number} stills
 * @property {number} cuts
 * @property {number} needALook
 * @property {number} pictures
 */

/**
 * @param {Float64Array} values
 * @param {number} from
 * @param {number} to
 * @returns {number}
 */
function meanOf(values, from, to) {
  let [sum, count] = [0, 0];
  for (let row = from; row < to; row++) {
    if (Number.isNaN(values[row])) continue;
    sum += values[row];
    count++;
  }
  return sum / count;
}

/**
 * Buckets of `size` rows that cover a range. They start at multiples of `size`, so panning does not change them.
 * @param {number} start
 * @param {number} end
 * @param {number} size
 * @returns {Bucket[]}
 */
export function bucketsOf(start, end, size) {
  const buckets = [];
  for (
    let from = Math.max(0, Math.floor(start / size) - 1) * size;
    from < Math.min(rowCount, end + size);
    from += size
  ) {
    const to = Math.min(rowCount, from + size);
    const means = renders.map(({ score }) => meanOf(score, from, to));
    const [wins, levels] = [renders.map(() => 0), LEVELS.map(() => 0)];
    const bucket = { from, to, means, wins, levels, lowest: Infinity, stills: 0, cuts: 0, needALook: 0, pictures: 0 };
    for (let row = from; row < to; row++) {
      const pick = state.picks[row];
      if (pick !== NONE) wins[pick]++;
      if (scoreOf(row, pick) < bucket.lowest) bucket.lowest = scoreOf(row, pick);
      if (rows.level[row] !== NONE) levels[rows.level[row]]++;
      if (rows.kind[row] === STILL) bucket.stills++;
      if (rows.kind[row] === CUT) bucket.cuts++;
      bucket.needALook += rows.needsALook[row];
      bucket.pictures += hasPictures[row];
    }
    buckets.push(bucket);
  }
  return buckets;
}
