// What an address does when the user arrives at it: by a link, a reload, or the browser's Back and Forward.
import { isOn, known, openTabs, readLink } from "./address.js";
import { host } from "./client.js";
import { randomToken } from "./files.js";
import { forgetUnusedFiles, startSession } from "./persistence.js";
import { takeStartFile } from "./start_file.js";
import { complain, currentSession, showSettings } from "./state.js";
import { firstWork } from "./work.js";

/** @import { PageData, QueuedEvent } from "./types.js" */
/** @typedef {Pick<PageData, "page" | "tabs">} Page */

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

/**
 * Adds an event to the queue, which is sent once a view is open.
 * @param {QueuedEvent} queued
 */
function queueForLater(queued) {
  currentSession().unsent.push(queued);
  currentSession().storeUnsent();
}

/**
 * Opens the link in the address bar. One with no settings shows the tab's example, and opens nothing.
 * @param {Page} page
 */
function openLink({ page, tabs }) {
  const session = currentSession();
  const { tab, query, fragment } = readLink();
  const named = tabs.find(({ view }) => view === `${page}.${tab}`);
  if (tab && !named) complain(`This page has no tab called “${tab}”. Showing its first.`);
  const { view } = named ?? tabs[0];
  const { present, ...settings } = query;
  const gesture = randomToken();
  openTabs[page] = view;
  known.view = "";
  showSettings({ present: isOn(present) });
  if (Object.keys(query).length === 0 && !fragment) {
    session.edit(view, { settings: { start: "example" } }, gesture);
  } else {
    session.openLink(view, settings, { from: session.work.view, gesture });
  }
  if (fragment)
    queueForLater({ event: { action: "fragment", value: fragment }, view, gesture, isCorrection: true });
}

/**
 * An address that kviz wrote is an older picture of the work, so it changes nothing. It only turns to another step or problem.
 * @param {Page} page
 */
function revisit(page) {
  if (currentSession().rules.views[page.page]?.shows_work !== false || location.href === known.address)
    return;
  const { present, ...settings } = readLink().query;
  known.view = "";
  showSettings({ present: isOn(present) });
  currentSession().openLink(page.page, settings, { gesture: randomToken() });
}

/**
 * The address changes without a reload on Back, and when a pasted link differs only after "#".
 * @param {Page} page
 */
export function followAddress(page) {
  if (location.href === known.address || location.pathname !== new URL(known.address).pathname) return;
  if (history.state?.kviz || !readLink().fragment) revisit(page);
  else openLink(page);
  host.open(openTabs[page.page]);
}

/**
 * What happens once, when the page has loaded. A reload gets everything back.
 * @param {PageData} data
 */
export async function arrive(data) {
  const position = startSession(data.rules, ({ openTabs }) => openTabs[data.page] ?? data.tabs[0].view);
  const session = currentSession();
  showSettings({ present: position?.settings.present === true });
  Object.assign(openTabs, position?.openTabs);
  known.address = position?.address ?? "";
  const file = await takeStartFile();
  const visited = history.state?.kviz?.workspace; // Back has led here. Deleted data must not return with it
  if (file) {
    session.open(firstWork(data.rules), { from: session.id ? session.work.view : undefined });
    queueForLater({ event: { action: "upload", file }, view: data.rules.first_view, gesture: randomToken() });
  } else if (
    location.href !== known.address &&
    visited &&
    (location.hash || session.workspaces.get(visited))
  ) {
    if (visited !== session.id && session.workspaces.get(visited)) session.openStored(visited);
    revisit(data);
  } else if (location.href !== known.address && (location.search + location.hash).length > 1) {
    openLink(data);
  }
  known.address = location.href;
  session.adoptTyping();
  forgetUnusedFiles(WEEK_MS);
}
