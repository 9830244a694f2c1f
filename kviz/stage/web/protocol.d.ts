// Generated from kviz/stage/protocol by `python -m kviz.stage.protocol.typescript`. Do not edit.

/** A NumPy array, row after row. Its `id` is a digest of its content. */
export type NumericArray = (Uint8Array | Int32Array | Float32Array | Float64Array) & {
  shape: number[];
  id: string;
};

/** An upload has its token in `$file`. A file that the server made has `content` instead. */
export interface File {
  $file: string;
  name: string;
  /** A digest of its content, which the server adds. */
  id?: string;
  content?: Uint8Array<ArrayBuffer> | null;
}

/** A link. A plain click applies its `patch` if it has one, and otherwise opens a new browser tab. */
export interface Anchor extends _Parent {
  kind: "anchor";
  href: string;
  patch?: Patch;
  is_found?: boolean;
}

/** The browser looks a typed number up among the outcomes, and shows the child that has the same position. */
export interface AnswerBox extends _Parent {
  kind: "answer";
  outcomes: Outcome[];
  options: Node[];
  slot: string;
  first_slot?: string;
}

export interface Axis {
  title: Title;
  type: "linear" | "log";
  showgrid: boolean;
  visible: boolean;
  range?: number[];
  tickvals?: number[];
  ticktext?: string[];
  scaleanchor?: "x";
  constrain?: "domain";
}

/** What a step asks of a class. It holds the right answer, so no phone gets it. */
export interface Ballot {
  id: string;
  step: number;
  title: string;
  question: string;
  choices: string[];
  right: [number, number] | null;
  setting: string;
  label: string;
}

/** It has either a `patch`, which the browser applies, or an `action`, which the server runs. */
export interface Button extends _Parent {
  kind: "button";
  id?: string;
  patch?: Patch;
  action?: string;
  value?: unknown;
  sends?: "work" | "address" | "votes";
  copies?: boolean;
  help?: string;
  keys?: string[];
  primary: boolean;
  pressed?: boolean;
  disabled: boolean;
  once?: boolean;
  keeps_menu?: boolean;
}

/** A cell of a CSV file: a slot's text, the name in the name box, today's date, or the browser's random id. */
export interface Cell extends _Parent {
  kind: "cell";
  holds: "slot" | "name" | "date" | "browser";
  slot: string;
}

/** An even grid whose columns and rows stand for items. */
export interface Cells {
  x: NumericArray;
  y: NumericArray;
  x_span: number[];
  y_span: number[];
  scores: [NumericArray, NumericArray] | null;
}

export interface Choice extends _SettingControl {
  kind: "choice";
  options: [string, string][];
  dropdown: boolean;
  action?: string;
  shown?: string;
}

export interface ClassChange {
  starts?: ClassKeys;
  phases?: { [key: string]: Phase };
  command?: "invite" | "download" | "end";
}

export interface ClassKeys {
  key: string;
  code: string;
  lesson: string;
  title: string;
  idle_seconds: number;
}

/** Where the presenter is. */
export interface ClassPlace {
  lesson: string;
  step: number;
  ballot: string;
  choices: number;
}

/** What the file of votes is made from. */
export interface ClassResults {
  code: string;
  title: string;
  date: string;
  ballots: Ballot[];
  tallies: { [key: string]: Tally };
}

/** The part of a presenter's request that comes from the class. */
export interface ClassState {
  code: string;
  page: string;
  phases: { [key: string]: Phase };
  tallies: { [key: string]: Tally };
}

export type Colour = string;

export interface ColourBar {
  title: Title;
  thickness: number;
}

export type ColourScale = [number, Colour][];

export type ColourTone = "muted" | "good" | "warn" | "bad" | "positive" | "negative" | "accent";

export interface Contours {
  start: number | Live;
  end: number | Live;
  size: number;
  coloring: "none";
}

export type Control = SettingControl | Twin | Editor | Writing | AnswerBox | VoteBox | Button | Upload;

export type Coordinates = NumericArray | (number | Live)[];

export type Dash = "solid" | "dash" | "dot" | "dashdot";

export type Data = { [key: string]: unknown };

export interface Editor extends _Parent {
  kind: "editor";
  slot: string;
  label: string;
  default: string;
  lines: number;
  placeholder: string;
}

export type Element = Text | Span | Group | Numbered | Math | Anchor | Value | Switch | Lookup | Cell | Tile | Grid | Table | Menu | Image | Preview | Control;

export interface Entry extends _SettingControl {
  kind: "entry";
  finds?: string;
  limit: number;
}

/** A gesture, a button or an upload. Coordinates are in the figure's data units. */
export interface Event {
  action: string;
  value: unknown;
  setting: string;
  phase: "start" | "move" | "end";
  x: number;
  y: number;
  path: number[][];
  radius: number[];
  ids: number[];
  file: File | null;
}

export interface Figure {
  data: Trace[];
  layout: Layout;
}

export interface Figure3D {
  data: Trace3D[];
  layout: Layout3D;
}

export interface Font {
  color: Colour;
  size: number;
}

export type Form = "screen" | "slide" | "page" | "paper";

export interface FromRoom {
  joined?: number;
  votes?: Votes;
  step?: number;
  counted?: { [key: string]: number };
  refusal?: string;
  has_ended?: boolean;
}

/** The step whose picture a workspace was opened on. */
export interface FromStep {
  lesson: string;
  number: number;
  step_id: string;
  for_editor: boolean;
}

/** Where a sweep that was cut down for the browser lacks rows. Row k holds only for thresholds[k-1] ≥ τ > next_scores[k]. A τ in a gap below that must be sent to the server. */
export interface Gaps {
  next_scores: NumericArray;
  tau: number;
}

/** What the pointer does in a figure. */
export interface Gestures {
  tau?: "x" | "y";
  plane?: string;
  brush?: boolean;
  pick?: string;
  cells?: Cells;
}

export interface Grid extends _Parent {
  kind: "grid";
  columns: string;
}

export interface GridAxis {
  setting: string;
  values: SettingValue[];
  start: SettingValue;
  slot?: string;
}

/** A node that is only its children, arranged as its kind says. */
export interface Group extends _Parent {
  kind: "heading" | "divider" | "fraction" | "row" | "stack" | "segments" | "card" | "gallery" | "on_phones" | "bullets" | "first_of" | "tally" | "code" | "undo" | "redo" | "my_work" | "name_box";
}

export type Id = number | string;

export type Ids = NumericArray | number[];

export interface Image extends _Parent {
  kind: "image";
  uri: string;
  alt: string;
}

/** How to join a live class. */
export interface Invitation {
  address: string;
  card: Node[];
}

/** Mathematics that is typeset only when it is sent. The browser gets its Outlines. */
export interface Latex {
  source: string;
  is_displayed: boolean;
}

export interface Layout {
  xaxis: Axis;
  yaxis: Axis;
  meta: Gestures;
}

export interface Layout3D {
  scene: { [key: string]: unknown };
  uirevision: string;
}

/** A lesson or a lecture that the browser keeps. */
export interface LectureEntry {
  name: string;
  title: string;
  note: string;
  steps: number;
  is_saved: boolean;
}

export interface Line {
  color: Colour;
  width: number;
  dash?: Dash;
  shape?: LineShape;
}

export type LineShape = "linear" | "hv" | "vh";

export interface Link {
  keys: string[];
  fixed: { [key: string]: SettingValue | null };
  fragment: string;
  place: string;
}

export interface Live {
  "$": string;
}

/** Shows the child at the position of a slot's value among `values`, or else its last child. */
export interface Lookup extends _Parent {
  kind: "lookup";
  slot: string;
  values: unknown[];
}

export interface Marker {
  color: Texts;
  symbol?: Symbol | Symbol[] | NumericArray;
  size?: number | Numbers;
  line?: Line;
  angleref?: "previous";
}

/** Its child is its source, which is how it reads as text. */
export interface Math extends _Parent {
  kind: "math";
  formula: Outlines;
}

export interface Menu extends _Parent {
  kind: "menu";
  label: string;
  help?: string;
  id?: string;
}

/** A presented step at one moment, such as after Reveal. */
export interface Moment {
  label: string;
  reply: unknown;
}

export type Node = string | Element | Node[] | null;

export interface Numbered extends _Parent {
  kind: "numbered";
  start: number;
}

export type Numbers = NumericArray | number[];

/** In format 2, a tab's differences from where it starts. None stands for the default, or for an empty slot. */
export interface OldTab {
  start: "example" | "mine" | "given";
  screen: { [key: string]: SettingValue };
  settings: { [key: string]: SettingValue | null };
  data: Data;
}

/** Work in format 2, or in format 1, which has no tabs. */
export interface OldWork {
  settings: { [key: string]: SettingValue };
  data: Data;
  tabs: { [key: string]: OldTab };
}

/** What happens to a typed number from `low` to `high`. */
export interface Outcome {
  low: number;
  high: number;
  is_right: boolean;
  patch: Patch;
}

export type Outcomes = [string | null, string | null];

/** Typeset mathematics. Its outlines are SVG paths, and its baseline is at y = 0. */
export interface Outlines {
  source: string;
  is_displayed: boolean;
  box: [number, number, number, number];
  glyphs: string;
  bars: string;
  lines: string;
  fault: string;
}

/** A card: a title with headline numbers, then a figure, then other nodes. Any part may be absent. */
export interface Panel {
  name: string;
  title: string;
  figure: Figure | Figure3D | null;
  body: Node[];
  headline: Node[];
  tag: string;
  alt: string;
  menu: Node[];
}

/** Places for some of a scene's panels. The fields are those of a scene. */
export interface PanelLayout {
  areas: string[];
  columns: string;
  rows: string;
}

/** A change to what a tab shows. None returns a setting to its default, or empties a slot. The browser makes each gesture one step of Undo, however many patches it brings. */
export interface Patch {
  settings: { [key: string]: SettingValue | null };
  data: Data;
  first: Data;
  suggested: { [key: string]: SettingValue };
  replace: boolean;
  own: boolean;
  keeps_earlier: boolean;
  goto: string;
  work: SavedWork | null;
  from_step: FromStep | null;
  goes_back: boolean;
  message: string;
  download: File | null;
  text_file: TextFile | null;
  image: Picture | null;
  copy: string;
  link: string | null;
  prints: boolean;
  dialog: Node[];
  to_class: ClassChange | null;
}

/** How far a question has got. It takes votes while it shows only their count. */
export interface Phase {
  round: number;
  shows: "count" | "spread" | "answer";
}

/** A figure for the browser to save. */
export interface Picture {
  figure: { [key: string]: unknown };
  format: "png" | "svg";
  name: string;
}

/** A step, or a whole page. It has one recorded answer for each point of its grid, with the last axis fastest. */
export interface Place {
  axes: GridAxis[];
  first_answer: number;
}

/** What a slide adds during a live class. */
export interface Presenting {
  place: ClassPlace;
  ballot: Ballot | null;
  round: string;
  draws_votes: boolean;
  tools: Node[];
}

/** A step as a projector shows it, scaled down. The browser says whether it fits. */
export interface Preview extends _Parent {
  kind: "preview";
  moments: Moment[];
}

/** The line above the picture. */
export interface Question {
  text: string;
  first_step: string;
  links: Node[];
}

/** All that is shown at one point of a grid. The last variant that fits the state is used. */
export interface RecordedAnswer {
  settings: { [key: string]: SettingValue };
  parts: unknown[];
  variants: Variant[];
}

export interface Recording {
  places: { [key: string]: Place };
  file_starts: number[];
  presented: boolean;
  moved_slots: { [key: string]: string };
  rules: Rules;
  palette: { [key: string]: [string, string] };
  glossary: { [key: string]: string };
}

/** With neither a scene nor a problem, work is in progress, and the browser keeps its picture. */
export interface Reply {
  missing?: string;
  patches?: Patch[];
  postponed?: number;
  notices?: string[];
  migration?: Patch;
  rejected?: string[];
  awaited?: { [key: string]: string };
  settings?: { [key: string]: SettingValue };
  scene?: Scene;
  problem?: Node[];
  lasting?: boolean;
  progress?: number;
  held_up?: boolean;
  question?: Question;
  reading?: Node[];
  controls?: Node[];
  hidden?: Node[];
  tools?: Node[];
  toolbar?: Node[];
  link?: Link;
  lectures?: LectureEntry[];
  invitation?: Invitation;
  stops?: { [key: string]: number[] };
}

/** It holds the whole state, so the server keeps no session. */
export interface Request {
  view: string;
  settings: { [key: string]: SettingValue };
  data: { [key: string]: unknown };
  events?: { [key: string]: unknown }[];
  settled?: boolean;
  embedded?: boolean;
  ahead?: boolean;
  way_back?: WayBack;
  live_class?: ClassState;
  seat?: Seat;
  shown?: Shown;
}

export type Row = { [key: string]: number };

export interface Rules {
  views: { [key: string]: ViewRules };
  first_view: string;
  default_source: string;
  source_titles: { [key: string]: string };
  source_settings: string[];
  list_settings: string[];
  kernel_keys: [string, string, number][];
}

/** What a file holds. web/migrations.js brings the older formats up to date. */
export interface SavedWork {
  version: number;
  view: string;
  work: Work | OldWork;
}

/** `areas` names a panel for each cell of a CSS grid, one string a row; `columns` and `rows` size it. A row of "auto" is only as high as its words, or as a figure that has the shape of its axes. */
export interface Scene {
  panels: Panel[];
  areas: string[];
  columns: string;
  rows: string;
  main_layout: PanelLayout | null;
  sweep: Sweep | null;
  status: Node[];
  controls: Node[];
  form: Form;
  draws: { [key: string]: number };
  held_back: Node[];
  presenting: Presenting | null;
}

/** How a view chooses among lists of scores. */
export interface ScoreLists {
  setting: string;
  names: { [key: string]: string };
  users: string[];
  shared: string[];
}

/** The part of a phone's request that admits it. */
export interface Seat {
  code: string;
  seat: string;
  news: number;
}

export type SettingControl = Slider | Threshold | Choice | Toggle | Entry;

export type SettingValue = boolean | number | string;

/** Data and a model: the user's experiment, or a tab's example. A missing setting has its default. */
export interface Setup {
  settings: { [key: string]: SettingValue };
  data: Data;
  sources: { [key: string]: { [key: string]: SettingValue } };
  lists: { [key: string]: { [key: string]: SettingValue } };
}

/** All that a phone's picture depends on. */
export interface Shown extends ClassPlace {
  source: string | null;
  phases: { [key: string]: Phase };
}

export interface Slider extends _SettingControl {
  kind: "slider";
  low: number;
  high: number;
  limits: [number, number];
  log: boolean;
  whole: boolean;
  step?: number;
  percent?: boolean;
  ends?: [string, string];
  play?: number;
}

export interface Span extends _Parent {
  kind: "span";
  tone?: SpanTone;
  lights?: Id[];
  language?: string;
  verdict?: string;
}

export type SpanTone = ColourTone | "strong" | "emphasis" | "typed" | "formula" | "sub" | "sup";

/** Row 0 is for τ above every threshold; row k is for thresholds[k-1] ≥ τ > thresholds[k]. With `sign` −1, low scores are positive: the thresholds rise, and each of these comparisons is reversed. */
export interface Sweep {
  thresholds: NumericArray;
  columns: { [key: string]: NumericArray };
  range: [number, number];
  home: number;
  sigmoid: [number, number] | null;
  sign: number;
  log: boolean;
  gaps: Gaps | null;
}

export interface Switch extends _Parent {
  kind: "switch";
  index: Live;
}

export type Symbol = "circle" | "circle-open" | "triangle-up" | "triangle-up-open" | "square" | "square-open" | "diamond" | "diamond-open" | "star" | "x" | "arrow";

export interface Tab {
  shows: "example" | "mine";
  settings: { [key: string]: SettingValue };
  example?: Setup;
}

export interface Table extends _Parent {
  kind: "table";
  header: Node[];
  rows: Node[][];
  ids?: Ids;
  pick?: string;
  marked: number[];
  prose: boolean;
}

export type Tally = [number, number][];

export interface Text extends _Parent {
  kind: "text";
  tone?: TextTone;
}

/** A file that the browser puts together, from strings, lookups and cells. */
export interface TextFile {
  name: string;
  text: Node;
}

export type TextPosition = "top left" | "top center" | "top right" | "middle left" | "middle center" | "middle right" | "bottom left" | "bottom center" | "bottom right";

export type TextTone = ColourTone | "formula" | "large" | "title" | "hint";

export type Texts = string | string[] | NumericArray;

export interface Threshold extends _SettingControl {
  kind: "threshold";
  ends: [string, string];
}

export interface Tile extends _Parent {
  kind: "tile";
  label: Node;
  tone?: ColourTone;
  id?: Id;
  lights?: Id[];
}

export interface Title {
  text: string;
}

/** The first message has the presenter's `key`, or a phone's `seat`. */
export interface ToRoom {
  key?: string;
  shown?: Shown;
  votes?: Votes;
  ends?: boolean;
  seat?: string;
  vote?: [string, number];
}

export interface Toggle extends _SettingControl {
  kind: "toggle";
}

/** A key whose value would be None is left out. */
export interface Trace {
  type: "scatter" | "bar" | "heatmap" | "contour";
  meta: TraceMeta;
  showlegend: boolean;
  name?: string;
  x?: Coordinates;
  y?: Coordinates;
  opacity?: number;
  hovertext?: Texts;
  hoverinfo?: "skip";
  customdata?: Numbers;
  mode?: "markers" | "lines" | "lines+markers" | "text";
  marker?: Marker;
  line?: Line;
  fill?: "tozeroy" | "toself";
  fillcolor?: Colour;
  text?: Texts;
  textposition?: TextPosition;
  textfont?: Font;
  width?: number;
  base?: number | Numbers;
  orientation?: "h" | "v";
  z?: NumericArray;
  zmin?: number;
  zmax?: number;
  zsmooth?: "best" | false;
  colorscale?: ColourScale;
  showscale?: boolean;
  colorbar?: ColourBar;
  autocontour?: boolean;
  contours?: Contours;
}

export type Trace3D = { [key: string]: unknown };

export interface TraceMeta {
  ids?: Ids;
  handle?: string;
  when?: When;
  outcomes?: Outcomes;
  taus?: Numbers;
  setting?: string;
  scroll?: Live;
  mark?: number | Live;
}

/** Under a slider, a second control for the same setting: its number times the setting's is `product`. */
export interface Twin extends _Parent {
  kind: "twin";
  setting: string;
  name: string;
  label: string;
  product: number;
  low: number;
  high: number;
  track: boolean;
}

export interface Upload extends _Parent {
  kind: "upload";
  action: string;
  help?: string;
  many?: boolean;
}

export interface Value extends _Parent {
  kind: "value";
  value?: number | Live;
  form: string;
  metric?: string;
  alias?: string;
}

/** A reply, and the state that it is for. Its panels and tools are among the `parts` of a RecordedAnswer. */
export interface Variant {
  switches: { [key: string]: boolean };
  slots: { [key: string]: unknown };
  reply: Reply;
  panels: number[];
  tools: number;
}

export interface ViewRules {
  title: string;
  has_example: boolean;
  shows_work: boolean;
  example: { [key: string]: SettingValue };
  tab_settings: string[];
  score_lists: ScoreLists | null;
}

/** A phone's vote: one of its children, a typed number, or the value of the setting that `slider` names. */
export interface VoteBox extends _Parent {
  kind: "vote";
  round: string;
  is_open: boolean;
  is_revealed: boolean;
  slider: string;
  label: string;
}

export type Votes = { [key: string]: { [key: string]: number } };

export interface WayBack {
  name: string;
  step: FromStep | null;
}

export type When = [NumericArray, boolean];

/** The user's experiment, and each tab that they have changed. */
export interface Work extends Setup {
  name: string;
  view: string;
  tabs: { [key: string]: Tab };
}

/** A box whose text the server keeps. Each change sends `[*names, text]` to the action. */
export interface Writing extends _Parent {
  kind: "writing";
  action: string;
  names: (string | number)[];
  label: string;
  text: string;
  lines: number;
  limit: number;
}

export interface _Parent {
  children: Node[];
  large?: boolean;
}

export interface _SettingControl extends _Parent {
  setting: string;
  label: string;
  title?: string;
  help: string;
}
