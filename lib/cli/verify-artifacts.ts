import { type Artifact, checkArtifacts } from "../evidence/artifacts.ts";
import { diskFolder } from "../evidence/disk-folder.ts";
import type { RunFinder } from "../evidence/recorded.ts";
import { AfrError } from "../format/error.ts";
import { counted } from "../format/visible.ts";
import { nodeSha256 } from "../platform/node.ts";
import type { Copy } from "../verify/copies.ts";

export const FILES_OPTION = {
  files: { type: "string", value: "DIR", help: "hash the recorded artifacts again from this folder" },
} as const;

export async function artifactsIn(folder: string, copies: readonly Copy[], runs: RunFinder): Promise<Artifact[]> {
  const locked = copies.find(({ verdict }) => verdict.locked > 0);
  if (locked)
    throw new AfrError(`${locked.file.name} has locked events, which may name artifacts. --files needs their key.`);
  return checkArtifacts(await runs.actions(copies), await diskFolder([folder]), nodeSha256);
}

export function artifactLines(artifacts: readonly Artifact[]): string[] {
  if (artifacts.length === 0) return ["No artifact is on record, so no file was checked."];
  return artifacts.flatMap(({ path, state, message, seq, command, attempts, heal }) => [
    `${path}: ${state}`,
    ...(message ? [`  ${message}`] : []),
    `  event ${seq}, ${counted(attempts, "attempt")}: ${command}`,
    ...(heal ? [`  To make it again, read this and then run it: ${heal}`] : []),
  ]);
}
