// The table of each render's figures: overall, per difficulty and per shot.
import { byId, make } from "../shell.js";
import { renders, rowOfSlot, summary } from "./clip.js";
import { selectRow } from "./state.js";
import { renderLabel, scoreText } from "./words.js";

const SHOTS_AT_A_TIME = 50;

/**
 * @param {Node | string} title
 * @param {import("./clip.js").Group} group
 * @returns {HTMLElement}
 */
function groupRow(title, group) {
  const top = Math.max(...group.renders.map(({ scores }) => scores?.mean ?? -Infinity));
  /** @type {(stats: import("./clip.js").Stats | null, leads: boolean) => HTMLElement[]} */
  const figures = (stats, leads) => [
    make("td", { class: leads ? "starts top" : "starts" }, scoreText(stats?.mean)),
    make("td", {}, scoreText(stats?.low)),
  ];
  const cells = group.renders.flatMap(({ scores, wins, share }) => [
    ...figures(scores, renders.length > 1 && scores?.mean === top),
    make("td", {}, wins.toLocaleString("en"), share !== null && ` (${Math.round(100 * share)}%)`),
  ]);
  const size = make("td", {}, group.inbetweens.toLocaleString("en"));
  return make("tr", {}, make("th", { scope: "row" }, title), size, ...figures(group.picks, false), ...cells);
}

/** @returns {void} */
export function showGroups() {
  /** @type {(...titles: string[]) => HTMLElement[]} */
  const headings = (...titles) => titles.map((title, index) => make("th", { class: index === 0 && "starts" }, title));
  const wins = summary.overall.renders.some(({ share }) => share !== null) ? "wins (fused share)" : "wins";
  const names = renders.map((_, render) => make("th", { colspan: 3, class: "starts" }, renderLabel(render)));
  const head = make(
    "thead",
    {},
    make("tr", {}, make("th", { colspan: 2 }), make("th", { colspan: 2, class: "starts" }, "The picks"), ...names),
    make(
      "tr",
      {},
      make("td"),
      make("th", {}, "inbetweens"),
      ...headings("mean", "low"),
      ...renders.flatMap(() => headings("mean", "low", wins)),
    ),
  );
  const levels = Object.entries(summary.by_difficulty).map(([level, group]) => groupRow(`Difficulty: ${level}`, group));
  const body = make("tbody", {}, groupRow("Overall", summary.overall), ...levels);
  byId("groups").append(make("table", {}, head, body));

  const waiting =
    summary.by_shot.length > 1 ? [...summary.by_shot.entries()].filter(([, shot]) => shot.inbetweens > 0) : [];
  const addShots = () => {
    for (const [number, shot] of waiting.splice(0, SHOTS_AT_A_TIME)) {
      const click = () => {
        selectRow(rowOfSlot(shot.first_slot));
        byId("overview").scrollIntoView();
      };
      body.append(
        groupRow(make("button", { click }, `Shot ${number}: slots ${shot.first_slot}–${shot.last_slot}`), shot),
      );
    }
    byId("more-shots").hidden = waiting.length === 0;
  };
  byId("more-shots").onclick = addShots;
  addShots();
}
