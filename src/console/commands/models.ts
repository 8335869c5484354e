// The pipeline, the caches, the predictor and the profile as they stand at this stop, and `explain`.
import { checkHierarchy, LEVELS, type Level } from "../../models/cache/hierarchy.js";
import { parseCache, splitAddress } from "../../models/cache/settings.js";
import { explain, isExplanation, wordExplanation } from "../../models/explain/explain.js";
import { BRANCH_STAGES } from "../../models/pipeline/pipeline.js";
import { parsePredictor, PREDICTORS } from "../../models/predictor.js";
import { Complaint } from "../../program/complaint.js";
import { countOf, grouped, plural, quote } from "../../program/diagnostic.js";
import { placeNamer, type ReportBlock } from "../../report/models/blocks.js";
import { addressBlock, cacheSummary, contentsBlock, traceBlock } from "../../report/models/cache.js";
import { explanationBlocks } from "../../report/models/explanation.js";
import { pipelineSummary } from "../../report/models/pipeline.js";
import { predictorBlocks } from "../../report/models/predictor.js";
import { profileBlocks } from "../../report/models/profile.js";
import { blockLines, USUAL_TERMINAL } from "../../report/models/terminal.js";
import type { Work } from "../../runner/work.js";
import { MOST_CHART_INSTRUCTIONS, type LiveCache, type LiveView } from "../../debugger/live-models.js";
import type { Session } from "../../debugger/session.js";
import type { Command, Context } from "./command.js";

type View = (view: LiveView) => ReportBlock[];

const LATEST_ACCESSES = 6;
const BLOCKS_SHOWN = 16;
const FOLLOWING = "`on` shows it after every move, until `off`";

function print({ session, screen }: Context, blocks: readonly ReportBlock[]): void {
  const terminal = { ...USUAL_TERMINAL, width: screen.width(), nameOf: placeNamer(session.map.program) };
  screen.write("stdout", blockLines(blocks, terminal));
}

function* show(context: Context, views: readonly View[], chartInstructions?: number): Work<void> {
  // A replay would lose what the program has printed.
  context.screen.finishLine();
  const view = yield* context.models.view(chartInstructions);
  const blocks = views.flatMap((each) => each(view));
  if (view.skipped > 0) {
    const text = `This covers the last ${plural(view.instructions, "instruction")}. \`mips-run analyze\` covers a whole run.`;
    blocks.push({ kind: "note", text });
  }
  print(context, blocks);
}

export function* showFollowed(context: Context): Work<void> {
  if (context.followed.size > 0) yield* show(context, [...context.followed.values()]);
}

/** `choose` changes the settings as the words ask, and says what to show. */
function viewCommand(
  about: Omit<Command, "run">,
  choose: (context: Context, words: readonly string[]) => { view: View; chartInstructions?: number | undefined },
): Command {
  return {
    ...about,
    words: [...(about.words ?? []), "on", "off"],
    run: function* (context, text) {
      const words = text.split(" ").filter(Boolean);
      if (text === "off") return void context.followed.delete(about.name);
      const choices = words.filter((word) => word !== "on");
      const { view, chartInstructions } = choose(context, choices);
      if (words.includes("on")) context.followed.set(about.name, view);
      yield* show(context, [view], chartInstructions);
    },
  };
}

export function pipelineView({ pipeline, instructions, skipped }: LiveView, mayShrink = true): ReportBlock[] {
  const { chart, cycle, stages } = pipeline;
  const isRunning = chart.at(-1)?.number === skipped + instructions + 1;
  return [
    ...pipelineSummary(pipeline, instructions),
    ...(chart.length > 0
      ? [{ kind: "chart", rows: chart, now: isRunning ? cycle : undefined, mayShrink } as const]
      : []),
    {
      kind: "table",
      title: `In cycle ${grouped(cycle)}`,
      headings: [],
      rows: (isRunning ? stages : []).map(({ stage, row }) => [stage, { code: row?.instruction ?? "(bubble)" }]),
    },
  ];
}

const PIPELINE = viewCommand(
  {
    name: "pipeline",
    usage: "[COUNT] [forwarding or no-forwarding] [ID, EX or MEM] [on or off]",
    summary: "Chart the latest instructions in the pipeline",
    detail: `. The stage is where branches resolve. ${FOLLOWING}`,
    examples: ["pipeline", "pipeline 20", "pipeline no-forwarding EX", "pipeline on"],
    words: ["forwarding", "no-forwarding", ...BRANCH_STAGES],
  },
  ({ models }, words) => {
    let { forwarding, branchStage } = models.settings.pipeline;
    let count: number | undefined;
    for (const word of words) {
      const stage = BRANCH_STAGES.find((each) => each === word.toUpperCase());
      if (stage) branchStage = stage;
      else if (/^(?:no-)?forwarding$/.test(word)) forwarding = word === "forwarding";
      else if (!(count = countOf(word)) || count > MOST_CHART_INSTRUCTIONS) {
        const hint = `It takes a count from 1 to ${MOST_CHART_INSTRUCTIONS}, forwarding, no-forwarding, ID, EX, MEM, on or off.`;
        throw new Complaint(`\`pipeline\` cannot use ${quote(word)}`, hint);
      }
    }
    models.change({ pipeline: { forwarding, branchStage } });
    return { view: (view) => pipelineView(view, count === undefined), chartInstructions: count };
  },
);

const LEVEL_WORDS = new Map<string | undefined, Level>([
  ["data", "cache"],
  ["instruction", "icache"],
  ["icache", "icache"],
  ["l2", "l2"],
]);

/** In a large cache, the sets that were used last. */
function contentsOf({ blocks, trace }: LiveCache, { map }: Session): ReportBlock[] {
  const sets = [...new Set(trace.map(({ index }) => index).toReversed()), ...blocks.map(({ set }) => set)];
  const ranks = new Map(sets.map((set, i) => [set, i] as const).toReversed());
  const chosen = new Set(
    blocks.toSorted((a, b) => ranks.get(a.set)! - ranks.get(b.set)! || a.age - b.age).slice(0, BLOCKS_SHOWN),
  );
  const shown = blocks.filter((block) => chosen.has(block));
  const table = contentsBlock(shown, (address) => map.nameOf(address));
  const text = `These are the latest of its ${plural(blocks.length, "block")}. \`cache ADDRESS\` shows any one set.`;
  return blocks.length > chosen.size ? [table, { kind: "note", text }] : [table];
}

function lookUp(cache: LiveCache, address: number, { map }: Session): ReportBlock[] {
  const parts = splitAddress(cache, address);
  const blocks = cache.blocks.filter(({ set }) => set === parts.index);
  const way = blocks.find(({ tag }) => tag === parts.tag)?.way;
  const text =
    way === undefined
      ? `It would miss: set ${parts.index} does not hold its tag.`
      : `It would hit, in way ${way} of set ${parts.index}.`;
  return [
    addressBlock(cache, parts),
    { kind: "text", text },
    contentsBlock(blocks.slice(0, BLOCKS_SHOWN), (each) => map.nameOf(each)),
  ];
}

const CACHE = viewCommand(
  {
    name: "cache",
    usage: "[data, instruction or l2] [SIZE:BLOCK:WAYS or ADDRESS] [on or off]",
    summary: "Show a cache and its latest hits and misses",
    detail: `. It can also change the cache, or look up an address. ${FOLLOWING}`,
    examples: ["cache", "cache 256:16:1", "cache instruction 1k:32:2", "cache board+16", "cache on"],
    words: ["data", "instruction", "l2"],
  },
  ({ session, models }, words) => {
    const named = LEVEL_WORDS.get(words[0]);
    const text = words.slice(named ? 1 : 0).join(" ");
    if (text.includes(":")) {
      const caches = { ...models.settings.caches, [named ?? "cache"]: parseCache(text) };
      checkHierarchy(caches);
      models.change({ caches });
    }
    const level = named ?? LEVELS.find((each) => models.settings.caches[each])!;
    if (!models.settings.caches[level])
      throw new Complaint("there is no such cache yet", `Give its shape, as in \`cache ${words[0]} 4096:32:2\`.`);
    const address = text === "" || text.includes(":") ? undefined : session.evaluate(text);
    const view: View = ({ [level]: cache }) => [
      ...cacheSummary(cache!, level),
      ...(address === undefined
        ? [traceBlock("The latest accesses", cache!.trace.slice(-LATEST_ACCESSES)), ...contentsOf(cache!, session)]
        : lookUp(cache!, address, session)),
    ];
    return { view };
  },
);

const PREDICTOR = viewCommand(
  {
    name: "predictor",
    usage: "[KIND[:SIZE]] [on or off]",
    summary: "Show how well each branch has been predicted",
    detail: ". A new predictor also steers the pipeline",
    examples: ["predictor", "predictor 2-bit", "predictor gshare:256"],
    words: PREDICTORS,
  },
  ({ models }, words) => {
    if (words.length > 0) models.change({ predictor: parsePredictor(words.join(":")) });
    return { view: ({ predictor }) => predictorBlocks(predictor) };
  },
);

const PROFILE = viewCommand(
  { name: "profile", usage: "[on or off]", summary: "Count the instructions so far, by kind, routine and line" },
  (_, words) => {
    if (words.length > 0) throw new Complaint(`\`profile\` takes only on or off, but found ${quote(words.join(" "))}`);
    return { view: ({ profile, instructions }) => profileBlocks(profile, instructions) };
  },
);

const EXPLAIN: Command = {
  name: "explain",
  usage: "[INSTRUCTION or WORD or REGISTER or syscall N]",
  summary: "Show an instruction's bits and control signals",
  detail: ". Alone, it takes the next instruction",
  examples: ["explain", "explain lw $t0, 4($sp)", "explain 0x012a4020", "explain $ra"],
  run: (context, text) => {
    const { machine, map } = context.session;
    const { next } = context.session.timeline;
    if (text === "" && !next) throw new Complaint("there is no next instruction");
    const answer =
      text === ""
        ? wordExplanation(next!.word, machine.pc, (target) => map.nameOf(target))
        : explain(text, map.program.isa);
    if (!isExplanation(answer)) throw new Complaint(answer.message, answer.hint);
    print(context, explanationBlocks(answer));
  },
};

export const VIEWS: readonly Command[] = [PIPELINE, CACHE, PREDICTOR, PROFILE];
export const MODELS: readonly Command[] = [...VIEWS, EXPLAIN];
