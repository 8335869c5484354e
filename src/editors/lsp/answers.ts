// What `language/` says, in the protocol's shapes.
import * as lsp from "vscode-languageserver";
import type { Completion } from "../../language/completion.js";
import { format } from "../../language/format.js";
import type { Definition } from "../../language/names.js";
import type { Problem } from "../../language/problems.js";
import type { EditedProject } from "../../language/project.js";
import type { Cursor } from "../../language/ranges.js";
import { renamable, rename } from "../../language/rename.js";
import { quote } from "../../program/diagnostic.js";
import type { WholeProgram } from "../protocol.js";
import type { Buffers } from "./buffers.js";
import { markdownOf } from "./hover.js";

const { CompletionItemKind: Item, DiagnosticSeverity: Severity, SymbolKind } = lsp;
const SEVERITIES = { error: Severity.Error, warning: Severity.Warning, note: Severity.Information };
const ITEM_KINDS: Record<Completion["kind"], lsp.CompletionItemKind> = {
  label: Item.Reference,
  constant: Item.Constant,
  macro: Item.Function,
  parameter: Item.TypeParameter,
  instruction: Item.Keyword,
  directive: Item.Keyword,
  register: Item.Variable,
  service: Item.EnumMember,
};
const SYMBOL_KINDS: Record<Definition["kind"], lsp.SymbolKind> = {
  label: SymbolKind.Function,
  constant: SymbolKind.Constant,
  macro: SymbolKind.Method,
  parameter: SymbolKind.TypeParameter,
};
const TOP = lsp.Range.create(0, 0, 0, 0);
const WIDEST_TAB = 16;

const sharesLine = (a: lsp.Range, b: lsp.Range): boolean => a.start.line <= b.end.line && b.start.line <= a.end.line;

export class Answers {
  constructor(
    private readonly buffers: Buffers,
    private readonly project: EditedProject,
  ) {}

  diagnosticOf({ severity, code, message, hint, range, trail }: Problem): lsp.Diagnostic {
    return {
      range: range ? this.buffers.rangeOf(range) : TOP,
      severity: SEVERITIES[severity],
      code,
      source: "mips-run",
      message: hint ? `${message}\n${hint}` : message,
      relatedInformation: trail.flatMap((step) =>
        step.range ? { location: this.buffers.locationOf(step.range), message: step.text } : [],
      ),
    };
  }

  program(path: string): WholeProgram {
    const root = this.project.rootOf(path);
    const range = this.project.rootedAt(root).problems.find(({ severity }) => severity === "error")?.range;
    return { uri: this.buffers.uriOf(root), firstError: range && this.buffers.locationOf(range) };
  }

  fixes(path: string, asked: lsp.Range): lsp.CodeAction[] {
    return this.project.workspaceOf(path).problems.flatMap((problem) => {
      const { fix, range } = problem;
      if (!fix || range?.path !== path || !sharesLine(this.buffers.rangeOf(range), asked)) return [];
      return {
        title: `Change to ${quote(fix.text)}`,
        kind: lsp.CodeActionKind.QuickFix,
        diagnostics: [this.diagnosticOf(problem)],
        isPreferred: true,
        edit: { changes: this.buffers.changesOf([fix]) },
      };
    });
  }

  hover(cursor: Cursor): lsp.Hover | null {
    const hover = this.project.workspaceOf(cursor.path).hover(cursor);
    const value = hover && markdownOf(hover, this.project.settings.isa ?? "mips32");
    return value ? { contents: { kind: "markdown", value }, range: this.buffers.rangeOf(hover.range) } : null;
  }

  completions(cursor: Cursor): lsp.CompletionItem[] {
    const found = this.project.workspaceOf(cursor.path).completions(cursor);
    return (found?.choices ?? []).map(({ label, kind, detail, summary, text = label, rank }) => ({
      label,
      kind: ITEM_KINDS[kind],
      detail,
      documentation: summary,
      sortText: `${500 - rank} ${label}`,
      textEdit: this.buffers.editOf({ range: found!.range, text }),
    }));
  }

  definitions(cursor: Cursor): lsp.Location[] {
    const found = this.project.workspaceOf(cursor.path).definitions(cursor);
    return found.map((range) => this.buffers.locationOf(range));
  }

  references(cursor: Cursor, withDefinitions: boolean): lsp.Location[] {
    const left = new Set(withDefinitions ? [] : this.definitions(cursor).map((place) => JSON.stringify(place)));
    const all = this.project.usesAt(cursor).ranges.map((range) => this.buffers.locationOf(range));
    return all.filter((place) => !left.has(JSON.stringify(place)));
  }

  highlights(cursor: Cursor): lsp.DocumentHighlight[] {
    const uses = this.project.workspaceOf(cursor.path).references(cursor);
    return uses.filter(({ path }) => path === cursor.path).map((range) => ({ range: this.buffers.rangeOf(range) }));
  }

  renamable(cursor: Cursor): lsp.Range {
    return this.buffers.rangeOf(renamable(this.project, cursor).range);
  }

  rename(cursor: Cursor, name: string): lsp.WorkspaceEdit {
    return { changes: this.buffers.changesOf(rename(this.project, cursor, name)) };
  }

  outline(path: string): lsp.DocumentSymbol[] {
    const definitions = this.project.workspaceOf(path).outline(path);
    return definitions.map(({ name, kind, range: written }) => {
      const range = this.buffers.rangeOf(written!);
      return { name, detail: kind, kind: SYMBOL_KINDS[kind], range, selectionRange: range };
    });
  }

  services(path: string, asked: lsp.Range): lsp.InlayHint[] {
    const calls = this.project.workspaceOf(path).services(path);
    return calls.flatMap(({ name, range: written }) => {
      const range = this.buffers.rangeOf(written);
      return sharesLine(range, asked) ? { position: range.end, label: name, paddingLeft: true } : [];
    });
  }

  format(path: string, { insertSpaces, tabSize }: lsp.FormattingOptions, asked?: lsp.Range): lsp.TextEdit[] {
    const usesTabs = !insertSpaces && Number.isInteger(tabSize) && tabSize > 0 && tabSize <= WIDEST_TAB;
    const edits = format(path, this.buffers.documentAt(path)?.getText() ?? "", usesTabs ? tabSize : undefined);
    // A selection of whole lines ends at the start of the next.
    const isAsked = ({ range }: lsp.TextEdit): boolean =>
      !asked ||
      (sharesLine(range, asked) &&
        (asked.end.character > 0 || range.start.line < asked.end.line || range.start.line === asked.start.line));
    return edits.map((edit) => this.buffers.editOf(edit)).filter(isAsked);
  }
}
