// Saving the picks as a file for `assemble --picks`.
import { byId, csvLine, make, saveCsv } from "../shell.js";
import { KINDS, NONE, about, renders, rowCount, rows } from "./clip.js";
import { onChange, state, update } from "./state.js";

const PICKS_FILE = "picks.csv";

/** @type {(word: string) => string} */
const shellWord = (word) => (/^[\w./=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @returns {string} */
function assembleCommand() {
  const named = renders.filter(({ path }) => path !== "").map(({ name, path }) => `${name}=${path}`);
  const inputs = [about.source.path, ...named];
  const options = ["tweenpick", "assemble", "--picks", PICKS_FILE, "-o", "picked.mkv"];
  if (inputs.some((input) => input.startsWith("-"))) options.push("--");
  return [...options, ...inputs].map(shellWord).join(" ");
}

/**
 * Saves every row, changed or not, so that the video can be built without scoring again.
 * @returns {void}
 */
export function savePicks() {
  const lines = ["slot,phase,kind,candidate,render_frame,picked,changed,source_id,candidate_id,version\n"];
  for (let row = 0; row < rowCount; row++) {
    const render = state.picks[row] === NONE ? undefined : renders[state.picks[row]];
    const frame = render && render.frame[row] !== NONE ? render.frame[row] : "";
    const place = [rows.slot[row], rows.phase[row], KINDS[rows.kind[row]]];
    const pick = [render?.cell ?? "", frame, render !== undefined, state.changed.has(row)];
    lines.push(csvLine([...place, ...pick, about.source.id ?? "", render?.id ?? "", about.version]));
  }
  saveCsv(PICKS_FILE, lines);
  update({ unsaved: false });
  byId("saved").replaceChildren(
    `Saved ${PICKS_FILE} among your downloads. This builds the video; add any --factor, --fps, --start or --end of this run:`,
    make("code", {}, assembleCommand()),
  );
  if (about.fused) byId("saved").append("Picks are whole frames, so that video is not fused.");
  byId("saved").hidden = false;
}

/** @returns {void} */
export function startSaving() {
  byId("save").onclick = savePicks;
  onChange(() => {
    byId("save").textContent = state.changed.size > 0 ? `Save picks (${state.changed.size} changed)` : "Save picks";
    byId("saved").hidden = true;
  });
  addEventListener("beforeunload", (event) => {
    if (state.unsaved) event.preventDefault();
  });
}
