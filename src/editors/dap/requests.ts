// The requests that are about a launched program.
import path from "node:path";
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as v from "valibot";
import { assign } from "../../debugger/assignment.js";
import type { Trigger } from "../../debugger/breakpoints.js";
import { codeLocation, expressionFor, markedLine, unlessComplaint, watchedPlace } from "../../debugger/locations.js";
import type { Grain, Motion } from "../../debugger/motions.js";
import type { Session } from "../../debugger/session.js";
import { hex } from "../../isa/hex.js";
import { problemOf } from "../../language/problems.js";
import { Complaint } from "../../program/complaint.js";
import type { Work } from "../../runner/work.js";
import type { Wish } from "./breakpoints.js";
import type { DapDebuggee } from "./debuggee.js";
import { ADDRESS, COUNT, FLAG, handler, OFFSET, TEXT, type Handler, type Handlers, type Responder } from "./handler.js";
import { instructionsAt, readMemory, writeMemory } from "./memory.js";
import type { ScopeItem } from "./scopes.js";
import { frameWithId, stackTrace } from "./stack.js";
import { itemFor } from "./variables.js";

export const CAPABILITIES: DebugProtocol.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsConditionalBreakpoints: true,
  supportsHitConditionalBreakpoints: true,
  supportsLogPoints: true,
  supportsFunctionBreakpoints: true,
  supportsInstructionBreakpoints: true,
  supportsDataBreakpoints: true,
  supportsStepBack: true,
  supportsSteppingGranularity: true,
  supportsDelayedStackTraceLoading: true,
  supportsEvaluateForHovers: true,
  supportsValueFormattingOptions: true,
  supportsSetVariable: true,
  supportsSetExpression: true,
  supportsReadMemoryRequest: true,
  supportsWriteMemoryRequest: true,
  supportsDisassembleRequest: true,
  supportsExceptionInfoRequest: true,
  supportsCompletionsRequest: true,
  completionTriggerCharacters: ["$", " "],
};

const ACCESS_TYPES = ["write", "read", "readWrite"] as const;
const ACCESSES = { write: undefined, read: "read", readWrite: "any" } as const;
const FORMAT = v.optional(v.object({ hex: FLAG }));
const CONDITIONS = { condition: TEXT, hitCondition: TEXT };

function moving(motionBy: (grain: Grain) => Motion): Handler {
  return handler({ granularity: TEXT }, (debuggee, { granularity }, reply) =>
    debuggee.move(motionBy(granularity === "instruction" ? granularity : "line"), () => reply.succeed({})),
  );
}

const MOVING: Handlers = {
  configurationDone: (debuggee, _, reply) => debuggee.start(() => reply.succeed()),
  continue: moving(() => ({ kind: "continue" })),
  reverseContinue: moving(() => ({ kind: "continue", isBackward: true })),
  next: moving((grain) => ({ kind: "over", grain })),
  stepIn: moving((grain) => ({ kind: "into", grain })),
  stepOut: moving(() => ({ kind: "out", frame: 0 })),
  stepBack: moving((grain) => ({ kind: "over", grain, isBackward: true })),
  pause: (debuggee, _, reply) => {
    reply.succeed();
    debuggee.pause();
  },
};

function replace(debuggee: DapDebuggee, list: string, wishes: readonly Wish[]): object {
  if (debuggee.manner.noDebug) return { breakpoints: wishes.map(() => ({ verified: false })) };
  const breakpoints = debuggee.breakpoints.replace(list, wishes);
  debuggee.heedBreakpoints();
  return { breakpoints };
}

function addressOfFrame({ session }: DapDebuggee, id: number | undefined): number | undefined {
  // After a move, a watch may still name a frame that has returned.
  const frame = id === undefined ? undefined : unlessComplaint(() => frameWithId(session, id));
  return frame instanceof Complaint ? undefined : frame?.address;
}

function expressionOf(session: Session, item: ScopeItem): string {
  if (item.kind === "place") return expressionFor(session, item.place);
  throw new Complaint(item.kind === "array" ? "open it, and choose one element" : "this is not a register or memory");
}

const STOPPING: Handlers = {
  setBreakpoints: handler(
    {
      source: v.object({ path: v.string() }),
      breakpoints: v.optional(v.array(v.object({ line: COUNT, logMessage: TEXT, ...CONDITIONS })), []),
    },
    (debuggee, { source, breakpoints }) => {
      const { session, sources } = debuggee;
      const file = sources.fileAt(source.path);
      const triggerAt = (line: number): Trigger => {
        if (!file) throw new Complaint(`${path.basename(source.path)} is not part of the program`);
        return markedLine(session.map, file.path, Math.max(1, line + 1 - sources.firstLine));
      };
      const wishes = breakpoints.map((each) => ({ ...each, target: each.line, trigger: () => triggerAt(each.line) }));
      return replace(debuggee, file ? sources.pathOf(file) : source.path, wishes);
    },
  ),
  setFunctionBreakpoints: handler(
    { breakpoints: v.array(v.object({ name: v.string(), ...CONDITIONS })) },
    (debuggee, { breakpoints }) => {
      const wishes = breakpoints.map((each): Wish => {
        return { ...each, target: each.name, trigger: () => codeLocation(debuggee.session, each.name, undefined) };
      });
      return replace(debuggee, "labels", wishes);
    },
  ),
  setInstructionBreakpoints: handler(
    { breakpoints: v.array(v.object({ instructionReference: ADDRESS, offset: OFFSET, ...CONDITIONS })) },
    (debuggee, { breakpoints }) => {
      const wishes = breakpoints.map((each): Wish => {
        const target = `*${hex(each.instructionReference + each.offset)}`;
        return { ...each, target, trigger: () => codeLocation(debuggee.session, target, undefined) };
      });
      return replace(debuggee, "instructions", wishes);
    },
  ),
  dataBreakpointInfo: handler(
    { variablesReference: v.optional(COUNT), name: v.string() },
    ({ session, variables }, { variablesReference: reference, name }) => {
      const dataId = unlessComplaint(() =>
        expressionOf(session, reference ? variables.named(reference, name) : itemFor(session, name)),
      );
      if (dataId instanceof Complaint) return { dataId: null, description: dataId.message };
      return { dataId, description: dataId, accessTypes: ACCESS_TYPES };
    },
  ),
  setDataBreakpoints: handler(
    {
      breakpoints: v.array(
        v.object({ dataId: v.string(), accessType: v.optional(v.picklist(ACCESS_TYPES), "write"), ...CONDITIONS }),
      ),
    },
    (debuggee, { breakpoints }) => {
      const wishes = breakpoints.map(({ dataId: typed, accessType, ...conditions }): Wish => {
        const trigger = (): Trigger => watchedPlace(debuggee.session, typed, ACCESSES[accessType]);
        return { ...conditions, target: `${accessType} ${typed}`, trigger };
      });
      return replace(debuggee, "data", wishes);
    },
  ),
  // Faults always stop the run, and the launch says whether there are findings.
  setExceptionBreakpoints: () => {},
  exceptionInfo: ({ trouble }) => {
    if (!trouble) throw new Complaint("the run has not stopped at a fault or a finding");
    const { code, message, hint, trail } = problemOf(trouble.diagnostic);
    // The editor already shows the line and the calls.
    const origins = trail.filter(({ kind }) => kind === "origin").map(({ text }) => text);
    return {
      exceptionId: code,
      description: [message, ...origins, ...(hint ? [hint] : [])].join("\n"),
      breakMode: trouble.isFault ? "unhandled" : "always",
    };
  },
};

function* assignTo(session: Session, item: ScopeItem, typed: string): Work<unknown> {
  if (item.kind === "pc") return yield* session.set("pc", session.evaluate(typed));
  return yield* assign(session, expressionOf(session, item), typed);
}

function setItem(debuggee: DapDebuggee, item: ScopeItem, typed: string, reply: Responder): Promise<void> {
  const answer = (): void => reply.succeed({ value: debuggee.variables.describe(item).value });
  return debuggee.edit(assignTo(debuggee.session, item, typed), answer);
}

const VALUES: Handlers = {
  stackTrace: handler(
    { startFrame: v.optional(COUNT, 0), levels: v.optional(COUNT, 0) },
    ({ session, sources }, { startFrame, levels }) => stackTrace(session, sources, startFrame, levels),
  ),
  scopes: handler({ frameId: COUNT }, ({ session, variables }, { frameId }) => ({
    scopes: variables.scopes(frameWithId(session, frameId)),
  })),
  variables: handler(
    {
      variablesReference: COUNT,
      filter: v.optional(v.picklist(["indexed", "named"])),
      start: v.optional(COUNT),
      count: v.optional(COUNT),
      format: FORMAT,
    },
    ({ variables }, args) => ({ variables: variables.list(args.variablesReference, args, args.format?.hex === true) }),
  ),
  setVariable: handler({ variablesReference: COUNT, name: v.string(), value: v.string() }, (debuggee, args, reply) =>
    setItem(debuggee, debuggee.variables.named(args.variablesReference, args.name), args.value, reply),
  ),
  setExpression: handler(
    { expression: v.string(), value: v.string(), frameId: v.optional(COUNT) },
    (debuggee, { expression, value, frameId }, reply) =>
      setItem(debuggee, itemFor(debuggee.session, expression, addressOfFrame(debuggee, frameId)), value, reply),
  ),
  evaluate: handler(
    { expression: v.string(), context: TEXT, frameId: v.optional(COUNT), format: FORMAT },
    (debuggee, { expression, context, frameId, format }, reply) => {
      const { session, variables } = debuggee;
      const from = addressOfFrame(debuggee, frameId);
      if (context === "repl") {
        if (frameId !== undefined && from !== undefined) debuggee.console.followFrame(frameId - 1);
        return debuggee.obey(expression, (result, hasSucceeded) =>
          hasSucceeded ? reply.succeed({ result, variablesReference: 0 }) : reply.fail(result),
        );
      }
      // An editor takes the colon of a label's definition for part of the word.
      const item = itemFor(session, context === "hover" ? expression.replace(/:$/, "") : expression, from);
      const { name: _name, evaluateName: _expression, value, ...rest } = variables.describe(item, format?.hex);
      return { ...rest, result: value };
    },
  ),
  completions: handler({ text: v.string(), column: COUNT }, (debuggee, { text, column }) => {
    // What is typed during a run is the program's input.
    if (debuggee.isRunning) return { targets: [] };
    const [labels, partial] = debuggee.console.complete(text.slice(0, column - debuggee.sources.firstColumn));
    return { targets: labels.map((label) => ({ label, length: partial.length })) };
  }),
};

const MEMORY: Handlers = {
  readMemory: handler({ memoryReference: ADDRESS, offset: OFFSET, count: COUNT }, ({ session }, args) =>
    readMemory(session, args.memoryReference + args.offset, args.count),
  ),
  writeMemory: handler(
    { memoryReference: ADDRESS, offset: OFFSET, data: v.pipe(v.string(), v.base64()) },
    (debuggee, { memoryReference, offset, data }, reply) => {
      const bytes = Buffer.from(data, "base64");
      const answer = (): void => reply.succeed({ bytesWritten: bytes.length });
      return debuggee.edit(writeMemory(debuggee.session, memoryReference + offset, bytes), answer);
    },
  ),
  disassemble: handler(
    { memoryReference: ADDRESS, offset: OFFSET, instructionOffset: OFFSET, instructionCount: COUNT },
    ({ session, sources }, { memoryReference, offset, instructionOffset, instructionCount }) => ({
      instructions: instructionsAt(
        session,
        sources,
        memoryReference + offset + 4 * instructionOffset,
        instructionCount,
      ),
    }),
  ),
};

export const HANDLERS: ReadonlyMap<string, Handler> = new Map(
  Object.entries({ ...MOVING, ...STOPPING, ...VALUES, ...MEMORY }),
);
