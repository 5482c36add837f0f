import { prehash } from "../verify/prehash.ts";
import { loadBrowserSha256 } from "./browser.ts";

const loading = loadBrowserSha256();

/** A page that is served without TLS from another machine has no WebCrypto. */
const digestLong = isSecureContext
  ? (content: Uint8Array) => crypto.subtle.digest("SHA-256", content as BufferSource)
  : undefined;

/** Windows are answered in the order in which they came. */
let answered = Promise.resolve();

self.onmessage = ({ data: bytes }: MessageEvent<Uint8Array>) => {
  answered = answered
    .then(async () => {
      const result = await prehash(bytes, await loading, digestLong);
      self.postMessage(result, { transfer: [bytes.buffer, result.hashes.buffer] });
    })
    .catch(reportError);
};
