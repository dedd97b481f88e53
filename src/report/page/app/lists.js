// The lists of slots that are worth a visit.
import { byId, make } from "../shell.js";
import { CUT, MOVING, NONE, leaders, renders, rowCount, rows, scoreOf, summary } from "./clip.js";
import { onChange, selectRow, state } from "./state.js";
import { renderLabel, scoreText, signed, slotText, timeText } from "./words.js";

const LONGEST_LIST = 200;

/**
 * The rows with the lowest keys, lowest first. A key of NaN leaves a row out.
 * @param {(row: number) => number} keyOf
 * @returns {number[]}
 */
function lowestRows(keyOf) {
  /** @type {[number, number][]} */
  let kept = [];
  let limit = Infinity;
  const trim = () => kept.sort((a, b) => a[0] - b[0] || a[1] - b[1]).slice(0, LONGEST_LIST);
  for (let row = 0; row < rowCount; row++) {
    const key = keyOf(row);
    if (key < limit && kept.push([key, row]) === 4 * LONGEST_LIST) {
      kept = trim();
      limit = kept[LONGEST_LIST - 1][0];
    }
  }
  return trim().map(([, row]) => row);
}

/** @type {(row: number) => number} The gap between the two best scores, in hundredths. */
const gapIn = (row) => {
  const [first, second] = leaders(row);
  return Math.round(100 * (scoreOf(row, first) - scoreOf(row, second)));
};

/** @type {(row: number) => number} How far the run's pick is ahead of the best single render. */
const gainIn = (row) => scoreOf(row, rows.picked[row]) - scoreOf(row, summary.best?.render ?? NONE);

/** The slots that need a look come first, even where FMIS gives their frozen pick a high score. */
export const worstRows = lowestRows((row) => {
  if (rows.kind[row] !== MOVING) return NaN;
  const score = scoreOf(row, rows.picked[row]);
  return rows.needsALook[row] ? (score || 0) - 1e9 : score;
});

/**
 * @typedef {object} List
 * @property {string} name
 * @property {string} purpose
 * @property {() => number[]} find
 * @property {(row: number) => string} figure
 */
/** @type {List[]} */
const LISTS = [
  {
    name: "Worst",
    purpose: "The picks with the lowest scores",
    find: () => worstRows,
    figure: (row) => scoreText(scoreOf(row, state.picks[row])),
  },
  {
    name: "Closest calls",
    purpose: "Where the two best renders nearly tie",
    find: () => lowestRows(gapIn),
    figure: (row) => `${(gapIn(row) / 100).toFixed(2)} apart`,
  },
  {
    name: "Gains",
    purpose: "Where picking most improves on the best single render",
    find: () => lowestRows((row) => (gainIn(row) > 0 ? -gainIn(row) : NaN)),
    figure: (row) => signed(gainIn(row)),
  },
  {
    name: "Cuts",
    purpose: `The first ${LONGEST_LIST} cuts`,
    find: () => lowestRows((row) => (rows.kind[row] === CUT ? row : NaN)),
    figure: (row) => timeText(rows.time[row]),
  },
  {
    name: "Yours",
    purpose: "The picks that you have changed",
    find: () => [...state.changed].sort((a, b) => a - b),
    figure: (row) => `was ${renders[rows.picked[row]]?.name.slice(0, 16) ?? "A"}`,
  },
];

/** `place` is where in the list the reader last was, so that a look at the neighbours does not lose it. */
const openList = { index: 0, rows: worstRows, place: -1 };

/** @returns {void} */
function drawList() {
  const [list, box] = [LISTS[openList.index], byId("list")];
  if (list.name === "Yours") openList.rows = list.find();
  if (openList.rows.includes(state.row)) openList.place = openList.rows.indexOf(state.row);
  for (const [index, tab] of [...byId("list-tabs").children].entries())
    tab.ariaPressed = String(index === openList.index);

  const hadFocus = box.contains(document.activeElement);
  const entries = openList.rows.map((row, place) => {
    const figure = make("span", { class: rows.needsALook[row] ? "bad" : "" }, list.figure(row));
    const stop = place === Math.max(0, Math.min(openList.place, openList.rows.length - 1));
    const attributes = { "aria-current": row === state.row, tabindex: stop ? 0 : -1, click: () => selectRow(row) };
    return make("button", attributes, make("span", {}, `Slot ${slotText(row)}`), renderLabel(state.picks[row]), figure);
  });
  box.style.setProperty("--slot-width", `${4 + Math.max(...openList.rows.map((row) => slotText(row).length), 0)}ch`);
  box.replaceChildren(...entries);
  if (entries.length === 0) box.append(make("p", { class: "faint" }, `${list.purpose}: none.`));

  const current = entries[openList.rows.indexOf(state.row)];
  if (!current) return;
  const lowest = current.offsetTop + current.offsetHeight - box.clientHeight;
  box.scrollTop = Math.min(current.offsetTop, Math.max(box.scrollTop, lowest));
  if (hadFocus) current.focus({ preventScroll: true });
}

/**
 * Opens a list; by default, the next one.
 * @param {number} index
 * @returns {void}
 */
export function showList(index = (openList.index + 1) % LISTS.length) {
  Object.assign(openList, { index, rows: LISTS[index].find(), place: -1 });
  byId("list").scrollTop = 0;
  if (openList.rows.length > 0) selectRow(openList.rows[0]);
  else drawList();
}

/**
 * Selects the next or the previous entry of the open list.
 * @param {1 | -1} direction
 * @returns {void}
 */
export function stepList(direction) {
  const last = openList.rows.length - 1;
  if (last >= 0) selectRow(openList.rows[Math.max(0, Math.min(last, openList.place + direction))]);
}

/** @returns {void} */
export function startLists() {
  const tabs = LISTS.map(({ name, purpose }, index) =>
    make("button", { title: purpose, click: () => showList(index) }, name),
  );
  byId("list-tabs").append(...tabs);
  onChange(drawList);
}
