// What a patch does beside changing the state: dialogs, downloads, the clipboard and messages.
import { address } from "./address.js";
import { copyText } from "./clipboard.js";
import { download } from "./files.js";
import { saveImage } from "./plotly.js";
import { announce, redraw, state } from "./state.js";

/** @import { Patch } from "./protocol.js" */

/**
 * @param {Patch} patch
 * @param {(call: () => void) => void} later makes a call once the patched state has been answered
 * @param {(view: string, message: string) => void} open
 */
export function performEffects({ dialog, download: file, image, link, message, goto }, later, open) {
  if (dialog.length) state.dialog = dialog;
  if (file) download(file.name, new Blob([file.content ?? ""]));
  if (image) saveImage(image);
  if (link !== null) later(() => copyLink(address(link), message));
  else if (goto) later(() => open(goto, message));
  else if (message) announce(message);
}

/**
 * @param {string} link
 * @param {string} message
 */
async function copyLink(link, message) {
  if (await copyText(link)) return announce(message);
  state.dialog = [
    { kind: "heading", children: ["Copy this link"] },
    { kind: "code", children: [link] },
  ];
  redraw();
}
