// The top of the page: which render is best, what picking gained, and what needs a look.
import { byId, make } from "../shell.js";
import { about, renders, rows, summary } from "./clip.js";
import { worstRows } from "./lists.js";
import { selectRow } from "./state.js";
import { counted, renderLabel, scoreText, signed, slotText } from "./words.js";

/**
 * @param {string} question
 * @param {Node | string} headline
 * @param {string} tone
 * @param {import("../shell.js").Child[]} details
 * @returns {HTMLElement}
 */
function answerCard(question, headline, tone, ...details) {
  const big = make("p", { class: `headline ${tone}` }, headline);
  return make("div", { class: "card" }, make("h2", {}, question), big, make("p", { class: "faint" }, ...details));
}

/** @returns {HTMLElement[]} */
function comparisonCards() {
  const { best, overall } = summary;
  const own = best && overall.renders[best.render];
  if (!best || !own?.scores || !overall.picks) {
    const why = overall.inbetweens === 0 ? "Nothing moves in this clip." : "This run has no scored picks.";
    return [answerCard("Best single render", "Nothing to compare", "", why)];
  }
  const record = `Mean ${scoreText(own.scores.mean)}, picked in ${own.wins.toLocaleString("en")} of ${counted(overall.inbetweens, "moving inbetween")}.`;
  if (renders.length === 1) return [answerCard("The only render", renderLabel(best.render), "", record)];
  const means = `The picks average ${scoreText(overall.picks.mean)}.`;
  const lows = `The 5th percentile goes from ${scoreText(own.scores.low)} to ${scoreText(overall.picks.low)}.`;
  const fused = about.fused && " These are scores before fusion.";
  const gain = `${signed(best.gain)} ${summary.metric}`;
  return [
    answerCard("Best single render", renderLabel(best.render), "", record),
    answerCard("What picking gained over it", gain, best.gain >= 0.05 ? "good" : "", means, make("br"), lows, fused),
  ];
}

/** @returns {HTMLElement} */
function lookCard() {
  const needy = worstRows.filter((row) => rows.needsALook[row]);
  const links = (needy.length > 0 ? needy : worstRows)
    .slice(0, 4)
    .flatMap((row) => [
      " ",
      make("button", { click: () => selectRow(row), "aria-label": `Slot ${slotText(row)}` }, slotText(row)),
    ]);
  const poor = about.lookBelow === null ? "frozen" : `under ${about.lookBelow}, frozen`;
  if (needy.length > 0) {
    return answerCard(
      "Needs a look",
      counted(summary.need_a_look, "slot"),
      "bad",
      `Their picks are ${poor} or missing.`,
      make("br"),
      "Worst:",
      ...links,
    );
  }
  if (!summary.lowest) return answerCard("Needs a look", "Not judged", "", "Nothing was scored.");
  return answerCard(
    "Needs a look",
    "No slot",
    "good",
    `No pick is ${poor} or missing.`,
    make("br"),
    links.length > 0 && "Lowest:",
    ...links,
  );
}

/** @returns {void} */
export function showAnswer() {
  const kinds = `${counted(summary.slots, "slot")}, ${summary.stills.toLocaleString("en")} still, ${counted(summary.cuts, "cut")}`;
  byId("title").textContent = about.source.name;
  byId("title").title = about.source.path;
  byId("facts").textContent = `${about.width}×${about.height} · ${kinds} · ${counted(renders.length, "render")}`;
  byId("answer").append(...comparisonCards(), lookCard());
}
