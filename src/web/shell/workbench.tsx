// The whole page.
import { X } from "lucide-preact";
import type { JSX } from "preact";
import { IconButton } from "../controls/buttons.js";
import { Splitter } from "../controls/splitter.js";
import { GoTo } from "../dialogs/go-to.js";
import { Help } from "../dialogs/help.js";
import { ProgramDialog } from "../dialogs/program.js";
import { QuestionDialog } from "../dialogs/question.js";
import { SettingsDialog } from "../dialogs/settings.js";
import { Share } from "../dialogs/share.js";
import { Registers } from "../panels/registers.js";
import { dismiss, notices } from "../state/notices.js";
import { state } from "../state/run.js";
import { question, sheet } from "../state/view.js";
import { Drawer } from "./drawer.js";
import { Drop } from "./drop.js";
import { SourcePane } from "./source.js";
import { StagePane } from "./stage.js";
import { Switcher } from "./switcher.js";
import { TimelineBar } from "./timeline.js";
import { Toolbar } from "./toolbar.js";

const SHEETS = { settings: SettingsDialog, help: Help, share: Share, goTo: GoTo };

function Dialogs(): JSX.Element {
  const Sheet = sheet.value && SHEETS[sheet.value];
  return (
    <>
      {Sheet && <Sheet onClose={() => (sheet.value = undefined)} />}
      {question.value && <QuestionDialog asked={question.value} />}
    </>
  );
}

function Asking(): JSX.Element | null {
  const now = state.value;
  return now?.dialog ? <ProgramDialog key={`${now.run} ${now.step}`} dialog={now.dialog} /> : null;
}

function Notices(): JSX.Element {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.map(({ text, isWarning }) => (
        <div key={text} class={isWarning ? "warning" : ""} role={isWarning ? "alert" : undefined}>
          {text}
          {isWarning && <IconButton icon={X} label="Dismiss" onClick={() => dismiss(text)} />}
        </div>
      ))}
    </div>
  );
}

export function Workbench(): JSX.Element {
  return (
    <>
      <Toolbar />
      <main>
        <div class="left">
          <SourcePane />
          <Splitter label="Height of the editor" share="editorHeight" />
          <Drawer />
        </div>
        <Splitter label="Width of the editor" share="editorWidth" />
        <div class="right">
          <StagePane />
          <Registers />
        </div>
      </main>
      <TimelineBar />
      <Switcher />
      <Asking />
      <Dialogs />
      <Notices />
      <Drop />
    </>
  );
}
