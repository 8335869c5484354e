// Loads a program for an editor as `mips-run debug` would, and joins it to its input and output.
import path from "node:path";
import type { Assembled } from "../../assembler/assemble.js";
import { checkOptionsOf } from "../../checks/names.js";
import { Session } from "../../debugger/session.js";
import type { Client, Launched, LaunchRequest } from "../../editors/dap/launch.js";
import { Complaint } from "../../program/complaint.js";
import type { Program } from "../../program/program.js";
import { diagnosticLines, formatDiagnostics } from "../../report/diagnostics.js";
import { NO_COLOUR, painted } from "../../report/text.js";
import { kindOf } from "../files/disk.js";
import { isSamePlace } from "../files/paths.js";
import { bundledProgram, openItem } from "../files/sources.js";
import { assembleNamed, isCompiled } from "../options/assembly.js";
import { buildExecutable } from "../options/compiled.js";
import { runOptionsOf } from "../options/execution.js";
import { deviceAdviser } from "../terminal/device-advice.js";
import { TerminalDriver, type TerminalPort } from "../terminal/driver.js";
import { statusOf } from "../terminal/outcome.js";
import { linesOfScript, RedirectedInput } from "../terminal/redirected-input.js";
import type { InputSource } from "../terminal/standard-input.js";
import { InternalConsole, RelayedTerminal, type ProgramConsole } from "./consoles.js";
import { settingsIn } from "./settings.js";

export async function launch(request: LaunchRequest, client: Client): Promise<Launched> {
  const settings = settingsIn(request);
  const { folder, name } = enterFolder(request);
  const build = (): Assembled => {
    const item = openItem(name);
    if (!isCompiled(item)) return assembleNamed([name], settings);
    return buildExecutable([item], (messages) => client.print("stderr", messages));
  };
  const program = programOf(build(), client);
  // Only an ordinary file will do: standard input carries the protocol.
  if (settings.input !== undefined && kindOf(settings.input) !== "file")
    throw new Complaint(`"stdin" names ${settings.input}, but there is no such file`);
  const options = await runOptionsOf(program, settings);
  const place = await consoleFor(client, path.basename(path.resolve(name)), folder);
  const input = new RedirectedInput(place);
  const redirectInput = (file = settings.input): void => input.choose(file);
  let session: Session;
  try {
    redirectInput();
    input.beginRun();
    session = new Session(program, {
      ...options,
      screen: { isTerminal: () => place.isTerminal },
      get hasLiveKeys() {
        return input.isTerminal;
      },
      check: checkOptionsOf(settings),
      onRestart: () => input.beginRun(),
      reassemble: build,
    });
  } catch (error) {
    await place.close();
    throw error;
  }
  return {
    session,
    folder,
    frontEnd: { disk: { linesOf: linesOfScript, redirectInput } },
    get type() {
      return place instanceof InternalConsole && !input.isRedirected ? (line: string) => place.type(line) : undefined;
    },
    ...driving(session, place, input),
    report: (text) => place.report(text),
    isSameFile: isSamePlace,
    statusOf: (ending) => statusOf(ending ?? { kind: "interrupted" }),
    close: () => {
      session.flush();
      session.history.closeFiles();
      return place.close();
    },
  };
}

/** The program runs in `cwd`, or else in its own folder. Its name is kept short, since every message repeats it. */
function enterFolder({ program, cwd }: LaunchRequest): { folder: string; name: string } {
  const named = path.resolve(cwd ?? "", program);
  const bundled = kindOf(named) ? undefined : bundledProgram(program);
  const whole = bundled ?? named;
  if (!kindOf(whole)) openItem(whole);
  const folder = path.resolve(cwd ?? (kindOf(whole) === "folder" ? whole : path.dirname(whole)));
  if (kindOf(folder) !== "folder") throw new Complaint(`"cwd" names ${folder}, but there is no such folder`);
  process.chdir(folder);
  const relative = path.relative(folder, whole) || ".";
  return { folder, name: relative.startsWith("..") ? whole : relative };
}

/** All that there is to say goes to the debug console. The editor shows the first error in a box of its own. */
function programOf({ program, diagnostics }: Assembled, client: Client): Program {
  if (diagnostics.length > 0) client.print("stderr", formatDiagnostics(diagnostics, NO_COLOUR));
  if (program) return program;
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const hint = errors.length > 1 ? `The debug console lists all ${errors.length} errors.` : undefined;
  // The box's letters are not all of one width, so it cannot show a line with marks under it.
  const [heading] = errors.slice(0, 1).flatMap((error) => diagnosticLines(error));
  if (!heading) throw new Complaint("there is nothing to run");
  throw new Complaint(painted([heading], NO_COLOUR).trimEnd(), [errors[0]!.hint, hint].filter(Boolean).join("\n"));
}

async function consoleFor(client: Client, title: string, folder: string): Promise<ProgramConsole> {
  try {
    if (client.runInTerminal) return await RelayedTerminal.open(client, title, folder);
  } catch (error) {
    const { message } = Complaint.from(error);
    client.print("console", `The program will use this console, since it could not have a terminal: ${message}\n`);
  }
  return new InternalConsole(client);
}

function driving(session: Session, place: ProgramConsole, input: InputSource): Pick<Launched, "drive" | "interrupt"> {
  let printed: Promise<void> | undefined;
  session.listeners.push((event) => {
    if (event.kind === "output") for (const chunk of event.chunks) printed = place.print(chunk);
  });
  const advise = deviceAdviser(() => session.history.runner.devices);
  const port: TerminalPort = {
    feed: (piece) => session.feed(piece),
    press: (keys) => session.press(keys),
    queuesPresses: () => session.machine.input.queuesPresses(),
    isOutputFull: () => session.machine.output.isFull,
    takeOutput: () => {
      session.flush();
      const advice = advise();
      if (advice) place.report(advice);
      return [];
    },
    backlog: () => printed,
  };
  const driver = new TerminalDriver(port, input);
  const interrupt = (): void => driver.onInterrupt();
  place.onInterrupt = interrupt;
  return {
    drive: (work, onRest) => {
      port.rest = onRest;
      return driver.drive(work).finally(() => input.release());
    },
    interrupt,
  };
}
