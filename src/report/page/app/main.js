// Starts the report's page.
import { byId, toggleTheme } from "../shell.js";
import { showAnswer } from "./answer.js";
import { rowCount, rowOfSlot } from "./clip.js";
import { startFlipping } from "./flip.js";
import { showGroups } from "./groups.js";
import { startKeys } from "./keys.js";
import { startLists, worstRows } from "./lists.js";
import { startSaving } from "./save.js";
import { selectRow } from "./state.js";
import { startTimeline } from "./timeline.js";
import { startViewer } from "./viewer.js";

/**
 * Selects the slot that an address such as report.html#slot=12 names, or else the worst one.
 * @returns {void}
 */
function followAddress() {
  const named = /^#slot=(\d+)$/.exec(location.hash);
  selectRow(named ? rowOfSlot(Number(named[1])) : (worstRows[0] ?? 0));
}

showAnswer();
showGroups();
byId("theme").onclick = toggleTheme;
if (rowCount === 0) {
  for (const id of ["overview", "viewer", "save", "help-button"]) byId(id).hidden = true;
} else {
  startTimeline();
  startLists();
  startViewer();
  startFlipping();
  startSaving();
  startKeys();
  addEventListener("hashchange", followAddress);
  followAddress();
}
