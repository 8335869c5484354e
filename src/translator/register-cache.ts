// Keeps registers in locals. Every write also goes straight to the register file, so an exit has nothing to save.
import type { View } from "../isa/effects.js";
import { FLOAT, ZERO } from "../isa/registers.js";
import { AREA } from "../machine/storage.js";
import { OP, type FunctionBody, type Local, type Value } from "./wasm.js";

/** `frame` is not the register's value but where in the buffer it points, once that has been checked. */
export type CachedView = View | "frame";

/** The views whose locals are up to date at some point of the code. */
export type Fresh = Set<number>;

export const ACCESS = {
  bits: { type: "i32", load: OP.load, store: OP.store },
  single: { type: "f32", load: OP.loadF32, store: OP.storeF32 },
  double: { type: "f64", load: OP.loadF64, store: OP.storeF64 },
} as const;

const VIEWS: readonly CachedView[] = ["bits", "single", "double", "frame"];

export const keyOf = (slot: number, view: CachedView): number => 4 * slot + VIEWS.indexOf(view);

export class RegisterCache {
  fresh: Fresh = new Set();
  private readonly locals = new Map<number, Local>();

  constructor(private readonly body: FunctionBody) {}

  localFor(slot: number, view: CachedView): Local {
    const key = keyOf(slot, view);
    if (!this.locals.has(key)) this.locals.set(key, this.body.local(view === "frame" ? "i32" : ACCESS[view].type));
    return this.locals.get(key)!;
  }

  read(slot: number, view: View): Local {
    const local = this.localFor(slot, view);
    if (this.fresh.has(keyOf(slot, view))) return local;
    this.body
      .push(0)
      .access(ACCESS[view].load, AREA.registers + 4 * slot)
      .set(local);
    this.fresh.add(keyOf(slot, view));
    return local;
  }

  write(slot: number, view: View, value: Value): void {
    if (slot === ZERO) return;
    this.body
      .push(0)
      .push(value)
      .tee(this.localFor(slot, view))
      .access(ACCESS[view].store, AREA.registers + 4 * slot);
    this.forget(slot);
    if (view === "double") this.forget(slot + 1);
    this.fresh.add(keyOf(slot, view));
  }

  /** Loads those of `wanted` that are not fresh. */
  refresh(wanted: Fresh): void {
    for (const key of wanted) {
      const view = VIEWS[key % 4]!;
      if (view !== "frame") this.read(key >> 2, view);
    }
  }

  private forget(slot: number): void {
    if (slot < FLOAT) {
      this.fresh.delete(keyOf(slot, "frame"));
      return;
    }
    this.fresh.delete(keyOf(slot, "bits"));
    this.fresh.delete(keyOf(slot, "single"));
    this.fresh.delete(keyOf(slot & ~1, "double"));
  }
}

/** What is fresh where two paths meet. Undefined stands for no path. */
export function meet(a: Fresh | undefined, b: Fresh): Fresh {
  if (!a) return new Set(b);
  for (const key of a) if (!b.has(key)) a.delete(key);
  return a;
}
