// Lexicon: its categories, its history, and the selected category's editor.

import { useState } from "preact/hooks";
import { request } from "../api.js";
import { Card, ignoreDoubleClick, Menu } from "../components/controls.js";
import { CategoryList } from "../components/navigation.js";
import { DownloadMenu } from "../components/results.js";
import { Status } from "../components/status.js";
import { formatCount, formatInteger } from "../format.js";
import { html } from "../html.js";
import { useEventListener, useRequest } from "../requests.js";
import { useAppState, useCategory } from "../state.js";
import { LexiconAuditDialog } from "./audit.js";
import { CategoryEditor } from "./category.js";
import { NewDialog, OpenDialog, RemoveDialog, RenameDialog } from "./dialogs.js";
import { ConfirmationDialog, useEditor } from "./editing.js";

const KIND_DESCRIPTIONS = {
  builtin: "Built in. Your first edit makes a copy, which is saved at once.",
  file: "Your first edit makes a copy, which is saved at once. The file is never changed.",
  draft: "Every edit is saved on this computer at once.",
  trained:
    "Trained on your labels, with a fixed method and model. Save a workspace or download it to keep it.",
};
const LEXICON_FILES = Object.entries({
  yaml: "YAML (keeps everything)",
  xlsx: "Excel",
  csv: "CSV",
  dic: "LIWC .dic",
  dicx: "LIWC .dicx",
}).map(([suffix, label]) => [label, `lexicon/lexicon.${suffix}`]);
const DIALOGS = {
  open: OpenDialog,
  newLexicon: (props) => html`<${NewDialog} isLexicon ...${props} />`,
  newCategory: NewDialog,
  rename: RenameDialog,
  remove: RemoveDialog,
  audit: LexiconAuditDialog,
};

export function LexiconTab() {
  const { server, scope } = useAppState();
  const editor = useEditor();
  const [dialog, setDialog] = useState("");
  const { name, revision, kind, undo, redo } = /** @type {Api.LexiconSummary} */ (
    server.selected[0]
  );
  // An edited copy continues its source, so suggestions and audits survive the first edit.
  const sourceName = name.replace(/ \(edited\).*/, "");
  /** @type {ReturnType<typeof useRequest<Api.LexiconResponse>>} */
  const lexicon = useRequest([revision], () => request("GET", "lexicon", { query: scope }), {
    group: sourceName,
  });
  const { categories = [], terms = 0, labels = {} } = lexicon.data ?? {};
  const [category, setCategory] = useCategory(categories.map(([categoryName]) => categoryName));
  useEventListener(window, "keydown", (event) => {
    const isTyping = event.target.matches("input, textarea");
    if (isTyping || dialog || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z")
      return;
    if (event.shiftKey ? redo : undo) editor.edit(event.shiftKey ? "redo" : "undo");
  });
  const menuItems = [
    ["New lexicon", "newLexicon"],
    ["Open a dictionary file", "open"],
    ["Audit all categories", "audit"],
    ...(kind === "draft" ? [["Rename", "rename"]] : []),
    ...(kind === "builtin" ? [] : [[kind === "draft" ? "Delete" : "Close", "remove"]]),
  ].map(([label, dialogName = ""]) => [label, () => setDialog(dialogName)]);
  const renderHistoryButton = (route, label, change) =>
    html`<button type="button" class="quiet" disabled=${!change} title=${change && `${label}: ${change}`}
      onClick=${ignoreDoubleClick(() => editor.edit(route))}>${label}</button>`;
  const size =
    lexicon.data &&
    `${formatCount(categories.length, "category", "categories")}, ${formatCount(terms, "term")}`;
  return html`<${Card} title=${html`${name} <small>${size}</small>`}
      actions=${html`${(undo || redo) && html`${renderHistoryButton("undo", "Undo", undo)}${renderHistoryButton("redo", "Redo", redo)}`}
        <${DownloadMenu} files=${kind === "trained" ? [["Trained scorer (zip)", "lexicon/scorer.zip"]] : LEXICON_FILES} /><${Menu} label="Manage" items=${menuItems} />`}>
      <p class="muted" role="status">${editor.message || KIND_DESCRIPTIONS[kind]}</p>
      ${!dialog && !editor.action.isLoading && html`<${Status} of=${editor.action} />`}
      ${lexicon.error && html`<${Status} of=${lexicon} />`}
    <//>
    ${
      lexicon.data &&
      html`<div class="split narrow">
        <${Card} class="sidebar" title="Categories"
          actions=${kind !== "trained" && html`<button type="button" class="quiet link" aria-label="Add a category" onClick=${() => setDialog("newCategory")}>Add</button>`}>
          <${CategoryList} items=${categories.map(([item, count]) => [item, labels[item] ?? formatInteger(count)])} value=${category} onChange=${setCategory} />
        <//>
        <${CategoryEditor} key=${category} name=${category} lexicon=${lexicon.data} editor=${editor} isReadOnly=${kind === "trained"} />
      </div>`
    }
    ${dialog && html`<${DIALOGS[dialog]} editor=${editor} onClose=${() => setDialog("")} />`}
    <${ConfirmationDialog} editor=${editor} />`;
}
