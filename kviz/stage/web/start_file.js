// Fetches the file that the `kviz` command was given. Only the address that the command prints has its token.
import { keepFile } from "./files.js";
import { server } from "./socket.js";
import { complain } from "./state.js";

/** @import { File } from "./protocol.js" */

/** The token follows "#", so that it reaches neither a proxy's log nor Streamlit's copy of the query. */
const tokenInAddress = () => /^#token=([\w-]*)/.exec(location.hash)?.[1];

/** An address that is pasted into an open tab loads nothing if it differs only after "#". */
function reloadForToken() {
  if (tokenInAddress() !== undefined) location.reload();
}

/**
 * Takes the token out of the address, and keeps the file that it stands for.
 * Call this after `connect`, and before anything else reads or follows the address.
 * @returns {Promise<File | null>} null if the address has no token, or after a complaint
 */
export async function takeStartFile() {
  addEventListener("popstate", reloadForToken);
  const token = tokenInAddress();
  if (token === undefined) return null;
  history.replaceState(history.state, "", location.pathname + location.search);
  try {
    const response = await fetch(`${server.routes}start-file`, { headers: { "X-Kviz-Token": token } });
    const name = response.headers.get("X-Kviz-Name");
    if (name) return await keepFile(decodeURIComponent(name), await response.arrayBuffer());
    if (response.headers.has("X-Kviz-Refusal")) {
      complain(await response.text());
      return null;
    }
  } catch {
    // The connection failed. The next complaint also serves when a proxy has answered in place of kviz.
  }
  complain(
    "Your file did not arrive. Check that kviz is running, and open the address that it printed again.",
  );
  return null;
}
