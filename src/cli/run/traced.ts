// `run --trace` and `run --compare-trace`. Only `main.ts` imports this, so that none of it is in a plain run's bundle.
import { hex } from "../../isa/hex.js";
import type { Machine } from "../../machine/machine.js";
import type { OutputChunk } from "../../machine/output.js";
import { benchWrites } from "../../models/cpu-trace/bench-lines.js";
import { TraceComparison } from "../../models/cpu-trace/comparison.js";
import { Recorder, type Executed } from "../../models/cpu-trace/recorder.js";
import { Sites } from "../../models/sites.js";
import { Complaint } from "../../program/complaint.js";
import { plural } from "../../program/diagnostic.js";
import { describeDifference, differenceBlocks } from "../../report/cpu-trace/difference.js";
import { benchLines, jsonLines, type TraceFormat } from "../../report/cpu-trace/lines.js";
import { placeNamer } from "../../report/models/blocks.js";
import { inert } from "../../report/text.js";
import { linesOfFile } from "../files/lines.js";
import { failAtEnd, STATUS } from "../status.js";
import { printBlocks } from "../terminal/blocks.js";
import type { TerminalPort } from "../terminal/driver.js";
import type { Finished } from "../terminal/outcome.js";
import { write } from "../terminal/streams.js";
import { Destinations, type Destination } from "../writing/destination.js";
import { GrowingFile } from "../writing/growing-file.js";
import type { RunFlags } from "./options.js";
import { run, type Follower } from "./run.js";

const PIECE_SIZE = 1 << 16;
/** So that an endless loop does not fill the disk. `--max-steps` lifts it. */
const MOST_GIB = 4;

export function runWithTraces(names: readonly string[], flags: RunFlags): Promise<number> {
  if ((flags.trace ?? flags.compareTrace) === undefined) return run(names, flags);
  return run(names, flags, (machine) => new Tracing(machine, flags));
}

class Tracing implements Follower {
  private readonly sites: Sites;
  private readonly recorder: Recorder;
  private readonly comparison: TraceComparison | undefined;
  private readonly destination: Destination | undefined;
  private readonly file: GrowingFile | undefined;
  private readonly format: TraceFormat;
  /** Lines that are yet to be written, and the size of those that have been. */
  private text = "";
  private size = 0;
  private wasStopped = false;

  constructor(
    private readonly machine: Machine,
    private readonly flags: RunFlags,
  ) {
    const { trace, compareTrace, maxSteps } = flags;
    this.sites = new Sites(machine.program);
    // The bench's trace is opened first, so that ours cannot be written over it.
    this.comparison = compareTrace === undefined ? undefined : comparisonWith(compareTrace, machine);
    const destinations = new Destinations();
    for (const option of ["json", "screenshot", "midi"] as const) destinations.report(`--${option}`, flags[option]);
    this.destination = destinations.report("--trace", trace);
    this.file = this.destination && !this.destination.stream() ? new GrowingFile(this.destination) : undefined;
    this.format = /\.jsonl$/i.test(trace ?? "") ? jsonLines(this.sites) : benchLines;
    this.recorder = new Recorder(machine, (executed) => this.take(executed), maxSteps === undefined);
    machine.watch(this.recorder);
  }

  get hasStandardOutput(): boolean {
    return this.destination?.stream() === "stdout" || this.flags.json === "-";
  }

  watching(port: TerminalPort): TerminalPort {
    return {
      ...port,
      isOutputFull: () => port.isOutputFull() || this.text.length >= PIECE_SIZE,
      takeOutput: () => [...port.takeOutput(), ...this.flush()],
    };
  }

  async close(): Promise<void> {
    for (const { stream, bytes } of this.flush()) await write(stream, bytes);
    this.file?.close();
  }

  async finish(report: Finished["report"]): Promise<{ readonly status: number }> {
    const { comparison, sites, recorder, flags } = this;
    if (recorder.idleLoop !== undefined && this.destination)
      await write("stderr", `mips-run: the trace ends at the endless loop at ${hex(recorder.idleLoop)}\n`);
    const ending = { status: report.status, outcome: this.wasStopped ? "stopped" : report.outcome };
    if (!comparison) return ending;

    const hasEnded = ending.outcome === "exit";
    if (hasEnded) comparison.end();
    const { agreed, difference } = comparison;
    const name = flags.compareTrace!;
    const verdict = hasEnded
      ? `all ${plural(agreed, "write")}`
      : `${plural(agreed, "write")}, up to where this run stopped`;
    if (this.hasStandardOutput) {
      const summary = difference ? `differs after ${plural(agreed, "write")}` : `agrees: ${verdict}`;
      await write("stderr", `${inert(name)} ${summary}.\n`);
    } else if (difference) {
      await printBlocks(differenceBlocks(name, difference, sites), { nameOf: placeNamer(sites.program) });
    } else {
      await write("stdout", `${inert(name)} agrees: ${verdict}.\n`);
    }
    const trace = { agreed, difference: difference && describeDifference(difference, sites) };
    return Object.assign(ending, { trace }, difference && { status: STATUS.failed });
  }

  private take(executed: Executed): void {
    const { comparison, machine } = this;
    comparison?.take(executed);
    if (comparison?.difference && !this.destination) this.stop();
    if (!this.destination) return;
    this.text += this.format(executed);
    if (this.text.length < PIECE_SIZE) return;
    if (this.file) this.flush();
    else if (!machine.halted) machine.halt({ kind: "paused" });
  }

  /** What is for one of our own streams is given to the driver, which waits for a slow reader. */
  private flush(): OutputChunk[] {
    const { text, file, destination } = this;
    if (text === "") return [];
    this.text = "";
    if (!file) return [{ stream: destination!.stream()!, bytes: new TextEncoder().encode(text) }];
    file.append(text);
    this.size += text.length;
    const isTooLong = this.size > MOST_GIB * 2 ** 30 && this.flags.maxSteps === undefined;
    if (isTooLong && !this.wasStopped)
      failAtEnd(
        new Complaint(
          `the run was stopped when its trace reached ${MOST_GIB} GiB`,
          "Say how far to go with --max-steps.",
        ),
      );
    if (isTooLong || file.hasFailed) this.stop();
    return [];
  }

  private stop(): void {
    this.wasStopped = true;
    this.machine.halt({ kind: "exit", status: STATUS.success });
  }
}

function comparisonWith(name: string, machine: Machine): TraceComparison {
  if (name === "-")
    throw new Complaint(
      "--compare-trace needs a file: standard input is the program's",
      "Save what the bench prints, with `> cpu.log`.",
    );
  const comparison = new TraceComparison(benchWrites(linesOfFile(name)), machine.registers);
  if (comparison.hasMore) return comparison;
  throw new Complaint(
    `${name} has no writes in it`,
    "A write is a line like `@00003004: $ 9 <= 00001205` or `@00003008: *00000000 <= 00001205`.",
  );
}
