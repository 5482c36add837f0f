import { stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { verifyFiles } from "../../case/verify-files.ts";
import { checkArtifacts } from "../../evidence/artifacts.ts";
import { diskFolder } from "../../evidence/disk-folder.ts";
import { checkIntact, checkLog, checkRuns, judgeReport } from "../../evidence/gate.ts";
import { readDocument } from "../../evidence/gate-files.ts";
import { RunFinder } from "../../evidence/recorded.ts";
import { checkReview, type Failure } from "../../evidence/review.ts";
import { AfrError, messageOf } from "../../format/error.ts";
import { counted } from "../../format/visible.ts";
import { nodeSha256 as sha256 } from "../../platform/node.ts";
import { defineCommand, JSON_OPTION, type Values } from "../command.ts";
import { inputFiles, mustBeRead, TRUST_OPTIONS, trustOf } from "../inputs.ts";
import { KEY_OPTIONS, keysOf } from "../key-options.ts";
import { print, printJson } from "../output.ts";
import { CHAIN_OPTIONS, chainStep } from "../verify-chain.ts";

const OPTIONS = {
  log: { type: "string", multiple: true, value: "PATH", help: "the log of captured runs; repeat it for a series" },
  files: { type: "string", value: "DIR", help: "where the artifacts are (default: <dir>, this folder, and the log's)" },
  "no-review": {
    type: "boolean",
    help: "check only report.md, the log and its runs. Naming a report in place of <dir> does the same",
  },
  ...TRUST_OPTIONS,
  ...CHAIN_OPTIONS,
  ...KEY_OPTIONS,
  ...JSON_OPTION,
} as const;

export default defineCommand({
  usage: "gate <dir | report> --log <log> [options]",
  about:
    "Exits 0 only if the work is reviewed, its runs succeeded, their artifacts are intact and every claim is supported. Otherwise it lists every failure and exits 1.",
  options: OPTIONS,
  async run({ options, operands: [target, ...others] }) {
    const { log: logs = [] } = options;
    if (target === undefined || others.length > 0 || logs.length === 0)
      throw new AfrError("Name one folder and a log, as in: afr gate task --log run.afr");
    const isReport = (await stat(target).catch(() => undefined))?.isFile() ?? false;
    const reviewed = !isReport && !options["no-review"];
    const names = reviewed ? ["report.md", "review.md", "brief.md"] : ["report.md"];
    const documents = await Promise.all(
      (isReport ? [target] : names.map((name) => join(target, name))).map(readDocument),
    );
    const [report, review] = documents;

    const folders = options.files
      ? [options.files]
      : await existing([isReport ? dirname(target) : target, ".", ...logs.map(dirname)]);
    const evidence = await readEvidence(logs, folders, options);
    const { claims, failures: unsupported } = judgeReport(typeof report === "string" ? report : "", evidence.actions);
    const failures = [
      ...documents.filter((document) => typeof document !== "string"),
      ...(typeof review === "string" ? checkReview(review) : []),
      ...evidence.failures,
      ...checkRuns(evidence.actions),
      ...checkIntact(evidence.artifacts),
      ...unsupported,
    ];

    if (options.json) printJson({ passed: failures.length === 0, failures, claims, artifacts: evidence.artifacts });
    else {
      for (const { statement, status, seq, qualifiers } of claims) {
        if (status === "supported") print([`✓ "${statement}" is supported by event ${seq}.`, ...qualifiers].join(" "));
      }
      for (const { rule, message } of failures) print(`✗ ${rule}: ${message}`);
      print(
        failures.length === 0 ? "The gate is passed." : `The gate is closed: ${counted(failures.length, "failure")}.`,
      );
    }
    return failures.length === 0 ? 0 : 1;
  },
});

async function existing(folders: string[]): Promise<string[]> {
  const stats = await Promise.all(folders.map((folder) => stat(folder).catch(() => undefined)));
  return folders.filter((_, i) => stats[i]?.isDirectory());
}

/** A log that cannot be read is one more failure, so that the others are still listed. */
async function readEvidence(logs: string[], folders: string[], options: Values<typeof OPTIONS>) {
  const [trust, checkChain, keys, folder] = [
    trustOf(options),
    chainStep(options),
    await keysOf(options),
    await diskFolder(folders),
  ];
  const failure = (message: string): Failure => ({ rule: "log", message });
  try {
    const files = await inputFiles(logs);
    const runs = new RunFinder(sha256);
    const { copies, refusals } = await verifyFiles(files, { sha256, trust, keys, visitorFor: runs.visitorFor });
    const { verdicts } = await checkChain(copies.map(({ verdict }) => verdict));
    const actions = await runs.actions(copies);
    const unread = refusals.filter((refusal) => mustBeRead(refusal, files)).map(({ message }) => failure(message));
    return {
      failures: [...unread, ...verdicts.flatMap(checkLog)],
      actions,
      artifacts: await checkArtifacts(actions, folder, sha256),
    };
  } catch (error) {
    return { failures: [failure(messageOf(error))], actions: [], artifacts: [] };
  }
}
