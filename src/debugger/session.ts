// One person's debugging of one program: the run, and what outlasts a restart. It has no text and no terminal.
import type { Assembled } from "../assembler/assemble.js";
import type { Machine } from "../machine/machine.js";
import type { Program } from "../program/program.js";
import { History } from "../runner/history/history.js";
import type { RunOptions } from "../runner/runner.js";
import { Breakpoints } from "./breakpoints.js";
import { Changes } from "./changes.js";
import { parseExpression, type Expression } from "./expression.js";
import { SourceMap } from "./source-map.js";
import { Timeline } from "./timeline.js";

export interface SessionOptions extends RunOptions {
  /** Assembles the sources again, as they are now. */
  reassemble(): Assembled;
  /** Whether a new run gets the last one's input again, as it should from a file and not from a person. */
  readonly repeatsInput: boolean;
}

export class Session {
  readonly breakpoints = new Breakpoints();
  timeline!: Timeline;
  changes!: Changes;
  /** The frame that `frame`, `up` and `down` have chosen. */
  frame = 0;

  constructor(
    program: Program,
    readonly options: SessionOptions,
  ) {
    this.begin(new SourceMap(program));
  }

  get history(): History {
    return this.timeline.history;
  }

  get machine(): Machine {
    return this.timeline.machine;
  }

  get map(): SourceMap {
    return this.timeline.map;
  }

  /** A new run, with the same random draws. */
  restart(program?: Program): void {
    const { input } = this.history;
    this.history.runner.closeFiles();
    this.begin(program ? new SourceMap(program) : this.map);
    if (this.options.repeatsInput) for (const piece of input) this.history.feed(piece);
    for (const breakpoint of this.breakpoints.all) breakpoint.hits = 0;
  }

  parse(text: string): Expression {
    return parseExpression(text, this.map, this.machine.pc);
  }

  evaluate(text: string): number {
    return this.parse(text).evaluate(this.machine);
  }

  private begin(map: SourceMap): void {
    this.timeline = new Timeline(new History(map.program, this.options), map);
    this.changes = new Changes(this.timeline);
    this.frame = 0;
  }
}
