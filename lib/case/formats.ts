import { bundleFormat } from "../disclose/bundle/check.ts";
import { evidenceFileFormat } from "../evidence/evidence-file.ts";
import type { InputFile } from "../format/input-file.ts";
import { type EvidenceFormat, logFormat } from "../verify/evidence.ts";

/** In the order in which they are tried: a bundle starts with the same magic as a log. */
const EVIDENCE_FORMATS: EvidenceFormat[] = [bundleFormat, logFormat, evidenceFileFormat];

export async function evidenceFormatOf(file: InputFile, head: Uint8Array): Promise<EvidenceFormat | undefined> {
  for (const format of EVIDENCE_FORMATS) if (await format.recognises(head, file)) return format;
  return undefined;
}
