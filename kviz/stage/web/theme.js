// Colours and sizes for the canvas. Figures name light-theme colours, which have twins in the dark.

const PRINTED_PIXEL_RATIO = 2.5; // 240 dots an inch

export const theme = {
  dark: false,
  /** marks and lines grow with the type */
  scale: 1,
  font: "sans-serif",
  /** the pixels of a canvas to one pixel of the page */
  pixelRatio: 1,
  /** changes whenever what was painted is out of date */
  version: "",
  /** @type {Record<string, [string, string]>} name to its light and dark colour */
  palette: {},
};

/** @param {string} name */
export const paletteColour = (name) => theme.palette[name][theme.dark ? 1 : 0];

/**
 * @param {string} text #rrggbb or rgba(r,g,b,a)
 * @returns {number[]} red, green, blue and alpha
 */
function parseColour(text) {
  const parts = text.startsWith("#")
    ? [1, 3, 5].map((at) => parseInt(text.slice(at, at + 2), 16))
    : (text.match(/[\d.]+/g) ?? []).map(Number);
  const opaque = 1;
  return [...parts, opaque].slice(0, 4);
}

/**
 * The red, green, blue and alpha of a colour in the current theme.
 * @param {string} text
 */
export function channels(text) {
  const [red, green, blue, alpha] = parseColour(text);
  const hex = `#${[red, green, blue].map((part) => part?.toString(16).padStart(2, "0")).join("")}`;
  const twins = theme.dark && Object.values(theme.palette).find(([light]) => light === hex);
  if (!twins) return [red, green, blue, alpha];
  return [...parseColour(twins[1]).slice(0, 3), alpha];
}

/**
 * A colour as the current theme has it. Any other text is left alone.
 * @param {string} text
 */
export function themed(text) {
  return theme.dark && /^(#[\da-f]{6}$|rgb)/.test(text) ? `rgba(${channels(text).join()})` : text;
}

/** @param {string} colour in any form that CSS allows, such as #fff or black */
function isDark(colour) {
  const context = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  context.fillStyle = colour; // it reads back as #rrggbb or rgba(r,g,b,a)
  const [, green] = parseColour(context.fillStyle);
  return green < 128;
}

/**
 * Follows Streamlit's theme, or the system's without it. Paper is always light.
 * @param {HTMLElement} root
 * @returns {boolean} whether it changed
 */
export function readTheme(root) {
  const style = getComputedStyle(root);
  const background = style.getPropertyValue("--st-background-color").trim();
  const wantsDark = background ? isDark(background) : matchMedia("(prefers-color-scheme: dark)").matches;
  const isPaper = root.classList.contains("paper");
  theme.dark = wantsDark && !isPaper;
  theme.pixelRatio = isPaper ? PRINTED_PIXEL_RATIO : devicePixelRatio;
  theme.scale = parseFloat(style.fontSize) / 15 || 1;
  theme.font = style.fontFamily;
  const version = [theme.dark, theme.scale, theme.font, theme.pixelRatio, document.fonts.status].join();
  if (version === theme.version) return false;
  theme.version = version;
  for (const name of Object.keys(theme.palette)) root.style.setProperty(`--${name}`, paletteColour(name));
  root.style.colorScheme = theme.dark ? "dark" : "light";
  return true;
}

/** @param {number} size in pixels, before scaling */
export const font = (size, weight = 400) => `${weight} ${size * theme.scale}px ${theme.font}`;

const THEME_KEY = "stActiveTheme-";
const firstPath = globalThis.location?.pathname;

/**
 * Streamlit remembers the chosen theme under the path at which the tab was first loaded. This copies it to
 * the other pages' paths, so that a link or a reload keeps it.
 * @param {Storage} storage
 * @param {string[]} paths
 */
export function shareTheme(storage, paths) {
  const start = `${THEME_KEY}${firstPath}-`;
  for (const key of Object.keys(storage).filter((name) => name.startsWith(start))) {
    const version = key.slice(start.length);
    for (const path of paths) storage.setItem(`${THEME_KEY}${path}-${version}`, String(storage.getItem(key)));
  }
}
