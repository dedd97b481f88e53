// A row's pictures, laid over one another so that they can flip in place.
import { make, readData } from "../shell.js";
import { about, pictured, rowOfSlot, rows } from "./clip.js";

/** @typedef {[left: number, top: number, width: number, height: number]} Region */
/** @typedef {{ whole: number, crop?: number | null, faults?: number | null }} Frame The numbers of its pictures. */
/** @typedef {{ score: { parts: Record<string, number | null> } | null, share: number | null }} CandidateReport */
/**
 * @typedef {object} StoredSlot
 * @property {{ inbetweens: { candidates: CandidateReport[] }[] }} report
 * @property {{ a: number, c: number, inbetweens: (StoredInbetween | undefined)[] }} pictures
 */
/** @typedef {{ candidates: (Frame | null)[], fused?: Frame | null, region?: Region }} Between */
/** @typedef {Between & { a_crop: number | null, c_crop: number | null }} StoredInbetween */
/** @typedef {Between & { a: Frame, c: Frame, reports: CandidateReport[] }} Frames */

/** @type {Region} */
const WHOLE = [0, 0, about.width, about.height];

/**
 * What the page holds for a row beyond its scores, if its slot has pictures.
 * @param {number} row
 * @returns {Frames | undefined}
 */
export function framesOf(row) {
  const slot = rows.slot[row];
  if (!pictured.has(slot)) return undefined;
  const { report, pictures } = /** @type {StoredSlot} */ (readData(`slot-${slot}`));
  const index = row - rowOfSlot(slot);
  const stored = pictures.inbetweens[index];
  return {
    a: { whole: pictures.a, crop: stored?.a_crop },
    c: { whole: pictures.c, crop: stored?.c_crop },
    candidates: stored?.candidates ?? [],
    fused: stored?.fused,
    region: stored?.region,
    reports: report.inbetweens[index].candidates,
  };
}

/**
 * The CSS that puts `part` in its place in a view of `seen`.
 * @param {Region} part
 * @param {Region} seen
 * @returns {string}
 */
function placed([left, top, width, height], seen) {
  const shares = [(left - seen[0]) / seen[2], (top - seen[1]) / seen[3], width / seen[2], height / seen[3]];
  return ["left", "top", "width", "height"].map((side, index) => `${side}: ${100 * shares[index]}%`).join("; ");
}

/**
 * A view of one frame. A candidate gets A and C on top, which the viewer's `data-step` shows in turn.
 * @param {Frames} frames
 * @param {Frame} frame
 * @param {{ label: string, cropped?: boolean, faults?: boolean, flips?: boolean, marked?: boolean }} options
 * @returns {HTMLElement}
 */
export function frameView(frames, frame, { label, cropped, faults, flips, marked }) {
  const seen = (cropped && frames.region) || WHOLE;
  /** @type {(picture: number, covers: Region, role: string, alt: string) => HTMLElement} */
  const layer = (picture, covers, role, alt) => {
    const src = String(readData(`picture-${picture}`));
    return make("img", { src, alt, class: role, style: placed(covers, seen), decoding: "sync", draggable: "false" });
  };
  /** @type {(frame: Frame, role: string, alt: string) => HTMLElement} */
  const sharpest = ({ whole, crop }, role, alt) =>
    seen !== WHOLE && typeof crop === "number" ? layer(crop, seen, role, alt) : layer(whole, WHOLE, role, alt);

  const heat = faults && typeof frame.faults === "number" && layer(frame.faults, WHOLE, "heat", "Its faults");
  const width = seen === WHOLE ? `min(100%, ${(60 * about.width) / about.height}vh)` : `${seen[2]}px`;
  const view = make(
    "div",
    { class: heat ? "view dimmed" : "view", style: `width: ${width}; aspect-ratio: ${seen[2]} / ${seen[3]}` },
    sharpest(frame, "step-b", label),
    heat,
    flips && sharpest(frames.a, "step-a", "A"),
    flips && sharpest(frames.c, "step-c", "C"),
    flips && make("span", { class: "letter step-a" }, "A"),
    flips && make("span", { class: "letter step-c" }, "C"),
    marked && frames.region && make("div", { class: "region", style: placed(frames.region, seen) }),
  );
  return make("div", { class: "window" }, view);
}
