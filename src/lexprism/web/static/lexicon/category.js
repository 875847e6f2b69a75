// One category's definition and terms, with suggestions and its highest-scoring texts.

import { useState } from "preact/hooks";
import { request } from "../api.js";
import { Card, Form, ignoreDoubleClick, TextField } from "../components/controls.js";
import { Excerpts } from "../components/results.js";
import { Status } from "../components/status.js";
import { useDistribution } from "../corpus/categories.js";
import { useScores } from "../corpus/scores.js";
import { formatCount, parseTerms } from "../format.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";
import { useAppState, useViewState } from "../state.js";
import { CategoryAudit } from "./audit.js";
import { DefinitionDialog } from "./dialogs.js";
import { TermChips } from "./terms.js";

/** @typedef {{category: Api.CategoryResponse, editor: import("./editing.js").Editor}} CategoryProps */

const MAX_LISTED_TERMS = 300;

/**
 * @param {{name: string, lexicon: Api.LexiconResponse, editor: import("./editing.js").Editor,
 *   isReadOnly: boolean}} props
 */
export function CategoryEditor({ name, lexicon, editor, isReadOnly }) {
  const { scope } = useAppState();
  const [isRevising, setRevising] = useState(false);
  /** @type {ReturnType<typeof useRequest<Api.CategoryResponse>>} */
  const result = useRequest(
    [lexicon.revision, name],
    () =>
      request("GET", "lexicon/category", { query: { ...scope, lexicon: lexicon.revision, name } }),
    { group: name },
  );
  const category = result.data;
  if (!category) return html`<${Card} class="pending"><${Status} of=${result} /><//>`;
  const remove = () => editor.edit("remove-category", { category: name, check: true });
  const details = [
    category.label,
    category.parent && `part of ${category.parent}`,
    formatCount(category.terms.length, "term"),
  ];
  return html`<div class="stack">
    <${Card} aria-label="Category" title=${html`${name} <small>${details.filter(Boolean).join(" · ")}</small>`}
      actions=${
        !isReadOnly &&
        html`<button type="button" class="quiet" onClick=${() => setRevising(true)}>Edit definition</button>
          <button type="button" class="quiet" onClick=${ignoreDoubleClick(remove)}>Remove</button>`
      }>
      <${Definition} category=${category} />
      <fieldset class="stack" disabled=${isReadOnly}><${Terms} category=${category} editor=${editor} /></fieldset>
    <//>
    ${
      !isReadOnly &&
      html`<div class="columns">
        <${Suggestions} category=${category} editor=${editor} />
        <${CategoryAudit} category=${category} editor=${editor} />
      </div>`
    }
    <${HighestTexts} name=${name} />
    ${isRevising && html`<${DefinitionDialog} category=${category} editor=${editor} onClose=${() => setRevising(false)} />`}
  </div>`;
}

/** @param {{category: Api.CategoryResponse}} props */
function Definition({ category: { description, sentences, counterexamples, opposite, scored } }) {
  const renderList = (items, noun) =>
    items.length > 0 &&
    html`<details><summary>${formatCount(items.length, noun)}</summary><ul>${items.map((item) => html`<li dir="auto">${item}</li>`)}</ul></details>`;
  return html`${description && html`<p>${description}</p>`}
    ${!scored && html`<p class="message" role="note">The selected method does not score this category.</p>`}
    ${renderList(sentences, "example sentence")}${renderList(counterexamples, "counterexample")}
    ${opposite && html`<p class="muted">Opposite pole: ${[opposite.name, ...opposite.terms.slice(0, 20)].join(", ")}</p>`}`;
}

/** @param {Api.Condition} condition */
function formatCondition({ after, before, unless }) {
  const parts = [
    after.length && `after ${after.join(" or ")}`,
    before.length && `before ${before.join(" or ")}`,
  ];
  return `${unless ? "except" : "only"} ${parts.filter(Boolean).join(", or ")}`;
}

/** @param {CategoryProps} props */
function Terms({ category, editor }) {
  const [text, setText] = useViewState("newTerms", "");
  const [weight, setWeight] = useState("");
  const [search, setSearch] = useState("");
  const matches = category.terms.filter(([term]) => term.includes(search.trim().toLowerCase()));
  function addTerms() {
    const body = {
      category: category.name,
      terms: parseTerms(text),
      weight: weight === "" ? null : Number(weight),
      check: true,
    };
    if (body.terms.length) editor.edit("add-terms", body, { viewChanges: { newTerms: undefined } });
  }
  function handleKey(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    addTerms();
  }
  const describe = (term, termWeight) =>
    [
      termWeight !== 1 && `× ${termWeight}`,
      ...(Object.hasOwn(category.conditions, term) ? (category.conditions[term] ?? []) : []).map(
        formatCondition,
      ),
    ]
      .filter(Boolean)
      .join(", ");
  return html`<${Form} class="row end" onSubmit=${addTerms}>
      <${TextField} label="Add terms" rows="1" class="growing" placeholder="kind, gentle, worr*" value=${text} onChange=${setText} onKeyDown=${handleKey} />
      ${text && html`<${TextField} label="Weight" class="short" type="number" step="any" placeholder="1" value=${weight} onChange=${setWeight} />`}
      <button>Add</button>
    <//>
    ${
      category.terms.length > 40 &&
      html`<input type="search" aria-label="Find a term" placeholder="Find a term" value=${search} onInput=${(event) => setSearch(event.target.value)} />`
    }
    <${TermChips} label="Terms" category=${category.name} editor=${editor}
      items=${matches.slice(0, MAX_LISTED_TERMS).map(([term, termWeight]) => [term, describe(term, termWeight)])} />
    ${matches.length > MAX_LISTED_TERMS && html`<small>Search to find the other ${formatCount(matches.length - MAX_LISTED_TERMS, "term")}.</small>`}`;
}

/** @param {CategoryProps} props */
function Suggestions({ category, editor }) {
  const { scope, server } = useAppState();
  const [submitted, setSubmitted] = useState(
    /** @type {{corpus: boolean, revision: string} | null} */ (null),
  );
  /** @type {ReturnType<typeof useRequest<Api.SuggestResponse>>} */
  const result = useRequest(submitted && [submitted, scope.model], (operation) =>
    operation.runJob("lexicon/suggest", scope, {
      category: category.name,
      corpus: submitted?.corpus,
    }),
  );
  const existing = new Set(category.terms.map(([term]) => term));
  const suggestions = result.data?.suggestions.filter(({ term }) => !existing.has(term));
  const renderButton = (label, corpus) =>
    html`<button type="button" onClick=${() => setSubmitted({ corpus, revision: category.revision })}>${label}</button>`;
  return html`<${Card} title="Suggestions">
    ${!suggestions && html`<p class="muted">Find words that are close in meaning to this category.</p>`}
    <div class="row">${renderButton("From English", false)}${server.scores && renderButton("From your texts", true)}</div>
    <${Status} of=${result} label="Finding suggestions" />
    ${suggestions && html`<${TermChips} label="Suggested terms" adds category=${category.name} editor=${editor} items=${suggestions.map(({ term }) => [term, ""])} />`}
    ${suggestions?.length === 0 && html`<p class="muted">There is nothing more to suggest.</p>`}
  <//>`;
}

/** @param {{name: string}} props */
function HighestTexts({ name }) {
  const { file } = useAppState().server;
  const scores = useScores();
  const { data } = useDistribution(file?.has_stored_scores ? null : scores.data, name);
  if (scores.isLoading)
    return html`<${Card} title="Highest texts"><${Status} of=${scores} label="Scoring" /><//>`;
  return (
    data &&
    html`<${Card} title="Highest texts" aria-label="Highest texts">
    <${Excerpts} excerpts=${data.highest} category=${name} emptyText="No text has a match." />
  <//>`
  );
}
