import type { Keyring } from "../format/envelope.ts";
import { messageOf } from "../format/error.ts";
import type { InputFile, Task } from "../format/input-file.ts";
import type { Sha256 } from "../format/sha256.ts";
import { conclude } from "../verify/conclude.ts";
import type { Visitor } from "../verify/contents.ts";
import type { Copy } from "../verify/copies.ts";
import type { HashPool } from "../verify/prehash.ts";
import type { Trust, Verdict } from "../verify/verdict.ts";
import { intake, type Refusal } from "./intake.ts";

export interface VerifyOptions extends Task {
  sha256: Sha256;
  pool?: HashPool | undefined;
  trust: Trust;
  keys?: Keyring | undefined;
  visitorFor?: ((file: InputFile) => Visitor) | undefined;
}

/** The verdicts that opening these files as a case would give, without building an index. */
export async function verifyFiles(
  files: readonly InputFile[],
  options: VerifyOptions,
): Promise<{ copies: Copy[]; refusals: Refusal[] }> {
  const own: Copy[] = [];
  const refusals: Refusal[] = [];
  for await (const item of intake(files, { ...options, transcripts: false })) {
    if (!("check" in item)) {
      refusals.push(item);
      continue;
    }
    try {
      const { verdict } = await item.check(item.file, { ...options, visitor: options.visitorFor?.(item.file) });
      own.push({ file: item.file, verdict });
    } catch (error) {
      options.signal?.throwIfAborted();
      refusals.push({ name: item.file.name, message: messageOf(error), isEvidence: true });
    }
  }
  const verdicts = await conclude(own, options.trust, options.sha256);
  return { copies: own.map(({ file }, i) => ({ file, verdict: verdicts[i] as Verdict })), refusals };
}
