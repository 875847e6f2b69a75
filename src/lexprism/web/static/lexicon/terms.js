// Terms as buttons that add them to a category or remove them from it.

import { ignoreDoubleClick } from "../components/controls.js";
import { FocusGroup } from "../components/navigation.js";
import { html } from "../html.js";

/**
 * @param {{label: string, category: string, items: [term: string, detail: string][], adds?: boolean,
 *   editor: import("./editing.js").Editor}} props
 */
export function TermChips({ label, category, items, adds, editor }) {
  const apply = (term) =>
    adds
      ? editor.edit("add-terms", { category, terms: [term], check: true })
      : editor.edit("remove-terms", { category, terms: [term] });
  return html`<${FocusGroup} class="chips" role="group" aria-label=${label}>
    ${items.map(
      ([
        term,
        detail,
      ]) => html`<button type="button" key=${term} data-item class="chip ${adds ? "adds" : "removes"}"
        aria-label="${adds ? "Add" : "Remove"} ${term}" aria-description=${detail} onClick=${ignoreDoubleClick(() => apply(term))}>
        <bdi>${term}</bdi>${detail && html` <small>${detail}</small>`}
      </button>`,
    )}
  <//>`;
}
