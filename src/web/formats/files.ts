// Between a project's files and bytes.
import { isAssemblyFile } from "../../assembler/files/paths.js";
import type { ProjectFile } from "./project.js";

const CHUNK = 0x8000;

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += CHUNK) binary += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return btoa(binary);
}

/** Takes the alphabet of URLs too. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
}

export function fileAt<F extends { readonly path: string }>(files: readonly F[], path: string): F | undefined {
  return files.find((file) => file.path === path);
}

export function bytesOf(file: ProjectFile): Uint8Array<ArrayBuffer> {
  return "text" in file ? new TextEncoder().encode(file.text) : fromBase64(file.base64);
}

export function textOf(file: ProjectFile | undefined): string | undefined {
  return file && "text" in file ? file.text : undefined;
}

/** Data is text only if that keeps every byte. */
export function dataFile(path: string, bytes: Uint8Array): ProjectFile {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  return /[\0\ufffd]/.test(text) ? { path, base64: toBase64(bytes) } : { path, text };
}

export function nameOf(path: string): string {
  return path.replace(/.*\//, "");
}

export function isSourcePath(path: string): boolean {
  return isAssemblyFile(nameOf(path));
}

/** `wanted`, or else with the first number that makes it new. */
export function unusedName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = wanted.replace(/(\.\w+)?$/, `-${number}$1`);
  return name;
}
