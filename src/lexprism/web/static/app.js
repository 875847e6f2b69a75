// The page: its header, the selection bar and the active tab.

import { useLayoutEffect, useState } from "preact/hooks";
import { Tabs } from "./components/navigation.js";
import { Notes } from "./components/status.js";
import { ScoresProvider } from "./corpus/scores.js";
import { CorpusTab } from "./corpus/tab.js";
import { FindingsTab } from "./findings/tab.js";
import { html } from "./html.js";
import { LabelTab } from "./label/tab.js";
import { LexiconTab } from "./lexicon/tab.js";
import { useEventListener } from "./requests.js";
import { SelectionBar } from "./selection.js";
import { useAppState, useViewState } from "./state.js";
import { TryTab } from "./try/tab.js";
import { WorkspacesDialog } from "./workspaces.js";

const TABS = {
  Try: TryTab,
  Corpus: CorpusTab,
  Lexicon: LexiconTab,
  Label: LabelTab,
  Findings: FindingsTab,
};
const darkQuery = matchMedia("(prefers-color-scheme: dark)");

function ThemeButton() {
  const [isSystemDark, setSystemDark] = useState(darkQuery.matches);
  const [theme, setTheme] = useViewState("theme", isSystemDark ? "dark" : "light");
  useEventListener(darkQuery, "change", (event) => setSystemDark(event.matches));
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const otherTheme = theme === "dark" ? "light" : "dark";
  return html`<button type="button" class="quiet" aria-label="Use the ${otherTheme} theme"
    title="Use the ${otherTheme} theme" onClick=${() => setTheme(otherTheme)}><span class="theme-icon" /></button>`;
}

export function App() {
  const { server, scope } = useAppState();
  const [initialTab] = useState(server.file ? "Corpus" : "Try");
  const [tab, setTab] = useViewState("tab", initialTab);
  const [showsWorkspaces, setShowsWorkspaces] = useState(false);
  // A file that is dropped outside the drop zone must not replace the page.
  useEventListener(window, "dragover", (event) => event.preventDefault());
  useEventListener(
    window,
    "drop",
    (event) => event.dataTransfer.files.length && event.preventDefault(),
  );
  return html`<header class="top">
      <h1><img src="icon.svg" alt="" />lexprism</h1>
      <${Tabs} label="Steps" names=${Object.keys(TABS)} value=${tab} onChange=${setTab} />
      <button type="button" class="quiet" onClick=${() => setShowsWorkspaces(true)}>Workspaces</button>
      <${ThemeButton} />
    </header>
    <main>
      <${SelectionBar} />
      <${Notes} notes=${server.notes} />
      <${ScoresProvider}>
        <div class="stack" role="tabpanel" aria-label=${tab}><${TABS[tab] ?? TryTab} key=${scope.corpus} /></div>
      <//>
    </main>
    ${showsWorkspaces && html`<${WorkspacesDialog} onClose=${() => setShowsWorkspaces(false)} />`}`;
}
