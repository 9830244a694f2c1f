// Uploaded files, kept in this browser under random tokens, and the files that the page hands back.

const KEEP_DAYS = 30;
/** @type {Map<string, Blob>} */
const inMemory = new Map();

/** @returns {string} 128 random bits */
export function randomToken() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {(store: IDBObjectStore) => IDBRequest} use @returns {Promise<any>} undefined if storage is refused */
function stored(use) {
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

/** @param {string} name @param {BlobPart} content @returns {Promise<{$file: string, name: string}>} */
export async function keepFile(name, content) {
  const [token, blob] = [randomToken(), new Blob([content])];
  inMemory.set(token, blob);
  await stored((store) => store.put({ blob, time: Date.now() }, token));
  return { $file: token, name };
}

/** @param {string} token @returns {Promise<Blob | undefined>} */
export async function findFile(token) {
  return inMemory.get(token) ?? (await stored((store) => store.get(token)))?.blob;
}

export function forgetOldFiles() {
  stored((store) => {
    const request = store.openCursor();
    request.onsuccess = () => {
      if (Date.now() - request.result?.value.time > KEEP_DAYS * 864e5) request.result?.delete();
      request.result?.continue();
    };
    return request;
  });
}

/** @param {string} name @param {Blob} blob */
export function download(name, blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}

/** A classroom's plain http has no clipboard API, so the old command stands in. @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const box = document.body.appendChild(Object.assign(document.createElement("textarea"), { value: text }));
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    return copied;
  }
}
