// Hands a syscall to each check that concerns it.
import { A0, V0 } from "../../isa/registers.js";
import type { Service } from "../../syscalls/service.js";
import { serviceNumbered } from "../../syscalls/table.js";
import type { Bounds } from "../bounds.js";
import type { CheckContext } from "../context.js";
import type { Doubts } from "../doubts.js";
import type { StepPlan } from "../plan.js";
import type { Reals } from "../reals.js";
import { PLAIN } from "../shadow.js";
import type { Tracker } from "../tracker.js";
import { Arguments } from "./arguments.js";
import { Descriptors } from "./descriptors.js";
import { HeapOverlap } from "./heap-overlap.js";
import { Results } from "./results.js";
import { Seeds } from "./seeds.js";

export class SyscallChecks {
  private readonly arguments: Arguments;
  private readonly descriptors: Descriptors;
  private readonly heapOverlap: HeapOverlap;
  private readonly results: Results;
  private readonly seeds: Seeds;
  private service: Service | undefined = undefined;
  private isPlainPrint = false;

  constructor(
    private readonly context: CheckContext,
    private readonly doubts: Doubts,
    private readonly tracker: Tracker,
    bounds: Bounds,
    reals: Reals,
  ) {
    this.descriptors = new Descriptors(context);
    this.arguments = new Arguments(context, bounds, reals, this.descriptors);
    this.heapOverlap = new HeapOverlap(context);
    this.results = new Results(context, bounds);
    this.seeds = new Seeds(context);
  }

  before(plan: StepPlan): void {
    const { machine, shadow } = this.context;
    const service = (this.service = serviceNumbered(machine.registers[V0]!));
    const tag = shadow.registers[V0]!;
    // One `li $v0` may serve several syscalls.
    if (tag < 0 && shadow.suspect(tag).doubt.check !== "syscall-result") this.doubts.used(tag, plan);
    this.results.before(service, plan);
    // The commonest by far, and there is nothing more to ask of it.
    this.isPlainPrint = service?.print !== undefined && shadow.registers[A0] === PLAIN;
    if (service === undefined || this.isPlainPrint) return;
    this.arguments.check(service, plan);
    this.tracker.beforeSyscall(service, plan);
    this.seeds.beforeSyscall(service, plan);
  }

  after(plan: StepPlan): void {
    if (this.isPlainPrint) return this.results.after();
    const service = this.service!;
    this.tracker.afterSyscall(service, plan);
    this.results.after();
    if (service.yields === "descriptor") this.descriptors.afterOpen(plan);
    if (service.allocates) this.heapOverlap.afterAllocation(plan);
  }
}
