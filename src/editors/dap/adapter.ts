// The Debug Adapter Protocol's conversation: requests are answered in order, and each exactly once.
import { DebugSession, Event, Response } from "@vscode/debugadapter";
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as v from "valibot";
import { Complaint } from "../../program/complaint.js";
import { CONSOLES, READING_EVENT, type LaunchArgument } from "../protocol.js";
import { DapDebuggee, THREAD, complaintText } from "./debuggee.js";
import { checked, FLAG, TEXT, type Handler, type Responder } from "./handler.js";
import type { Launcher, TerminalRequest } from "./launch.js";
import { CAPABILITIES, HANDLERS } from "./requests.js";
import { Sources } from "./sources.js";

const TERMINAL_MILLISECONDS = 30_000;
const MOST_MESSAGE_BYTES = 4 << 20;

const INITIALIZE = {
  pathFormat: v.optional(v.literal("path")),
  linesStartAt1: FLAG,
  columnsStartAt1: FLAG,
  supportsRunInTerminalRequest: FLAG,
  supportsInvalidatedEvent: FLAG,
};

const LAUNCH = {
  program: v.pipe(v.string(), v.nonEmpty()),
  args: v.optional(v.array(v.string())),
  cwd: TEXT,
  stdin: TEXT,
  stopOnEntry: FLAG,
  noDebug: FLAG,
  console: v.optional(v.picklist(CONSOLES)),
} satisfies Record<LaunchArgument | "noDebug", unknown>;

/** Those whose failure an editor would not otherwise show. */
const ANNOUNCED = new Set(["launch", "attach", "writeMemory"]);

export class Adapter extends DebugSession {
  private client: ReturnType<typeof checked<typeof INITIALIZE>> | undefined;
  private debuggee: DapDebuggee | undefined;
  private isLaunching = false;
  /** Since the last whole message. */
  private bytesRead = 0;
  private queue = Promise.resolve();
  /** Lets the next request be heard. */
  private release = (): void => {};

  constructor(
    private readonly launcher: Launcher,
    private readonly onEnd: () => void,
  ) {
    super();
    // The library would end the conversation at a message that it cannot read.
    this.removeAllListeners("error").on("error", ({ body }: DebugProtocol.Event) => console.error(String(body)));
  }

  override start(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
    super.start(input, output);
    input.on("data", ({ length }: Buffer) => {
      if ((this.bytesRead += length) <= MOST_MESSAGE_BYTES) return;
      console.error(`mips-run: error: a message is over ${MOST_MESSAGE_BYTES >> 20} MiB long`);
      input.pause();
      this.shutdown();
    });
  }

  override handleMessage(message: DebugProtocol.ProtocolMessage): void {
    this.bytesRead = 0;
    super.handleMessage(message);
  }

  override shutdown(): void {
    void Promise.resolve(this.debuggee?.end()).finally(this.onEnd);
  }

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    // A launch may be waiting for a terminal that never comes.
    if (this.isLaunching && request.command === "disconnect") return void this.answer(request);
    this.queue = this.queue.then(
      () =>
        new Promise((release) => {
          this.release = release;
          void this.answer(request).then(release);
        }),
    );
  }

  private async answer(request: DebugProtocol.Request): Promise<void> {
    let isAnswered = false;
    const send = (fields: Partial<DebugProtocol.Response>): void => {
      if (!isAnswered) this.sendResponse(Object.assign(new Response(request), fields));
      isAnswered = true;
    };
    const showUser = ANNOUNCED.has(request.command);
    const reply: Responder = {
      succeed: (body) => send({ body }),
      fail: (message) => send({ success: false, message, body: { error: { id: 1, format: message, showUser } } }),
    };
    try {
      reply.succeed((await this.handle(request.command, request.arguments, reply)) ?? undefined);
    } catch (thrown) {
      reply.fail(thrown instanceof Complaint ? complaintText(thrown) : `internal error: ${String(thrown)}`);
    }
  }

  private handle(command: string, given: unknown, reply: Responder): ReturnType<Handler> {
    switch (command) {
      case "initialize":
        if (this.client) throw new Complaint("`initialize` may be sent only once");
        this.client = checked(INITIALIZE, given);
        return CAPABILITIES;
      case "launch":
        return this.launch(given, reply);
      case "threads":
        return { threads: [{ id: THREAD, name: "MIPS" }] };
      case "disconnect":
        return this.disconnect(reply);
      default: {
        const handle = HANDLERS.get(command);
        if (!handle) throw new Complaint(`mips-run does not take the request ${JSON.stringify(command)}`);
        if (!this.debuggee) throw new Complaint("no program has been launched");
        return handle(this.debuggee, given, reply);
      }
    }
  }

  private async launch(given: unknown, reply: Responder): Promise<void> {
    const { client } = this;
    if (!client) throw new Complaint("`initialize` must come first");
    if (this.debuggee) throw new Complaint("a program has already been launched");
    const request = checked(LAUNCH, given);
    const send = (event: string, body?: object): void => this.sendEvent(new Event(event, body));
    const hasTerminal = client.supportsRunInTerminalRequest && request.console !== "internalConsole";
    this.isLaunching = true;
    const launched = await this.launcher(request, {
      print: (category, output) => send("output", { category, output }),
      runInTerminal: hasTerminal ? (terminal) => this.openTerminal(terminal) : undefined,
      showTerminal: () => send(READING_EVENT),
      hangUp: () => void this.debuggee?.end(),
    }).finally(() => (this.isLaunching = false));
    const sources = new Sources(launched, Number(client.linesStartAt1 ?? true), Number(client.columnsStartAt1 ?? true));
    const takesInvalidation = client.supportsInvalidatedEvent === true;
    this.debuggee = new DapDebuggee(
      launched,
      sources,
      { send, onRunning: () => this.release(), takesInvalidation },
      request,
    );
    // Only now can a breakpoint be given its line.
    send("initialized");
    reply.succeed();
  }

  private openTerminal(request: TerminalRequest): Promise<void> {
    return new Promise((resolve, reject) =>
      this.runInTerminalRequest({ kind: "integrated", ...request }, TERMINAL_MILLISECONDS, ({ success, message }) =>
        success ? resolve() : reject(new Complaint(message ?? "the editor refused")),
      ),
    );
  }

  private async disconnect(reply: Responder): Promise<void> {
    await this.debuggee?.end();
    reply.succeed();
    this.onEnd();
  }
}
