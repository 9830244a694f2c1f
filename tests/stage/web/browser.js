// A browser without a page: its storage, its tabs, and a server whose every action is a patch.
import { migrateShared } from "../../../kviz/stage/web/migrations.js";
import { Session } from "../../../kviz/stage/web/session.js";
import { keptSlots, memoryStorage } from "../../../kviz/stage/web/storage.js";
import { Workspaces } from "../../../kviz/stage/web/workspaces.js";

const tab = (rules) => ({
  title: "",
  has_example: true,
  example: {},
  tab_settings: [],
  score_lists: null,
  shows_work: true,
  ...rules,
});
const LISTS = {
  setting: "list",
  names: { five: "five", table: "table" },
  users: ["table"],
  shared: ["list"],
};
export const RULES = {
  views: {
    playground: tab({ has_example: false, example: { sigma: 1 } }),
    data: tab({
      has_example: false,
      tab_settings: ["kind"],
      score_lists: { setting: "kind", names: { scores: "table" }, users: [], shared: [] },
    }),
    margins: tab({ example: { data: "blobs", sigma: 2, c: 3 }, tab_settings: ["c"] }),
    choose: tab({ example: { list: "five", tau: 3 }, score_lists: LISTS }),
    diagnostic: tab({
      example: { list: "five", prevalence: 0.02 },
      tab_settings: ["prevalence"],
      score_lists: LISTS,
    }),
    lessons: tab({ tab_settings: ["lesson"], shows_work: false }),
  },
  first_view: "playground",
  default_source: "moons",
  source_titles: { moons: "moons" },
  source_settings: ["standardize"],
  list_settings: ["tau", "direction"],
  kernel_keys: [
    ["[", "length", -1],
    ["[", "degree", -1],
    ["]", "degree", 1],
  ],
};
export const VIEWS = Object.keys(RULES.views);

let gestures = 0;
const asStored = (value) => JSON.parse(JSON.stringify(value));

/** Tabs that are given the same storage are in the same browser. */
export class BrowserTab {
  isConnected = true;
  refusals = 0;

  constructor(storage = memoryStorage(), record = null) {
    this.storage = storage;
    this.#load(record);
  }

  #load(record) {
    const onRefusal = () => this.refusals++;
    const [kept, workspaces] = [keptSlots(this.storage, onRefusal), new Workspaces(this.storage, onRefusal)];
    this.session = new Session(RULES, workspaces, kept);
    migrateShared(RULES, this.storage, { kept, workspaces });
    if (record) this.session.resume(record);
    this.session.prune();
  }

  #record() {
    this.session.store();
    return asStored({ ...this.session.record(), steps: this.session.undoList.latest() });
  }

  reload() {
    const record = this.#record();
    this.session.close();
    this.#load(record);
    return this;
  }

  duplicate() {
    return new BrowserTab(this.storage, this.#record());
  }

  edit(view, patch) {
    this.session.edit(view, patch, String(gestures++));
    return this;
  }

  /** A gesture that only the server can turn into a patch. */
  send(view, patch) {
    this.session.unsent.push({ event: { value: patch }, view, gesture: String(gestures++) });
    this.session.storeUnsent();
    return this.flush();
  }

  flush() {
    while (this.isConnected && this.session.unsent.length) {
      const { event, view, gesture } = this.session.unsent.shift();
      this.session.storeUnsent();
      this.session.edit(view, event.value, gesture);
    }
    return this;
  }

  open(view, query) {
    this.session.openLink(view, query, { from: "playground", gesture: String(gestures++) });
    return this;
  }

  settings(view) {
    return this.session.read(view).settings;
  }

  data(view) {
    return this.session.read(view).data;
  }

  /** What each view shows, apart from what all the tabs of the browser share. */
  everything() {
    const own = (view) => Object.entries(this.data(view)).filter(([slot]) => !slot.startsWith("kept."));
    return asStored(VIEWS.map((view) => [this.settings(view), own(view)]));
  }
}
