// Keeps Streamlit's own page out of the stage's way. page.css does the rest.
import { requestAnswer } from "./client.js";

/** @param {MouseEvent} event */
function closeDrawerAfterChoice({ target }) {
  if (!(target instanceof Element && target.closest("[data-testid=stSidebarNavLink]"))) return;
  const closer = document.querySelector("[data-testid=stSidebarCollapseButton] button[aria-expanded=true]");
  if (closer instanceof HTMLElement) closer.click();
}

/** The stage has its own notice, which says that no work is lost. A failed request brings it up. */
function closeConnectionDialog() {
  const dialog = document.querySelector("[data-testid=stDialog] [role=dialog]");
  if (dialog?.querySelector("h2")?.textContent !== "Connection error") return;
  dialog.querySelector("button")?.click();
  requestAnswer();
}

/** Tells the style sheets how much of the header is taken by buttons that a host, such as Community Cloud, adds. */
function measureHostButtons() {
  const width = document.querySelector("[data-testid=stToolbarActions]")?.clientWidth ?? 0;
  document.documentElement.style.setProperty("--kviz-host-buttons", `${width}px`);
}

export function watchStreamlit() {
  setInterval(measureHostButtons, 400); // Streamlit does not say when it draws them
  addEventListener("click", closeDrawerAfterChoice);
  new MutationObserver(closeConnectionDialog).observe(document.body, { childList: true });
}
