// Fits words to their boxes, and marks the boxes that must scroll all the same.
import { state } from "./state.js";
import { theme } from "./theme.js";

const SCROLLERS =
  ".rail, .status, .panels, .body, .table, .popup, .tabs, .tools, .problem > div, dialog, textarea";
const UNNOTICED_PIXELS = 4;

/** @param {Element} box */
const isTooWide = (box) => box.scrollWidth > box.clientWidth + 1;
/** @param {Element} box */
const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || isTooWide(box);

/**
 * @param {HTMLElement} root
 * @param {string} selector
 */
const within = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/**
 * @param {HTMLElement} box
 * @param {number} leastPercent
 * @param {() => boolean} isCrowded
 */
function shrinkType(box, leastPercent, isCrowded) {
  for (let percent = 100; percent >= leastPercent; percent -= 4) {
    box.style.setProperty("--fit", `${percent}%`);
    if (!isCrowded()) return;
  }
}

let fittedKey = "";

/**
 * Words that would not fit their box are set a little smaller before they are left to scroll.
 * @param {HTMLElement} root
 */
export function fitWords(root) {
  const key = [state.answers, theme.version, innerWidth, innerHeight].join();
  if (key === fittedKey) return;
  fittedKey = key;
  for (const box of within(root, ".rail, .wordy .body, .body .grid")) box.style.removeProperty("--fit");
  for (const header of within(root, ".panel > header")) {
    shrinkType(header, 88, () => header.offsetHeight > 2.2 * parseFloat(getComputedStyle(header).fontSize));
  }
  for (const grid of within(root, ".body .grid")) {
    shrinkType(grid, 64, () => within(grid, ".tile > *").some(isTooWide));
  }
  for (const box of within(root, ".rail, .wordy .body, .status")) {
    const parts = [box, ...within(box, ".slide .table")]; // a class cannot scroll a table
    shrinkType(box, 76, () => parts.some(overflows));
  }
}

/**
 * Sets `data-more-below` and `data-more-right`, for which screens.css shows a cue.
 * @param {HTMLElement} root
 */
export function markScrollers(root) {
  const measured = within(root, SCROLLERS).map((box) => {
    const scrolls = getComputedStyle(box).overflowY !== "visible";
    const below = box.scrollHeight - box.clientHeight - box.scrollTop;
    const right = box.scrollWidth - box.clientWidth - box.scrollLeft;
    return { box, below: scrolls ? below : 0, right: scrolls ? right : 0 };
  });
  for (const { box, below, right } of measured) {
    box.toggleAttribute("data-more-below", below > UNNOTICED_PIXELS);
    box.toggleAttribute("data-more-right", right > UNNOTICED_PIXELS);
  }
}
