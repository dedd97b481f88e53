// An evaluation's page: its tables and charts, one below another.

import { fill, make, readData, swatch, toggleTheme } from "../../report/page/shell.js";
import { drawChart } from "./chart.js";

/** @typedef {import("./chart.js").Chart} FigureChart */
/** @typedef {{ title: string, note: string } & (FigureChart | { type: "table", rows: string[][] })} Figure */

/**
 * @param {string[][]} rows The first is the heading.
 * @returns {HTMLElement}
 */
function tableOf([heading = [], ...rows]) {
  const line = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) =>
    make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  const body = fill(
    make("tbody"),
    {},
    rows.map((cells) => line("td", cells)),
  );
  return make("div", { class: "scroll", tabindex: 0 }, make("table", {}, make("thead", {}, line("th", heading)), body));
}

/**
 * A chart with its legend, which also reads out the values under the pointer, and its values as a table.
 * @param {FigureChart} chart
 * @returns {HTMLElement[]}
 */
function chartOf(chart) {
  const rows = chart.places.map(([name, values]) => [name, ...values.map((v) => v?.toFixed(chart.decimals) ?? "-")]);
  const legend = make("div", { class: "bar legend" });
  const readOut = (/** @type {number} */ place) => {
    const [name, ...values] = rows[place] ?? [];
    const keys = chart.series.map((series, i) => make("span", {}, swatch(i), `${series} `, make("b", {}, values[i])));
    legend.replaceChildren(...keys, make("span", { class: "faint push" }, name && `${chart.across} ${name}`));
  };
  readOut(-1);

  const plot = make("div", { class: "scroll" });
  let drawnAt = 0;
  new ResizeObserver(() => {
    if (plot.clientWidth === drawnAt) return;
    drawnAt = plot.clientWidth;
    plot.replaceChildren(drawChart(chart, drawnAt - 1, readOut));
  }).observe(plot);

  const values = make("details", {}, make("summary", {}, "Values"));
  values.addEventListener("toggle", () => values.append(tableOf([[chart.across, ...chart.series], ...rows])), {
    once: true,
  });
  return [legend, plot, values];
}

document.body.append(
  make(
    "header",
    { class: "bar" },
    make("h1", {}, String(readData("title"))),
    make("button", { class: "push", click: toggleTheme }, "Light or dark"),
  ),
  .../** @type {Figure[]} */ (readData("figures")).map((figure) =>
    make(
      "section",
      { class: "card" },
      make("h2", {}, figure.title),
      make("p", { class: "faint" }, figure.note),
      ...(figure.type === "table" ? [tableOf(figure.rows)] : chartOf(figure)),
    ),
  ),
);
