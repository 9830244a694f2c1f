// Shows the formulas that kviz/stage/typesetting.py has set.
import { classes, h } from "./dom.js";

/** @import { Outlines } from "./protocol.js" */

const UNITS = 250; // to one em
const LINE_WIDTH = 14;

/** @param {Outlines} formula */
export function formulaPicture({ source, is_displayed: isDisplayed, box, glyphs, bars, lines, fault }) {
  if (fault) return h("span", { class: "bad" }, fault);
  const [, top, width, height] = box;
  const props = {
    class: classes("math", isDisplayed && "displayed"),
    role: "img",
    "aria-label": source,
    "data-math": true,
    viewBox: box.join(" "),
    style: `width:${width / UNITS}em;vertical-align:${-(top + height) / UNITS}em`,
  };
  return h(
    "svg",
    props,
    h("path", { d: glyphs }),
    bars && h("path", { d: bars }),
    lines && h("path", { d: lines, fill: "none", stroke: "currentColor", "stroke-width": LINE_WIDTH }),
  );
}
