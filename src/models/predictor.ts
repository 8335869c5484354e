// Predicts the direction of each conditional branch, and keeps score.
import { Complaint } from "../program/complaint.js";
import { listOf, quote } from "../program/diagnostic.js";
import { isPowerOfTwo, powersAround, share, parseSize } from "./settings.js";
import { KIND, sumOf, type PlacedInstruction, type Sites } from "./sites.js";
import { INDEX_SHIFT, PREDICTED_TAKEN, TAKEN, type Trace } from "../machine/trace.js";

export const PREDICTORS = ["not-taken", "taken", "1-bit", "2-bit", "gshare"] as const;
export type PredictorKind = (typeof PREDICTORS)[number];

const USUAL_TABLE_SIZE = 1024;
const LARGEST_TABLE = 1 << 24;

export interface PredictorSettings {
  readonly kind: PredictorKind;
  /** 0 for the two that have no table. */
  readonly tableSize: number;
  /** How many of the latest outcomes gshare mixes into the index. */
  readonly historyBits: number;
}

interface Score {
  readonly taken: number;
  readonly mispredictions: number;
  readonly accuracy: number;
}

export interface BranchResult extends PlacedInstruction, Score {
  readonly executed: number;
}

export interface PredictorResult extends PredictorSettings, Score {
  readonly branches: number;
  readonly byBranch: readonly BranchResult[];
}

/** Reads `KIND[:ENTRIES[:HISTORY-BITS]]`. */
export function parsePredictor(text: string, usualSize = String(USUAL_TABLE_SIZE)): PredictorSettings {
  const [name = "", size = usualSize, history, ...extra] = text.toLowerCase().split(":");
  const kind = PREDICTORS.find((each) => each.replace("-", "") === name.replace(/^always|[-_]/g, ""));
  if (!kind) throw new Complaint(`there is no predictor ${quote(name)}`, `Choose ${listOf(PREDICTORS, "or")}.`);
  if (extra.length > 0 || (history !== undefined && kind !== "gshare"))
    throw new Complaint(`${quote(text)} has too many numbers`, "Write it like 2-bit:256 or gshare:1024:8.");

  const tableSize = parseSize(size);
  if (!tableSize || tableSize > LARGEST_TABLE)
    throw new Complaint(`the table size, ${quote(size)}, must be a number from 1 to ${LARGEST_TABLE}`);
  if (!isPowerOfTwo(tableSize)) {
    const hint = `Bits of the branch's address choose the entry. Try ${powersAround(tableSize)}.`;
    throw new Complaint(`the table size, ${tableSize}, is not a power of two`, hint);
  }
  const indexBits = Math.round(Math.log2(tableSize));
  if (history !== undefined && !(/^\d+$/.test(history) && Number(history) <= indexBits)) {
    const hint = `A table of ${tableSize} has ${indexBits} bits of index to mix it with.`;
    throw new Complaint(`the history, ${quote(history)}, must be from 0 to ${indexBits} bits`, hint);
  }
  const historyBits = kind === "gshare" ? Number(history ?? indexBits) : 0;
  return { kind, tableSize: kind.endsWith("taken") ? 0 : tableSize, historyBits };
}

/** Every kind is a table of counters that stop at their ends, and predict taken from `threshold` up. */
const COUNTERS: Readonly<Record<PredictorKind, { initial: number; highest: number; threshold: number }>> = {
  "not-taken": { initial: 0, highest: 0, threshold: 1 },
  taken: { initial: 0, highest: 0, threshold: 0 },
  "1-bit": { initial: 0, highest: 1, threshold: 1 },
  "2-bit": { initial: 1, highest: 3, threshold: 2 },
  gshare: { initial: 1, highest: 3, threshold: 2 },
};

export class Predictor {
  private readonly counters: Uint8Array;
  private readonly historyMask: number;
  private history = 0;
  private readonly executed: Float64Array;
  private readonly taken: Float64Array;
  private readonly missed: Float64Array;

  constructor(
    readonly settings: PredictorSettings,
    private readonly sites: Sites,
  ) {
    const { initial } = COUNTERS[settings.kind];
    this.counters = new Uint8Array(Math.max(1, settings.tableSize)).fill(initial);
    this.historyMask = (1 << settings.historyBits) - 1;
    this.executed = sites.tally();
    this.taken = sites.tally();
    this.missed = sites.tally();
  }

  /** A predictor that `steers` the pipeline leaves its predictions in the trace. */
  run({ entries, length }: Trace, steers: boolean): void {
    const { highest, threshold } = COUNTERS[this.settings.kind];
    const { counters, historyMask, executed, taken, missed } = this;
    const { kinds, addresses } = this.sites;
    let { history } = this;
    for (let i = 0; i < length; i++) {
      const index = entries[i]! >> INDEX_SHIFT;
      if (kinds[index] !== KIND.branch) continue;
      const isTaken = (entries[i]! & TAKEN) !== 0;
      const at = ((addresses[index]! >>> 2) ^ history) & (counters.length - 1);
      const counter = counters[at]!;
      const prediction = counter >= threshold;
      counters[at] = isTaken ? Math.min(highest, counter + 1) : Math.max(0, counter - 1);
      history = ((history << 1) | (isTaken ? 1 : 0)) & historyMask;
      executed[index]!++;
      if (isTaken) taken[index]!++;
      if (prediction !== isTaken) missed[index]!++;
      if (prediction && steers) entries[i]! |= PREDICTED_TAKEN;
    }
    this.history = history;
  }

  result(): PredictorResult {
    const { executed, sites } = this;
    const score = (indexes?: number[]): Score => {
      const mispredictions = sumOf(this.missed, indexes);
      const accuracy = 1 - share(mispredictions, sumOf(executed, indexes));
      return { taken: sumOf(this.taken, indexes), mispredictions, accuracy };
    };
    const byBranch = sites.reached
      .filter(({ index }) => executed[index]! > 0)
      .map(({ address, decoded, index }) =>
        Object.assign(sites.describe(address, decoded.word), { executed: executed[index]! }, score([index])),
      );
    return { ...this.settings, branches: sumOf(executed), ...score(), byBranch };
  }
}
