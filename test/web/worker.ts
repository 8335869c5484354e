// The worker's logic in this process, with a page that only keeps what it is sent.
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished } from "vitest";
import { projectOf } from "../../src/web/formats/project.js";
import { Debuggee } from "../../src/web/worker/debuggee.js";
import { Reporter } from "../../src/web/worker/reporter.js";
import { assembleBuild } from "../../src/web/worker/sources.js";

export const eventually = <T>(look: () => T, message?: string) =>
  expect.poll(look, { timeout: 40_000, interval: 1, message });

export function inWorker(source: string, { settings = {}, wantsModels = false, panel = "profile" } = {}) {
  const seen = { text: "", state: undefined, progress: [] as number[] };
  const reporter = new Reporter({
    print: async (text, isAfresh) => void (seen.text = (isAfresh ? "" : seen.text) + text),
    show: (state) => (seen.state = state),
    showCounting: (progress) => seen.progress.push(progress),
    showSearching() {},
    changeBreakpoints() {},
    draw: async () => {},
    play: () => {},
  });
  const bench = {
    seen,
    debuggee: undefined,
    text: () => stripVTControlCharacters(seen.text),
    reaches: (state: object) => eventually(() => seen.state).toMatchObject(state),
    command: async (line: string) => JSON.stringify(await bench.debuggee.command(line)),
    load(text: string) {
      const files = [{ path: "lab.asm", text: text.replaceAll(" | ", "\n") }];
      const project = projectOf({ name: "Lab", files, entries: ["lab.asm"], settings });
      reporter.wanted = { panel, models: wantsModels ? project.models : undefined };
      bench.debuggee?.close();
      const pace = { grain: "instruction", speed: Infinity } as const;
      bench.debuggee = new Debuggee(assembleBuild(project).program!, project, pace, reporter);
      bench.debuggee.refresh();
    },
  };
  bench.load(source);
  onTestFinished(() => bench.debuggee.close());
  return bench;
}
