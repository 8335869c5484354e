// An oxlint plugin that keeps imports going one way. docs/architecture.md says what each folder is for.
import path from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * For a folder, what it holds, in rows. A part may import only from the rows above its own: not from below, and not from
 * beside it. Each part must be listed, so a new folder begins with a decision about where it stands.
 */
export const ROWS = {
  src: [
    ["isa", "program"],
    ["assembler", "elf", "machine", "flow"],
    ["translator", "syscalls"],
    ["runner"],
    ["checks", "models"],
    ["language"],
    ["report"],
    ["debugger", "grader"],
    ["console", "api"],
    ["editors"],
    ["cli", "web", "index"],
  ],
  "src/editors": [["protocol"], ["lsp", "dap", "vscode"]],
  "src/cli": [
    ["status", "version", "words"],
    ["files"],
    ["terminal"],
    ["writing"],
    ["options"],
    ["run", "debug", "asm", "lint", "test", "grade", "analyze", "explain", "web", "examples", "mars", "lsp", "dap"],
    ["obey", "start"],
    ["main", "plain", "servers", "launcher"],
  ],
};

/** The folder or module directly inside `folder` that holds `file`, if it is in there at all. */
const partOf = (folder, file) =>
  file.startsWith(`${folder}/`) ? file.slice(folder.length + 1).split(/[/.]/)[0] : undefined;
const rowOf = (rows, part) => rows.findIndex((row) => row.includes(part));

function unlistedPartOf(file) {
  for (const [folder, rows] of Object.entries(ROWS)) {
    const part = partOf(folder, file);
    if (part !== undefined && rowOf(rows, part) < 0) return `${folder}/${part}`;
  }
  return undefined;
}

function objectionTo(file, imported) {
  if (imported.startsWith("node:"))
    return ["cli", "editors"].includes(partOf("src", file)) ? undefined : "Only src/cli and src/editors may use Node.";
  if (!imported.startsWith(".")) return undefined;
  const target = path.posix.join(path.posix.dirname(file), imported);
  for (const [folder, rows] of Object.entries(ROWS)) {
    const [from, to] = [partOf(folder, file), partOf(folder, target)];
    if (from !== undefined && to !== undefined && from !== to && rowOf(rows, to) >= rowOf(rows, from))
      return `${folder}/${from} may not import ${folder}/${to}, which is not in a row above it.`;
  }
  return undefined;
}

const rows = {
  create(context) {
    const file = path.relative(ROOT, context.filename).replaceAll(path.sep, "/");
    const check = ({ source }) => {
      const message = typeof source?.value === "string" && objectionTo(file, source.value);
      if (message) context.report({ node: source, message });
    };
    return {
      Program(node) {
        const part = file.endsWith(".d.ts") ? undefined : unlistedPartOf(file);
        if (part) context.report({ node, message: `${part} is in no row. Add it to scripts/lint-imports.mjs.` });
      },
      ImportDeclaration: check,
      ImportExpression: check,
      TSImportType: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

export default { meta: { name: "imports" }, rules: { rows } };
