// Choosing, dropping and uploading files, and opening the example data.

import { useState } from "preact/hooks";
import { ApiError, request } from "../api.js";
import { Card, FileButton, ignoreDoubleClick } from "../components/controls.js";
import { Status } from "../components/status.js";
import { html } from "../html.js";
import { useAction, useEventListener } from "../requests.js";
import { useAppState } from "../state.js";
import { useSavedWorkspaces, WorkspaceList } from "../workspaces.js";

/** @typedef {{path: string, file: File}} PathFile */

/** Upload `files` and return the upload's id. @param {import("../api.js").Operation} operation @param {PathFile[]} files */
export async function uploadFiles(operation, files) {
  const upload = crypto.randomUUID();
  for (const [index, { path, file }] of files.entries()) {
    operation.report({ description: "Reading the files", done: index, total: files.length });
    await request("POST", "corpus/files", {
      query: { name: path, upload, more: true },
      body: file,
    });
  }
  return upload;
}

/** @param {FileSystemEntry} entry @returns {Promise<PathFile[]>} */
async function listFiles(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const child of entries) files.push(...(await listFiles(child)));
  }
}

/** @param {DataTransfer} transfer */
async function listDroppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const lists = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), /** @type {File} */ (item.getAsFile())];
    return entry ? listFiles(entry) : [{ path: file.name, file }];
  });
  return (await Promise.all(lists)).flat();
}

export function useExampleOpener() {
  const { select } = useAppState();
  const action = useAction();
  const open = () =>
    action.run(async (operation) => {
      const { id } = await operation.runJob("corpus/example", {});
      await select({ corpus: id }, { tab: "Corpus" });
    });
  return { action, openExample: ignoreDoubleClick(open) };
}

/** Return an action that opens files. Files that are dropped on the page are opened with it. */
export function useFileOpener() {
  const { server, select } = useAppState();
  const action = useAction();
  /** @param {PathFile[] | Promise<PathFile[]>} pendingFiles */
  const openFiles = (pendingFiles) =>
    action.run(async (operation) => {
      const files = await pendingFiles;
      const byteCount = files.reduce((total, { file }) => total + file.size, 0);
      if (byteCount > server.upload_limit.bytes) throw new ApiError(server.upload_limit.message);
      const upload = await uploadFiles(operation, files);
      const { id } = await operation.runJob("corpus/open", {}, { upload, keep_open: true });
      await select({ corpus: id });
    });
  useEventListener(window, "drop", ({ dataTransfer }) => {
    if (dataTransfer.files.length) openFiles(listDroppedFiles(dataTransfer));
  });
  return { action, openFiles };
}

/** @param {{opener: ReturnType<typeof useFileOpener>}} props */
export function DropZone({ opener }) {
  const [isDragging, setDragging] = useState(false);
  const example = useExampleOpener();
  const saved = useSavedWorkspaces();
  const openChosen = (files) =>
    opener.openFiles(files.map((file) => ({ path: file.webkitRelativePath || file.name, file })));
  return html`<${Card} class="empty drop-zone ${isDragging ? "active" : ""}" onDragOver=${() => setDragging(true)}
      onDragLeave=${() => setDragging(false)} onDrop=${() => setDragging(false)}>
      <h2>Drop your texts here</h2>
      <p class="muted">Spreadsheets, survey exports, SPSS and Stata files, transcripts, Word and PDF documents, or a folder of them.</p>
      <div class="row">
        <${FileButton} label="Choose files" class="primary" multiple onChange=${openChosen} />
        <${FileButton} label="Choose a folder" webkitdirectory onChange=${openChosen} />
      </div>
      <button type="button" class="quiet link" onClick=${example.openExample}>Open the example data</button>
      <${Status} of=${opener.action} label="Reading" /><${Status} of=${example.action} />
    <//>
    ${Boolean(saved.data?.workspaces.length) && html`<${Card} title="Saved workspaces"><${WorkspaceList} saved=${saved} /><//>`}`;
}
