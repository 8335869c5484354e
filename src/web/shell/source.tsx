// The editor's pane, with its files.
import {
  Binary,
  Check,
  Download,
  FileOutput,
  FilePlus,
  Files,
  Flame,
  FolderOpen,
  Pencil,
  Search,
  Trash2,
  X,
} from "lucide-preact";
import type { JSX } from "preact";
import { normalize } from "../../assembler/files/paths.js";
import { plural } from "../../program/diagnostic.js";
import { ActionButton, IconButton } from "../controls/buttons.js";
import { FillButton } from "../controls/fill.js";
import { Group, MenuItem, Menu } from "../controls/menu.js";
import { Tabs } from "../controls/tabs.js";
import { Editor } from "../editor/editor.js";
import { executableOf } from "../formats/compiled.js";
import { diskFileOf } from "../formats/disk.js";
import { bytesOf, nameOf, unusedName } from "../formats/files.js";
import { ACTIONS } from "../state/actions.js";
import { preferences } from "../state/preferences.js";
import {
  addFiles,
  closeTab,
  deleteFile,
  files,
  paths,
  project,
  record,
  renameFile,
  showFile,
  shownFile,
} from "../state/project.js";
import { problems, state } from "../state/run.js";
import { download, pickFiles } from "../state/transfer.js";
import { goTo, keepsHeat, question } from "../state/view.js";
import { request } from "../state/workers.js";
import { CompiledStrip, DiskStrip, OutdatedStrip, OutsiderStrip, SaveButton, UnsavedMark } from "./file-state.js";

/** The file that is being renamed may keep its `own` name. */
function askName(title: string, button: string, use: (path: string) => void, own?: string): void {
  const complaint = (typed: string): string | undefined => {
    const path = normalize(typed);
    if (path === "" || /^\/|^\.\.(?:\/|$)/.test(path)) return "Give a name such as lab1.asm or lib/print.asm.";
    return path !== own && paths.peek().includes(path) ? "There is a file of that name already." : undefined;
  };
  const field = { label: "File name", value: own ?? unusedName("new.asm", paths.peek()), complaint };
  question.value = { title, button, field, answer: (typed) => use(normalize(typed)) };
}

function askNew(): void {
  askName("New file", "Create", (path) => goTo({ path: addFiles([{ path, text: "" }])[0]!, line: 1 }));
}

function askDelete(path: string): void {
  const onDisk = diskFileOf(record.peek(), path);
  const wording =
    onDisk && onDisk.found !== "gone"
      ? {
          title: "Remove this file from the page?",
          text: `${path} stays on the disk. Any changes to it that are not saved will be lost.`,
          button: "Remove",
        }
      : { title: "Delete this file?", text: `${path} will be gone for good.`, button: "Delete" };
  question.value = { ...wording, isDangerous: true, answer: () => deleteFile(path) };
}

async function downloadWritten(path: string): Promise<void> {
  download(path, (await request("readWritten", path)) ?? "");
}

function fileItems(): JSX.Element {
  const shown = shownFile.value;
  const { path } = shown;
  const written = state.value?.written ?? [];
  return (
    <>
      <Group>
        <MenuItem icon={FilePlus} onClick={askNew}>
          New file…
        </MenuItem>
        <MenuItem icon={FolderOpen} onClick={() => pickFiles(addFiles)}>
          Add files…
        </MenuItem>
      </Group>
      <Group title={nameOf(path)}>
        <MenuItem icon={Download} onClick={() => download(path, bytesOf(shown))}>
          Download
        </MenuItem>
        <MenuItem
          icon={Pencil}
          onClick={() => askName("Rename the file", "Rename", (to) => renameFile(path, to), path)}
        >
          Rename…
        </MenuItem>
        {files.value.length > 1 && (
          <MenuItem icon={Trash2} onClick={() => askDelete(path)}>
            Delete…
          </MenuItem>
        )}
      </Group>
      <Group title="Files">
        {files.value.map((file) => (
          <MenuItem
            icon={file.path === path ? Check : undefined}
            detail={project.value.entries.includes(file.path) ? "assembled" : undefined}
            onClick={() => showFile(file.path)}
          >
            {file.path}
            <UnsavedMark path={file.path} />
          </MenuItem>
        ))}
      </Group>
      {written.length > 0 && (
        <Group title="Download what the program wrote">
          {written.map((file) => (
            <MenuItem
              icon={FileOutput}
              detail={plural(file.size, "byte")}
              onClick={() => void downloadWritten(file.path)}
            >
              {file.path}
            </MenuItem>
          ))}
        </Group>
      )}
    </>
  );
}

function tabFor(path: string): [string, JSX.Element] {
  const hasError = problems.value.some(({ range, severity }) => range?.path === path && severity === "error");
  const face = (
    <>
      <span title={path} class={hasError ? "clipped has-error" : "clipped"}>
        {nameOf(path)}
      </span>
      <UnsavedMark path={path} />
    </>
  );
  return [path, face];
}

export function SourcePane(): JSX.Element {
  const shown = shownFile.value;
  const open = [...new Set([...record.value.tabs, shown.path])].filter((path) => paths.value.includes(path));
  return (
    <section class="pane source" aria-label="Source" data-pane>
      <header>
        <Menu label="Files" items={fileItems}>
          <Files size={16} />
          <span aria-hidden>Files</span>
        </Menu>
        <Tabs label="Open files" controls="source" tabs={open.map(tabFor)} value={shown.path} onChange={showFile} />
        <span class="group end">
          <SaveButton />
          {open.length > 1 && <IconButton icon={X} label="Close this tab" onClick={() => closeTab(shown.path)} />}
          <ActionButton icon={Search} action={ACTIONS.goTo} />
          <ActionButton icon={Flame} action={ACTIONS.heat} isPressed={keepsHeat.value} />
          <ActionButton icon={Binary} action={ACTIONS.machineCode} isPressed={preferences.value.showsMachineCode} />
        </span>
        <FillButton pane="source" />
      </header>
      <div class="contents column" id="source" role="tabpanel" aria-label={shown.path}>
        <DiskStrip />
        <OutdatedStrip />
        <CompiledStrip />
        <OutsiderStrip />
        <Editor />
        {!("text" in shown) && (
          <p class="empty">
            {shown === executableOf(project.value)
              ? "This is an executable, and the Code tab shows its instructions. To see its C too, compile it with -g and keep the C beside it."
              : `This file is ${plural(bytesOf(shown).length, "byte")} of data, which the program can open.`}
          </p>
        )}
      </div>
    </section>
  );
}
