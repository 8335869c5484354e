// Clocks and sleeps. They count milliseconds, as MARS's do.
import { readClock, simulatedWork, sleep } from "../clock.js";
import { joinWords, wordsOf, type Answer, type LinuxCall } from "./call.js";
import type { LinuxProcess } from "./process.js";

export const TICKS_A_SECOND = 100;
const NANOSECONDS = 1_000_000;
const PROCESSOR_CLOCKS = [2, 3];
const LAST_CLOCK = 11;
const UNTIL_THEN = 1;
/** Node's timers take no more. */
const LONGEST_SLEEP = 2 ** 31 - 1;
const USAGE_WORDS = 18;

/** How long the program has been running and not asleep. */
function timeWorked({ system, state }: LinuxProcess): number {
  return system.simulatesClock
    ? simulatedWork(system)
    : Math.max(0, readClock(system) - state.startedAt - system.slept);
}

function timeOn(process: LinuxProcess, clock: number): number {
  return PROCESSOR_CLOCKS.includes(clock) ? timeWorked(process) : readClock(process.system);
}

/** Seconds, and the rest in parts of which a millisecond has so many. */
function split(milliseconds: number, parts: number): [number, number] {
  return [Math.floor(milliseconds / 1000), (milliseconds % 1000) * parts];
}

/** A `timespec` is two numbers of 32 bits or, for the newer calls, of 64. */
function putTime(process: LinuxProcess, clock: number, address: number, bits: 32 | 64, time?: number): Answer {
  if (clock < 0 || clock > LAST_CLOCK) return "EINVAL";
  if (address === 0 && time !== undefined) return 0;
  const numbers = split(time ?? timeOn(process, clock), NANOSECONDS);
  process.putWords(address, bits === 32 ? numbers : numbers.flatMap(wordsOf));
  return 0;
}

function sleepOn(process: LinuxProcess, clock: number, flags: number, address: number, bits: 32 | 64): Answer {
  const [first = 0, second = 0, third = 0] = process.wordsAt(address, bits / 16);
  const [seconds, nanoseconds] = bits === 32 ? [first, second] : [joinWords(first, second), third];
  if (seconds < 0 || nanoseconds < 0 || nanoseconds >= 1000 * NANOSECONDS) return "EINVAL";
  const milliseconds = 1000 * seconds + nanoseconds / NANOSECONDS - (flags & UNTIL_THEN ? timeOn(process, clock) : 0);
  sleep(process.system, Math.min(Math.ceil(milliseconds), LONGEST_SLEEP));
  return 0;
}

function times(process: LinuxProcess, address: number): Answer {
  const ticksIn = (milliseconds: number): number => Math.floor((milliseconds * TICKS_A_SECOND) / 1000);
  if (address !== 0) process.putWords(address, [ticksIn(timeWorked(process)), 0, 0, 0]);
  return ticksIn(readClock(process.system)) % 2 ** 31;
}

function putUsage(process: LinuxProcess, who: number, address: number): Answer {
  const usage = new Int32Array(USAGE_WORDS);
  // A negative number asks about child processes.
  if (who >= 0) usage.set(split(timeWorked(process), 1000));
  process.putWords(address, usage);
  return 0;
}

// prettier-ignore
export const TIME_CALLS: readonly LinuxCall[] = [
  { number: 4013, name: "time", takes: ["result"], does: "Gives the seconds since 1970",
    run: (p, result) => { const [now] = split(readClock(p.system), 0); if (result !== 0) p.putWords(result, [now]); return now; } },
  { number: 4043, name: "times", takes: ["result"], does: "Gives the time that the program has run for, in ticks", run: times },
  { number: 4077, name: "getrusage", takes: ["who", "result"], does: "Gives the time that the program has run for", run: putUsage },
  { number: 4078, name: "gettimeofday", takes: ["result"], does: "Gives the time since 1970",
    run: (p, result) => { if (result !== 0) p.putWords(result, split(readClock(p.system), 1000)); return 0; } },
  { number: 4166, name: "nanosleep", takes: ["time"], does: "Waits",
    run: (p, time) => sleepOn(p, 0, 0, time, 32) },
  { number: 4263, name: "clock_gettime", takes: ["clock", "result"], does: "Reads a clock",
    run: (p, clock, result) => putTime(p, clock, result, 32) },
  { number: 4264, name: "clock_getres", takes: ["clock", "result"], does: "Gives a clock's step, which is a millisecond",
    run: (p, clock, result) => putTime(p, clock, result, 32, 1) },
  { number: 4265, name: "clock_nanosleep", takes: ["clock", "flags", "time"], does: "Waits for a time, or until one",
    run: (p, clock, flags, time) => sleepOn(p, clock, flags, time, 32) },
  { number: 4403, name: "clock_gettime64", takes: ["clock", "result"], does: "Reads a clock",
    run: (p, clock, result) => putTime(p, clock, result, 64) },
  { number: 4406, name: "clock_getres_time64", takes: ["clock", "result"], does: "Gives a clock's step, which is a millisecond",
    run: (p, clock, result) => putTime(p, clock, result, 64, 1) },
  { number: 4407, name: "clock_nanosleep_time64", takes: ["clock", "flags", "time"], does: "Waits for a time, or until one",
    run: (p, clock, flags, time) => sleepOn(p, clock, flags, time, 64) },
];
