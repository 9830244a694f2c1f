// The types that several modules share and that only the browser has. Those on the wire are in protocol.d.ts.
import type * as wire from "./protocol.js";

/** `T`, with the optional keys `K` present. */
type Having<T, K extends keyof T> = T & Required<Pick<T, K>>;

// Figures, with the keys that traces.py and frame.py always give to each kind of trace.

type PlacedTrace = Having<wire.Trace, "x" | "y">;
type UnmovingTrace = Omit<wire.Trace, "x" | "y"> & { x: wire.Numbers; y: wire.Numbers; mode?: undefined };

export type MarkerTrace = PlacedTrace & {
  type: "scatter";
  mode: "markers";
  marker: Having<wire.Marker, "symbol" | "size" | "line">;
};
export type LineTrace = Having<PlacedTrace, "line"> & { type: "scatter"; mode: "lines" | "lines+markers" };
export type TextTrace = Having<PlacedTrace, "text" | "textposition" | "textfont"> & {
  type: "scatter";
  mode: "text";
};
export type BarTrace = Having<UnmovingTrace, "marker" | "width"> & { type: "bar" };
export type HeatmapTrace = Having<UnmovingTrace, "z" | "zmin" | "zmax" | "colorscale" | "colorbar"> & {
  type: "heatmap";
};
export type ContourTrace = Having<UnmovingTrace, "z" | "contours" | "line"> & { type: "contour" };
export type FlatTrace = MarkerTrace | LineTrace | TextTrace | BarTrace | HeatmapTrace | ContourTrace;

export type RangedAxis = Having<wire.Axis, "range">;

export interface FlatFigure {
  data: FlatTrace[];
  layout: { xaxis: RangedAxis; yaxis: RangedAxis; meta: wire.Gestures };
}

// Painting

export type Pen = CanvasRenderingContext2D;

/** [x, y], in pixels unless a comment says otherwise. */
export type Point = number[];

/** Turns the values along one axis into pixels, and back. */
export interface Scale {
  pixel: (value: number | null) => number;
  value: (pixel: number) => number;
}

/** Where a figure's plot lies on its canvas. */
export interface Frame {
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** The lines of the y axis's title. */
  yTitle: string[];
  x: Scale;
  y: Scale;
}

// Descriptions of elements

export interface VNode {
  tag: string;
  props: Props;
  children: (VNode | string)[];
}

/** Lists are flattened, and whatever is falsy is left out. */
export type Child = VNode | string | false | 0 | null | undefined | Child[];

/** While `typing` is set, a redraw leaves the box's text alone. */
export type InputBox = HTMLInputElement & { typing?: boolean };

export type OnElement<E> = E & { currentTarget: HTMLElement };
export type OnInput<E> = E & { target: InputBox };

export interface Props {
  /** Names the element among its siblings. */
  key?: string | boolean;
  /** Is handed the element after each redraw, and manages what is inside it. */
  ref?: (element: HTMLElement) => void;
  value?: wire.SettingValue;
  checked?: boolean;
  onclick?: (event: OnElement<MouseEvent>) => void;
  onkeydown?: (event: OnInput<KeyboardEvent>) => void;
  oninput?: (event: OnInput<Event>) => void;
  onchange?: (event: OnInput<Event>) => void;
  onblur?: (event: OnInput<FocusEvent>) => void;
  [attributeOrHandler: string]: unknown;
}

// The state

export type Settings = Record<string, wire.SettingValue>;
export type StatePart = "settings" | "data";

/** An event as the browser sends it. The server fills in the rest. */
export type SentEvent = Partial<wire.Event>;

export interface QueuedEvent {
  /** For the server to answer. */
  event?: SentEvent;
  /** In place of an event: a change that waits for the events before it. */
  change?: Partial<wire.Patch>;
  view: string;
  gesture: string;
  /** It takes the place of the gesture's earlier event, if that is still waiting. */
  replacesLast?: boolean;
  /** It adds or removes things, so the controls on screen are out of date until it is answered. */
  rearranges?: boolean;
  /** It is not worth sending after a reload. */
  isPassing?: boolean;
  /** It is not a step of Undo. */
  isCorrection?: boolean;
}

// What the stage is started with

export interface Appearance {
  /** Each name's light and dark colour. */
  palette: Record<string, [string, string]>;
  glossary: Record<string, string>;
}

/** The `data` of `show` in kviz/server/pages.py. */
export interface PageData extends Appearance {
  page: string;
  rules: wire.Rules;
  pages: string[];
  styleSheets: string[];
  tabs: { view: string; title: string; topic: string }[];
  /** This path and the next are below the app's root, which mount.js finds. */
  assets: string;
  routes: string;
}

/** What Streamlit hands to a component. */
export interface Component {
  data: PageData;
  parentElement: HTMLElement;
  setTriggerValue: (name: string, value: string) => void;
}

/** The part of plotly.js that the stage calls. */
export interface Plotly {
  toImage(figure: unknown, options: object): Promise<string>;
  react(element: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
  purge(element: HTMLElement): void;
}

declare global {
  interface Window {
    Plotly: Plotly;
    kvizAssets?: string;
    kvizStage?: Promise<import("./mount.js").Loaded | null>;
  }
}

/** The parts of recent replies, by their names. */
export type HeldParts = Map<string, unknown>;

export interface Answer {
  body: wire.Reply;
  /** It does not show the state, which must be asked for again. */
  isStale?: boolean;
}
