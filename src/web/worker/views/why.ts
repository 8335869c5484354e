// What the Why panel asks: where a value came from, and to set it.
import { assign } from "../../../debugger/assignment.js";
import { expressionFor } from "../../../debugger/locations.js";
import { bitsOf, type ValuePlace } from "../../../runner/places/places.js";
import { chainOf, type Turns } from "../../../debugger/provenance.js";
import type { Session } from "../../../debugger/session.js";
import { describeChain, type ChainRow } from "../../../console/views/chain.js";
import { editLines } from "../../../console/views/values.js";
import { Complaint } from "../../../program/complaint.js";
import { NO_COLOUR, painted } from "../../../report/text.js";
import type { Work } from "../../../runner/work.js";
import type { FileLine } from "../../formats/project.js";
import { fileLineAt } from "./code.js";
import { unlessBareHex, orRefusal, type Refused } from "./memory.js";

export interface WhyRow extends Omit<ChainRow, "link"> {
  readonly place: FileLine | undefined;
  readonly step: number;
}

export interface Why {
  readonly subject: string;
  readonly place: ValuePlace;
  readonly bits: bigint;
  /** An expression for the place, by its label if it has one. */
  readonly name: string;
  /** At which the question was asked. */
  readonly step: number;
  /** The newest first. */
  readonly rows: readonly WhyRow[];
  readonly ending: string;
}

export function* why(session: Session, expression: string, turns: Turns): Work<Why | Refused> {
  const { timeline, machine } = session;
  const place = orRefusal(() => session.placeNamed(expression));
  if ("refusal" in place) return place;
  const { rows, ...rest } = describeChain(session, yield* timeline.excursion(chainOf(timeline, place, turns)));
  return {
    ...rest,
    place,
    bits: BigInt(bitsOf(machine, place)),
    name: expressionFor(session, place),
    step: machine.steps,
    rows: rows.map(({ link, ...row }) => ({ ...row, place: fileLineAt(session, link.address), step: link.step })),
  };
}

/** Returns what to tell the person. */
export function* setValue(session: Session, target: string, typed: string): Work<string> {
  try {
    return painted(editLines(session, yield* assign(session, target, unlessBareHex(typed))), NO_COLOUR);
  } catch (error) {
    if (!(error instanceof Complaint)) throw error;
    return [`error: ${error.message}`, error.hint].join("\n");
  }
}
