// Dialogs that create, open, rename, revise and remove. Typed text is kept when one is closed.

import { useState } from "preact/hooks";
import { Dialog, FileButton, Form, TextField } from "../components/controls.js";
import { Status } from "../components/status.js";
import { parseLines, parseTerms } from "../format.js";
import { html } from "../html.js";
import { useAppState, useViewState } from "../state.js";

/** @typedef {{editor: import("./editing.js").Editor, onClose: () => void}} DialogProps */

/**
 * @param {DialogProps & {title: string, submitLabel: string, submit: () => Promise<boolean>,
 *   children: import("../html.js").Children}} props
 */
function EditDialog({ title, submitLabel, submit, editor, onClose, children }) {
  const [isSubmitted, setSubmitted] = useState(false);
  async function handleSubmit() {
    setSubmitted(true);
    if (await submit()) onClose();
  }
  return html`<${Dialog} title=${title} onClose=${onClose}>
    <${Form} class="stack" onSubmit=${handleSubmit}>
      ${children}
      ${isSubmitted && html`<${Status} of=${editor.action} />`}
      <footer><button class="primary" disabled=${editor.action.isLoading}>${submitLabel}</button></footer>
    <//>
  <//>`;
}

/**
 * Return form values that persist under `key`, and a function that binds a field to one.
 * @template {Record<string, string>} T
 * @param {string} key @param {T} initial
 */
function useDraft(key, initial) {
  const [changes, setChanges] = useViewState(key, {});
  const draft = { ...initial, ...changes };
  const bind = (/** @type {keyof T} */ name) => ({
    value: draft[name],
    onChange: (value) => setChanges({ ...changes, [name]: value }),
  });
  return { draft, bind };
}

/** @param {DialogProps & {isLexicon?: boolean}} props */
export function NewDialog({ isLexicon, ...props }) {
  const { draft, bind } = useDraft("newCategory", {
    name: "",
    category: "",
    terms: "",
    description: "",
    sentences: "",
  });
  const { name, category, description } = draft;
  const body = {
    category,
    description,
    terms: parseTerms(draft.terms),
    sentences: parseLines(draft.sentences),
  };
  const viewChanges = { category: category.trim(), newCategory: undefined };
  const submit = () =>
    isLexicon
      ? props.editor.edit("new", { name, ...body }, { viewChanges })
      : props.editor.edit("add-category", body, { viewChanges });
  return html`<${EditDialog} title=${isLexicon ? "New lexicon" : "New category"} submitLabel="Create" submit=${submit} ...${props}>
    ${isLexicon && html`<${TextField} label="Lexicon name" ...${bind("name")} />`}
    <${TextField} label="Category name" ...${bind("category")} />
    <${TextField} label="Terms" rows="2" hint="Separated by commas or line breaks. worr* matches worry and worried." ...${bind("terms")} />
    <${TextField} label="Description" ...${bind("description")} />
    <${TextField} label="Example sentences" rows="3" hint="One on each line, such as a questionnaire’s items." ...${bind("sentences")} />
  <//>`;
}

/** @param {DialogProps & {category: Api.CategoryResponse}} props */
export function DefinitionDialog({ category, ...props }) {
  const key = `definition/${useAppState().server.lexicon}/${category.name}`;
  const { draft, bind } = useDraft(key, {
    name: category.name,
    description: category.description,
    sentences: category.sentences.join("\n"),
    counterexamples: category.counterexamples.join("\n"),
  });
  const body = {
    ...draft,
    category: category.name,
    sentences: parseLines(draft.sentences),
    counterexamples: parseLines(draft.counterexamples),
  };
  const submit = () =>
    props.editor.edit("revise-category", body, {
      viewChanges: { category: draft.name.trim(), [key]: undefined },
    });
  return html`<${EditDialog} title="Definition of ${category.name}" submitLabel="Save" submit=${submit} ...${props}>
    <${TextField} label="Name" ...${bind("name")} />
    <${TextField} label="Description" rows="2" ...${bind("description")} />
    <${TextField} label="Example sentences" rows="4" hint="One on each line." ...${bind("sentences")} />
    <${TextField} label="Counterexamples" rows="3" hint="Sentences that should score low." ...${bind("counterexamples")} />
  <//>`;
}

/** @param {DialogProps} props */
export function OpenDialog(props) {
  const [file, setFile] = useState(/** @type {File | null} */ (null));
  const [encoding, setEncoding] = useState("");
  const submit = async () =>
    file !== null &&
    props.editor.edit("file", file, { query: { name: file.name, encoding: encoding || null } });
  return html`<${EditDialog} title="Open a dictionary file" submitLabel="Open" submit=${submit} ...${props}>
    <p class="muted">LIWC .dic and .dicx, spreadsheets, YAML, JSON and word lists can be read.</p>
    <div class="row"><${FileButton} label="Choose a file" onChange=${([chosen]) => setFile(chosen)} />${file?.name}</div>
    <${TextField} label="Encoding" placeholder="Automatic" hint="Needed only if accents look wrong: cp1250, for example."
      value=${encoding} onChange=${setEncoding} />
  <//>`;
}

/** @param {DialogProps} props */
export function RenameDialog(props) {
  const [name, setName] = useState(useAppState().server.lexicon);
  return html`<${EditDialog} title="Rename the lexicon" submitLabel="Rename" submit=${() => props.editor.edit("rename", { name })} ...${props}>
    <${TextField} label="Name" value=${name} onChange=${setName} />
  <//>`;
}

/** @param {DialogProps} props */
export function RemoveDialog(props) {
  const { lexicon, selected } = useAppState().server;
  const isFile = selected[0]?.kind === "file";
  const verb = selected[0]?.kind === "draft" ? "Delete" : "Close";
  return html`<${EditDialog} title="${verb} ${lexicon}?" submitLabel=${verb} submit=${() => props.editor.edit("remove")} ...${props}>
    <p>${isFile ? "The file that it came from is not changed." : "This cannot be undone."}</p>
  <//>`;
}
