// Uploaded files, kept in this browser under random tokens, and the files that the page hands back.

/** @import { Data, File } from "./protocol.js" */
/** @typedef {{blob: Blob, time: number, name?: string, id?: string}} KeptFile */

const KEEP_MS = 30 * 24 * 60 * 60 * 1000; // 30 days
/** @type {Map<string, KeptFile>} */
const inMemory = new Map();

/**
 * @param {unknown} value
 * @returns {value is File}
 */
export const isFile = (value) => typeof value === "object" && value !== null && "$file" in value;

/** @returns {string} 128 random bits */
export function randomToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Makes one request of IndexedDB.
 * @template T
 * @param {(store: IDBObjectStore) => IDBRequest<T>} use
 * @returns {Promise<T | undefined>} undefined if storage is refused
 */
function withStore(use) {
  return new Promise((resolve) => {
    const opening = indexedDB.open("kviz", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = () => resolve(undefined);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite");
      const request = use(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => resolve(undefined);
      opening.result.close();
    };
  }).catch(() => undefined);
}

/**
 * @param {string} token
 * @param {KeptFile} file
 */
async function keep(token, file) {
  inMemory.set(token, file);
  await withStore((store) => store.put(file, token));
}

/**
 * @param {string} name
 * @param {BlobPart} content
 * @returns {Promise<File>}
 */
export async function keepFile(name, content) {
  const token = randomToken();
  await keep(token, { blob: new Blob([content]), time: Date.now() });
  return { $file: token, name };
}

/**
 * Keeps the files among a patch's slots, with the digests that the server has worked out for them.
 * A file that came with its content is replaced by its token.
 * @param {Data} slots
 */
export async function keepFiles(slots) {
  for (const [slot, file] of Object.entries(slots)) {
    if (!isFile(file)) continue;
    const { name, id, content } = file;
    const token = file.$file || randomToken();
    const blob = content ? new Blob([content]) : await findFile(token);
    if (blob) await keep(token, { blob, time: Date.now(), name, id });
    slots[slot] = { $file: token, name };
  }
}

/**
 * @param {string} token
 * @returns {Promise<Blob | undefined>}
 */
export async function findFile(token) {
  return (inMemory.get(token) ?? (await withStore((store) => store.get(token))))?.blob;
}

/**
 * A file with this content, if it was ever uploaded in this browser.
 * @param {string} id
 * @returns {Promise<File | null>}
 */
export async function findFileById(id) {
  const tokens = [...inMemory.keys(), ...((await withStore((store) => store.getAllKeys())) ?? [])].map(
    String,
  );
  for (const token of tokens) {
    const file = inMemory.get(token) ?? (await withStore((store) => store.get(token)));
    if (file?.id === id) return { $file: token, name: file.name };
  }
  return null;
}

export function forgetOldFiles() {
  withStore((store) => {
    const request = store.openCursor();
    request.onsuccess = () => {
      const cursor = request.result;
      if (!cursor) return;
      if (Date.now() - cursor.value.time > KEEP_MS) cursor.delete();
      cursor.continue();
    };
    return request;
  });
}

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function download(name, blob) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}
