// Starts the stage on a recording, with no server: in a published site, or in one HTML file.
import { isOn, known, readLink } from "./address.js";
import { host, requestAnswer } from "./client.js";
import { randomToken } from "./files.js";
import { plotlySource } from "./plotly.js";
import { Player } from "./recorded.js";
import { Session } from "./session.js";
import { root, setUp } from "./stage.js";
import { complain, currentSession, showSettings, state, update } from "./state.js";
import { keptSlots, memoryStorage } from "./storage.js";
import { readTheme } from "./theme.js";
import { Workspaces } from "./workspaces.js";

/** @import { Recording } from "./protocol.js" */

const VIEW = "lessons";
const NOT_STORED =
  "This browser would not store your answers, so a reload will lose them. " +
  "Before you leave, press “Download my answers” on the list of lessons.";

/**
 * The browser's storage or, where that is blocked, one that refuses every value as a full one does.
 * @returns {Storage}
 */
function siteStorage() {
  try {
    localStorage.getItem("");
    return localStorage;
  } catch (error) {
    return Object.assign(memoryStorage(), {
      setItem() {
        throw error;
      },
    });
  }
}

/**
 * Moves each value to its present slot, unless that has a value already.
 * @param {ReturnType<typeof keptSlots>} kept
 * @param {Recording["moved_slots"]} moves
 */
function moveSlots(kept, moves) {
  const held = kept.all();
  for (const [former, present] of Object.entries(moves)) {
    if (!(former in held)) continue;
    kept.set(former, undefined);
    if (!(present in held)) kept.set(present, held[former]);
  }
}

function openLink() {
  const { present, ...settings } = readLink().query;
  known.view = "";
  showSettings({ present: isOn(present) });
  currentSession().openLink(VIEW, { ...settings, detail: "0" }, { gesture: randomToken() });
  requestAnswer();
}

/**
 * @param {HTMLElement} parent
 * @param {Recording} recording
 * @param {URL | string[]} answers the folder of a site's files of answers, or those of a single page in base64
 */
export function showRecording(parent, recording, answers) {
  const isSite = answers instanceof URL;
  const player = new Player(recording, answers);
  const kept = keptSlots(isSite ? siteStorage() : memoryStorage(), () => complain(NOT_STORED));
  moveSlots(kept, recording.moved_slots);
  const session = new Session(recording.rules, new Workspaces(memoryStorage(), () => {}), kept);
  host.ask = (request) => player.answer(request);
  update({ view: VIEW, session, isRecorded: true, isEmbedded: state.isEmbedded || !isSite });
  /** @param {Event} event */
  function prepareControl({ target }) {
    const setting =
      target instanceof Element && target.closest("[data-setting]")?.getAttribute("data-setting");
    if (!setting) return;
    player.prepareFor(setting, currentSession().read(VIEW).settings).catch(() => {}); // `answer` tries again
  }
  root.addEventListener("pointerover", prepareControl);
  root.addEventListener("focusin", prepareControl);
  setUp(recording);
  parent.replaceChildren(root);
  readTheme(root);
  if (!isSite) {
    showSettings({ present: recording.presented });
    known.isFixed = true;
    return requestAnswer();
  }
  plotlySource.url = `${answers}plotly.min.js`;
  addEventListener("popstate", openLink);
  addEventListener("storage", requestAnswer);
  openLink();
}
