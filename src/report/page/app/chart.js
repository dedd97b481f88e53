// Paints the timeline.
import { seriesColour } from "../shell.js";
import { bucketsOf } from "./buckets.js";
import { about, renders, rowCount, rows, summary } from "./clip.js";
import { state } from "./state.js";

/** The room left of the plot, for its labels. */
export const GUTTER = 58;
const [PLOT_TOP, LANE, LANE_GAP, AXIS] = [12, 10, 4, 24];

/** @typedef {{ start: number, span: number, hidden: Set<number> }} ChartView */
/**
 * @typedef {object} Plot
 * @property {CanvasRenderingContext2D} pen
 * @property {(css: string) => string} ink Resolves a CSS colour for the current theme.
 * @property {(row: number) => number} x A row's left edge.
 * @property {(score: number) => number} y
 * @property {number} width
 * @property {number} bottom
 * @property {import("./buckets.js").Bucket[]} buckets
 */

/** @type {(least: number) => number} The first of 1, 2, 5, 10, 20… that is at least `least`. */
const roundStep = (least) => {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least) ?? power;
};

const scoreAxis = (() => {
  let [low, high] = [Infinity, -Infinity];
  for (const { score } of renders) {
    for (let row = 0; row < rowCount; row++) {
      if (score[row] < low) low = score[row];
      if (score[row] > high) high = score[row];
    }
  }
  if (low > high) [low, high] = [0, 100];
  const step = roundStep((high - low) / 5);
  low = Math.floor(low / step) * step;
  return { low, high: Math.max(low + step, Math.ceil(high / step) * step), step };
})();

const LANES = about.pictured.length < summary.slots ? ["pick", "difficulty", "pictures"] : ["pick", "difficulty"];
/** @type {(plot: Plot, lane: number) => number} */
const laneTop = (plot, lane) => plot.bottom + 10 + lane * (LANE + LANE_GAP);

/** @type {(plot: Plot, view: ChartView) => void} */
const drawAxes = (plot, view) => {
  const { pen, ink, x, y, width } = plot;
  pen.textAlign = "right";
  for (let score = scoreAxis.low; score <= scoreAxis.high; score += scoreAxis.step) {
    pen.fillStyle = ink("var(--line)");
    pen.fillRect(GUTTER, Math.round(y(score)), width - GUTTER, 1);
    pen.fillStyle = ink("var(--faint)");
    pen.fillText(String(score), GUTTER - 6, y(score));
  }
  for (const [lane, name] of LANES.entries()) pen.fillText(name, GUTTER - 6, laneTop(plot, lane) + LANE / 2);

  const [first, last] = [Math.floor(view.start), Math.min(rowCount, Math.ceil(view.start + view.span)) - 1];
  const step = roundStep(((rows.slot[last] - rows.slot[first] + 1) * 70) / (width - GUTTER));
  const top = laneTop(plot, LANES.length);
  pen.textAlign = "center";
  for (let row = first, next = Math.ceil(rows.slot[first] / step) * step; row <= last; row++) {
    if (rows.slot[row] < next) continue;
    if (x(row + 0.5) >= GUTTER && x(row + 0.5) < width - 16)
      pen.fillText(String(rows.slot[row]), x(row + 0.5), top + 5);
    next = (Math.floor(rows.slot[row] / step) + 1) * step;
  }
  if (view.span < rowCount) {
    const scale = (width - GUTTER) / rowCount;
    pen.fillRect(GUTTER + view.start * scale - 2, top + 14, view.span * scale + 4, 3);
  }
};

/** @type {(plot: Plot) => void} Stills, cuts and the lanes. */
const drawBands = (plot) => {
  const { pen, ink, x, bottom, buckets } = plot;
  const crowded = buckets.filter((bucket) => bucket.cuts > 0).length > (plot.width - GUTTER) / 30;
  for (const bucket of buckets) {
    const [left, size] = [Math.round(x(bucket.from)), bucket.to - bucket.from];
    const across = Math.round(x(bucket.to)) - left;
    /** @type {(lane: number, counts: number[], colourOf: (index: number) => string) => void} */
    const stack = (lane, counts, colourOf) => {
      let top = laneTop(plot, lane);
      for (const [index, count] of counts.entries()) {
        if (count === 0) continue;
        pen.fillStyle = ink(colourOf(index));
        pen.fillRect(left, top, across - Number(across > 6), (LANE * count) / size);
        top += (LANE * count) / size;
      }
    };
    stack(0, bucket.wins, seriesColour);
    stack(1, bucket.levels, (level) => ["var(--line)", "var(--warn)", "var(--bad)"][level]);
    if (LANES.length > 2 && bucket.pictures > 0) stack(2, [size], () => "var(--faint)");
    pen.fillStyle = ink("var(--faint)");
    if (bucket.stills === size) {
      pen.globalAlpha = 0.12;
      pen.fillRect(left, PLOT_TOP, across, bottom - PLOT_TOP);
      pen.globalAlpha = 1;
    }
    if (bucket.cuts > 0) {
      pen.fillRect(left + across / 2 - 0.5, crowded ? bottom + 2 : PLOT_TOP, 1, crowded ? 5 : bottom - PLOT_TOP);
      if (!crowded) pen.fillText("cut", left + across / 2, PLOT_TOP - 6);
    }
  }
};

/** @type {(plot: Plot, view: ChartView) => void} */
const drawScores = ({ pen, ink, x, y, bottom, buckets }, view) => {
  const gathered = buckets[0].to - buckets[0].from > 1;
  const radius = Math.max(1.3, Math.min(4, (x(1) - x(0)) / 3));
  /** @type {(bucket: import("./buckets.js").Bucket) => number} */
  const middle = (bucket) => x((bucket.from + bucket.to) / 2);
  /** @type {(left: number, top: number, size: number, colour: string) => void} */
  const dot = (left, top, size, colour) => {
    pen.fillStyle = ink(colour);
    pen.beginPath();
    pen.arc(left, top, size, 0, 2 * Math.PI);
    pen.fill();
  };
  pen.lineWidth = 1.5;
  pen.lineCap = pen.lineJoin = "round";
  for (const render of renders.keys()) {
    if (view.hidden.has(render)) continue;
    pen.strokeStyle = ink(seriesColour(render));
    pen.beginPath();
    let joined = false;
    for (const bucket of buckets) {
      const mean = bucket.means[render];
      // The nudge makes a lone score show as a point.
      if (!joined) pen.moveTo(middle(bucket) - 0.5, y(mean));
      pen.lineTo(middle(bucket), y(mean));
      joined = !Number.isNaN(mean);
    }
    pen.stroke();
  }
  for (const bucket of buckets) {
    const top = y(bucket.lowest);
    if (bucket.needALook > 0) {
      dot(middle(bucket), bucket.lowest === Infinity ? bottom : top, radius + 3, "var(--bad)");
      dot(middle(bucket), bucket.lowest === Infinity ? bottom : top, radius + 1.3, "var(--card)");
    }
    if (bucket.lowest === Infinity) continue;
    dot(middle(bucket), top, radius, gathered ? "var(--text)" : seriesColour(state.picks[bucket.from]));
  }
};

/**
 * Returns how many rows each point stands for.
 * @param {HTMLCanvasElement} canvas
 * @param {ChartView} view
 * @returns {number}
 */
export function drawChart(canvas, view) {
  const [width, height, pen] = [canvas.clientWidth, canvas.clientHeight, canvas.getContext("2d")];
  if (!pen || width <= GUTTER) return 1;
  [canvas.width, canvas.height] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";

  /** @type {Record<string, string>} */
  const inks = {};
  const size = Math.ceil((3 * view.span) / (width - GUTTER));
  const bottom = height - AXIS - 6 - LANES.length * (LANE + LANE_GAP);
  /** @type {Plot} */
  const plot = {
    pen,
    width,
    bottom,
    buckets: bucketsOf(view.start, view.start + view.span, size),
    x: (row) => GUTTER + ((row - view.start) / view.span) * (width - GUTTER),
    y: (score) => bottom - ((score - scoreAxis.low) / (scoreAxis.high - scoreAxis.low)) * (bottom - PLOT_TOP),
    ink: (css) => {
      if (!(css in inks)) canvas.style.color = css;
      return (inks[css] ??= getComputedStyle(canvas).color);
    },
  };
  drawAxes(plot, view);
  pen.beginPath();
  pen.rect(GUTTER, 0, width - GUTTER, height);
  pen.clip();
  drawBands(plot);

  const across = Math.max(3, plot.x(1) - plot.x(0));
  pen.fillStyle = plot.ink("var(--accent)");
  for (const row of state.changed) pen.fillRect(plot.x(row + 0.5) - across / 2, bottom + 5, across, 3);
  pen.globalAlpha = across > 4 ? 0.2 : 0.7;
  pen.fillRect(plot.x(state.row + 0.5) - across / 2, 0, across, laneTop(plot, LANES.length));
  pen.globalAlpha = 1;
  drawScores(plot, view);
  return size;
}
