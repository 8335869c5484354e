// Breakpoints in saved work. Version 1 had only `path` and `line`.
import * as v from "valibot";
import { followEdit } from "../../debugger/follow-edit.js";
import { PLAN_KINDS, WATCHED_ACCESSES, type Plan } from "../../debugger/plan.js";
import { fileAt, textOf } from "./files.js";
import type { FileLine, ProjectFile } from "./project.js";

const counted = (least: number): v.GenericSchema<number> => v.pipe(v.number(), v.safeInteger(), v.minValue(least));

const BREAKPOINT = v.object({
  number: v.optional(counted(1)),
  kind: v.optional(v.picklist(PLAN_KINDS), "breakpoint"),
  typed: v.optional(v.string()),
  pinned: v.optional(v.string()),
  access: v.optional(v.picklist(WATCHED_ACCESSES)),
  path: v.optional(v.string()),
  line: v.optional(counted(1)),
  deleted: v.optional(v.string()),
  condition: v.optional(v.string()),
  prints: v.optional(v.string()),
  commands: v.optional(v.string()),
  isEnabled: v.optional(v.boolean(), true),
  isTemporary: v.optional(v.boolean(), false),
  ignored: v.optional(counted(0), 0),
});

export const BREAKPOINTS = v.pipe(
  v.array(BREAKPOINT),
  v.transform((all): readonly Plan[] => all.map((each, i) => ({ ...each, number: each.number ?? i + 1 }))),
);

type Files = readonly ProjectFile[];

/** Where a line of one version of the files is in another. */
export function lineAfter({ path, line }: FileLine, before: Files, after: Files): number {
  const [then, now] = [before, after].map((files) => textOf(fileAt(files, path)));
  return then === undefined || now === undefined || then === now ? line : followEdit(line, then, now);
}

/** For files that were changed outside the editor, which moves breakpoints itself. */
export function withLinesFollowed(plans: readonly Plan[], before: Files, after: Files): Plan[] {
  return plans.map((plan) => {
    const { path, line } = plan;
    return path === undefined || line === undefined
      ? plan
      : { ...plan, line: lineAfter({ path, line }, before, after) };
  });
}
