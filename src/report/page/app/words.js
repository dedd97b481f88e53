// Figures and names as the page shows them.
import { make, swatch } from "../shell.js";
import { NONE, renders, rows } from "./clip.js";

/**
 * @param {number | undefined} score
 * @returns {string}
 */
export function scoreText(score) {
  return score === undefined || Number.isNaN(score) ? "–" : score.toFixed(1);
}

/**
 * @param {number} difference
 * @returns {string}
 */
export function signed(difference) {
  return `${difference <= -0.05 ? "−" : "+"}${Math.abs(difference).toFixed(1)}`;
}

/**
 * Such as "1 cut" or "1,200 cuts".
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Such as "2:05.042" or "1:02:05.042".
 * @param {number} seconds
 * @returns {string}
 */
export function timeText(seconds) {
  const whole = Math.abs(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const start = hours > 0 ? `${hours}:${String(minutes).padStart(2, "0")}` : minutes;
  return `${seconds < 0 ? "−" : ""}${start}:${(whole % 60).toFixed(3).padStart(6, "0")}`;
}

/**
 * A row's slot, with its phase unless that is the middle.
 * @param {number} row
 * @returns {string}
 */
export function slotText(row) {
  return `${rows.slot[row]}${rows.phase[row] === 0.5 ? "" : ` at ${rows.phase[row].toFixed(2)}`}`;
}

/**
 * A render's colour and name.
 * @param {number} render
 * @returns {HTMLElement}
 */
export function renderLabel(render) {
  if (render === NONE) return make("span", { class: "name faint" }, "repeats A");
  const { name, path } = renders[render];
  return make("span", { class: "name", title: path }, swatch(render), make("bdi", {}, name));
}
