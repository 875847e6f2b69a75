// The audit of one category beside its editor, and of all categories in a table.

import { useState } from "preact/hooks";
import { Card, Dialog } from "../components/controls.js";
import { FocusGroup } from "../components/navigation.js";
import { Command, Figures } from "../components/results.js";
import { Notes, Status } from "../components/status.js";
import { formatDecimal, formatInteger, formatPercent } from "../format.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";
import { useAppState } from "../state.js";
import { TermChips } from "./terms.js";

/** @param {import("./category.js").CategoryProps} props */
export function CategoryAudit({ category, editor }) {
  const { scope, server } = useAppState();
  const [submitted, setSubmitted] = useState(
    /** @type {{corpus: boolean, revision: string} | null} */ (null),
  );
  /** @type {ReturnType<typeof useRequest<Api.AuditResponse>>} */
  const result = useRequest(submitted && [submitted, scope.model], (operation) =>
    operation.runJob("lexicon/audit", scope, {
      category: category.name,
      corpus: submitted?.corpus,
      senses: submitted?.corpus,
    }),
  );
  const audit = result.data;
  const renderButton = (label, corpus) =>
    html`<button type="button" onClick=${() => setSubmitted({ corpus, revision: category.revision })}>${label}</button>`;
  return html`<${Card} title="Audit" aria-label="Audit">
    ${!audit && html`<p class="muted">Check how well the terms fit together, and which do not belong.</p>`}
    <div class="row">${renderButton("Audit the terms", false)}${server.scores && renderButton("Audit in your texts", true)}</div>
    <${Status} of=${result} label="Auditing" />
    ${
      audit &&
      html`${audit.revision !== category.revision && html`<p class="message" role="note">This audit is of another version of ${audit.lexicon}.</p>`}
        <${AuditDetails} audit=${audit.categories[0]} category=${category} editor=${editor} />
        <${Notes} notes=${audit.notes} />
        <${Command} command=${audit.command}>${audit.lexicon}<//>`
    }
  <//>`;
}

/** @param {{audit: Api.CategoryAudit} & import("./category.js").CategoryProps} props */
function AuditDetails({ audit: { coherence, usage, strays, overlaps, senses }, category, editor }) {
  const existing = new Set(category.terms.map(([term]) => term));
  const renderChips = (label, items) =>
    html`<${TermChips} label=${label} category=${category.name} editor=${editor} items=${items} />`;
  const renderSection = (title, rows) =>
    rows.length > 0 && html`<h3>${title}</h3><${Figures} rows=${rows} />`;
  const strayItems = strays
    .filter(({ term }) => existing.has(term))
    .map(({ term, closer_to }) => [term, closer_to && `closer to ${closer_to}`]);
  const senseRows = senses
    .filter(({ term }) => existing.has(term))
    .map((flag) => [
      formatPercent(flag.share_at_stake),
      html`${renderChips(`Flagged term ${flag.term}`, [[flag.term, ""]])}${flag.definition}<small><i>${flag.examples[0]?.slice(0, 200)}</i></small>`,
    ]);
  const summaryRows = [
    [formatDecimal(coherence), "coherence: how alike the terms are in meaning"],
    ...(usage
      ? [
          [
            formatPercent(usage.texts_share),
            `of your texts contain a term, with ${formatInteger(usage.terms_used)} in use`,
          ],
        ]
      : []),
  ];
  return html`<${Figures} rows=${summaryRows} />
    <h3>Terms that fit poorly</h3>
    ${strayItems.length ? renderChips("Terms that fit poorly", strayItems) : html`<p class="muted">None.</p>`}
    ${renderSection("Used in another sense, as a share of the count", senseRows)}
    ${renderSection(
      "Terms that drive the count",
      (usage?.drivers ?? []).map(({ term, count, share }) => [
        formatPercent(share),
        `${term} (${formatInteger(count)})`,
      ]),
    )}
    ${renderSection(
      "Overlaps",
      overlaps.map((other) => [
        formatPercent(other.share),
        `of its terms are also in ${other.category}`,
      ]),
    )}`;
}

/** @param {{onClose: () => void}} props */
export function LexiconAuditDialog({ onClose }) {
  const { scope, server, updateView } = useAppState();
  /** @type {ReturnType<typeof useRequest<Api.AuditResponse>>} */
  const result = useRequest([scope], (operation) =>
    operation.runJob("lexicon/audit", scope, { corpus: Boolean(server.scores) }),
  );
  const audit = result.data;
  function openCategory(category) {
    updateView({ category });
    onClose();
  }
  /** @param {Api.CategoryAudit} row */
  const renderRow = ({
    name,
    terms,
    coherence,
    usage,
    strays,
    overlaps,
  }) => html`<tr data-item onClick=${() => openCategory(name)}>
    <td><span>${name}</span></td>
    ${[formatInteger(terms), formatDecimal(coherence), formatPercent(usage?.texts_share)].map((text) => html`<td class="number">${text}</td>`)}
    <td class="wide"><span>${strays
      .slice(0, 6)
      .map(({ term }) => term)
      .join(", ")}</span></td>
    <td><span>${overlaps[0]?.category}</span></td>
  </tr>`;
  return html`<${Dialog} wide title="Audit of ${server.lexicon}" onClose=${onClose}>
    <${Status} of=${result} label="Auditing" />
    ${
      audit &&
      html`<p class="muted">
          The least coherent categories come first.
          ${audit.coverage !== null && ` The lexicon covers ${formatPercent(audit.coverage)} of the words in ${server.file?.name}.`}
        </p>
        <div class="table-frame">
          <table>
            <thead><tr>
              <th>Category</th>${["Terms", "Coherence", "In texts"].map((text) => html`<th class="number">${text}</th>`)}
              <th>Terms that fit poorly</th><th>Overlaps</th>
            </tr></thead>
            <${FocusGroup} tag="tbody">${audit.categories.toSorted((first, second) => (first.coherence ?? 1) - (second.coherence ?? 1)).map(renderRow)}<//>
          </table>
        </div>
        <${Notes} notes=${audit.notes} /><${Command} command=${audit.command} />`
    }
  <//>`;
}
