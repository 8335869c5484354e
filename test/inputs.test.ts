// Files as people save them, input as they type it, usual mistakes, limits and reported bugs, through the command.
import fs from "node:fs";
import path from "node:path";
import { test } from "vitest";
import { cases } from "./inputs/cases.mjs";
import { mipsRun, ROOT, scratch, STACK_TRACE } from "./support/command.js";

const REPORTED = path.join(ROOT, "test/inputs/reported");
const reported = JSON.parse(fs.readFileSync(path.join(REPORTED, "cases.json"), "utf8")).map((each) =>
  Object.assign(each, {
    kind: "reported",
    files: { [each.args[0]]: fs.readFileSync(path.join(REPORTED, each.args[0])) },
  }),
);
const made = (value) => (typeof value === "function" ? value() : value);

test.concurrent.for([...cases, ...reported])(
  "$kind: $name",
  async ({ files, args, stdin, status, stdout, line, says }, context) => {
    const cwd = scratch(
      context,
      Object.fromEntries(Object.entries(files).map(([name, content]) => [name, made(content)])),
    );
    const result = await mipsRun(args, { cwd, stdin: made(stdin), env: { NODE_OPTIONS: "--max-old-space-size=512" } });

    const { expect } = context;
    const failed = result.status !== 0;
    expect([status].flat()).toContain(result.status);
    expect(result.stderr).not.toMatch(STACK_TRACE);
    expect(result.stderr.length).toBeLessThan(50_000);
    expect(result.stderr).toMatch(new RegExp(failed && line ? `:${line}:\\d+: error` : ""));
    expect(result.stderr).toMatch((failed && says) || "");
    // Where a case allows either status, its output is for success.
    expect(result).toMatchObject(
      stdout === undefined || (failed && Array.isArray(status)) ? {} : { stdout: made(stdout) },
    );
  },
);
