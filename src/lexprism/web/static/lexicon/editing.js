// Sending lexicon edits in order, and confirming those that have side effects.

import { useRef, useState } from "preact/hooks";
import { request } from "../api.js";
import { Dialog } from "../components/controls.js";
import { html } from "../html.js";
import { useAction } from "../requests.js";
import { useAppState } from "../state.js";

/**
 * @typedef {{query?: import("../api.js").Query, viewChanges?: import("../state.js").View}} EditOptions
 * @typedef {ReturnType<typeof useEditor>} Editor
 */

const MESSAGE_PREFIXES = { undo: "Undone", redo: "Redone" };

export function useEditor() {
  const { getLatestScope, select, view } = useAppState();
  const action = useAction();
  const queue = useRef(Promise.resolve());
  const [message, setMessage] = useState("");
  const [confirmation, setConfirmation] = useState(
    /** @type {{response: Api.EditResponse, confirm: (changes?: object) => void} | null} */ (null),
  );

  /**
   * Apply an edit after the pending ones. Resolves to whether it was applied.
   * @param {string} route @param {object} body @param {EditOptions} options
   */
  async function edit(route, body = {}, options = {}) {
    let isApplied = false;
    const send = async (operation) => {
      const query = { ...getLatestScope(), ...options.query };
      /** @type {Api.EditResponse} */
      const response = await request("POST", `lexicon/${route}`, { query, body }).catch(
        async (error) => {
          await select(); // another window may have changed the lexicon
          throw error;
        },
      );
      if (response.side_effects.length > 0) {
        const confirm = (changes) => edit(route, { ...body, check: false, ...changes }, options);
        return setConfirmation({ response, confirm });
      }
      await select(
        { lexicon: [response.name, ...view.selection.lexicon.slice(1)] },
        options.viewChanges,
      );
      setMessage(response.change && `${MESSAGE_PREFIXES[route] ?? "Saved"}: ${response.change}.`);
      operation.notices.push(...response.notices);
      isApplied = true;
    };
    setConfirmation(null);
    queue.current = queue.current.then(() => action.run(send));
    await queue.current;
    return isApplied;
  }

  return { action, edit, message, confirmation, dismissConfirmation: () => setConfirmation(null) };
}

/** @param {{editor: Editor}} props */
export function ConfirmationDialog({ editor: { confirmation, dismissConfirmation } }) {
  if (!confirmation) return null;
  const { response, confirm } = confirmation;
  const canKeep = response.can_keep_shadowed;
  return html`<${Dialog} title="This edit has a side effect" onClose=${dismissConfirmation}>
    ${response.side_effects.map((effect) => html`<p>${effect}</p>`)}
    <footer>
      <button type="button" class="quiet" onClick=${dismissConfirmation}>Cancel</button>
      <button type="button" class=${canKeep ? "" : "primary"} onClick=${() => confirm()}>${canKeep ? "Count it only here" : "Continue"}</button>
      ${canKeep && html`<button type="button" class="primary" onClick=${() => confirm({ keep_shadowed: true })}>Keep it there too</button>`}
    </footer>
  <//>`;
}
