// The one way in which a command writes a file. It claims each destination before the work starts, which refuses a
// bad one, and writes it afterwards, which checks again: by then the program may have opened that file.
import fs from "node:fs";
import path from "node:path";
import type { StreamName } from "../../machine/output.js";
import { Complaint } from "../../program/complaint.js";
import { attempt, kindOf, orComplain, reasonOf } from "../files/disk.js";
import { identityOf, isRead } from "../files/reads.js";
import { failAtEnd, WouldOverwrite } from "../status.js";
import { write, writeExactly } from "../terminal/streams.js";
import { replaceFile, targetOf } from "./replace.js";
import { beginningOf, hasSourceName, isOurSourceName, isSourceText } from "./source-like.js";

export interface Rules {
  /** Whether `-` means standard output. */
  readonly takesDash?: boolean;
  readonly makesFolders?: boolean;
  /** What is written may itself be named like source, or read like it. `anyNewName` is the first, for a new file only. */
  readonly allows?: { readonly sourceName?: boolean; readonly sourceText?: boolean; readonly anyNewName?: boolean };
  /** The caller's own reason to keep the file that is there, if it has one. */
  readonly objection?: (target: string) => string | undefined;
}

export class Destination {
  constructor(
    /** The option that asks for it, for messages. */
    readonly writer: string,
    readonly name: string,
    private readonly rules: Rules,
  ) {}

  get isDash(): boolean {
    return this.name === "-" && this.rules.takesDash === true;
  }

  /** A failure does not stop the command's other writing: it is told at the end. */
  async write(content: string | Uint8Array): Promise<boolean> {
    try {
      await this.writeOrThrow(content);
      return true;
    } catch (error) {
      if (!(error instanceof Complaint)) throw error;
      failAtEnd(error);
      return false;
    }
  }

  async writeOrThrow(content: string | Uint8Array): Promise<void> {
    this.refuseLoss();
    const stream = this.stream();
    if (stream) return (typeof content === "string" ? write : writeExactly)(stream, content);
    this.requireWritable();
    orComplain(`write ${this.name}`, () => {
      const target = targetOf(this.name);
      if (this.rules.makesFolders) fs.mkdirSync(path.dirname(target), { recursive: true });
      replaceFile(target, content);
    });
  }

  remove(): void {
    try {
      this.refuseLoss();
      fs.rmSync(this.name, { force: true });
    } catch (error) {
      failAtEnd(error instanceof Complaint ? error : new Complaint(`cannot remove ${this.name}: ${reasonOf(error)}`));
    }
  }

  refuseLoss(): void {
    const loss = this.isDash ? undefined : this.loss(targetOf(this.name));
    if (loss) throw new WouldOverwrite(this.writer, this.name, loss);
  }

  requireWritable(): void {
    const { name, rules } = this;
    if (this.stream()) return;
    if (name === "") throw new Complaint(`${this.writer} needs a name`);
    if (name.endsWith("/") || kindOf(name) === "folder") throw new Complaint(`cannot write ${name}: it is a folder`);
    orComplain(`write ${name}`, () => {
      if (fs.statSync(name, { throwIfNoEntry: false })) return fs.accessSync(name, fs.constants.W_OK);
      let folder = path.dirname(targetOf(name));
      while (rules.makesFolders && !kindOf(folder) && folder !== path.dirname(folder)) folder = path.dirname(folder);
      fs.accessSync(`${folder}${path.sep}.`, fs.constants.W_OK);
    });
  }

  /** Equal for two names of one file. A device or a pipe has none, since it can take any number of reports. */
  key(): string | undefined {
    if (this.isDash) return "-";
    const target = targetOf(this.name);
    return kindOf(target) === "other" || this.stream() ? undefined : (identityOf(target) ?? target);
  }

  private loss(target: string): string | undefined {
    const { allows = {}, objection } = this.rules;
    const kind = kindOf(target);
    if (kind === "other" || kind === "folder") return undefined;
    if (isRead(target)) return "which this command uses";
    // The shell has opened it for us, and it is only added to.
    if (this.stream()) return undefined;
    // An option that lacks its file takes the source after it, which may be misspelt or bundled.
    const isSourceName = kind
      ? [this.name, target].some(hasSourceName)
      : !allows.anyNewName && isOurSourceName(this.name);
    if (isSourceName && !allows.sourceName) return "which is named like source code";
    if (!kind) return undefined;
    return !allows.sourceText && isSourceText(beginningOf(target)) ? "which holds source code" : objection?.(target);
  }

  /** `/dev/stdout` goes through our own stream, or it would cut short a file that the stream is writing. */
  stream(): StreamName | undefined {
    if (this.isDash) return "stdout";
    const identity = identityOf(this.name);
    if (identity === undefined) return undefined;
    return identity === identityOf(1) ? "stdout" : identity === identityOf(2) ? "stderr" : undefined;
  }
}

/** All that one command writes. Claim after reading the sources, so that they are known. */
export class Destinations {
  private readonly claimed = new Map<string, Destination>();

  claim(writer: string, name: string, rules: Rules = {}): Destination {
    const destination = this.reserve(writer, name, rules);
    destination.requireWritable();
    return destination;
  }

  /** For an option that may be absent, and where `-` is standard output. */
  report(option: string, name: string | undefined, rules: Rules = {}): Destination | undefined {
    return name === undefined ? undefined : this.claim(option, name, { takesDash: true, ...rules });
  }

  /** Refuses a loss, but leaves it until the writing to find whether the file can be written. */
  reserve(writer: string, name: string, rules: Rules = {}): Destination {
    if (/^(?:--[a-z][a-z-]*|-[a-zA-Z])(?:$|[=/])/.test(name))
      throw new Complaint(`${writer} needs a name after it, but ${name.split("/", 1)[0]} is an option`);
    const destination = new Destination(writer, name, rules);
    destination.refuseLoss();
    const key = destination.key();
    const rival = key === undefined ? undefined : this.claimed.get(key);
    if (rival && destination.isDash) throw new Complaint(`${rival.writer} and ${writer} cannot both go to one place`);
    if (rival) throw new WouldOverwrite(writer, name, `which ${rival.writer} also writes`);
    if (key !== undefined) this.claimed.set(key, destination);
    return destination;
  }
}

export function isTaken(name: string): boolean {
  return attempt(() => fs.lstatSync(name)) !== undefined;
}
