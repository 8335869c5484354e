// Gives a label, constant, macro or parameter another name, or says why not. It never changes what a program does.
import { reservedFormsNamed } from "../assembler/forms/table.js";
import { partsOf } from "../assembler/files/paths.js";
import { tokensIn } from "../assembler/syntax/lexer.js";
import { Complaint } from "../program/complaint.js";
import { quote } from "../program/diagnostic.js";
import type { Definition } from "./names.js";
import type { Problem } from "./problems.js";
import { EditedProject, type Uses } from "./project.js";
import type { Cursor, Replacement, SourceRange } from "./ranges.js";
import type { Workspace } from "./workspace.js";

const LONGEST_NAME = 200;

/** The name at the cursor. It throws a `Complaint` if that cannot be renamed. */
export function renamable(project: EditedProject, cursor: Cursor): { range: SourceRange; definition: Definition } {
  const hover = project.workspaceOf(cursor.path).hover(cursor);
  if (hover?.kind !== "name")
    throw new Complaint("only a label, constant, macro or parameter that the program defines can be renamed");
  if (!hover.definition.range) throw new Complaint(`${quote(hover.word)} is defined by the settings, not in a file`);
  return hover;
}

/** It throws a `Complaint` for a name that is not one, is taken, or would change a program. */
export function rename(project: EditedProject, cursor: Cursor, typed: string): Replacement[] {
  const { definition } = renamable(project, cursor);
  const name = definition.kind === "parameter" ? typed.trim().replace(/^(?![%$])/, "%") : typed.trim();
  if (name === definition.name) return [];
  requireName(name, definition);
  const uses = project.usesAt(cursor);
  if (uses.ranges.length === 0)
    throw new Complaint(
      `${quote(definition.name)} is declared \`.globl\` in several files`,
      "Rename it in the file that defines the one you mean.",
    );
  requireFree(project, name, uses);
  const edits = uses.ranges.map((range) => ({ range, text: name }));
  const after = edited(project, edits);
  for (const root of uses.roots) requireSame(project.rootedAt(root), after.rootedAt(root), name);
  return edits;
}

function requireName(name: string, { kind }: Definition): void {
  if (name.length > LONGEST_NAME) throw new Complaint(`that name is too long: the limit is ${LONGEST_NAME} characters`);
  const [first] = tokensIn(name);
  const lexed = first?.text === name ? first.kind : undefined;
  if (lexed === "register") throw new Complaint(`${quote(name)} is a register`, "Choose another name.");
  if (lexed !== (kind === "parameter" ? "parameter" : "name") || name.startsWith(".")) {
    const hint = "A name is letters, digits and underscores, and does not start with a digit.";
    throw new Complaint(`${quote(name)} cannot be the name of a ${kind}`, hint);
  }
  if (reservedFormsNamed(name)) throw new Complaint(`${quote(name)} is an instruction`, "Choose another name.");
}

function requireFree(project: EditedProject, name: string, { ranges, roots }: Uses): void {
  for (const workspace of roots.map((root) => project.widenedAt(root))) {
    const { members } = workspace;
    for (const range of ranges.filter(({ path }) => members.includes(path))) {
      const taken = workspace.meaningOf(name, range);
      if (!taken) continue;
      const place = taken.range ? `, at ${partsOf(taken.range.path).at(-1)}:${taken.range.line}` : "";
      throw new Complaint(`there is already a ${taken.kind} named ${quote(name)}${place}`, "Choose another name.");
    }
  }
}

/** The assembler has the last word, since a name such as `main` means something of itself. */
function requireSame(before: Workspace, after: Workspace, name: string): void {
  const errorsOf = ({ problems }: Workspace): Problem[] => problems.filter(({ severity }) => severity === "error");
  const lineOf = ({ range }: Problem): string => `${range?.line} ${range?.path}`;
  const broken = new Set(errorsOf(before).map(lineOf));
  const added = errorsOf(after).find((error) => !broken.has(lineOf(error)));
  if (added) throw new Complaint(`renaming it to ${quote(name)} would cause an error: ${added.message}`);
  // A line that the new name mends brings its code with it.
  const mendsNothing = errorsOf(after).length === errorsOf(before).length;
  if (mendsNothing && before.image !== after.image)
    throw new Complaint(`renaming it to ${quote(name)} would change what the program does, or where it starts`);
}

function edited(project: EditedProject, edits: readonly Replacement[]): EditedProject {
  const [loader, texts] = [project.loader(), new Map<string, string>()];
  // From the end, so that each leaves the places of the rest as they were.
  const backwards = edits.toSorted((a, b) => b.range.line - a.range.line || b.range.column - a.range.column);
  for (const { range, text } of backwards) {
    const file = loader.read(range.path)!;
    const whole = texts.get(range.path) ?? file.text;
    texts.set(range.path, whole.slice(0, file.offsetOf(range)) + text + whole.slice(file.offsetOf(range.end)));
  }
  const { files, settings } = project;
  const read = (path: string): string | Uint8Array | undefined => texts.get(path) ?? files.read(path);
  return new EditedProject({ read, list: (folder) => files.list?.(folder) ?? [] }, () => [], settings);
}
