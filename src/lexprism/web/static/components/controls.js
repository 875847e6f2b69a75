// Form controls and containers. Each control calls `onChange` with its value.

import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { html } from "../html.js";

/**
 * @typedef {import("../html.js").Children} Children
 * @typedef {string | [value: string, label: string]} Option
 */

/** @param {Option} option @returns {[string, string]} */
const normalizeOption = (option) => (typeof option === "string" ? [option, option] : option);

/** Return a click handler that ignores the second click of a double click. @param {() => void} action */
export function ignoreDoubleClick(action) {
  return (/** @type {MouseEvent} */ event) => event.detail > 1 || action();
}

/** @param {{title?: Children, actions?: Children, class?: string, children: Children}} props */
export function Card({ title, actions, children, class: className = "", ...attributes }) {
  return html`<section class="card ${className}" ...${attributes}>
    ${title && html`<header><h2>${title}</h2><div class="row">${actions}</div></header>`}
    ${children}
  </section>`;
}

/** @param {{onSubmit: () => void, children: Children}} props */
export function Form({ onSubmit, children, ...attributes }) {
  function handleSubmit(/** @type {SubmitEvent} */ event) {
    event.preventDefault();
    onSubmit();
  }
  // Native validation is silent for a field in a closed disclosure, so the server validates.
  return html`<form novalidate autocomplete="off" onSubmit=${handleSubmit} ...${attributes}>
    ${children}
  </form>`;
}

/** @param {{label: string, hint?: string, renderControl: (id: string) => Children}} props */
function Field({ label, hint, renderControl }) {
  const id = useId();
  return html`<div class="field">
    <label for=${id}>${label}</label>${renderControl(id)}${hint && html`<small>${hint}</small>`}
  </div>`;
}

/** @param {{label: string, hint?: string, rows?: number, onChange: (value: string) => void}} props */
export function TextField({ label, hint, onChange, ...attributes }) {
  const tag = attributes.rows ? "textarea" : "input";
  const renderControl = (id) =>
    html`<${tag} id=${id} dir="auto" onInput=${(event) => onChange(event.target.value)} ...${attributes} />`;
  return html`<${Field} label=${label} hint=${hint} renderControl=${renderControl} />`;
}

/**
 * @param {{label: string, hint?: string, value: string, options: Option[],
 *   onChange: (value: string) => void}} props
 */
export function Select({ label, hint, value, options, onChange }) {
  const renderControl = (id) =>
    html`<select id=${id} value=${value} onChange=${(event) => onChange(event.target.value)}>
      ${options.map(normalizeOption).map(([item, text]) => html`<option key=${item} value=${item}>${text}</option>`)}
    </select>`;
  return html`<${Field} label=${label} hint=${hint} renderControl=${renderControl} />`;
}

/** @param {{label: Children, checked: boolean, onChange: (checked: boolean) => void}} props */
export function Checkbox({ label, checked, onChange }) {
  return html`<label class="checkbox">
    <input type="checkbox" checked=${checked} onChange=${(event) => onChange(event.target.checked)} />
    <span>${label}</span>
  </label>`;
}

/** @param {{label: string, options: Option[], values: string[], onChange: (values: string[]) => void}} props */
export function CheckboxGroup({ label, options, values, onChange }) {
  const toggle = (value, checked) =>
    onChange(checked ? [...values, value] : values.filter((other) => other !== value));
  return html`<fieldset>
    <legend>${label}</legend>
    <div class="checkboxes">
      ${options.map(normalizeOption).map(
        ([
          value,
          text,
        ]) => html`<${Checkbox} key=${value} label=${text} checked=${values.includes(value)}
          onChange=${(checked) => toggle(value, checked)} />`,
      )}
    </div>
  </fieldset>`;
}

/** @param {{title: string, onClose: () => void, wide?: boolean, children: Children}} props */
export function Dialog({ title, onClose, wide, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return html`<dialog ref=${dialog} class=${wide ? "wide" : ""} aria-label=${title} onClose=${onClose}>
    <h2>${title}</h2>
    ${children}
    <button type="button" class="quiet close" aria-label="Close the dialog" onClick=${onClose}>×</button>
  </dialog>`;
}

/** A button that opens a list of actions. @param {{label: string, items: [string, () => void][]}} props */
export function Menu({ label, items, ...attributes }) {
  const id = useId();
  return html`<button type="button" class="menu-button" popovertarget=${id} ...${attributes}>${label}</button>
    <div id=${id} class="menu" popover="auto">
      ${items.map(
        ([text, action]) =>
          html`<button type="button" popovertarget=${id} popovertargetaction="hide" onClick=${action}>${text}</button>`,
      )}
    </div>`;
}

/**
 * A button that opens the file chooser.
 * @param {{label: string, class?: string, onChange: (files: File[]) => void}} props
 */
export function FileButton({ label, onChange, class: className, ...attributes }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  function handleChange(event) {
    const files = [...event.target.files];
    event.target.value = "";
    if (files.length) onChange(files);
  }
  return html`<button type="button" class=${className} onClick=${() => input.current?.click()}>${label}</button>
    <input ref=${input} type="file" hidden aria-label=${label} onChange=${handleChange} ...${attributes} />`;
}
