// The pane under the editor.
import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { FillButton } from "../controls/fill.js";
import { Tabs } from "../controls/tabs.js";
import { BreakpointsPanel } from "../panels/breakpoints.js";
import { Console } from "../panels/console.js";
import { ProblemsPanel } from "../panels/problems.js";
import { Prompt } from "../panels/prompt.js";
import { WhyPanel } from "../panels/why.js";
import { listed } from "../state/breakpoints.js";
import { isCompact } from "../state/panes.js";
import { hasUnseenOutput } from "../state/unseen.js";
import { problems, state } from "../state/run.js";
import { drawer, type DrawerTab } from "../state/view.js";

const consoleNews = computed(() => {
  if (state.value?.activity === "waiting") return "The program is waiting for input";
  return hasUnseenOutput.value ? "New output" : undefined;
});

const cannotApply = computed(() => listed.value.some((each) => each.problem ?? each.conditionProblem));

export function Drawer(): JSX.Element {
  const { length } = problems.value;
  const severity =
    ["error", "warning"].find((each) => problems.value.some((problem) => problem.severity === each)) ?? "note";
  const tabs = [
    ["console", <>Console{consoleNews.value && <span class="dot" role="img" title={consoleNews.value} />}</>],
    ["debugger", isCompact.value ? "Debug" : "Debugger"],
    ["problems", <>Problems{length > 0 && <span class={`badge ${severity}`}>{length}</span>}</>],
    [
      "breakpoints",
      <>
        {isCompact.value ? "Breaks" : "Breakpoints"}
        {cannotApply.value && (
          <span class="badge warning" title="One cannot apply">
            !
          </span>
        )}
      </>,
    ],
    ["why", "Why"],
  ] as const;
  return (
    <section class="pane drawer" aria-label="Console and messages" data-pane>
      <header>
        <Tabs<DrawerTab>
          label="Console and messages"
          controls="drawer"
          tabs={tabs}
          value={drawer.value}
          onChange={(name) => (drawer.value = name)}
        />
        <FillButton pane="drawer" />
      </header>
      <div class="contents column" id="drawer" role="tabpanel" aria-label={drawer.value}>
        <Console isShown={drawer.value === "console"} />
        <Prompt isShown={drawer.value === "debugger"} />
        {drawer.value === "problems" && <ProblemsPanel />}
        {drawer.value === "breakpoints" && <BreakpointsPanel />}
        {drawer.value === "why" && <WhyPanel />}
      </div>
    </section>
  );
}
