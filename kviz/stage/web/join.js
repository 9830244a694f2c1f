// The page on which a phone joins a live class, and then follows it.
import { known } from "./address.js";
import { host, requestAnswer } from "./client.js";
import { h, updateChildren } from "./dom.js";
import { plotlySource } from "./plotly.js";
import { drawScreen } from "./screen.js";
import { Seat } from "./seat.js";
import { askServer } from "./server.js";
import { unstoredSession } from "./session.js";
import { connect, disconnect, server } from "./socket.js";
import { root, setUp } from "./stage.js";
import { currentSession, onRedraw, redraw, state, update } from "./state.js";
import { readTheme } from "./theme.js";

/** @import { Rules } from "./protocol.js" */
/** @import { Appearance, Child, Props } from "./types.js" */

const VIEW = "join";

/** @param {string} typed */
const tidyCode = (typed) =>
  typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[^A-Z0-9]/g, "");

let timesShown = 0;

/**
 * A phone that follows the class starts each step afresh. One that looks back stays, unless the class comes back to it.
 * @param {number} earlierStep
 * @param {boolean} isBack after a lost connection, which the one for pictures may not have noticed
 */
function follow(earlierStep, isBack) {
  const session = currentSession();
  const classStep = state.seat?.step ?? 0;
  const ownStep = Number(session.read(VIEW).settings.step ?? Infinity);
  if (classStep !== earlierStep && ownStep >= Math.min(classStep, earlierStep)) {
    session.open({ ...session.work, tabs: {} }, {});
    update({ dragging: false, playing: null, messages: [] });
    scrollTo(0, 0);
  }
  if (isBack) disconnect();
  timesShown++;
  requestAnswer();
}

/** @param {string} code */
function codeForm(code) {
  /** @type {Props} */
  const props = {
    type: "text",
    name: "code",
    id: "code",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    required: true,
    ref(box) {
      if (!box.hasAttribute("value")) box.setAttribute("value", code);
    },
  };
  return h(
    "form",
    { key: "form", class: "stack" },
    h("label", { for: "code" }, "Type the code that your lecturer shows."),
    h("div", { class: "row" }, h("input", props), h("button", { class: "primary" }, "Join")),
  );
}

/**
 * What the page says while it has no step to show.
 * @param {Seat | null} seat
 * @returns {Child}
 */
function notice(seat) {
  if (!seat) return codeForm("");
  if (seat.link.hasEnded) return h("p", { role: "status" }, "The class has ended. You can close this page.");
  const { refusal } = seat.link;
  if (state.isOutdated) return h("p", { role: "status" }, "kviz has been updated. Reload the page to go on.");
  if (!refusal) return h("p", { role: "status" }, "Joining the class…");
  const more = seat.hasJoined ? " If the class goes on, this page will join it again." : "";
  return [h("p", { class: "warn", role: "alert" }, refusal + more), codeForm(seat.code)];
}

function draw() {
  const { seat, reply } = state;
  const isWelcome = Boolean(seat && !seat.link.hasEnded && !seat.link.refusal);
  root.classList.remove("joining");
  if (isWelcome && (reply.scene || reply.problem)) return drawScreen(root, []);
  root.className = "kviz joining";
  updateChildren(root, [
    h("div", { key: "joining", class: "panel" }, h("h1", {}, "Join a class"), notice(seat)),
  ]);
  Object.assign(root.dataset, {
    stage: VIEW,
    busy: isWelcome,
  });
}

/**
 * @param {HTMLElement} parent
 * @param {Appearance & {rules: Rules, assets: string}} data
 */
export function showJoinPage(parent, data) {
  const session = unstoredSession(data.rules);
  const appRoot = location.pathname.slice(0, location.pathname.lastIndexOf("/"));
  const code = tidyCode(new URLSearchParams(location.search).get("code") ?? "");
  known.isFixed = true;
  plotlySource.url = `${appRoot}${data.assets}plotly.min.js`;
  update({ view: VIEW, session, isEmbedded: true });
  setUp(data);
  onRedraw(draw);
  parent.replaceChildren(root);
  readTheme(root);
  redraw();
  if (!code) return;
  server.classCode = code;
  connect(`${appRoot}/_kviz/`, data.assets);
  const seat = new Seat(code, follow);
  update({ seat });
  host.ask = async (request) => {
    if (!seat.link.isIn) throw new Error("The class is not connected.");
    return askServer({ ...request, seat: { code, seat: seat.id, news: timesShown } });
  };
}
