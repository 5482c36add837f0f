import fc from "fast-check";
import { expect, test } from "vitest";
import { loadBrowserSha256 } from "./browser.ts";
import { nodeSha256 } from "./node.ts";

test("Node derives the MAC that the page's HKDF library does", async () => {
  const browser = await loadBrowserSha256();
  const bytes = fc.uint8Array({ minLength: 1, maxLength: 100 });
  const message = fc.oneof(bytes, fc.uint8Array({ minLength: 32, maxLength: 32 }));
  fc.assert(
    fc.property(bytes, bytes, fc.string({ unit: "grapheme" }), message, (secret, salt, info, data) => {
      expect([...nodeSha256.derivedMac(secret, salt, info)(data)]).toEqual([
        ...browser.derivedMac(secret, salt, info)(data),
      ]);
    }),
  );
});
