// Bar charts, line charts and box plots, as SVG.

import { fill, seriesColour } from "../../report/page/shell.js";

/** @typedef {{ quartiles: [number, number, number], whiskers: [number, number], outliers: number[] }} Spread */
/**
 * @typedef {object} Chart
 * @property {"bars" | "lines" | "boxes"} type
 * @property {string} across
 * @property {string} up
 * @property {number} decimals
 * @property {string[]} series
 * @property {[string, (number | null)[]][]} places
 * @property {(Spread | null)[]} [boxes]
 */
/** @typedef {{ x: (place: number) => number, y: (value: number) => number, step: number, floor: number }} Axes */

const PLOT = { left: 64, top: 10, right: 14, height: 240 };
const LONGEST_LABEL = 22;

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {import("../../report/page/shell.js").Attributes} attributes
 * @param {import("../../report/page/shell.js").Child[]} children
 * @returns {SVGElement}
 */
function shape(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Round values that span the chart's. Bars start under the least value, not at 0, since they differ by little.
 * @param {Chart} chart
 * @returns {{ low: number, high: number, gap: number }}
 */
function scaleOf(chart) {
  if (chart.type === "boxes") return { low: -1, high: 1, gap: 0.5 };
  const values = chart.places.flatMap(([, row]) => row.filter((value) => value !== null));
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), values[0] ?? 0));
  const rough = ((most ?? 0) - (least ?? 0) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const low = Math.floor((least ?? 0) / gap - (chart.type === "bars" && least ? 0.3 : 0)) * gap;
  return { low, high: Math.max(low + gap, Math.ceil((most ?? 0) / gap) * gap), gap };
}

/**
 * @param {Spread} spread
 * @param {number} x
 * @param {Axes} axes
 * @returns {SVGElement}
 */
function boxPlot({ quartiles: [first, median, third], whiskers: [low, high], outliers }, x, { y, step }) {
  const half = Math.min(0.36 * step, 36);
  const cap = (/** @type {number} */ value) => `M${x - half / 2} ${y(value)}h${half}`;
  return shape(
    "g",
    {},
    shape("path", { class: "whisker", d: `M${x} ${y(low)}V${y(high)}${cap(low)}${cap(high)}` }),
    shape("rect", { class: "box", x: x - half, y: y(third), width: 2 * half, height: y(first) - y(third) }),
    shape("path", { class: "median", d: `M${x - half} ${y(median)}h${2 * half}` }),
    ...outliers.map((value) => shape("circle", { class: "whisker", cx: x, cy: y(value), r: 3 })),
  );
}

/**
 * One series' line, bars or markers.
 * @param {Chart} chart
 * @param {number} series
 * @param {Axes} axes
 * @returns {SVGElement[]}
 */
function marksOf(chart, series, { x, y, step, floor }) {
  const points = chart.places.flatMap(([, row], place) => {
    const value = row[series] ?? null;
    return value === null ? [] : [{ place, x: x(place), y: y(value) }];
  });
  if (chart.type === "lines") {
    const moves = points.map((at, i) => `${points[i - 1]?.place === at.place - 1 ? "L" : "M"}${at.x} ${at.y}h0`);
    return [shape("path", { class: "line", d: moves.join("") })];
  }
  const width = Math.min((0.8 * step) / chart.series.length, chart.type === "bars" ? 36 : 11);
  const offset = (series - (chart.series.length - 1) / 2) * width;
  return points.map((at) =>
    chart.type === "bars"
      ? shape("rect", { class: "mark", x: at.x + offset - width / 2, y: at.y, width: width - 1, height: floor - at.y })
      : shape("circle", { class: "mark", cx: at.x + offset, cy: at.y, r: 4 }),
  );
}

/**
 * Draws a chart at least `room` pixels wide.
 * @param {Chart} chart
 * @param {number} room
 * @param {(place: number) => void} point Called with the place under the pointer.
 * @returns {SVGElement}
 */
export function drawChart(chart, room, point) {
  const [count, lines] = [chart.places.length, chart.type === "lines"];
  const step = Math.max((room - PLOT.left - PLOT.right) / count, lines ? 0 : 16 + 9 * chart.series.length);
  const { low, high, gap } = scaleOf(chart);
  const floor = PLOT.top + PLOT.height;
  const x = (/** @type {number} */ place) => PLOT.left + (place + 0.5) * step;
  const y = (/** @type {number} */ value) => floor - ((value - low) / (high - low)) * PLOT.height;
  const axes = { x, y, step, floor };

  const names = chart.places.map(([name]) => (name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL)}…` : name));
  const labelWidth = 7 * names.reduce((most, name) => Math.max(most, name.length), 1) + 8;
  const slanted = !lines && labelWidth > step;
  const every = lines ? Math.ceil((labelWidth + 24) / step) : 1;
  const [width, height] = [PLOT.left + count * step + PLOT.right, floor + 40 + (slanted ? 0.65 * labelWidth : 0)];
  const svg = shape("svg", { width, height, role: "img", "aria-label": `${chart.up} by ${chart.across}` });
  const label = (/** @type {string} */ text, /** @type {string} */ anchor, /** @type {string} */ transform) =>
    svg.append(shape("text", { "text-anchor": anchor, transform }, text));

  for (let value = low; value < high + gap / 2; value += gap) {
    svg.append(shape("path", { class: "grid", d: `M${PLOT.left} ${y(value)}H${width - PLOT.right}` }));
    label(String(Number(value.toFixed(9))), "end", `translate(${PLOT.left - 6} ${y(value) + 4})`);
  }
  label(chart.up, "middle", `translate(12 ${PLOT.top + PLOT.height / 2}) rotate(-90)`);
  label(chart.across, "middle", `translate(${(PLOT.left + width) / 2} ${height - 4})`);
  names.forEach((name, place) => {
    const at = `translate(${x(place)} ${floor + 18})`;
    if (place % every === 0) label(name, slanted ? "end" : "middle", slanted ? `${at} rotate(-45)` : at);
    const spread = chart.boxes?.[place];
    if (spread) svg.append(boxPlot(spread, x(place), axes));
  });
  chart.series.forEach((_, series) => {
    svg.append(fill(shape("g", { style: `--series: ${seriesColour(series)}` }), {}, marksOf(chart, series, axes)));
  });
  names.forEach((_, place) => {
    const area = { x: x(place) - step / 2, y: PLOT.top, width: step, height: PLOT.height };
    svg.append(shape("rect", { class: "place", ...area, pointerenter: () => point(place) }));
  });
  return svg;
}
