import { frameCount, frameNumbered, listedFrameCount } from "../../../debugger/frames.js";
import { realAt, type MemoryPlace } from "../../../runner/places/places.js";
import type { Session } from "../../../debugger/session.js";
import { routineName } from "../../../console/views/stop.js";
import { heldText, looksLikeAddress, naturalText, passedTo } from "../../../console/views/values.js";
import { storesInFrame } from "../../../flow/routines.js";
import { CONTROL, FLOAT, slotName } from "../../../isa/registers.js";
import type { FileLine } from "../../formats/project.js";
import { fileLineAt } from "./code.js";
import { cellsAt, type MemoryCell } from "./memory.js";

const MOST_FRAMES = 40;
const MOST_WORDS = 32;

export interface StackWord extends MemoryCell {
  /** From the frame's own `$sp`. */
  readonly offset: number;
  readonly saved: string | undefined;
  readonly text: string;
}

export interface StackFrame {
  readonly routine: string;
  readonly passed: readonly string[];
  readonly place: FileLine | undefined;
  /** In bytes. Undefined when the call is too far back to be known. */
  readonly size: number | undefined;
  /** From `$sp` upwards. */
  readonly words: readonly StackWord[];
}

export interface StackView {
  /** The innermost first. */
  readonly frames: readonly StackFrame[];
  readonly omitted: number;
}

export function stackView(session: Session): StackView {
  const [all, listed] = [frameCount(session.timeline), listedFrameCount(session.timeline)];
  const count = Math.min(MOST_FRAMES, listed);
  const frames = Array.from({ length: count }, (_, number) => frameView(session, number));
  return { frames, omitted: session.machine.calls.depth + 1 - all + listed - count };
}

function briefText(session: Session, value: number): string {
  return (looksLikeAddress(session, value) && session.map.nameOf(value)) || naturalText(session, value);
}

function frameView(session: Session, number: number): StackFrame {
  const { timeline } = session;
  const frame = frameNumbered(timeline, number);
  const { entry, address, top, bottom } = frame;
  const heading = { routine: routineName(session, entry), place: fileLineAt(session, address) };
  if (entry === undefined || top === undefined || bottom === undefined)
    return { ...heading, passed: [], size: undefined, words: [] };

  const saved = storesInFrame(timeline.flow, entry, address);
  const realOf = (at: number): MemoryPlace | undefined => {
    const start = saved.has(at - top) || saved.get(at - 4 - top)?.width !== 8 ? at : at - 4;
    const { slot = 0, width } = saved.get(start - top) ?? {};
    return slot >= FLOAT && slot < CONTROL ? realAt(start, width === 8 ? "double" : "single") : undefined;
  };
  const count = Math.max(0, Math.min(MOST_WORDS, Math.ceil((top - bottom) / 4)));
  const cells = cellsAt(session, bottom & ~3, count, 4, realOf);
  return {
    ...heading,
    passed: passedTo(session, frame, briefText).map(({ name, text }) => `${name} = ${text}`),
    size: top - bottom,
    words: cells
      .filter((cell) => cell.address === cell.place.address)
      .map((cell) => {
        const { slot } = saved.get(cell.address - top) ?? {};
        const text = cell.bits === undefined ? "no memory" : heldText(session, cell.place, cell.bits);
        return { ...cell, offset: cell.address - bottom, saved: slot === undefined ? undefined : slotName(slot), text };
      }),
  };
}
