// Tells the page of output, states and frames, no faster than it can show them.
import { transfer } from "comlink";
import type { Session } from "../../debugger/session.js";
import { isUsualBitmap, type BitmapSetup } from "../../program/bitmap.js";
import { guessGame } from "../../runner/bitmap-guess.js";
import type { Wait } from "../../runner/work.js";
import type { Note } from "../../syscalls/service.js";
import { ConsoleFeed } from "./console-feed.js";
import { FRAMES_IN_HAND, MOST_VOICES, type Page } from "./page.js";
import { offerFor, pictureOf } from "./views/bitmap.js";
import { stateOf, type Situation, type Wanted } from "./views/state.js";

/** Nobody reads registers that change faster. */
const STATE_MILLISECONDS = 80;
/** Looking for a picture in memory takes some milliseconds. */
const OFFER_MILLISECONDS = 1000;

export class Reporter {
  wanted: Wanted | undefined;
  runs = 0;
  readonly console: ConsoleFeed;
  private unshownFrames = 0;
  private readonly notes: Note[] = [];
  private readonly last = { state: 0, sleep: -Infinity, count: 0, offer: -Infinity };
  private offer: BitmapSetup | undefined;
  private seemsToDraw = false;

  constructor(readonly page: Page) {
    this.console = new ConsoleFeed(page);
  }

  /** For a run that stands still. */
  report(session: Session, situation: Situation): void {
    this.draw(session);
    this.show(session, situation);
  }

  showNothing(): void {
    this.runs++;
    this.console.clear();
    this.page.show(undefined);
  }

  /** The notes of one slice of the run go together. */
  play(note: Note): void {
    if (this.notes.length === 0) queueMicrotask(() => this.page.play(this.notes.splice(0)));
    if (this.notes.length < MOST_VOICES) this.notes.push(note);
  }

  showCounting(progress: number): void {
    const now = performance.now();
    if (now - this.last.count <= STATE_MILLISECONDS) return;
    this.last.count = now;
    this.page.showCounting(progress);
  }

  /** For a run that goes on. */
  glimpse(session: Session, situation: Situation, wait: Wait): void {
    const { last } = this;
    const now = performance.now();
    const isSleep = wait.kind === "sleep";
    if (isSleep) last.sleep = now + wait.milliseconds;
    if (isSleep && wait.milliseconds >= STATE_MILLISECONDS) return this.report(session, situation);
    // A program that sleeps has just finished a picture. At other times it is half drawn.
    const isFrameDue = isSleep || now - last.sleep > STATE_MILLISECONDS;
    if (isFrameDue && this.unshownFrames < FRAMES_IN_HAND) this.draw(session);
    if (now - last.state > STATE_MILLISECONDS) this.show(session, situation);
  }

  private show(session: Session, situation: Situation): void {
    const { last, wanted } = this;
    last.state = performance.now();
    if (situation.activity !== "running" || last.state - last.offer > OFFER_MILLISECONDS) {
      this.offer = wanted?.panel === "display" ? offerFor(session, wanted.bitmap) : undefined;
      const { runner } = session.history;
      const isStepping = situation.activity === "paused" && !runner.ending;
      const isUnset = wanted?.panel === "memory" && isUsualBitmap(wanted.bitmap);
      this.seemsToDraw = isUnset && !isStepping && guessGame(runner) !== undefined;
      last.offer = last.state;
    }
    this.page.show({ ...stateOf(session, situation, wanted), bitmapOffer: this.offer, seemsToDraw: this.seemsToDraw });
  }

  private draw(session: Session): void {
    if (this.wanted?.panel !== "display") return;
    this.unshownFrames++;
    const frame = pictureOf(session, this.wanted.bitmap);
    void this.page.draw(transfer(frame, "pixels" in frame ? [frame.pixels] : [])).then(() => this.unshownFrames--);
  }
}
