// Zooming, panning and selecting on the timeline.
import { byId, make } from "../shell.js";
import { GUTTER, drawChart } from "./chart.js";
import { KINDS, MOVING, renders, rowCount, rows, scoreOf } from "./clip.js";
import { onChange, selectRow, state } from "./state.js";
import { renderLabel, scoreText, slotText, timeText } from "./words.js";

const FEWEST_ROWS = Math.min(12, rowCount);
const timeline = /** @type {HTMLCanvasElement} */ (byId("timeline"));
/** @type {import("./chart.js").ChartView} */
const shown = { start: 0, span: rowCount, hidden: new Set() };
let paintRequested = false;

/** @returns {void} */
export function repaint() {
  if (paintRequested) return;
  paintRequested = true;
  requestAnimationFrame(() => {
    paintRequested = false;
    const size = drawChart(timeline, shown);
    const key =
      size > 1
        ? `Lines are means of ${size} inbetweens, dots the lowest pick among them.`
        : "Dots are picks; stills are shaded.";
    byId("timeline-note").textContent =
      `${key} Rings need a look. Difficulty: grey easy, amber medium, red hard. Scroll to zoom, drag to pan.`;
    timeline.dataset.rows = `${Math.round(shown.start)} ${Math.round(shown.span)}`;
  });
}

/**
 * @param {number} start
 * @returns {void}
 */
function panTo(start) {
  shown.start = Math.max(0, Math.min(rowCount - shown.span, start));
  repaint();
}

/**
 * Magnifies by `factor`, keeping the row `around` where it is.
 * @param {number} factor
 * @param {number} around
 * @returns {void}
 */
export function zoomBy(factor, around = state.row + 0.5) {
  const share = Math.max(0, Math.min(1, (around - shown.start) / shown.span));
  shown.span = Math.max(FEWEST_ROWS, Math.min(rowCount, shown.span / factor));
  panTo(around - share * shown.span);
}

/** @type {() => number} */
const rowsPerPixel = () => shown.span / (timeline.clientWidth - GUTTER);
/** @type {(event: MouseEvent) => number} */
const rowUnder = (event) => shown.start + Math.max(0, event.offsetX - GUTTER) * rowsPerPixel();

/**
 * Where rows are too narrow to aim at, a click goes to the lowest pick within a few pixels.
 * @param {number} place
 * @returns {number}
 */
function lowestNear(place) {
  const reach = rowsPerPixel() > 1 / 3 ? 3 * rowsPerPixel() : 0;
  let [found, lowest] = [Math.floor(place), Infinity];
  for (let row = Math.max(0, Math.floor(place - reach)); row <= place + reach && row < rowCount; row++) {
    if (scoreOf(row, state.picks[row]) < lowest) [found, lowest] = [row, scoreOf(row, state.picks[row])];
  }
  return found;
}

/**
 * @param {WheelEvent} event
 * @returns {void}
 */
function onWheel(event) {
  const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? 30 : 1));
  // With nothing left to zoom out of, the wheel scrolls the page.
  if (shown.span === rowCount && down >= 0 && !event.ctrlKey) return;
  event.preventDefault();
  if (event.shiftKey || Math.abs(across) > Math.abs(down)) panTo(shown.start + (across || down) * rowsPerPixel());
  else zoomBy(Math.exp(-down * (event.ctrlKey ? 0.01 : 0.003)), rowUnder(event));
}

/** @returns {void} */
function followPointer() {
  /** @type {{ x: number, start: number, moved: boolean } | undefined} */
  let drag;
  timeline.addEventListener("pointerdown", (event) => {
    drag = { x: event.clientX, start: shown.start, moved: false };
    timeline.setPointerCapture(event.pointerId);
  });
  timeline.addEventListener("pointermove", (event) => {
    if (drag) {
      drag.moved ||= Math.abs(event.clientX - drag.x) > 4;
      if (drag.moved) panTo(drag.start - (event.clientX - drag.x) * rowsPerPixel());
      return;
    }
    const row = Math.min(rowCount - 1, Math.floor(rowUnder(event)));
    const scores = renders.map(({ name, score }) => `${name} ${scoreText(score[row])}`).join(", ");
    timeline.title = `Slot ${slotText(row)}, ${timeText(rows.time[row])}: ${rows.kind[row] === MOVING ? scores : KINDS[rows.kind[row]]}`;
  });
  timeline.addEventListener("pointerup", (event) => {
    if (drag && !drag.moved) selectRow(lowestNear(rowUnder(event)));
  });
  timeline.addEventListener("lostpointercapture", () => (drag = undefined));
  timeline.addEventListener("wheel", onWheel, { passive: false });
}

/** @returns {void} */
export function startTimeline() {
  for (const render of renders.keys()) {
    const click = () => {
      if (!shown.hidden.delete(render)) shown.hidden.add(render);
      button.ariaPressed = String(!shown.hidden.has(render));
      repaint();
    };
    const button = make("button", { "aria-pressed": "true", click }, renderLabel(render));
    byId("legend").append(button);
  }
  byId("zoom-in").onclick = () => zoomBy(2);
  byId("zoom-out").onclick = () => zoomBy(0.5);
  byId("zoom-fit").onclick = () => zoomBy(0);
  followPointer();
  new ResizeObserver(repaint).observe(timeline);
  new MutationObserver(repaint).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);

  [timeline.ariaValueMin, timeline.ariaValueMax] = [String(rows.slot[0]), String(rows.slot[rowCount - 1])];
  onChange(() => {
    timeline.ariaValueNow = String(rows.slot[state.row]);
    const inView = state.row + 0.5 > shown.start && state.row + 0.5 < shown.start + shown.span;
    panTo(inView ? shown.start : state.row - shown.span / 2);
  });
}
