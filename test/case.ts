import { onTestFinished } from "vitest";
import { Case } from "../lib/case/case.ts";
import { memoryFile } from "../lib/format/input-file.ts";
import { startNodeDatabase } from "../lib/platform/node-database.ts";
import { sha256, testAddress } from "./logs.ts";

/** A case on the real database, holding these logs (bytes) or files. The caller closes it. */
export async function startCase(inputs, options = {}) {
  const database = "database" in options ? options.database : startNodeDatabase();
  const open = new Case({ sha256, database, trust: { signers: [testAddress] }, ...options });
  await open.add(inputs.map((input, i) => (input instanceof Uint8Array ? memoryFile(`log-${i}.afr`, input) : input)));
  return open;
}

/** The same, closed when the test ends. */
export async function openCase(inputs, options = {}) {
  const open = await startCase(inputs, options);
  onTestFinished(() => open.close());
  return open;
}
