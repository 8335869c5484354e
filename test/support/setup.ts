// Runs before each file of tests.
import { afterAll } from "vitest";
import { endFile } from "./file-end.js";

afterAll(endFile);
