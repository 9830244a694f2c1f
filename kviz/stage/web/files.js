// Uploaded files, kept in this browser under random tokens, and the files that the page hands back.

/** @import { File } from "./protocol.js" */
/** @typedef {{blob: Blob, name?: string, id?: string, keptAt?: number, time?: number}} KeptFile format 2 has `time` */

const FORMAT_2_KEEP_MS = 30 * 24 * 60 * 60 * 1000; // it promised to keep every upload for 30 days
/** @type {Map<string, KeptFile>} */
const inMemory = new Map();
export const fileStorage = { onRefusal() {} };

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
  if ((await withStore((store) => store.put({ ...file, keptAt: Date.now() }, token))) === undefined)
    fileStorage.onRefusal();
}

/**
 * @param {string} name
 * @param {BlobPart} content
 * @returns {Promise<File>}
 */
export async function keepFile(name, content) {
  const token = randomToken();
  await keep(token, { blob: new Blob([content]) });
  return { $file: token, name };
}

/**
 * Several files as the content of one, so that they take one upload. `File.bundled` in Python takes it apart.
 * @param {globalThis.File[]} files
 */
export function bundle(files) {
  const listing = JSON.stringify(files.map(({ name, size }) => [name, size]));
  return new Blob([`kviz-bundle\n${listing}\n`, ...files]);
}

/**
 * Keeps the files that a patch holds at any depth, with the digests that the server has worked out for them.
 * A file that came with its content gets a token in its place.
 * @param {unknown} value
 */
export async function keepFiles(value) {
  if (!isFile(value)) {
    const parts =
      typeof value === "object" && value !== null && !("rows" in value) ? Object.values(value) : [];
    for (const part of parts) await keepFiles(part);
    return;
  }
  const { name, id, content } = value;
  value.$file ||= randomToken();
  delete value.content;
  const blob = content ? new Blob([content]) : await findFile(value.$file);
  if (blob) await keep(value.$file, { blob, name, id });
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
    if (file?.id === id) return { $file: token, name: file.name, id };
  }
  return null;
}

/**
 * @param {((token: string) => boolean) | null} isInUse null to delete every file
 * @param {number} sparedMs files that were kept more recently than this stay
 */
export function forgetFiles(isInUse, sparedMs = 0) {
  return withStore((store) => {
    const request = store.openCursor();
    request.onsuccess = () => {
      const cursor = request.result;
      if (!cursor) return;
      const { time, keptAt } = cursor.value;
      const isRecent = Date.now() - time < FORMAT_2_KEEP_MS || Date.now() - keptAt < sparedMs;
      if (!isInUse || !(isInUse(String(cursor.key)) || isRecent)) cursor.delete();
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
