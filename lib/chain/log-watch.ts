import { open, stat } from "node:fs/promises";
import { evidenceFormatOf } from "../case/formats.ts";
import type { Refusal } from "../case/intake.ts";
import { AfrError, messageOf } from "../format/error.ts";
import { HEADER_READ_SIZE } from "../format/header.ts";
import { type DiskFile, diskFiles } from "../platform/disk.ts";
import { nodeSha256 } from "../platform/node.ts";
import type { Copy } from "../verify/copies.ts";
import { type Checked, logFormat } from "../verify/evidence.ts";

interface Watched {
  file: DiskFile;
  /** Changes whenever the file does. */
  stamp: string;
  checked: Checked;
  /** The file's size when it was last verified from its first byte. */
  verifiedWholeAt: number;
}

/**
 * A log up to this size is verified whole at every change. A larger one has only its new bytes verified, until it
 * closes or has grown by a quarter, which keeps the work in proportion to its size.
 */
const ALWAYS_VERIFIED_WHOLE = 16 << 20;

/** Keeps up with the logs at some paths. It takes no lock and writes nothing. */
export class LogWatch {
  #watched = new Map<string, Watched>();

  constructor(
    private readonly paths: readonly string[],
    private readonly smallLog = ALWAYS_VERIFIED_WHOLE,
  ) {}

  /** Each log's own verdict, for bytes that are safely on disk. */
  async look(): Promise<{ copies: Copy[]; refusals: Refusal[] }> {
    const refusals: Refusal[] = [];
    const refuse = (name: string) => (error: unknown) => void refusals.push({ name, message: messageOf(error) });
    const watched = new Map<string, Watched>();
    for (const path of this.paths) {
      for (const file of (await diskFiles([path]).catch(refuse(path))) ?? []) {
        const log = watched.get(file.name) ?? (await this.#refresh(file).catch(refuse(file.name)));
        if (log) watched.set(file.name, log);
      }
    }
    this.#watched = watched;
    return { copies: [...watched.values()].map(({ file, checked }) => ({ file, verdict: checked.verdict })), refusals };
  }

  /** Whether the file is no longer as it was at the last look. */
  async hasChanged(name: string): Promise<boolean> {
    const log = this.#watched.get(name);
    return !log || (await stampOf(log.file).catch(() => undefined)) !== log.stamp;
  }

  async #refresh(file: DiskFile): Promise<Watched | undefined> {
    const before = this.#watched.get(file.name);
    const stamp = await stampOf(file);
    // The size was taken before the stamp, so the file may have grown between the two.
    if (before?.stamp === stamp && before.file.size === file.size) return before;
    if ((await evidenceFormatOf(file, await file.read(0, HEADER_READ_SIZE))) !== logFormat) {
      const justMade = file.size === 0 && !before;
      if (file.inFolder && (justMade || !(before || /\.afr$/i.test(file.name)))) return undefined;
      throw new AfrError(`${file.name} is not an AFR log.`);
    }
    await syncToDisk(file.path);
    const grown = before && (await this.#grow(before, file));
    if (grown) return { ...grown, stamp };
    return { file, stamp, checked: await logFormat.check(file, { sha256: nodeSha256 }), verifiedWholeAt: file.size };
  }

  /** Undefined if the file is due to be verified whole. Any finding is confirmed that way, since it may be a rewrite. */
  async #grow(before: Watched, file: DiskFile): Promise<Watched | undefined> {
    const { checked, verifiedWholeAt } = before;
    if (file.size <= Math.max(before.file.size, this.smallLog) || file.size > 1.25 * verifiedWholeAt) return undefined;
    const verdict = await checked.grow?.(file);
    if (!verdict || verdict.closed || verdict.findings.length > 0) return undefined;
    return { ...before, file, checked: { ...checked, verdict } };
  }
}

async function stampOf({ path }: DiskFile): Promise<string> {
  const { ino, size, ctimeNs } = await stat(path, { bigint: true });
  return `${ino} ${size} ${ctimeNs}`;
}

/** An anchored seal that a power cut then took from the file would look like a fork for ever. */
async function syncToDisk(path: string): Promise<void> {
  // Windows flushes only through a handle that could write.
  const handle = await open(path, process.platform === "win32" ? "r+" : "r");
  try {
    await handle.sync();
  } catch (error) {
    // A read-only file system has nothing to flush.
    if (!["EROFS", "EINVAL"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  } finally {
    await handle.close();
  }
}
