// Copies text that the server sends some time after the click.

/**
 * A writing to the clipboard that has begun, and waits for its text.
 * @typedef {object} Reservation
 * @property {(text: string) => void} supply
 * @property {Promise<boolean>} written
 */

/** @type {Reservation | null} */
let reservation = null;

/**
 * Call this during a click whose text will reach `copyText` later. WebKit lets a writing begin only during the
 * click. If no text comes, the clipboard stays as it is.
 */
export function reserveClipboard() {
  if (!navigator.clipboard?.write || !globalThis.ClipboardItem) return;
  let latestText = "";
  let release = () => {};
  /** @type {Promise<void>} */
  const supplied = new Promise((resolve) => (release = resolve));
  const blob = supplied.then(() => new Blob([latestText], { type: "text/plain" }));
  reservation = {
    supply(text) {
      latestText = text; // two quick clicks are answered together, and the later one wins
      release();
    },
    written: navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]).then(
      () => true,
      () => false,
    ),
  };
}

/** @param {string} text */
async function copyByReservation(text) {
  const used = reservation;
  if (!used) return false;
  used.supply(text);
  const isWritten = await used.written;
  if (reservation === used) reservation = null;
  return isWritten;
}

/**
 * A classroom's plain http has no clipboard API, so the old command stands in.
 * @param {string} text
 */
function copyByCommand(text) {
  const box = document.createElement("textarea");
  box.value = text;
  document.body.append(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  return copied;
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} whether the browser allowed it
 */
export async function copyText(text) {
  if (await copyByReservation(text)) return true;
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyByCommand(text);
  }
}
