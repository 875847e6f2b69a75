// Keyboard navigation within a group of controls, tabs, and the list of categories.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatInteger, splitAtUnderscores } from "../format.js";
import { html } from "../html.js";

const KEY_STEPS = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  Home: -Infinity,
  End: Infinity,
};
const MAX_LISTED_CATEGORIES = 500;

/**
 * One tab stop for all `[data-item]` descendants, among which the arrow keys move the focus.
 * If the focused item is removed, its successor gets the focus.
 * @param {{tag?: string, children: import("../html.js").Children}} props
 */
export function FocusGroup({ tag = "div", children, ...attributes }) {
  const container = useRef(/** @type {HTMLElement | null} */ (null));
  const focused = useRef({ index: -1, element: /** @type {HTMLElement | null} */ (null) });
  const getItems = () =>
    /** @type {HTMLElement[]} */ ([...(container.current?.querySelectorAll("[data-item]") ?? [])]);

  function updateTabStop() {
    const items = getItems();
    const { index, element } = focused.current;
    const selected = items.find(
      (item) => item.ariaPressed === "true" || item.ariaSelected === "true",
    );
    const tabStop = items[Math.min(index, items.length - 1)] ?? selected ?? items[0];
    for (const item of items) item.tabIndex = item === tabStop ? 0 : -1;
    if (element && !element.isConnected && document.activeElement === document.body) {
      tabStop?.focus({ preventScroll: true });
    }
  }

  function handleFocus(event) {
    focused.current = { index: getItems().indexOf(event.target), element: event.target };
    updateTabStop();
  }

  function handleBlur({ target }) {
    setTimeout(() => {
      if (
        focused.current.element === target &&
        target.isConnected &&
        target !== document.activeElement
      ) {
        focused.current.element = null;
      }
    });
  }

  function handleKey(event) {
    const items = getItems();
    const index = items.indexOf(event.target);
    if (index < 0) return;
    if (event.key in KEY_STEPS) {
      items[Math.max(0, Math.min(items.length - 1, index + KEY_STEPS[event.key]))]?.focus();
    } else if (event.target.tagName !== "BUTTON" && ["Enter", " "].includes(event.key)) {
      event.target.click();
    } else return;
    event.preventDefault();
  }

  useLayoutEffect(updateTabStop);
  return html`<${tag} ref=${container} onfocusin=${handleFocus} onfocusout=${handleBlur}
    onKeyDown=${handleKey} ...${attributes}>${children}<//>`;
}

/** @param {{label: string, names: string[], value: string, onChange: (name: string) => void}} props */
export function Tabs({ label, names, value, onChange, ...attributes }) {
  return html`<${FocusGroup} role="tablist" aria-label=${label} ...${attributes}>
    ${names.map(
      (name) => html`<button type="button" role="tab" data-item aria-selected=${name === value}
        onClick=${() => onChange(name)}>${name}</button>`,
    )}
  <//>`;
}

/** A name that wraps after underscores, so that long ones stay distinct. @param {{name: string}} props */
export function CategoryName({ name }) {
  return html`<span class="name">${splitAtUnderscores(name).map((part) => html`${part}<wbr />`)}</span>`;
}

/**
 * @param {{items: [name: string, detail: string][], value: string,
 *   onChange: (name: string) => void}} props
 */
export function CategoryList({ items, value, onChange }) {
  const [search, setSearch] = useState("");
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const matches = items.filter(([name]) =>
    name.toLowerCase().includes(search.trim().toLowerCase()),
  );
  useLayoutEffect(() => {
    const selected = /** @type {HTMLElement | null} */ (
      list.current?.querySelector("[aria-pressed=true]")
    );
    if (list.current && selected)
      list.current.scrollTop = selected.offsetTop - list.current.clientHeight / 2;
  }, []);
  return html`${
    items.length > 12 &&
    html`<input type="search" aria-label="Find a category" placeholder="Find a category" value=${search}
      onInput=${(event) => setSearch(event.target.value)} />`
  }
    <div class="category-list" ref=${list}>
      <${FocusGroup} role="group" aria-label="Categories">
        ${matches.slice(0, MAX_LISTED_CATEGORIES).map(
          ([
            name,
            detail,
          ]) => html`<button type="button" key=${name} data-item aria-pressed=${name === value}
            onClick=${() => onChange(name)}><${CategoryName} name=${name} /> <small>${detail}</small></button>`,
        )}
      <//>
      ${matches.length === 0 && html`<p class="muted">No category matches.</p>`}
      ${
        matches.length > MAX_LISTED_CATEGORIES &&
        html`<p class="muted">Search to find the other ${formatInteger(matches.length - MAX_LISTED_CATEGORIES)}.</p>`
      }
    </div>`;
}
