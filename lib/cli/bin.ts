#!/usr/bin/env node
// The package's `bin`, built as CommonJS. A hook runs twice for each tool call, and Node's loader of ES modules and
// the compiling of the hook's code would each take longer than recording the event. All else goes on to `main.ts`.
import { accessSync, constants, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type { HookResult } from "./run-hook.ts";

/** A cache starts with a byte for each kind of event, which is 1 if it has served one. */
const KINDS = 32;

const [command, ...args] = process.argv.slice(2);

/** As `afr hook install` spells them. */
const isHookFlag = (arg: string) => /^--(strict$|encrypt$|environment=)/.test(arg);

if (command === "hook" && args.every(isHookFlag)) void runHook();
else {
  const main = "./afr.js";
  void import(main);
}

async function runHook(): Promise<void> {
  const filename = join(__dirname, "hook.cjs");
  const code = readFileSync(filename, "utf8");
  // V8 checks only that a cache was made for a source of the same length. The build's first line is a hash of the rest.
  const cachePath = `${filename}.${code.slice(2, 18)}-${process.version}-${process.arch}.cache`;
  const cache = readCache(cachePath);
  const script = new Script(code, { filename, cachedData: cache?.subarray(KINDS) });
  const { exitCode, kind } = await (script.runInThisContext()(require, filename) as Promise<HookResult>);

  // A cache holds the functions that have run. Loading all the others too would cost more than it saves.
  const served = cache && !script.cachedDataRejected ? cache.subarray(0, KINDS) : new Uint8Array(KINDS);
  if (served[kind] === 0) writeCache(cachePath, served.fill(1, kind, kind + 1), script);
  process.exitCode = exitCode;
  // With nothing left to print, there is no need to wait while Node takes its heap apart.
  if (exitCode === 0) process.exit();
}

function readCache(path: string): Uint8Array | undefined {
  try {
    const { buffer, byteOffset, length } = readFileSync(path);
    return new Uint8Array(buffer, byteOffset, length);
  } catch {
    return undefined;
  }
}

/** It stands beside the code, so that whoever can change the one can already change the other. */
function writeCache(path: string, served: Uint8Array, script: Script): void {
  try {
    accessSync(__dirname, constants.W_OK);
    writeFileSync(`${path}.${process.pid}`, Buffer.concat([served, script.createCachedData()]), { flush: true });
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // An installation that is read-only works without it, a few milliseconds slower.
  }
}
