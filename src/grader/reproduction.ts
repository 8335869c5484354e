// A failed attempt in words: what was called, with what, and the command that does it again in the debugger.
import { grouped, plural } from "../program/diagnostic.js";
import { commandWords, partOf } from "../program/settings.js";
import { callText, valueText } from "../report/call-text.js";
import { portableCall, portableText, shellCommand, shellWord } from "../report/shell.js";
import { registerName } from "../isa/registers.js";
import { orderOf } from "../runner/call.js";
import type { Plot } from "../runner/script.js";
import { decode, type Attempt } from "./attempt.js";
import { argumentName } from "./comparison.js";
import { isEndless, type Failure } from "./failure.js";
import { nameOf } from "./handed-in/files.js";
import { OWN_DATA, type DebugCommand } from "./results.js";
import type { Trial } from "./trial.js";
import { isShort, shortened, showData } from "./views.js";

/** Files from the disk go in the command too, for a student who lacks them, while it stays readable. */
const FROM_DISK = { files: 8, bytes: 8192 };
/** Linux starts no command with a word of more than 128 KiB. */
const LONGEST_WORD = 128 << 10;

/** `play(0, 3, board)`, or "the program". */
export function subjectOf({ call, context }: Attempt): string {
  if (!call) return context.routine ?? "the program";
  const each = context.case;
  const textOf = (i: number): string =>
    isShort(call.args[i]!, each.grid) ? valueText(call.args[i]!, call.order) : argumentName(each, i, call);
  return `${call.routine}(${orderOf(call).map(textOf).join(", ")})`;
}

/** All that was given, other than what the subject shows, and the argument `except`. */
export function showGiven(attempt: Attempt, except: number | undefined): string {
  const { call, input, context, arguments: words } = attempt;
  const { grid } = context.case;
  const values = [
    ...(call?.args ?? []).flatMap((value, i) =>
      i === except || isShort(value, grid) ? [] : [[argumentName(context.case, i, call!), value] as const],
    ),
    ...(call?.registers ?? []).map(([slot, value]) => [registerName(slot), value] as const),
    ...(call?.memory ?? []),
    ...(input === "" ? [] : [["input", input] as const]),
    ...textFiles(attempt).map(([path, text]) => [`the file ${path}`, text] as const),
  ];
  const line = words.length > 0 ? `arguments: ${shortened(words.map(shellWord).join(" "))}\n` : "";
  return values.map((value) => showData([value], grid)).join("") + line + showKeys(context.case);
}

function showKeys({ keys = [] }: Plot): string {
  const presses = keys.map(
    (press) =>
      `${valueText(press.key)} ${"at" in press ? `at ${grouped(press.at)} ms` : `after ${plural(press.frame, "frame")}`}`,
  );
  return keys.length > 0 ? `keys: ${shortened(presses.join(", "))}\n` : "";
}

/** Undefined when what the case gave is too long for a command line. */
export function debugCommand(
  attempt: Attempt,
  { verdict }: Failure,
  reader: "teacher" | "student",
): DebugCommand | undefined {
  const { call, seed, context, trial, check, arguments: words } = attempt;
  if (!trial) return undefined;
  const { bench, submission } = context;
  const ownPath = submission.sources.length === 1 ? nameOf(submission.sources[0]!.path) : ".";
  const path = reader === "student" ? ownPath : submission.path;
  const { driver } = context.case;
  const { system, machine, ending, script } = trial.runner;
  const hasReadClock = system.clockStart !== undefined;
  const wasStopped = !ending && (verdict === "timeout" || isEndless(verdict) || script !== undefined);
  const files = textFiles(attempt);
  const needsData = driver !== undefined || files.length < (attempt.files?.opened.size ?? 0);
  const fileOptions = submission.debugOptions(
    driver !== undefined ||
      script !== undefined ||
      hasReadClock ||
      system.slept > 0 ||
      bench.usedScreen ||
      attempt.hasLookedOnDisk,
    reader === "student" ? { needsData } : undefined,
  );
  const command = [
    "mips-run",
    "debug",
    path.startsWith("-") ? `./${path}` : path,
    ...fileOptions,
    ...(driver === undefined ? [] : ["--driver", driver]),
    ...commandWords({
      ...partOf(context.case, "suite"),
      ...(check?.skipped?.length ? { check: false, skippedChecks: check.skipped } : {}),
      seed: system.streams.size > 0 || hasReadClock ? seed : undefined,
      maxSteps: wasStopped ? machine.steps : undefined,
    }),
    ...(call ? ["--call", portableCall(callText(call))] : []),
    ...inputOptions(attempt, trial),
    ...keyOptions(context.case),
    ...files.flatMap(([name, text]) => [
      "--file",
      `${portableText(name).replaceAll("=", "\\u003d")}=${portableText(text)}`,
    ]),
    ...(words.length > 0 ? ["--", ...words] : []),
  ];
  const fits = command.every((word) => new TextEncoder().encode(word).length < LONGEST_WORD);
  return fits ? { text: shellCommand(command), needsData: fileOptions.includes(OWN_DATA) } : undefined;
}

function inputOptions({ call, input, turns, context }: Attempt, { machine, runner, hasPolled }: Trial): string[] {
  // Input that had ended would end the wait for a key too.
  if (context.case.keys) return ["--turn", portableText(input)];
  // A game's input comes a turn at a time, which a program that polls or reads bytes can tell.
  if (context.case.play && (turns.length > 1 || hasPolled))
    return (turns.length > 0 ? turns : [""]).flatMap((turn) => ["--turn", portableText(turn)]);
  const { ending } = runner;
  const mayHaveRead = machine.syscalls > 0 || (ending?.kind === "fault" && ending.fault.code === "end-of-input");
  return input !== "" || !call || mayHaveRead ? ["--stdin", portableText(input)] : [];
}

function keyOptions({ keys = [] }: Plot): string[] {
  return keys.flatMap((press) => [
    "--key",
    `${"at" in press ? `${press.at}ms` : press.frame}=${portableText(press.key)}`,
  ]);
}

function textFiles({ files, ownFiles }: Attempt): [path: string, text: string][] {
  const opened = [...(files?.opened ?? [])];
  const fromDisk = opened
    .filter(([path, bytes]) => !ownFiles.has(path) && bytes.length <= FROM_DISK.bytes)
    .filter(([, bytes]) => !decode(bytes).includes("\ufffd"))
    .slice(0, FROM_DISK.files);
  return opened
    .filter((file) => ownFiles.has(file[0]) || fromDisk.includes(file))
    .map(([path, bytes]) => [path, decode(bytes)]);
}
