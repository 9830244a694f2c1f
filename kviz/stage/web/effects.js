// What a patch does beside changing the state: dialogs, downloads, the clipboard, messages and a live class.
import { address } from "./address.js";
import { copyText } from "./clipboard.js";
import { download } from "./files.js";
import { textOf } from "./lookups.js";
import { saveImage } from "./plotly.js";
import { changeClass } from "./presenter.js";
import { announce, showDialog } from "./state.js";

/** @import { Patch } from "./protocol.js" */

/**
 * @param {Patch} patch
 * @param {(call: () => void) => void} later makes a call once the patched state has been answered
 * @param {(view: string, message: string) => void} open
 */
export function performEffects(patch, later, open) {
  const { dialog, download: file, text_file: textFile, image, copy, link, message, goto } = patch;
  if (dialog.length) showDialog(dialog);
  if (file) download(file.name, new Blob([file.content ?? ""]));
  if (textFile) download(textFile.name, new Blob([textOf(textFile.text)]));
  if (patch.to_class) changeClass(patch.to_class);
  if (image) saveImage(image);
  if (patch.prints) later(() => print());
  if (link !== null) later(() => copyOrShow(withCurrentQuery(link), message));
  else if (copy) copyOrShow(copy, message);
  else if (goto) later(() => open(goto, message));
  else if (message) announce(message);
}

/**
 * The link, with the settings as they are now. They may have changed since it was asked for.
 * @param {string} link
 */
function withCurrentQuery(link) {
  const url = new URL(link);
  url.search = new URL(address("")).search;
  return url.href;
}

/**
 * @param {string} text
 * @param {string} message says what the text holds
 */
async function copyOrShow(text, message) {
  const isCode = text.startsWith("<");
  if (await copyText(text)) return announce(`${isCode ? "Embed code" : "Link"} copied. ${message}`);
  showDialog([
    { kind: "heading", children: [isCode ? "Copy this code" : "Copy this link"] },
    { kind: "text", children: [message] },
    { kind: "code", children: [text] },
  ]);
}
