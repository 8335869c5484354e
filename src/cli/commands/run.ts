import type { Command } from "commander";
import { grouped, plural } from "../../program/diagnostic.js";
import { formatDiagnostic, headingWith } from "../../report/diagnostics.js";
import { describeFault } from "../../report/messages.js";
import { faultAt, type Fault } from "../../runner/faults.js";
import { Runner } from "../../runner/runner.js";
import { assembleAndReport, reportJson, withJsonOption } from "../assembly.js";
import { runProgram, type Outcome } from "../driver.js";
import { StandardInput } from "../node/standard-input.js";
import { paletteFor, write } from "../node/streams.js";
import { runOptionsOf, withBundled, withRunningOptions, type RunningFlags } from "../running.js";
import { STATUS } from "../status.js";

interface RunFlags extends RunningFlags {
  readonly stats?: true;
}

export function defineRun(command: Command, programArguments: readonly string[]): void {
  withJsonOption(withRunningOptions(command))
    .description("assemble and run (the default command)")
    .option("--stats", "print the number of instructions, the time and the rate")
    .action(async (names: string[], flags: RunFlags) => {
      process.exitCode = await run(names, flags, programArguments);
    });
}

async function run(names: readonly string[], flags: RunFlags, programArguments: readonly string[]): Promise<number> {
  const input = new StandardInput(flags.input);
  const assembled = await assembleAndReport(await withBundled(names), flags);
  if (!assembled.program) {
    await reportJson(flags, assembled, () => ({ outcome: "refused", status: STATUS.refused }));
    return STATUS.refused;
  }

  const runner = new Runner(assembled.program, runOptionsOf(flags, programArguments));
  const started = process.hrtime.bigint();
  const { outcome, endsMidLine } = await runProgram(runner, input);
  const seconds = Number(process.hrtime.bigint() - started) / 1e9;

  const { steps } = runner.machine;
  const fault = faultOf(outcome, runner);
  const status = outcome.kind === "exit" ? outcome.status : STATUS[outcome.kind];
  const message =
    (fault
      ? formatDiagnostic(
          fault,
          await paletteFor("stderr"),
          headingWith(outcome.kind === "interrupted" ? "stopped" : undefined),
        )
      : "") + (flags.stats ? statistics(steps, seconds) : "");
  // Neither a message nor the shell's prompt should start in the middle of the program's last line.
  const needsNewLine = endsMidLine && process.stdout.isTTY && process.stderr.isTTY;
  if (message || needsNewLine) await write("stderr", (needsNewLine ? "\n" : "") + message);
  await reportJson(flags, assembled, () => ({
    outcome: outcome.kind,
    status,
    instructions: steps,
    fault: fault && describeFault(fault),
  }));
  return status;
}

function faultOf(outcome: Outcome, { machine }: Runner): Fault | undefined {
  if (outcome.kind !== "interrupted") return "fault" in outcome ? outcome.fault : undefined;
  const message = `interrupted here, after ${plural(machine.steps, "instruction")}`;
  // A sleep may have been the last instruction.
  return faultAt(machine, machine.code.fetch(machine.pc) ? machine.pc : machine.pc - 4, {
    code: "interrupted",
    message,
  });
}

function statistics(steps: number, seconds: number): string {
  const millions = steps / seconds / 1e6;
  const rate = millions >= 100 ? grouped(Math.round(millions)) : millions.toPrecision(3);
  return `${steps} instruction${steps === 1 ? "" : "s"} in ${seconds.toFixed(3)} s: ${rate} million a second\n`;
}
