import type { AnalysisResult } from "../../models/analysis.js";
import type { Block } from "./blocks.js";
import { cacheBlocks } from "./cache.js";
import { pipelineBlocks } from "./pipeline.js";
import { predictorBlocks } from "./predictor.js";
import { profileBlocks } from "./profile.js";

/** `traced` of the data cache's accesses are listed one by one. */
export function analysisBlocks(result: AnalysisResult, traced: number): Block[] {
  const { instructions, pipeline, predictor, predictors, profile } = result;
  return [
    ...(pipeline ? pipelineBlocks(pipeline, instructions) : []),
    ...cacheBlocks(result, traced),
    ...(predictor ? predictorBlocks(predictor, predictors) : []),
    ...(profile ? profileBlocks(profile, instructions) : []),
  ];
}
