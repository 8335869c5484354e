// The calls in progress. A frame's id is its number plus one.
import type { DebugProtocol } from "@vscode/debugprotocol";
import { routineName } from "../../console/views/stop.js";
import { looksLikeAddress, passedTo } from "../../console/views/values.js";
import {
  abandonedFrames,
  detourOf,
  frameCount,
  frameNumbered,
  listedFrameCount,
  type Frame,
} from "../../debugger/frames.js";
import type { Session } from "../../debugger/session.js";
import { hex } from "../../isa/hex.js";
import { Complaint } from "../../program/complaint.js";
import { contains } from "../../program/layout.js";
import type { Sources } from "./sources.js";

const MOST_FRAMES = 1000;

export function frameWithId({ timeline }: Session, id: number): Frame {
  if (id < 1 || id > frameCount(timeline)) throw new Complaint(`there is no frame ${id}`);
  return frameNumbered(timeline, id - 1);
}

/** An editor's list of calls is narrow, so an address is shown by its label alone. */
function briefText(session: Session, value: number): string {
  return looksLikeAddress(session, value) ? (session.map.nameOf(value) ?? hex(value)) : String(value);
}

export function stackTrace(
  session: Session,
  sources: Sources,
  start: number,
  levels: number,
): DebugProtocol.StackTraceResponse["body"] {
  const totalFrames = listedFrameCount(session.timeline);
  const length = Math.max(0, Math.min(levels || Infinity, MOST_FRAMES, totalFrames - start));
  const abandoned = abandonedFrames(session.timeline);
  const { kernelText } = session.machine.program.layout;
  const noteOn = (number: number, { entry, address }: Frame): string => {
    if (abandoned.has(number)) return ", ended by longjmp";
    if (contains(kernelText, address) && !contains(kernelText, entry ?? address)) return ", in the kernel";
    return number > 0 && detourOf(session.timeline, number - 1) ? ", at your call" : "";
  };
  const stackFrames = Array.from({ length }, (_, i): DebugProtocol.StackFrame => {
    const id = start + i + 1;
    const frame = frameWithId(session, id);
    const passed = passedTo(session, frame, briefText).map(({ text }) => text);
    const place = sources.describe(session.map.lineAt(frame.address));
    return {
      id,
      name: `${routineName(session, frame.entry)}(${passed.join(", ")})${noteOn(id - 1, frame)}`,
      instructionPointerReference: hex(frame.address),
      ...(place ? { ...place, column: sources.firstColumn } : { line: 0, column: 0, presentationHint: "subtle" }),
    };
  });
  return { stackFrames, totalFrames };
}
