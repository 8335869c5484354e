// The editor's questions, passed on to `language/`.
import { codeByLine, type CodeByLine } from "../../language/code.js";
import type { Completions } from "../../language/completion.js";
import type { Hover } from "../../language/hover.js";
import type { Definition } from "../../language/names.js";
import { problemOf, type Problem } from "../../language/problems.js";
import type { Cursor, SourceRange } from "../../language/ranges.js";
import { Workspace } from "../../language/workspace.js";
import type { Explanation } from "../../models/explain/explain.js";
import { explainHover } from "../../report/hover.js";
import { executableOf } from "../formats/compiled.js";
import { isSourcePath } from "../formats/files.js";
import { assembleBuild, assemblerOptionsOf, itemsOf, type Build } from "./sources.js";

/** What the editor is told after each edit. */
export interface SourceAnalysis extends Pick<Workspace, "assembles" | "members" | "layout"> {
  readonly problems: readonly Problem[];
  readonly definitions: readonly Definition[];
  readonly code: CodeByLine;
}

/** Each question comes with the text that it is about, so no answer is out of date. */
export class Language {
  private latest: { key: string; workspace: Workspace } | undefined;

  analyse(build: Build): SourceAnalysis {
    if (executableOf(build)) return analyseExecutable(build);
    const workspace = this.workspaceOf(build);
    const { assembles, members, code, layout } = workspace;
    const problems = workspace.underlined(build.settings.skippedChecks);
    const definitions = members.flatMap((path) => workspace.outline(path));
    return { problems, assembles, members, code, layout, definitions };
  }

  /** What the files that are no part of the program define. */
  otherDefinitions(build: Build): Definition[] {
    const workspace = this.workspaceOf(build);
    const { members } = workspace;
    const others = build.files.filter(({ path }) => isSourcePath(path) && !members.includes(path));
    return others.flatMap(({ path }) => workspace.outline(path));
  }

  definitions(build: Build, cursor: Cursor): SourceRange[] {
    return this.workspaceOf(build).definitions(cursor);
  }

  hover(build: Build, cursor: Cursor): { hover?: Hover | undefined; explanation?: Explanation | undefined } {
    const hover = this.workspaceOf(build).hover(cursor);
    return { hover, explanation: hover && explainHover(hover, build.settings.isa) };
  }

  completions(build: Build, cursor: Cursor): Completions | undefined {
    return this.workspaceOf(build).completions(cursor);
  }

  private workspaceOf(build: Build): Workspace {
    const key = JSON.stringify(build);
    if (this.latest?.key !== key)
      this.latest = { key, workspace: new Workspace(itemsOf(build), assemblerOptionsOf(build)) };
    return this.latest.workspace;
  }
}

function analyseExecutable(build: Build): SourceAnalysis {
  const { program, diagnostics } = assembleBuild(build);
  const code: CodeByLine = program ? codeByLine(program) : new Map();
  const members = [...build.entries, ...code.keys()];
  return {
    problems: diagnostics.map(problemOf),
    assembles: program !== undefined,
    members,
    code,
    layout: program?.layout,
    definitions: [],
  };
}
