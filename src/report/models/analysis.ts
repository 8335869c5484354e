import type { AnalysisResult } from "../../models/analysis.js";
import { PROGRAM_STYLE, translationBlock } from "./accesses.js";
import type { ReportBlock } from "./blocks.js";
import { cacheBlocks, type Traced } from "./cache.js";
import { pipelineBlocks } from "./pipeline.js";
import { predictorBlocks } from "./predictor.js";
import { profileBlocks } from "./profile.js";
import { tlbBlocks } from "./tlb.js";

export function analysisBlocks(result: AnalysisResult, traced: Traced): ReportBlock[] {
  const { instructions, pipeline, predictor, predictors, profile, tlb } = result;
  return [
    ...(pipeline ? pipelineBlocks(pipeline, instructions) : []),
    ...cacheBlocks(result, traced),
    ...(tlb ? tlbBlocks(tlb) : []),
    ...(tlb && traced === "table" ? [translationBlock(tlb, PROGRAM_STYLE)] : []),
    ...(predictor ? predictorBlocks(predictor, predictors) : []),
    ...(profile ? profileBlocks(profile, instructions) : []),
  ];
}
