// A failed attempt in words: what was called, with what, and the command that does it again in the debugger.
import { callText, escaped, valueText } from "../report/call-text.js";
import { registerName } from "../isa/registers.js";
import { decode, type Attempt } from "./attempt.js";
import { argumentName } from "./comparison.js";
import { isShort, shortened, showData } from "./views.js";

/** A longer file would make the command useless to read, and too long for a shell. */
const LONGEST_FILE = 8192;

/** `play(0, 3, board)`, or "the program". */
export function subjectOf({ call, setting }: Attempt): string {
  if (!call) return setting.routine ?? "the program";
  const each = setting.case;
  return `${call.routine}(${call.args.map((value, i) => (isShort(value, each.grid) ? valueText(value) : argumentName(each, i))).join(", ")})`;
}

/** All that was given, other than what the subject shows, and the argument `except`. */
export function showGiven(attempt: Attempt, except: number | undefined): string {
  const { call, input, setting, arguments: words } = attempt;
  const { grid } = setting.case;
  const values = [
    ...(call?.args ?? []).flatMap((value, i) =>
      i === except || isShort(value, grid) ? [] : [[argumentName(setting.case, i), value] as const],
    ),
    ...(call?.registers ?? []).map(([slot, value]) => [registerName(slot), value] as const),
    ...(call?.memory ?? []),
    ...(input === "" ? [] : [["input", input] as const]),
    ...textFiles(attempt).map(([path, text]) => [`the file ${path}`, text] as const),
  ];
  const line = words.length > 0 ? `arguments: ${shortened(words.map(shellWord).join(" "))}\n` : "";
  return values.map((value) => showData([value], grid)).join("") + line;
}

export function debugCommand(attempt: Attempt): string {
  const { call, input, seed, setting, trial, arguments: words } = attempt;
  const { path } = setting;
  const { defines = {}, dialect, isa, delaySlots, check } = setting.case;
  return [
    "mips-run",
    "debug",
    path.startsWith("-") ? `./${path}` : path,
    ...(check ? ["--check"] : []),
    ...(dialect === "mars" ? ["--dialect", dialect] : []),
    ...(isa === "r2000" ? ["--isa", isa] : []),
    ...(delaySlots ? ["--delay-slots"] : []),
    ...Object.entries(defines).flatMap(([name, value]) => ["-D", `${name}=${value}`]),
    ...(trial?.runner.system.streams.size ? ["--seed", String(seed)] : []),
    ...(call ? ["--call", callText(call)] : []),
    ...(input !== "" || !call ? ["--stdin", escaped(input)] : []),
    ...textFiles(attempt).flatMap(([name, text]) => ["--file", `${escaped(name)}=${escaped(text)}`]),
    ...(words.length > 0 ? ["--", ...words] : []),
  ]
    .map(shellWord)
    .join(" ");
}

function textFiles({ files }: Attempt): [path: string, text: string][] {
  const short = [...(files?.opened ?? [])].filter(([, bytes]) => bytes.length <= LONGEST_FILE);
  return short
    .map(([path, bytes]): [string, string] => [path, decode(bytes)])
    .filter(([, text]) => !text.includes("\ufffd"))
    .slice(0, 8);
}

function shellWord(word: string): string {
  return /^[\w./=:,+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
