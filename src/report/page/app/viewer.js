// The selected slot: its frames side by side, and one candidate up close.
import { byId, make, seriesColour } from "../shell.js";
import { KINDS, LEVELS, MOVING, NONE, about, pictured, renders, rowCount, rows, summary } from "./clip.js";
import { isOffered, rowOfSlot } from "./clip.js";
import { stepButtons } from "./flip.js";
import { frameView, framesOf } from "./frames.js";
import { onChange, pickRender, selectRow, state, update } from "./state.js";
import { counted, renderLabel, scoreText, timeText } from "./words.js";

/** @typedef {import("./frames.js").Frames} Frames */

/** The buttons that switch a part of `state`. */
const SWITCHES = /** @type {const} */ (["flipping", "cropped", "faults", "large"]);
const slotField = /** @type {HTMLInputElement} */ (byId("go"));

/** @type {(text: string, tone?: string) => HTMLElement} */
const tag = (text, tone = "") => make("span", { class: `tag ${tone}` }, text);

/** @returns {import("../shell.js").Child[]} */
function slotFacts() {
  const { row } = state;
  const level = LEVELS[rows.level[row]];
  const motion = `motion ${rows.motion[row]} ± ${rows.deviation[row]} px, occlusion ${(100 * rows.occlusion[row]).toFixed(1)}%`;
  return [
    make("span", {}, timeText(rows.time[row])),
    rows.phase[row] !== 0.5 && tag(`phase ${Number(rows.phase[row].toFixed(3))}`),
    (rows.kind[row] !== MOVING || !level) && tag(KINDS[rows.kind[row]]),
    level && tag(level, level),
    level && make("span", { class: "faint" }, motion),
    rows.needsALook[row] === 1 && tag("needs a look", "hard"),
    state.changed.has(row) && make("button", { id: "undo", click: () => pickRender(rows.picked[row]) }, "Undo my pick"),
  ];
}

/**
 * @param {number} render
 * @param {string} offer
 * @param {string} taken
 * @returns {HTMLElement}
 */
function pickButton(render, offer, taken) {
  const isPick = state.picks[state.row] === render;
  const attributes = {
    id: `pick-${render + 1}`,
    class: "push",
    "aria-pressed": String(isPick),
    click: () => pickRender(render),
  };
  return make("button", attributes, isPick ? taken : offer);
}

/**
 * @param {Frames | undefined} frames
 * @param {"a" | "c"} end
 * @returns {HTMLElement}
 */
function sourceTile(frames, end) {
  const label = end === "a" ? "A, before" : "C, after";
  const name = make("span", { class: "name" }, label);
  const caption = end === "a" ? [make("kbd", {}, "0"), name, pickButton(NONE, "Repeat", "Repeated")] : [name];
  const view = frames && frameView(frames, frames[end], { label, cropped: state.cropped });
  return make("figure", { class: "tile" }, view, make("figcaption", {}, ...caption));
}

/**
 * @param {Frames | undefined} frames
 * @param {number} render
 * @returns {HTMLElement}
 */
function candidateTile(frames, render) {
  const { row, cropped, faults } = state;
  const [{ name, score, frozen }, offered] = [renders[render], isOffered(row, render)];
  const [frame, share] = [frames?.candidates[render], frames?.reports[render].share];
  const caption = make(
    "figcaption",
    {},
    render < 9 && make("kbd", {}, String(render + 1)),
    renderLabel(render),
    !Number.isNaN(score[row]) && make("b", {}, scoreText(score[row])),
    frozen[row] === 1 && tag("frozen", "hard"),
    typeof share === "number" && tag(`${Math.round(100 * share)}%`),
    offered ? pickButton(render, "Pick", "Picked") : make("span", { class: "push faint" }, "no frame"),
  );
  const attributes = {
    hidden: renders[render].standby && !offered,
    class: offered ? "tile offered" : "tile",
    style: `--series: ${seriesColour(render)}`,
    "aria-current": render === state.render,
    click: () => offered && state.render !== render && update({ render }),
  };
  const view = frames && frame && frameView(frames, frame, { label: name, cropped, faults, flips: true });
  return make("figure", attributes, view, caption);
}

/**
 * @param {Frames | undefined} frames
 * @returns {import("../shell.js").Child}
 */
function fusedTile(frames) {
  if (!frames?.fused) return undefined;
  const view = frameView(frames, frames.fused, { label: "Fused", cropped: state.cropped, flips: true });
  return make("figure", { class: "tile" }, view, make("figcaption", {}, make("b", {}, "Fused"), tag("the output")));
}

/**
 * @param {Frames | undefined} frames
 * @returns {import("../shell.js").Child[]}
 */
function closeUpPanes(frames) {
  const frame = frames?.candidates[state.render];
  if (!frames || !frame) return [];
  const label = renders[state.render].name;
  /** @type {(role: string, caption: import("../shell.js").Child[], ...body: HTMLElement[]) => HTMLElement} */
  const pane = (role, caption, ...body) => make("figure", { class: role }, make("figcaption", {}, ...caption), ...body);
  const parts = Object.entries(frames.reports[state.render].score?.parts ?? {}).flatMap(([part, value]) => [
    make("dt", {}, part.replaceAll("_", " ")),
    make("dd", {}, value === null ? "–" : String(Number(value.toFixed(2)))),
  ]);
  const partsHeading = summary.metric === "coherence" ? "Penalties; lower is better" : "The parts of its score";
  return [
    pane(
      "whole",
      [make("b", { class: "name" }, renderLabel(state.render)), make("span", { class: "bar push" }, ...stepButtons())],
      frameView(frames, frame, { label, flips: true, marked: true }),
    ),
    pane(
      "crop",
      ["The worst region, 1:1"],
      frameView(frames, frame, { label, flips: true, cropped: true }),
      make(
        "dl",
        { class: "parts faint" },
        parts.length > 0 && make("dt", { class: "heading" }, partsHeading),
        ...parts,
      ),
    ),
    typeof frame.faults === "number" &&
      pane("map", ["Where its faults lie"], frameView(frames, frame, { label, faults: true })),
  ];
}

/** @returns {void} */
function drawViewer() {
  const [frames, focused] = [framesOf(state.row), document.activeElement?.id];
  /** @type {(id: string, children: import("../shell.js").Child[]) => void} */
  const refill = (id, children) => byId(id).replaceChildren(...children.filter((child) => child instanceof Node));
  refill("slot-facts", slotFacts());
  refill("tiles", [
    sourceTile(frames, "a"),
    ...renders.map((_, render) => candidateTile(frames, render)),
    fusedTile(frames),
    sourceTile(frames, "c"),
  ]);
  refill("panes", closeUpPanes(frames));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });

  slotField.value = String(rows.slot[state.row]);
  byId("no-pictures").hidden = frames !== undefined;
  byId("viewer").toggleAttribute("data-large", state.large);
  for (const name of SWITCHES) byId(name).ariaPressed = String(state[name]);
  byId("faults").hidden = about.lookBelow === null;
}

/**
 * Selects the next or the previous slot that has pictures.
 * @param {1 | -1} direction
 * @returns {void}
 */
export function stepPictured(direction) {
  const now = rows.slot[state.row];
  const slot =
    direction > 0 ? about.pictured.find((other) => other > now) : about.pictured.findLast((other) => other < now);
  if (slot !== undefined) selectRow(rowOfSlot(slot));
}

/** @returns {void} */
export function startViewer() {
  for (const name of SWITCHES) byId(name).onclick = () => update({ [name]: !state[name] });
  byId("previous").onclick = () => selectRow(state.row - 1);
  byId("next").onclick = () => selectRow(state.row + 1);
  slotField.max = String(rows.slot[rowCount - 1]);
  slotField.onchange = () => selectRow(slotField.value === "" ? state.row : rowOfSlot(slotField.valueAsNumber));
  byId("no-pictures").textContent =
    pictured.size === 0
      ? "This report has no pictures."
      : `This slot has no pictures. To stay within ${about.budget / 1e6} MB, the page keeps them for the ` +
        `${counted(pictured.size, "slot")} that most need a look: [ and ] go to the nearest. ` +
        "tweenpick inspect draws any slot.";
  onChange(drawViewer);
}
