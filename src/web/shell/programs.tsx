// The menu of programs: the bundled ones, and the person's own.
import { Check, ChevronDown, Download, FilePlus, FolderOpen, Pencil, Trash2, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { Group, MenuItem, Menu } from "../controls/menu.js";
import { unsavedFiles } from "../formats/disk.js";
import { nameOf } from "../formats/files.js";
import type { Saved } from "../formats/store.js";
import { EXAMPLES, isExample } from "../state/examples.js";
import { deleteProject, openExample, openFiles, openNew } from "../state/opening.js";
import { configure, project, record, save, store } from "../state/project.js";
import { reopen } from "../state/reading.js";
import { unsaved } from "../state/saving.js";
import { siteProgram } from "../state/starting.js";
import { download, downloadProject, pickFiles } from "../state/transfer.js";
import { question } from "../state/view.js";

const WHEN = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });

function askName(): void {
  const field = { label: "Name", value: project.peek().name };
  question.value = { title: "Rename the program", field, button: "Rename", answer: (name) => configure({ name }) };
}

function askDelete(): void {
  const { name } = project.peek();
  const text = record.peek().disk
    ? `“${name}” will be gone from this browser, with any changes that are not saved. The files on disk stay.`
    : `“${name}” and its files will be gone from this browser for good.`;
  question.value = { title: "Delete this program?", text, button: "Delete", isDangerous: true, answer: deleteProject };
}

function detailOf(saved: Saved): string {
  const where =
    saved.disk && (unsavedFiles(saved).length > 0 ? "not saved to disk" : `in ${nameOf(saved.disk.folder)}`);
  return [where, WHEN.format(saved.savedAt)].filter(Boolean).join(", ");
}

function items(): JSX.Element {
  const { id, origin } = record.peek();
  const own = store.list().filter((each) => !isExample(each.origin));
  const site = siteProgram.peek();
  const unreadable = store.unreadable();
  return (
    <>
      <Group>
        <MenuItem icon={FilePlus} onClick={openNew}>
          New program
        </MenuItem>
        <MenuItem icon={FolderOpen} onClick={() => pickFiles(openFiles)}>
          Open files…
        </MenuItem>
        <MenuItem icon={Download} onClick={() => downloadProject(project.peek())}>
          Download this program
        </MenuItem>
        {!isExample(origin) && (
          <MenuItem icon={Pencil} onClick={askName}>
            Rename…
          </MenuItem>
        )}
        {!isExample(origin) && (
          <MenuItem icon={Trash2} onClick={askDelete}>
            Delete…
          </MenuItem>
        )}
      </Group>
      <Group title="Examples">
        {site && (
          <MenuItem detail="As this site gives it" onClick={() => site.open()}>
            {site.name}
          </MenuItem>
        )}
        {EXAMPLES.map((example) => (
          <MenuItem
            icon={origin === example.origin ? Check : undefined}
            detail={example.summary}
            onClick={() => openExample(example)}
          >
            {example.project.name}
          </MenuItem>
        ))}
      </Group>
      {own.length + unreadable.length > 0 && (
        <Group title="Saved in this browser">
          {own.map((saved) => (
            <MenuItem
              icon={saved.id === id ? Check : undefined}
              detail={detailOf(saved)}
              onClick={() => saved.id === id || void reopen(saved)}
            >
              {saved.project.name}
            </MenuItem>
          ))}
          {unreadable.length > 0 && (
            <MenuItem icon={TriangleAlert} onClick={() => download("unreadable.txt", unreadable.join("\n"))}>
              Download what this version cannot read
            </MenuItem>
          )}
        </Group>
      )}
    </>
  );
}

export function ProgramsMenu(): JSX.Element {
  return (
    <span class="programs" onClickCapture={() => save()}>
      <Menu label="Programs" items={items}>
        <span class="clipped">{project.value.name}</span>
        {unsaved.value.size > 0 && <span class="unsaved" title="Has changes that are not saved to disk" />}
        <ChevronDown size={15} />
      </Menu>
    </span>
  );
}
