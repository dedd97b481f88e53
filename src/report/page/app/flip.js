// Showing A, B and C in turn, in one place.
import { byId, make } from "../shell.js";
import { onChange, state, update } from "./state.js";

/** It goes back through B, since a jump from C to A would look like a fault. */
const FLIP_ORDER = ["a", "b", "c", "b"];
const FLIP_MILLISECONDS = 260;
let flipTimer = 0;

/**
 * @param {string} step
 * @returns {void}
 */
function showStep(step) {
  byId("viewer").dataset.step = step;
  for (const button of document.querySelectorAll("[data-shows]")) {
    button.ariaPressed = String(button.getAttribute("data-shows") === step);
  }
}

/**
 * Stops flipping, on A, B or C.
 * @param {string} step
 * @returns {void}
 */
export function holdStep(step) {
  if (state.flipping) update({ flipping: false });
  showStep(step);
}

/** @returns {HTMLElement[]} */
export function stepButtons() {
  return ["a", "b", "c"].map((step) =>
    make("button", { id: `step-${step}`, "data-shows": step, click: () => holdStep(step) }, step.toUpperCase()),
  );
}

/** @returns {void} */
export function startFlipping() {
  onChange(() => {
    clearInterval(flipTimer);
    // Unless it is flipping, the viewer goes back to B, so that A is never mistaken for a candidate.
    showStep(state.flipping ? FLIP_ORDER[0] : "b");
    let turn = 0;
    if (state.flipping) flipTimer = setInterval(() => showStep(FLIP_ORDER[++turn % 4]), FLIP_MILLISECONDS);
  });
}
