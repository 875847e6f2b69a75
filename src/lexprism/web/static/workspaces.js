// Saving the current study under a name, and opening or deleting a saved one.

import { useState } from "preact/hooks";
import { request } from "./api.js";
import { Dialog, Form, ignoreDoubleClick, TextField } from "./components/controls.js";
import { Status } from "./components/status.js";
import { formatCount } from "./format.js";
import { html } from "./html.js";
import { useAction, useRequest } from "./requests.js";
import { useAppState, useCorpusState } from "./state.js";

/** @returns {ReturnType<typeof useRequest<Api.WorkspacesResponse>>} */
export function useSavedWorkspaces() {
  return useRequest([], () => request("GET", "workspaces"), { group: "workspaces" });
}

/** @param {Api.SavedWorkspace} workspace */
function formatDetails({ corpus, row_count, saved_at, byte_count }) {
  const date = new Date(saved_at).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return [
    corpus,
    formatCount(row_count, "row"),
    date,
    `${Math.max(byte_count / 1e6, 0.1).toFixed(1)} MB`,
  ].join(" · ");
}

/** @param {{saved: ReturnType<typeof useSavedWorkspaces>, onOpen?: () => void}} props */
export function WorkspaceList({ saved, onOpen }) {
  const { select } = useAppState();
  const [nameToDelete, setNameToDelete] = useState("");
  const action = useAction();
  const open = (name) =>
    action.run(async (operation) => {
      /** @type {Api.OpenedWorkspace} */
      const opened = await operation.runJob("workspaces/open", {}, { name });
      const { corpus, lexicons: lexicon, model, method } = opened;
      await select({ corpus, lexicon, model, method }, { tab: "Corpus", ...opened.window });
      if (operation.notices.length === 0) onOpen?.();
    });
  const remove = (name) =>
    action.run(() => request("POST", "workspaces/delete", { body: { name } }).then(saved.retry));
  const renderActions = (name) =>
    name === nameToDelete
      ? html`<button type="button" class="danger" onClick=${ignoreDoubleClick(() => remove(name))}>Delete permanently</button>
          <button type="button" onClick=${ignoreDoubleClick(() => setNameToDelete(""))}>Keep</button>`
      : html`<button type="button" aria-label="Open ${name}" onClick=${ignoreDoubleClick(() => open(name))}>Open</button>
          <button type="button" class="quiet" aria-label="Delete ${name}" onClick=${() => setNameToDelete(name)}>Delete</button>`;
  return html`<ul class="items">
      ${saved.data?.workspaces.map(
        (workspace) => html`<li key=${workspace.name}>
          <span><b>${workspace.name}</b><small>${formatDetails(workspace)}</small></span>
          ${renderActions(workspace.name)}
        </li>`,
      )}
    </ul>
    <${Status} of=${{ ...saved, notices: saved.data?.notices }} /><${Status} of=${action} label="Opening" />`;
}

/** @param {{onClose: () => void}} props */
export function WorkspacesDialog({ onClose }) {
  const { server, view, scope } = useAppState();
  const saved = useSavedWorkspaces();
  const [name, setName] = useCorpusState(
    "workspaceName",
    server.file?.name.replace(/\.\w+$/, "") ?? "",
  );
  const [savedName, setSavedName] = useState("");
  const action = useAction();
  const exists = saved.data?.workspaces.some((workspace) => workspace.name === name.trim());
  const isSaved = (key) => key.startsWith(`${scope.corpus}/`) || ["tab", "category"].includes(key);
  const save = () =>
    action.run(async (operation) => {
      const window = Object.fromEntries(Object.entries(view).filter(([key]) => isSaved(key)));
      await operation.runJob("workspaces/save", scope, {
        name,
        window,
        overwrite: Boolean(exists),
      });
      setSavedName(name);
      saved.retry?.();
    });
  return html`<${Dialog} title="Workspaces" onClose=${onClose}>
    <p class="muted">
      A workspace holds a file’s texts, scores, labels and findings, so that you can continue later without
      scoring again. Texts are written to disk only when you save one, and only your account can read them.
    </p>
    ${
      server.file && !server.file.error
        ? html`<${Form} class="row end" onSubmit=${save}>
          <${TextField} label="Name" value=${name} onChange=${setName} />
          <button class="primary" disabled=${action.isLoading}>${exists ? "Replace" : "Save"}</button>
        <//>`
        : html`<p>Open a file under Corpus to save a workspace.</p>`
    }
    <${Status} of=${action} label="Saving" />
    ${savedName && !action.isLoading && !action.error && html`<p role="status">Saved “${savedName}”.</p>`}
    <${WorkspaceList} saved=${saved} onOpen=${onClose} />
    ${saved.data && html`<small>Stored in ${saved.data.directory}</small>`}
  <//>`;
}
