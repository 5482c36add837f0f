import { closeSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { AfrError } from "../format/error.ts";
import type { InputFile } from "../format/input-file.ts";

export interface DiskFile extends InputFile {
  readonly path: string;
  /** Met while walking a folder, and not named by the user. */
  readonly inFolder: boolean;
}

const LONGEST_TURN_MS = 100;
let turnedAt = 0;

/** Reads here never wait, so without this a long job would not hear Ctrl-C. */
async function takeTurns(): Promise<void> {
  if (performance.now() - turnedAt < LONGEST_TURN_MS) return;
  await setImmediate();
  turnedAt = performance.now();
}

/** The file as far as it reaches now. No handle stays open, so a folder may hold any number of files. */
export async function diskFile(path: string, inFolder = false): Promise<DiskFile> {
  const { size } = statOf(path);
  return {
    path,
    inFolder,
    size,
    name: path.split(sep).join("/"),
    async read(offset, length) {
      await takeTurns();
      // Not zeroed, and never part of Node's shared pool, so it can be handed to another thread.
      const bytes = new Uint8Array(Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, size - offset))).buffer);
      // From the page cache this takes less time than the three turns of the event loop that asynchronous calls need.
      const handle = openSync(path, "r");
      try {
        return bytes.subarray(0, readSync(handle, bytes, 0, bytes.length, offset));
      } finally {
        closeSync(handle);
      }
    },
  };
}

/** What the recorder keeps beside a log. Neither is evidence by itself. */
const RECORDER_FILES = /\.afr\.(head|torn-.*)$/;

/** The named files and all below the named folders, each once. A link inside a folder could lead anywhere, and is left. */
export async function diskFiles(paths: readonly string[]): Promise<DiskFile[]> {
  const files = new Map<string, DiskFile>();
  const add = async (path: string, inFolder: boolean) => {
    const real = realpathSync.native(path);
    if (!files.has(real)) files.set(real, await diskFile(path, inFolder));
  };
  const walk = async (folder: string) => {
    const entries = readdirSync(folder, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (entry.isDirectory()) await walk(join(folder, entry.name));
      else if (entry.isFile() && !RECORDER_FILES.test(entry.name)) await add(join(folder, entry.name), true);
    }
  };
  for (const path of paths) {
    const stats = statOf(path);
    if (stats.isDirectory()) await walk(path);
    else if (stats.isFile()) await add(path, false);
    else throw new AfrError(`${path} is not a file or a folder. Save its content to a file first.`);
  }
  return [...files.values()];
}

function statOf(path: string) {
  try {
    return statSync(path);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") throw new AfrError(`${path} does not exist.`, { cause });
    throw cause;
  }
}
