// The debugger in a terminal or a script.
import { checkOptionsOf } from "../../checks/names.js";
import { DebugConsole } from "../../console/console.js";
import { Session } from "../../debugger/session.js";
import { inert } from "../../report/text.js";
import { kernelOf } from "../../syscalls/service.js";
import { kindOf } from "../files/disk.js";
import { openItem } from "../files/sources.js";
import { assembleAndReport, assembleNamed } from "../options/assembly.js";
import { runOptionsOf, withBundled } from "../options/execution.js";
import { liveSettingsOf } from "../options/model-settings.js";
import { STATUS } from "../status.js";
import { showsPictures } from "../terminal/colours.js";
import { deviceAdviser } from "../terminal/device-advice.js";
import { TerminalDriver, type TerminalPort } from "../terminal/driver.js";
import { linesOfScript, RedirectedInput } from "../terminal/redirected-input.js";
import { StandardInput, type InputSource } from "../terminal/standard-input.js";
import { isLost, paletteFor, write } from "../terminal/streams.js";
import { bytesTyped, caseSetupFor } from "./case-setup.js";
import { FullScreen, layoutChord } from "./full-screen.js";
import type { DebugFlags } from "./options.js";
import { RepeatableInput } from "./repeatable-input.js";
import { CANCELLED, SharedInput } from "./shared-input.js";

export async function debug(given: readonly string[], flags: DebugFlags): Promise<number> {
  const models = liveSettingsOf(flags);
  const script = flags.execute && [...flags.execute];
  const shared = new SharedInput();
  const input = script || (flags.input ?? "-") !== "-" ? new StandardInput(flags.input) : shared;
  const names = await withBundled(given);
  const setup = caseSetupFor(names, flags);
  // As graded, the setup finds the sources itself: they may lie in a zip.
  const opened = flags.asGraded ? [] : names;
  const { program } = await assembleAndReport(opened, flags, setup.assemble);
  if (!program) return STATUS.refused;

  const compiled = kernelOf(program) && (await import("../options/compiled.js"));
  const repeatable = repeatableInput(flags, input, input === shared);
  const source = new RedirectedInput(setup.turns ?? repeatable ?? input);
  const isTyped = !script && shared.isTerminal;
  const hasKeyboardAndScreen = isTyped && showsPictures(process.stdout);
  const session = new Session(program, {
    ...(await runOptionsOf(program, flags)),
    ...setup.options,
    get hasLiveKeys() {
      return source.isTerminal || flags.key !== undefined;
    },
    keepsTranscript: hasKeyboardAndScreen,
    alsoGivesOutput: true,
    onRestart: () => {
      source.beginRun();
      if (!source.isRedirected) repeatable?.rewind();
      setup.reset();
    },
    check: checkOptionsOf(flags),
    reassemble: () => compiled?.buildExecutable(opened.map(openItem)) ?? assembleNamed(opened, flags, setup.assemble),
  });
  const palette = await paletteFor("stdout");
  const debugConsole = new DebugConsole(session, palette, {
    hasKeyboardAndScreen,
    disk: { linesOf: linesOfScript, redirectInput: (path) => source.choose(path) },
  });
  debugConsole.screen.width = () => process.stdout.columns || 100;
  debugConsole.models.change(models);
  if (flags.pipeline) debugConsole.followPipeline();
  const fullScreen = hasKeyboardAndScreen ? new FullScreen(debugConsole, palette) : undefined;
  shared.onRedraw = () => {
    if (fullScreen?.isOpen) fullScreen.redraw();
    return fullScreen?.isOpen === true;
  };
  if (fullScreen) shared.chords = (key) => layoutChord(key, debugConsole.layout.code !== undefined);
  const driver = new TerminalDriver(portOf(debugConsole, source, fullScreen), source);
  if (isTyped) await write("stdout", "Type `start` to begin at the first instruction, `run` to run, or `help`.\n");

  let succeeded = true;
  try {
    while (!debugConsole.hasQuit) {
      const { prompt } = debugConsole;
      const line = script ? script.shift() : await shared.readCommand(prompt, (typed) => debugConsole.complete(typed));
      if (line === undefined) break;
      if (!isTyped) await write("stdout", `${prompt}${inert(line.trim())}`.trimEnd() + "\n");
      fullScreen?.beginCommand(prompt + (line === CANCELLED ? "^C" : inert(line)));
      const [{ timeline }, { steps }] = [session, session.machine];
      succeeded = await driver.drive(debugConsole.execute(line));
      const hasMoved = session.timeline !== timeline || session.machine.steps !== steps;
      fullScreen?.endCommand(hasMoved && session.history.runner.ending?.kind !== "fault");
      if (input.isTerminal) input.release();
      // Commands from a pipe may never end.
      if (driver.isCutOff || (!script && isLost("stdout"))) break;
    }
  } finally {
    fullScreen?.close();
  }
  if (isTyped && !debugConsole.hasQuit) await write("stdout", "\n");
  if (!isTyped && !debugConsole.finish()) {
    succeeded = false;
    for (const { stream, bytes } of debugConsole.screen.take()) await write(stream, bytes);
  }
  session.history.closeFiles();
  // As with gdb, a script's status is its last command's.
  return script && !succeeded && !driver.isCutOff ? STATUS.usage : STATUS.success;
}

/** Undefined for input that comes from a person, or among the commands: a new run asks for that anew. */
function repeatableInput(
  { stdin, input: path }: DebugFlags,
  source: InputSource,
  isShared: boolean,
): RepeatableInput | undefined {
  if (stdin !== undefined) return new RepeatableInput(source, undefined, [bytesTyped(stdin), "end"]);
  if (isShared || source.isTerminal) return undefined;
  const isFile = path !== undefined && path !== "-" && kindOf(path) === "file";
  return new RepeatableInput(source, isFile ? () => new StandardInput(path) : undefined);
}

function portOf(
  { session, screen }: DebugConsole,
  source: InputSource,
  fullScreen: FullScreen | undefined,
): TerminalPort {
  const advise = deviceAdviser(() => session.history.runner.devices);
  return {
    feed: (piece) => {
      if (source.isTerminal && piece !== "end" && piece.at(-1) === "\n".charCodeAt(0)) screen.noteNewLine();
      // The output pane shows what was typed among what was printed.
      const isShown = fullScreen?.isOpen && source.isTerminal && piece !== "end";
      session.feed(piece, isShown ? new TextDecoder().decode(piece) : undefined);
    },
    press: (keys) => session.press(keys),
    queuesPresses: () => session.machine.input.queuesPresses(),
    isOutputFull: () => session.machine.output.isFull,
    takeOutput: () => {
      const chunks = screen.take();
      for (const { bytes } of chunks) fullScreen?.note(new TextDecoder().decode(bytes));
      return chunks;
    },
    rest: ({ kind }) => {
      // A search of the past is not worth watching.
      if (kind === "needsInput" && session.history.reading !== "poll") fullScreen?.update();
      else if (session.machine.steps === session.history.frontier) fullScreen?.updateIfDue();
    },
    takeMessages: () => {
      const advice = advise();
      fullScreen?.note(advice);
      return advice;
    },
  };
}
