// Application state: this window's view state, and the server's state for its selection.

import { createContext } from "preact";
import { useContext, useEffect, useMemo, useRef, useState } from "preact/hooks";
import { request } from "./api.js";
import { html } from "./html.js";
import { useEventListener } from "./requests.js";

/**
 * @typedef {{lexicon?: string[], model?: string, method?: string, corpus?: string}} Selection
 * @typedef {Record<string, any>} View
 * @typedef {object} AppState
 * @property {Api.StateResponse} server
 * @property {View} view
 * @property {Selection} scope The query that names the revisions and corpus on screen.
 * @property {() => Selection} getLatestScope The same, including changes not yet rendered.
 * @property {(changes: View) => void} updateView An undefined value removes its key.
 * @property {(changes?: Selection, viewChanges?: View) => Promise<void>} select
 *   Changes the selection, and reloads the server's state.
 */

const SAVE_INTERVAL_MS = 200;
const StateContext = createContext(/** @type {AppState | null} */ (null));

/** @param {Selection} selection @returns {Promise<Api.StateResponse>} */
export function fetchServerState(selection) {
  return request("GET", "state", { query: selection });
}

/** @param {Api.StateResponse} server @param {"name" | "revision"} field @returns {Selection} */
function getSelection(server, field) {
  const { selected, model, method, file } = server;
  return { lexicon: selected.map((item) => item[field]), model, method, corpus: file?.id ?? "" };
}

/**
 * @param {{initial: {view: View, server: Api.StateResponse}, windowId: string,
 *   children: import("./html.js").Children}} props
 */
export function StateProvider({ initial, windowId, children }) {
  const [state, setState] = useState({
    server: initial.server,
    view: /** @type {View} */ ({
      ...initial.view,
      selection: getSelection(initial.server, "name"),
    }),
  });
  const latest = useRef(state);
  const pending = useRef(Promise.resolve());
  const saveTimer = useRef(0);
  const channel = useMemo(() => new BroadcastChannel("lexprism"), []);

  /** @param {Api.StateResponse} server @param {View} viewChanges */
  function commit(server, viewChanges) {
    latest.current = { server, view: { ...latest.current.view, ...viewChanges } };
    setState(latest.current);
  }

  /** @type {AppState["select"]} */
  function reloadState(changes = {}, viewChanges = {}) {
    const reload = async () => {
      const server = await fetchServerState({ ...latest.current.view.selection, ...changes });
      commit(server, { ...viewChanges, selection: getSelection(server, "name") });
    };
    pending.current = pending.current.then(reload, reload);
    return pending.current;
  }

  function saveView(keepalive = false) {
    saveTimer.current = 0;
    request("PUT", `windows/${windowId}`, { body: latest.current.view, keepalive }).catch(() => {});
  }

  useEffect(() => {
    saveTimer.current ||= setTimeout(saveView, SAVE_INTERVAL_MS);
  }, [state.view]);
  useEventListener(window, "pagehide", () => saveView(true));
  useEventListener(window, "focus", () => reloadState().catch(() => {}));
  useEventListener(channel, "message", () => reloadState().catch(() => {}));

  /** @type {AppState} */
  const value = {
    ...state,
    scope: getSelection(state.server, "revision"),
    getLatestScope: () => getSelection(latest.current.server, "revision"),
    updateView: (changes) => commit(latest.current.server, changes),
    select(changes, viewChanges) {
      channel.postMessage(null);
      return reloadState(changes, viewChanges);
    },
  };
  return html`<${StateContext.Provider} value=${value}>${children}<//>`;
}

export function useAppState() {
  return /** @type {AppState} */ (useContext(StateContext));
}

/**
 * Like useState, but the value survives a reload and is part of a saved workspace.
 * @template T
 * @param {string} key @param {T} defaultValue @returns {[T, (value: T | undefined) => void]}
 */
export function useViewState(key, defaultValue) {
  const { view, updateView } = useAppState();
  return [view[key] ?? defaultValue, (value) => updateView({ [key]: value })];
}

/**
 * View state that belongs to the corpus on screen.
 * @template T
 * @param {string} key @param {T} defaultValue
 */
export function useCorpusState(key, defaultValue) {
  return useViewState(`${useAppState().scope.corpus}/${key}`, defaultValue);
}

/**
 * The selected category, which all tabs share, or `fallback` if it is not one of `names`.
 * @param {string[]} names @param {string | undefined} fallback
 * @returns {[string, (name: string) => void]}
 */
export function useCategory(names, fallback = names[0]) {
  const [category, setCategory] = useViewState("category", "");
  return [names.includes(category) ? category : (fallback ?? ""), setCategory];
}
