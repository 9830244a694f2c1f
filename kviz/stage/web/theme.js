// Colours and sizes for the canvas. Figures name light-theme colours, which have twins in the dark.

export const theme = {
  dark: false,
  /** marks and lines grow with the type */
  scale: 1,
  font: "sans-serif",
  /** changes whenever what was painted is out of date */
  version: "",
  /** @type {Record<string, [string, string]>} name to its light and dark colour */
  palette: {},
};

/** @param {string} name */
export const named = (name) => theme.palette[name][Number(theme.dark)];

/** @param {string} text #rrggbb or rgba(r,g,b,a) @returns {number[]} red, green, blue and alpha */
function parse(text) {
  if (text.startsWith("#")) return [...[1, 3, 5].map((at) => parseInt(text.slice(at, at + 2), 16)), 1];
  return [...(text.match(/[\d.]+/g) ?? []).map(Number), 1].slice(0, 4);
}

/** @param {string} text */
export function channels(text) {
  const [red, green, blue, alpha] = parse(text);
  const hex = `#${[red, green, blue].map((part) => part?.toString(16).padStart(2, "0")).join("")}`;
  const twin = theme.dark && Object.values(theme.palette).find(([light]) => light === hex)?.[1];
  return [...(twin ? parse(twin).slice(0, 3) : [red, green, blue]), alpha];
}

/** @param {string} text */
export function colour(text) {
  return theme.dark && /^(#[\da-f]{6}$|rgb)/.test(text) ? `rgba(${channels(text).join()})` : text;
}

/** Follow Streamlit's theme, or the system's without it. @param {HTMLElement} root @returns {boolean} whether it changed */
export function readTheme(root) {
  const style = getComputedStyle(root);
  const background = style.getPropertyValue("--st-background-color").trim();
  theme.dark = background ? parse(background)[1] < 128 : matchMedia("(prefers-color-scheme: dark)").matches;
  theme.scale = parseFloat(style.fontSize) / 15 || 1;
  theme.font = style.fontFamily;
  const version = [theme.dark, theme.scale, theme.font, devicePixelRatio, document.fonts.status].join();
  if (version === theme.version) return false;
  theme.version = version;
  for (const name of Object.keys(theme.palette)) root.style.setProperty(`--${name}`, named(name));
  root.style.colorScheme = theme.dark ? "dark" : "light";
  return true;
}

/** @param {number} size in pixels, before scaling */
export const font = (size, weight = 400) => `${weight} ${size * theme.scale}px ${theme.font}`;
