import type { ProfileResult } from "../../models/profile.js";
import { grouped, plural } from "../../program/diagnostic.js";
import { bar, lineTable, ranked, type ReportBlock } from "./blocks.js";

export function profileBlocks(profile: ProfileResult, instructions: number): ReportBlock[] {
  const { mix, byInstruction, routines, callGraph, deepestStack, byLine, neverRun } = profile;
  const ran = byLine.filter(({ line }) => line > 0).length;
  const commonest = Object.entries(byInstruction)
    .slice(0, 6)
    .map(([name, count]) => `${name} ${grouped(count)}`);
  const busiest = ranked(byLine, (line) => line.instructions);
  const coverage = `${plural(instructions, "instruction")}, from ${grouped(ran)} of the ${plural(ran + neverRun.length, "line")} of code.`;
  const stack = `The deepest stack is ${plural(deepestStack.bytes, "byte")}, and calls go ${grouped(deepestStack.calls)} deep.`;
  return [
    { kind: "heading", text: "Profile" },
    { kind: "text", text: `${coverage} ${stack}` },
    {
      kind: "table",
      headings: ["Instruction mix", "Count", "Share"],
      rows: Object.entries(mix).map(([name, count]) => [name, count, bar(count, instructions)]),
    },
    ...(commonest.length > 0 ? [{ kind: "note", text: `Most run: ${commonest.join(", ")}.` } as const] : []),
    {
      kind: "table",
      title: "Instructions, by routine",
      headings: ["Routine", "Calls", "With callees", "Its own", "Share"],
      rows: ranked(routines, ({ self }) => self).map(({ name, calls, total, self }) => [
        { code: name },
        calls,
        total,
        self,
        bar(self, instructions),
      ]),
      isRanked: true,
    },
    ...(callGraph.length > 0 ? [{ kind: "calls", routines, callGraph } as const] : []),
    lineTable("Instructions, by line", busiest, {
      Runs: (line) => line.count,
      Instructions: (line) => line.instructions,
    }),
    {
      kind: "table",
      title: "Lines never run",
      headings: [],
      rows: neverRun.map((line) => [{ place: line }, { code: line.source }]),
      isRanked: true,
    },
  ];
}
