// Entry point: restores this window's state from the server, and renders the application.

import { render } from "preact";
import { request } from "./api.js";
import { App } from "./app.js";
import { html } from "./html.js";
import { fetchServerState, StateProvider } from "./state.js";

// A duplicated tab inherits sessionStorage, so each load continues under a new id.
const previousId = sessionStorage.getItem("window") ?? "new";
const windowId = crypto.randomUUID();
try {
  const view = await request("GET", `windows/${previousId}`);
  const server = await fetchServerState(view.selection ?? {});
  await request("PUT", `windows/${windowId}`, { body: view });
  sessionStorage.setItem("window", windowId);
  const page = html`<${StateProvider} initial=${{ view, server }} windowId=${windowId}><${App} /><//>`;
  render(page, document.body);
} catch (error) {
  render(
    html`<main><p class="message error" role="alert">${String(error)}</p></main>`,
    document.body,
  );
}
