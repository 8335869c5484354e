// What `--call`, `--stdin` and `--file` do to a run. As in grading, what such a run writes stays in memory.
import { parseCall, unescaped } from "../report/call-text.js";
import { MemoryFiles, plainPath } from "../runner/memory-files.js";
import type { RunOptions } from "../runner/runner.js";
import { attempt, HOST, kindOf, readSource } from "./node/disk.js";
import type { StagingFlags } from "./staging.js";

export const bytesTyped = (text: string): Uint8Array => new TextEncoder().encode(unescaped(text));

export function stagedOptions({ call, stdin, file }: StagingFlags): Partial<RunOptions> {
  if (call === undefined && stdin === undefined && file === undefined) return {};
  const given = new Map(
    file?.map((text) => [
      plainPath(unescaped(text.slice(0, text.indexOf("=")))),
      bytesTyped(text.slice(text.indexOf("=") + 1)),
    ]),
  );
  const files = new MemoryFiles(
    (path) => given.get(path) ?? (kindOf(path) === "file" ? attempt(() => readSource(path)) : undefined),
  );
  return {
    call: call === undefined ? undefined : parseCall(call),
    host: { ...HOST, open: (path, mode) => files.open(path, mode) },
  };
}
