// My work: the list of the workspaces, lectures and classes that this browser keeps.
import { host, queueEvent, requestAnswer, whenAnswered } from "./client.js";
import { classes, h } from "./dom.js";
import { randomToken } from "./files.js";
import { deleteEverything, forgetUnusedFiles } from "./persistence.js";
import { deleteClass, downloadVotes, taught } from "./presenter.js";
import { currentSession, redraw, state, update } from "./state.js";
import { contentsOf, nameOf } from "./work.js";

/** @import { ClassRecord } from "./class_records.js" */
/** @import { LectureEntry } from "./protocol.js" */
/** @import { Child } from "./types.js" */
/** @import { Workspace } from "./workspaces.js" */
/**
 * One line of the list.
 * @typedef {object} Entry
 * @property {string} key
 * @property {string} name
 * @property {string} about
 * @property {string} [warning]
 * @property {boolean} [isOpen]
 * @property {() => void} open
 * @property {((name: string) => void) | null} rename null while that is not possible
 * @property {() => void} save
 * @property {() => void} remove
 */

const EVERYTHING = "everything";
const MAX_NAME = 120;
const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

/** @typedef {{key: string, task: "rename" | "delete"} | null} Question */
/** @type {Question} what the list is asking about */
let asking = null;

/** @param {Question} question */
function ask(question) {
  asking = question;
  redraw();
}

function close() {
  update({ isMyWorkOpen: false });
  ask(null);
}

/**
 * @param {string} action
 * @param {unknown} value
 */
const send = (action, value) =>
  queueEvent({ event: { action, value }, view: state.view, gesture: randomToken(), isPassing: true });

export function myWorkButton() {
  function onclick() {
    currentSession().prune();
    update({ isMyWorkOpen: true, menu: null, toolbarUnfolded: false });
    redraw();
  }
  const title = "Open, rename, save or delete the work that this browser keeps";
  return h("button", { "data-action": "my-work", title, onclick }, "My work");
}

/**
 * @param {Workspace} workspace
 * @returns {Entry}
 */
function workspaceEntry({ id, time, work }) {
  const session = currentSession();
  const { rules, workspaces } = session;
  const isOpen = id === session.id;
  const isElsewhere = !workspaces.isFree(id) && !workspaces.isMine(id);
  const contents = contentsOf(work);
  const about = [
    contents.length ? work.name && contents.join(", ") : "only settings",
    rules.views[work.view]?.title,
    WHEN.format(time),
    isOpen ? "open here" : isElsewhere && "open in another tab",
  ];
  return {
    key: id,
    name: nameOf(rules, work),
    about: about.filter(Boolean).join(" · "),
    warning: !isOpen && workspaces.unsent(id).length ? "open it to apply its last changes" : "",
    isOpen,
    open() {
      close();
      whenAnswered(() => {
        if (id !== session.id) session.openStored(id);
        host.open(session.work.view);
      });
    },
    rename: isElsewhere && !isOpen ? null : (name) => session.rename(id, name),
    save() {
      close();
      send("save", work);
    },
    remove() {
      session.delete(id);
      forgetUnusedFiles();
      requestAnswer();
    },
  };
}

/**
 * @param {LectureEntry} lecture
 * @returns {Entry}
 */
function lectureEntry({ name, title, note, steps, is_saved: isSaved }) {
  /** @param {string} action */
  const leavingFor = (action) => () => {
    close();
    send(action, name);
  };
  return {
    key: name,
    name: title,
    about: `${steps} step${steps === 1 ? "" : "s"}${note}`,
    warning: isSaved ? "" : "not saved to a file",
    open: leavingFor("lecture.open"),
    rename: (newTitle) => send("lecture.rename", [name, newTitle]),
    save: leavingFor("lecture.download"),
    remove: () => send("lecture.remove", name),
  };
}

/**
 * @param {ClassRecord} record
 * @returns {Entry}
 */
function classEntry(record) {
  const { code, title, startedAt } = record;
  const votes = Object.values(taught.records.votesOf(code)).flatMap(Object.keys).length;
  function save() {
    close();
    downloadVotes(code);
  }
  return {
    key: code,
    name: title,
    about: `${votes} vote${votes === 1 ? "" : "s"} · ${WHEN.format(startedAt)}`,
    warning: taught.records.isLive(code) ? "this class has not ended" : "",
    open: save,
    rename: null,
    save,
    remove: () => deleteClass(code),
  };
}

/**
 * @param {string} question
 * @param {string} label
 * @param {() => void} remove
 */
function confirmation(question, label, remove) {
  function onclick() {
    ask(null);
    remove();
  }
  return [
    h("span", { key: "question", class: "bad" }, question),
    h("button", { key: "confirm", class: "primary", "data-action": "confirm", onclick }, label),
    h("button", { key: "cancel", onclick: () => ask(null) }, "Cancel"),
  ];
}

/** @param {Entry} entry */
function nameBox({ name, rename }) {
  /** @param {HTMLElement} element */
  function ref(element) {
    const box = /** @type {HTMLInputElement} */ (element);
    if (document.activeElement === box) return;
    box.value = name;
    box.focus();
    box.select();
  }
  /** @param {HTMLInputElement} box */
  function finish(box) {
    if (asking?.task !== "rename") return;
    if (box.value.trim() !== name) rename?.(box.value.trim());
    ask(null);
  }
  return h("input", {
    type: "text",
    "aria-label": "Name",
    maxlength: MAX_NAME,
    ref,
    onblur: ({ target }) => finish(target),
    onkeydown({ key, target }) {
      if (key === "Enter") finish(target);
    },
  });
}

/** @param {Entry} entry */
function line(entry) {
  const { key, name, about, warning, isOpen } = entry;
  const task = asking?.key === key && asking.task;
  const opener = h(
    "button",
    { class: "entry", "data-workspace": key, onclick: entry.open },
    h("strong", {}, name),
    h("span", { class: "muted" }, about, warning && h("span", { class: "warn" }, ` · ${warning}`)),
  );
  const rename = { disabled: !entry.rename, onclick: () => ask({ key, task: "rename" }) };
  const tools = [
    h("button", rename, "Rename"),
    h("button", { onclick: entry.save }, "Save to a file"),
    h("button", { onclick: () => ask({ key, task: "delete" }) }, "Delete"),
  ];
  return h(
    "li",
    { key, class: classes(isOpen && "open") },
    task === "rename" ? nameBox(entry) : opener,
    h(
      "div",
      { class: "row" },
      task === "delete" ? confirmation("Delete it?", "Delete", entry.remove) : tools,
    ),
  );
}

/**
 * @param {Entry[]} entries
 * @returns {Child}
 */
const list = (entries) => h("ul", { class: "entries" }, entries.map(line));

export function myWorkDialog() {
  const workspaces = currentSession().workspaces.list().map(workspaceEntry);
  const lectures = (state.reply.lectures ?? []).map(lectureEntry);
  const votes = taught.records.list().map(classEntry);
  const promise = state.isStorageRefused
    ? h("p", { class: "bad" }, "This browser's storage is full or blocked. Save what you need to a file.")
    : h(
        "p",
        { class: "muted" },
        "This browser keeps your work as you go. Save it to a file to use it elsewhere.",
      );
  const everything =
    asking?.key === EVERYTHING
      ? confirmation(
          "Delete all work, uploads, lectures, votes and answers?",
          "Delete everything",
          deleteEverything,
        )
      : h(
          "button",
          { onclick: () => ask({ key: EVERYTHING, task: "delete" }) },
          "Delete everything in this browser",
        );
  return {
    close,
    content: [
      h("h3", {}, "My work"),
      promise,
      workspaces.length
        ? list(workspaces)
        : h("p", {}, "Nothing is here yet. Change a setting, draw or upload."),
      lectures.length > 0 && [h("h3", {}, "My lessons and lectures"), list(lectures)],
      votes.length > 0 && [h("h3", {}, "The votes of my classes"), list(votes)],
      h("div", { class: "row" }, everything),
    ],
  };
}
