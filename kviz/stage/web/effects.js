// What a patch does beside changing the state: dialogs, downloads, the clipboard and messages.
import { address } from "./address.js";
import { copyText } from "./clipboard.js";
import { download } from "./files.js";
import { textOf } from "./lookups.js";
import { saveImage } from "./plotly.js";
import { announce, redraw, state } from "./state.js";

/** @import { Patch } from "./protocol.js" */

/**
 * @param {Patch} patch
 * @param {(call: () => void) => void} later makes a call once the patched state has been answered
 * @param {(view: string, message: string) => void} open
 */
export function performEffects(patch, later, open) {
  const { dialog, download: file, text_file: textFile, image, copy, link, message, goto } = patch;
  if (dialog.length) state.dialog = dialog;
  if (file) download(file.name, new Blob([file.content ?? ""]));
  if (textFile) download(textFile.name, new Blob([textOf(textFile.text)]));
  if (image) saveImage(image);
  if (link !== null) later(() => copyOrShow(address(link), message));
  else if (copy) copyOrShow(copy, message);
  else if (goto) later(() => open(goto, message));
  else if (message) announce(message);
}

/**
 * @param {string} text
 * @param {string} message
 */
async function copyOrShow(text, message) {
  if (await copyText(text)) return announce(message);
  state.dialog = [
    { kind: "heading", children: [text.startsWith("<") ? "Copy this code" : "Copy this link"] },
    { kind: "code", children: [text] },
  ];
  redraw();
}
