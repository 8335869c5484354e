// What Linux keeps for a running program, and its ways into that program's memory.
import type { Machine } from "../../machine/machine.js";
import type { Restore } from "../../machine/storage.js";
import { endOf, type Range } from "../../program/layout.js";
import type { FileStatus, FileSystem, FolderEntry } from "../file-system.js";
import { JavaRandom, streamSeed } from "../java-random.js";
import type { System } from "../service.js";
import { NO_FILES } from "./no-files.js";

export const PROCESS_ID = 1000;
export const USER_ID = 1000;
/** Tells these draws from those of MARS's streams. */
const RANDOM_STREAM = -3;

export type SpecialFile = "stdin" | "stdout" | "stderr" | "terminal" | "null" | "zero" | "random";

/** Descriptors that `dup` has made share one of these. */
export interface OpenDescription {
  /** A device of our own, or the file system's handle. */
  readonly source: SpecialFile | number;
  readonly kind: FileStatus["kind"];
  readonly path: string;
  /** As `open` takes them. */
  flags: number;
  /** In a folder, it counts entries. */
  position: number;
  /** A folder's entries when the program began to read them, so that changing the folder does not move its place. */
  entries?: readonly FolderEntry[];
}

export interface SignalAction {
  readonly flags: number;
  readonly handler: number;
  readonly mask: bigint;
}

/** What a signal's handler has interrupted. */
export interface Interrupted {
  readonly pc: number;
  readonly registers: Int32Array;
  readonly blocked: bigint;
  /** What `$sp` is when the handler returns. */
  readonly frame: number;
}

/** Plain data, so that one call copies it for a checkpoint. */
export interface ProcessState {
  readonly descriptors: Map<number, OpenDescription>;
  /** What relative paths start from: empty, or a path that ends in a slash. */
  folder: string;
  creationMask: number;
  /** The terminal's settings, once the program has changed them. */
  terminal: Uint8Array | undefined;
  /** What `mmap` has given, in order of address. No two touch. */
  mapped: readonly Range[];
  /** The part of the heap that has never been given out, and so still holds zeros. */
  readonly fresh: { start: number; end: number };
  readonly actions: Map<number, SignalAction>;
  /** Sets of signals, with the lowest bit for signal 1. */
  blocked: bigint;
  pending: bigint;
  readonly interrupted: Interrupted[];
  draws: number;
  /** By the real clock, in milliseconds. */
  startedAt: number;
}

export class LinuxProcess {
  readonly machine: Machine;
  readonly files: FileSystem;
  state: ProcessState;

  constructor(readonly system: System) {
    this.machine = system.machine;
    this.files = system.host.files ?? NO_FILES;
    const { heapBase, data } = this.machine.program.layout;
    const standard = (["stdin", "stdout", "stderr"] as const).map((source, number): [number, OpenDescription] => [
      number,
      { source, kind: "stream", path: "", flags: Math.min(number, 1), position: 0 },
    ]);
    this.state = {
      descriptors: new Map(standard),
      folder: "",
      creationMask: 0o22,
      terminal: undefined,
      mapped: [],
      fresh: { start: heapBase, end: endOf(data) },
      actions: new Map(),
      blocked: 0n,
      pending: 0n,
      interrupted: [],
      draws: 0,
      startedAt: 0,
    };
  }

  save(): Restore {
    const saved = structuredClone(this.state);
    return () => (this.state = structuredClone(saved));
  }

  wordsAt(address: number, count: number): Int32Array {
    return new Int32Array(this.machine.memory.view(address, 4 * count, "load").slice().buffer);
  }

  putBytes(address: number, bytes: Uint8Array): void {
    this.machine.memory.view(address, bytes.length, "store").set(bytes);
  }

  putWords(address: number, words: ArrayLike<number>): void {
    this.putBytes(address, new Uint8Array(Int32Array.from(words).buffer));
  }

  /** They follow from the run's seed. */
  fillRandomly(bytes: Uint8Array): void {
    const random = new JavaRandom(streamSeed(this.system.seed, RANDOM_STREAM - this.state.draws++));
    for (let i = 0; i < bytes.length; i++) bytes[i] = random.bits(8);
  }

  /** A disk is slow, so the driver gets a turn after each use of it, and can answer Ctrl-C. */
  get disk(): FileSystem {
    this.machine.halt({ kind: "paused" });
    return this.files;
  }
}
