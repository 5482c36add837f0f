import { toHex } from "../format/bytes.ts";
import { HEADER_READ_SIZE, readHeader } from "../format/header.ts";
import { heldIfSmall, type InputFile } from "../format/input-file.ts";
import type { Sha256 } from "../format/sha256.ts";
import { authenticEvents, judgeSeals } from "./authentic.ts";
import { findBreaks } from "./order.ts";
import { inRanges, mergeRanges, subtractRanges } from "./ranges.ts";
import { Scanner, type ScanOptions } from "./scanner.ts";
import { findSealFaults, summarise } from "./seals.ts";
import { amend, blankVerdict, type Finding, type Reason, type Verdict } from "./verdict.ts";

/** Reads a whole log. Throws only if the file is not one, or is of a later version. */
export async function scanLog(given: InputFile, options: ScanOptions): Promise<Scanner> {
  const file = await heldIfSmall(given);
  const scanner = new Scanner(readHeader(await file.read(0, HEADER_READ_SIZE), file.name, options.sha256), options);
  await scanner.scan(file);
  return scanner;
}

/**
 * What the file alone can show. It is not yet a verdict to give a user: `conclude` adds whether the signer is known,
 * and what other logs say.
 */
export function judgeLog(name: string, scanner: Scanner, sha256: Sha256): Verdict {
  const { header, history, seen } = scanner;
  const seals = judgeSeals(header, history.seals, sha256);
  const authentic = authenticEvents(history, seals, sha256);
  const sealedThrough = seals.reduce((last, { seal, signed }) => (signed ? Math.max(last, seal.lastSeq) : last), 0);
  const breaks = findBreaks(history, { authentic, sealedThrough, damages: seen.damages });
  const broken = mergeRanges(breaks.map(({ span }) => span));
  // A body that fails its hash may mean that the hash was changed, and so the record.
  const changed = mergeRanges([...broken, ...subtractRanges(mergeRanges(seen.quarantined), authentic)]);
  const faults = findSealFaults(seals, changed, seen.damages);

  const strayBlobs = seen.strayBlobs.filter(({ seq = 0 }) => !inRanges(broken, seq));
  const closed = history.endsClosed;
  const reasons: [Reason, boolean][] = [
    ["open", !closed],
    ["unsealed", history.unsealed > 0],
    ["adopted", seen.hasAdopted],
    ["torn", scanner.tornTail || seen.endsInBlobs],
    ["withheld", seen.withheld.length > 0],
    ["unreadable", seen.unreadable > 0],
  ];

  const facts: Verdict = {
    ...blankVerdict(name, "log"),
    logId: toHex(header.logId),
    signer: toHex(header.signer),
    events: history.events,
    epochs: seals.length,
    closed,
    createdAt: header.createdAt,
    ...(seen.name !== undefined && { name: seen.name }),
    ...(seen.imported && { imported: true }),
    ...(header.previousLog && { previousLog: toHex(header.previousLog) }),
    ...(closed && seen.nextLog && { nextLog: toHex(seen.nextLog) }),
    proven: authentic,
    adopted: mergeRanges(seen.adopted),
    withheld: mergeRanges(seen.withheld),
    locked: seen.locked,
    seals: seals.map(summarise),
  };
  return amend(facts, {
    findings: distinct([...breaks.map(({ finding }) => finding), ...seen.findings, ...strayBlobs, ...faults.findings]),
    reasons: reasons.filter(([, applies]) => applies).map(([reason]) => reason),
    quarantined: [
      ...seen.quarantined,
      ...breaks.flatMap(({ doubted }) => doubted),
      ...subtractRanges(mergeRanges(faults.doubted), authentic),
    ],
  });
}

/** In file order. A changed `bodyHash` fails both the body and the link, and is still one change. */
function distinct(findings: Finding[]): Finding[] {
  const once = new Map(
    findings.toReversed().map((finding) => [`${finding.kind} ${finding.seq} ${finding.epoch}`, finding]),
  );
  return [...once.values()].sort((a, b) => (a.offset ?? Number.MAX_VALUE) - (b.offset ?? Number.MAX_VALUE));
}
