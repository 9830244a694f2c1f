// Plotly itself, loaded only when a figure is 3-D or is saved as an image.
import { download } from "./files.js";
import { tell } from "./state.js";
import { isLive, look, tau } from "./sweep.js";
import { colour, named, theme } from "./theme.js";

export const plotlySource = { url: "" };
/** @type {Promise<any> | null} */
let loading = null;

function plotly() {
  const page = /** @type {any} */ (window);
  loading ??= new Promise((resolve, reject) => {
    if (page.Plotly && !plotlySource.url) return resolve(page.Plotly);
    const script = Object.assign(document.createElement("script"), { src: plotlySource.url });
    script.onload = () => resolve(page.Plotly);
    script.onerror = () => reject(new Error("Plotly could not be loaded. Is kviz still running?"), (loading = null));
    document.head.append(script);
  });
  return loading;
}

/** A copy that Plotly may change, with matrices as rows. @param {any} value @param {(text: string) => string} paint @returns {any} */
function copy(value, paint) {
  if (ArrayBuffer.isView(value)) {
    const { shape } = /** @type {any} */ (value);
    const items = Array.from(/** @type {any} */ (value));
    if (shape.length === 1) return items;
    return Array.from({ length: shape[0] }, (_, row) => items.slice(row * shape[1], (row + 1) * shape[1]));
  }
  if (isLive(value)) return look(value);
  if (Array.isArray(value)) return value.map((item) => copy(item, paint));
  if (typeof value === "string") return paint(value);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item, paint)]));
}

/** @param {{figure: any, format: string, name: string}} image */
export async function saveImage({ figure, format, name }) {
  try {
    const options = { format, width: figure.layout.width, height: figure.layout.height, scale: format === "png" ? 2 : 1, imageDataOnly: true };
    const content = await (await plotly()).toImage(copy(figure, String), options);
    download(`${name}.${format}`, new Blob([format === "svg" ? content : bytesOf(content)]));
  } catch (error) {
    tell(`The image could not be made: ${/** @type {Error} */ (error).message}`, true);
  }
}

/** @param {string} base64 */
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** A 3-D figure. It draws one figure at a time, and skips to the latest. */
export class Solid {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.wanted = this.drawn = { figure: null, version: "" };
    this.drawing = false;
    this.sizes = new ResizeObserver(() => this.show(this.wanted.figure, true));
    this.sizes.observe(element);
  }

  /** @param {any} figure */
  async show(figure, again = false) {
    const followsTau = figure?.data.some((/** @type {any} */ { z }) => isLive(z?.[0]));
    const version = [theme.version, followsTau && tau()].join();
    if (again || figure !== this.wanted.figure || version !== this.wanted.version) {
      this.wanted = { figure, version };
    }
    if (this.drawing) return;
    this.drawing = true;
    try {
      while (this.drawn !== this.wanted && this.element.isConnected) await this.draw(await plotly());
    } catch (error) {
      tell(/** @type {Error} */ (error).message, true);
    }
    this.drawing = false;
  }

  /** @param {any} Plotly */
  async draw(Plotly) {
    this.drawn = this.wanted;
    const { data, layout } = copy(this.drawn.figure, colour);
    const { clientWidth: width, clientHeight: height } = this.element;
    const font = { family: theme.font, size: 13 * theme.scale, color: named("ink") };
    for (const key of ["xaxis", "yaxis", "zaxis"]) layout.scene[key].gridcolor ??= named("faint");
    const frame = { width, height, font, margin: { l: 0, r: 0, t: 0, b: 0 }, showlegend: false };
    await Plotly.react(this.element, data, { ...layout, ...frame }, { displayModeBar: false, showSendToCloud: false });
    this.element.dataset.plotted = String(Number(this.element.dataset.plotted ?? 0) + 1);
    await new Promise(requestAnimationFrame);
  }

  close() {
    this.sizes.disconnect();
    if (this.element.dataset.plotted) /** @type {any} */ (window).Plotly.purge(this.element); // frees its WebGL context
  }
}
