import { parentPort } from "node:worker_threads";
import { prehash } from "../verify/prehash.ts";
import { nodeSha256 } from "./node.ts";

parentPort?.on("message", async (bytes: Uint8Array) => {
  const result = await prehash(bytes, nodeSha256);
  parentPort?.postMessage(result, [bytes.buffer, result.hashes.buffer] as ArrayBuffer[]);
});
