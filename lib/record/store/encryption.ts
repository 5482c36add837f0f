import { KeySet } from "../../disclose/key-set.ts";
import { existingMasterKey } from "../../disclose/master-key.ts";
import { readEnvelope } from "../../format/envelope.ts";
import { AfrError } from "../../format/error.ts";
import type { Frame } from "../../format/frame.ts";
import { nodeSha256 } from "../../platform/node.ts";

export { userCipher } from "../../disclose/master-key.ts";

/** `event` is an encrypted one of the log. Under another master key, no one key would open the whole log. */
export function requireMasterKey(path: string, logId: Uint8Array, event: Frame | undefined): void {
  const [secret, envelope] = [existingMasterKey(), event && readEnvelope(event.content)];
  const keys = new KeySet(nodeSha256, secret ? [{ scope: "master", secret }] : []);
  if (event && envelope && keys.decryptBody(envelope, logId, event.seq) === "locked")
    throw new AfrError(`Nothing can be added to ${path}: it is encrypted under a master key that is not yours.`);
}
