import type { Refusal } from "../case/intake.ts";
import { AfrError } from "../format/error.ts";
import type { InputFile } from "../format/input-file.ts";
import { type DiskFile, diskFiles } from "../platform/disk.ts";
import { knownSigners } from "../platform/trusted.ts";
import type { Trust } from "../verify/verdict.ts";
import type { Values } from "./command.ts";

export const TRUST_OPTIONS = {
  signer: { type: "string", value: "ADDR", help: "the address that must have signed; any other is a finding" },
  "log-id": { type: "string", value: "ID", help: "the log that this must be, or be in one series with" },
} as const;

export function trustOf(options: Values<typeof TRUST_OPTIONS> = {}): Trust {
  return {
    signers: knownSigners().map(({ address }) => address),
    signer: hexOption(options.signer, "--signer", 40),
    logId: hexOption(options["log-id"], "--log-id", 64),
  };
}

/** A mistyped value must be a usage error: compared as it is, it would read as tampering. */
export function hexOption(text: string | undefined, option: string, digits: number): string | undefined {
  if (text === undefined) return undefined;
  const hex = text.trim().replace(/^0x/i, "").toLowerCase();
  if (hex.length !== digits || /[^0-9a-f]/.test(hex))
    throw new AfrError(`${option} takes ${digits} hex digits, not "${text}".`);
  return `0x${hex}`;
}

export async function inputFiles(paths: readonly string[]): Promise<DiskFile[]> {
  if (paths.length === 0) throw new AfrError("Name at least one file or folder.");
  const files = await diskFiles(paths);
  if (files.length === 0) throw new AfrError(`There are no files in ${paths.join(", ")}.`);
  return files;
}

export const totalSize = (files: readonly InputFile[]): number => files.reduce((sum, { size }) => sum + size, 0);

/** A folder may hold anything. A file that the user named, or that looks or is named like evidence, must not be passed over. */
export function mustBeRead({ name, isEvidence }: Refusal, files: readonly DiskFile[]): boolean {
  return isEvidence || /\.afrb?$/i.test(name) || files.some((file) => !file.inFolder && file.name === name);
}
