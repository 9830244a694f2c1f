// Plotly itself, loaded only when a figure is 3-D or is saved as an image.
import { download } from "./files.js";
import { complain } from "./state.js";
import { isLive, valueAtTau } from "./sweep.js";
import { paletteColour, theme, themed } from "./theme.js";
import { decodeBase64 } from "./wire.js";

/** @import { Figure3D, NumericArray, Picture } from "./protocol.js" */
/** @import { Plotly } from "./types.js" */

export const plotlySource = { url: "" };
/** @type {Promise<Plotly> | null} */
let loading = null;

function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    if (window.Plotly && !plotlySource.url) return resolve(window.Plotly);
    const script = document.createElement("script");
    script.src = plotlySource.url;
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      loading = null;
      reject(new Error("Plotly could not be loaded. Is kviz still running?"));
    };
    document.head.append(script);
  });
  return loading;
}

/** @param {NumericArray} array */
function toLists(array) {
  const items = Array.from(array);
  if (array.shape.length === 1) return items;
  const [height, width] = array.shape;
  return Array.from({ length: height }, (_, row) => items.slice(row * width, (row + 1) * width));
}

/**
 * A copy that Plotly may change, with matrices as rows.
 * @param {unknown} value
 * @param {(text: string) => string} recolour is given every string
 * @returns {unknown}
 */
function plainCopy(value, recolour) {
  if (ArrayBuffer.isView(value)) return toLists(/** @type {NumericArray} */ (value));
  if (isLive(value)) return valueAtTau(value);
  if (Array.isArray(value)) return value.map((item) => plainCopy(item, recolour));
  if (typeof value === "string") return recolour(value);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plainCopy(item, recolour)]));
}

/** @param {Picture} picture */
export async function saveImage({ figure, format, name }) {
  try {
    const { width, height } = /** @type {{width: number, height: number}} */ (figure.layout);
    const options = { format, width, height, scale: format === "png" ? 2 : 1, imageDataOnly: true };
    const plotly = await loadPlotly();
    const content = await plotly.toImage(plainCopy(figure, String), options);
    download(`${name}.${format}`, new Blob([format === "svg" ? content : decodeBase64(content)]));
  } catch (error) {
    complain(`The image could not be made: ${/** @type {Error} */ (error).message}`);
  }
}

/** A 3-D figure. It draws one figure at a time, and skips to the latest. */
export class Plot3D {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    /** @type {{figure: Figure3D | null, version: string}} */
    this.wanted = { figure: null, version: "" };
    this.drawn = this.wanted;
    this.drawing = false;
    this.sizeObserver = new ResizeObserver(() => this.show(this.wanted.figure, true));
    this.sizeObserver.observe(element);
  }

  /** @param {Figure3D | null} figure */
  async show(figure, resized = false) {
    const levels = figure?.data.map(({ z }) => Array.isArray(z) && isLive(z[0]) && valueAtTau(z[0]));
    const version = [theme.version, levels].join();
    if (resized || figure !== this.wanted.figure || version !== this.wanted.version) {
      this.wanted = { figure, version };
    }
    if (this.drawing) return;
    this.drawing = true;
    try {
      while (this.drawn !== this.wanted && this.element.isConnected) await this.draw(await loadPlotly());
    } catch (error) {
      complain(/** @type {Error} */ (error).message);
    }
    this.drawing = false;
  }

  /** @param {Plotly} plotly */
  async draw(plotly) {
    this.drawn = this.wanted;
    const { data, layout } = /** @type {Figure3D} */ (plainCopy(this.drawn.figure, themed));
    for (const key of ["xaxis", "yaxis", "zaxis"]) {
      const axis = /** @type {{gridcolor?: string}} */ (layout.scene[key]);
      axis.gridcolor ??= paletteColour("faint");
    }
    const fitted = {
      ...layout,
      width: this.element.clientWidth,
      height: this.element.clientHeight,
      font: { family: theme.font, size: 13 * theme.scale, color: paletteColour("ink") },
      margin: { l: 0, r: 0, t: 0, b: 0 },
      showlegend: false,
    };
    await plotly.react(this.element, data, fitted, { displayModeBar: false, showSendToCloud: false });
    this.element.dataset.plotted = String(Number(this.element.dataset.plotted ?? 0) + 1);
    await new Promise(requestAnimationFrame);
  }

  close() {
    this.sizeObserver.disconnect();
    if (this.element.dataset.plotted) window.Plotly.purge(this.element); // frees its WebGL context
  }
}
