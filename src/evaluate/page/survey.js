// The survey: one case at a time, with its candidates unnamed and in an order of this person's own.

import { byId, csvLine, make, readData, saveCsv, toggleTheme } from "../../report/page/shell.js";

/** @typedef {{ id: string, cases: { name: string, candidates: string[] }[] }} Survey */
/** @typedef {{ a: string, c: string, candidates: string[] }} CasePictures */
/** @typedef {{ index: number, shown: { candidate: number, rank: number }[] }} Answer A rank of 0 is none yet. */
/** @typedef {{ participant: string, at: number, answers: Answer[] }} Sitting */

const survey = /** @type {Survey} */ (readData("survey"));
const nameField = /** @type {HTMLInputElement} */ (byId("participant"));
const STORAGE_KEY = `tweenpick-survey-${survey.id}`;

/**
 * The numbers below `count`, in a random order.
 * @param {number} count
 * @returns {number[]}
 */
function shuffled(count) {
  const keyed = Array.from({ length: count }, (_, index) => ({ index, key: Math.random() }));
  return keyed.sort((one, other) => one.key - other.key).map(({ index }) => index);
}

/** @returns {Sitting} */
function newSitting() {
  const answers = shuffled(survey.cases.length).map((index) => ({
    index,
    shown: shuffled(survey.cases[index]?.candidates.length ?? 0).map((candidate) => ({ candidate, rank: 0 })),
  }));
  return { participant: "", at: 0, answers };
}

/**
 * Uses the browser's storage, which private windows may refuse. The survey works without it.
 * @param {(storage: Storage) => string | null | void} use
 * @returns {string | null | void}
 */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** @type {Sitting} */
let sitting = JSON.parse(stored((storage) => storage.getItem(STORAGE_KEY)) || "null") ?? newSitting();
let chosen = 0;
/** 0 shows the candidates; while playing it counts on through After, the candidates again, and Before. */
let beat = 0;
let player = 0;
/** @type {CasePictures} */
let pictures;

const current = () => /** @type {Answer} */ (sitting.answers[sitting.at]);
const isComplete = (/** @type {Answer} */ answer) => answer.shown.every(({ rank }) => rank > 0);
const cards = () => [...byId("candidates").children];

/** Brings the page up to date with the ranks, without rebuilding it, so that the focus stays. */
function refresh() {
  const { shown } = current();
  cards().forEach((card, place) => {
    const { candidate = 0, rank = 0 } = shown[place] ?? {};
    card.classList.toggle("chosen", place === chosen);
    card.querySelectorAll("button").forEach((button, i) => button.setAttribute("aria-pressed", String(rank === i + 1)));
    const [image, url] = [
      card.querySelector("img"),
      [null, pictures.c, null, pictures.a][beat] ?? pictures.candidates[candidate],
    ];
    if (image && url && image.src !== url) image.src = url;
  });
  byId("status").textContent = `${sitting.answers.filter(isComplete).length} of ${sitting.answers.length} cases ranked`;
  byId("next").classList.toggle("primary", isComplete(current()));
  stored((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(sitting)));
}

/** @param {number} place */
function choose(place) {
  chosen = (place + cards().length) % cards().length;
  refresh();
  cards()[chosen]?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {number} place
 * @param {number} rank
 */
function giveRank(place, rank) {
  const entry = current().shown[place];
  if (entry && rank <= cards().length) entry.rank = rank;
  choose(place);
}

/** @param {number} place */
function toggleLarge(place) {
  document.body.classList.toggle("large");
  choose(place);
}

function togglePlay() {
  clearInterval(player);
  const advance = () => {
    beat = (beat + 1) % 4;
    refresh();
  };
  player = player ? 0 : setInterval(advance, 220);
  beat = 0;
  byId("play").setAttribute("aria-pressed", String(player !== 0));
  refresh();
}

/** @param {number} at */
function showCase(at) {
  if (!sitting.answers[at]) return;
  sitting.at = at;
  pictures = /** @type {CasePictures} */ (readData(`case-${current().index}`));
  const card = (/** @type {string} */ name, /** @type {HTMLElement} */ image, /** @type {HTMLElement[]} */ buttons) =>
    make("div", { class: "card" }, make("div", { class: "bar" }, make("h3", {}, name), ...buttons), image);
  const end = (/** @type {string} */ name, /** @type {string} */ src) =>
    card(name, make("img", { src, alt: name }), []);
  byId("ends").replaceChildren(end("Before", pictures.a), end("After", pictures.c));
  const candidates = current().shown.map((_, place, all) => {
    const letter = place < 26 ? String.fromCharCode(65 + place) : `#${place + 1}`;
    const button = (/** @type {number} */ rank) =>
      make("button", { "aria-label": `${letter}: rank ${rank}`, click: () => giveRank(place, rank) }, String(rank));
    const image = make("img", { alt: `Inbetween ${letter}`, click: () => toggleLarge(place) });
    return card(
      letter,
      image,
      all.map((_, index) => button(index + 1)),
    );
  });
  byId("candidates").replaceChildren(...candidates);
  byId("position").textContent = `Case ${at + 1} of ${sitting.answers.length}`;
  byId("previous").toggleAttribute("disabled", at === 0);
  byId("next").toggleAttribute("disabled", at === sitting.answers.length - 1);
  nameField.value = sitting.participant;
  chosen = 0;
  refresh();
}

function saveRankings() {
  // Leading signs would make a formula of the name in a spreadsheet.
  const participant = sitting.participant.replace(/^[\s'=+@-]+/, "").trim();
  const complete = sitting.answers.filter(isComplete).sort((one, other) => one.index - other.index);
  if (!participant || complete.length === 0) {
    byId("status").textContent = participant ? "Rank every picture of a case first." : "Enter your name first.";
    if (!participant) nameField.focus();
    return;
  }
  const lines = complete.flatMap(({ index, shown }) => {
    const { name = "", candidates = [] } = survey.cases[index] ?? {};
    return shown.map(({ candidate, rank }) => csvLine([participant, name, candidates[candidate] ?? "", rank]));
  });
  saveCsv(`rankings-${participant}.csv`, [csvLine(["participant", "case", "candidate", "rank"]), ...lines]);
  byId("status").textContent = `Saved ${complete.length} of ${sitting.answers.length} cases.`;
}

function restart() {
  if (!confirm("Forget these ranks and start again?")) return;
  sitting = newSitting();
  showCase(0);
}

const [nextCase, previousCase] = [() => showCase(sitting.at + 1), () => showCase(sitting.at - 1)];
const BUTTONS = {
  save: saveRankings,
  restart,
  theme: toggleTheme,
  previous: previousCase,
  next: nextCase,
  play: togglePlay,
};
/** @type {Record<string, () => void>} */
const KEYS = {
  arrowleft: () => choose(chosen - 1),
  arrowright: () => choose(chosen + 1),
  z: () => toggleLarge(chosen),
  p: togglePlay,
  n: nextCase,
  b: previousCase,
};
for (let rank = 1; rank <= 9; rank++) KEYS[rank] = () => giveRank(chosen, rank);

for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
nameField.addEventListener("input", () => {
  sitting.participant = nameField.value;
  refresh();
});
document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.target === nameField || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
showCase(sitting.at);
