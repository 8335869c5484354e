// Whether each file is on the disk as it is on the screen, and whether it counts as source.
import { Download, Pencil, Play, RefreshCw, Save } from "lucide-preact";
import type { JSX } from "preact";
import { ActionButton, IconButton } from "../controls/buttons.js";
import { isCompiledFrom } from "../formats/compiled.js";
import { diskFileOf } from "../formats/disk.js";
import { bytesOf, fileAt, isSourcePath, nameOf, unusedName } from "../formats/files.js";
import { ACTIONS } from "../state/actions.js";
import { analysis } from "../state/analysis.js";
import { configure, paths, project, record, renameFile, shownFile } from "../state/project.js";
import { isCutOff, outdated, reopen } from "../state/reading.js";
import { unsaved, whyUnsavable } from "../state/saving.js";
import { download } from "../state/transfer.js";

export function UnsavedMark({ path }: { path: string }): JSX.Element | null {
  return unsaved.value.has(path) ? (
    <span class="unsaved" role="img" aria-label="not saved" title="Not saved to disk" />
  ) : null;
}

export function SaveButton(): JSX.Element | null {
  if (!record.value.disk) return null;
  return (
    <span class={unsaved.value.size > 0 ? "save wanted" : "save"}>
      <ActionButton icon={Save} caption="Save" action={ACTIONS.save} />
    </span>
  );
}

const FOUND = {
  changed: "has also been changed on disk. Save asks which version to keep.",
  gone: "was moved or deleted. This is the last text that was seen, with any edits of yours.",
};

/** For a file of which a plain Save is not the whole story. */
export function DiskStrip(): JSX.Element | null {
  const file = shownFile.value;
  if (!unsaved.value.has(file.path)) return null;
  const [found, refusal] = [diskFileOf(record.value, file.path)?.found, whyUnsavable(file.path)];
  if (!found && !refusal) return null;
  const text = refusal && found !== "gone" ? `is kept only in this browser as it is here: ${refusal}.` : FOUND[found!];
  return (
    <div class="strip" role="status">
      {nameOf(file.path)} {text}
      <IconButton
        icon={Download}
        caption="Download"
        label="Download this file"
        onClick={() => download(file.path, bytesOf(file))}
      />
    </div>
  );
}

/** For text that may not be what the disk has now. */
export function OutdatedStrip(): JSX.Element | null {
  const changed = outdated.value;
  if (changed.length > 0)
    return (
      <div class="strip" role="status">
        {changed.map(nameOf).join(", ")} {changed.length > 1 ? "have" : "has"} changed on disk.
        <IconButton icon={RefreshCw} caption="Read again" onClick={() => void reopen(record.peek())} />
      </div>
    );
  if (!isCutOff.value || unsaved.value.has(shownFile.value.path)) return null;
  return (
    <div class="strip" role="status">
      This is the browser’s copy, and the disk may have a newer one. To read that, name it to mips-run web.
    </div>
  );
}

export function CompiledStrip(): JSX.Element | null {
  const { path } = shownFile.value;
  if (!isCompiledFrom(project.value, path)) return null;
  const isCompiledOnLoad = record.value.disk && project.value.name.endsWith(".c");
  return (
    <div class="strip">
      This file is read-only here, because the page has no compiler.{" "}
      {isCompiledOnLoad
        ? "Edit it in your own editor, and reload this page to compile it again."
        : "To change the program, edit it in your own editor, compile it, and open it again."}
    </div>
  );
}

/** For a file that is not assembled. */
export function OutsiderStrip(): JSX.Element | null {
  const [file, found] = [shownFile.value, analysis.value];
  const { path } = file;
  if (!found || !fileAt(found.of.files, path) || found.members.includes(path)) return null;
  if (isSourcePath(path))
    return (
      <div class="strip">
        This file is not part of the program that runs.
        <IconButton icon={Play} caption="Make it the program" onClick={() => configure({ entries: [path] })} />
      </div>
    );
  // A name such as `helper` is right for data, so it is allowed, but it is more often a slip.
  if (!("text" in file) || /\.\w+$/.test(path)) return null;
  const name = unusedName(`${path}.asm`, paths.value);
  return (
    <div class="strip">
      This file is not assembled, because its name does not end in .asm. The program can open it as data.
      <IconButton icon={Pencil} caption={`Rename to ${nameOf(name)}`} onClick={() => renameFile(path, name)} />
    </div>
  );
}
