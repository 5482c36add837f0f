import { verifyFiles } from "../../case/verify-files.ts";
import { ARTIFACT_STATUS } from "../../evidence/artifacts.ts";
import { RunFinder } from "../../evidence/recorded.ts";
import { counted } from "../../format/visible.ts";
import { nodeSha256 } from "../../platform/node.ts";
import { nodeHashPool } from "../../platform/node-hash-pool.ts";
import { caveats, explainReason, factsOf, headline } from "../../verify/explain.ts";
import { EXIT_CODES, type Verdict, worstStatus } from "../../verify/verdict.ts";
import { defineCommand, JSON_OPTION } from "../command.ts";
import { inputFiles, mustBeRead, TRUST_OPTIONS, totalSize, trustOf } from "../inputs.ts";
import { KEY_OPTIONS, keysOf } from "../key-options.ts";
import { print, printJson, tell, withProgress } from "../output.ts";
import { artifactLines, artifactsIn, FILES_OPTION } from "../verify-artifacts.ts";
import { CHAIN_OPTIONS, chainStep } from "../verify-chain.ts";

const MOST_TOLD = 3;

const MOST_FINDINGS_SHOWN = 20;

export default defineCommand({
  usage: "verify <paths…> [options]",
  about:
    "Checks logs, bundles and plain evidence files. Exits 0 if verified, 1 if tampered, 3 if incomplete, and 2 if it could not do the job.",
  options: { ...TRUST_OPTIONS, ...CHAIN_OPTIONS, ...KEY_OPTIONS, ...FILES_OPTION, ...JSON_OPTION },
  async run({ options, operands, rest }) {
    const trust = trustOf(options);
    const checkChain = chainStep(options);
    const keys = await keysOf(options);
    const files = await inputFiles([...operands, ...rest]);
    const runs = new RunFinder(nodeSha256);
    const visitorFor = options.files === undefined ? undefined : runs.visitorFor;
    const { copies, refusals } = await withProgress("Verifying", totalSize(files), (task) =>
      verifyFiles(files, { ...task, sha256: nodeSha256, pool: nodeHashPool, trust, keys, visitorFor }),
    );
    const errors = refusals.filter((refusal) => copies.length === 0 || mustBeRead(refusal, files));
    // A folder with no evidence in it may hold thousands of other files.
    const told = errors.filter((refusal, i) => i < MOST_TOLD || mustBeRead(refusal, files));
    for (const { message } of told) tell(`afr: ${message}`);
    if (told.length < errors.length)
      tell(`afr: No log is among the ${counted(errors.length - told.length, "other file")}.`);
    if (copies.length === 0) return 2;
    const skipped = refusals.length - errors.length;
    if (skipped > 0) tell(`Passed over: ${counted(skipped, "file")} with no proof to check.`);

    const { verdicts, ...chain } = await checkChain(copies.map(({ verdict }) => verdict));
    const artifacts = options.files === undefined ? undefined : await artifactsIn(options.files, copies, runs);
    const status = worstStatus([
      ...(artifacts ?? []).map(({ state }) => ARTIFACT_STATUS[state]),
      ...verdicts.map((verdict) => verdict.status),
      ...errors.map(() => "incomplete" as const),
    ]);
    if (options.json) {
      const logs = verdicts.map((verdict, i) => ({ ...factsOf(verdict), ...chain.logsJson[i] }));
      printJson({
        status,
        ...chain.json,
        logs,
        artifacts,
        ...(errors.length > 0 && { errors: errors.map(({ name, message }) => ({ name, message })) }),
      });
    } else {
      const lines = verdicts.flatMap((verdict, i) => [...linesOf(verdict), ...(chain.lines[i] ?? [])]);
      for (const line of [...lines, ...chain.footer, ...(artifacts ? artifactLines(artifacts) : [])]) print(line);
    }
    return errors.length > 0 && status !== "tampered" ? 2 : EXIT_CODES[status];
  },
});

function linesOf(verdict: Verdict): string[] {
  const { file, status, logId, signer, events, epochs, findings, reasons } = verdict;
  const unshown = findings.length - MOST_FINDINGS_SHOWN;
  const details = [
    headline(verdict),
    ...findings.slice(0, MOST_FINDINGS_SHOWN).map(({ kind, message }) => `✗ ${kind}: ${message}`),
    ...(unshown > 0 ? [`… and ${unshown} more; --json lists them all.`] : []),
    ...reasons.map((reason) => `? ${reason}: ${explainReason(reason, verdict)}`),
    ...caveats(verdict).map((caveat) => `· ${caveat}`),
    ...(logId ? [`log ${logId}, ${counted(events, "event")} in ${counted(epochs, "epoch")}`] : []),
    ...(signer ? [`signer ${signer}`] : []),
  ];
  return [`${file}: ${status}`, ...details.map((line) => `  ${line}`)];
}
