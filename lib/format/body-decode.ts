import { type BlobContent, FieldScan, Form } from "./body-scan.ts";
import { textOf, toHex } from "./bytes.ts";
import { TAG, TEXT } from "./cbor.ts";
import { CborReader } from "./cbor-reader.ts";
import type { AgentEvent } from "./event.ts";
import { BodyKey, type Field, PREFIXED_HASH_TAG } from "./fields.ts";
import { Kind } from "./frame.ts";
import { isObject, type Json, type JsonObject, parseJson, setKey } from "./json.ts";
import { HASH_SIZE } from "./sha256.ts";

/** The content of the record's `index`th blob, or undefined if it is withheld. */
export type BlobLookup = (index: number) => BlobContent | undefined;

const context = FieldScan.ofContexts();
const reader = new CborReader();

/** The public shape of a scanned action, pending event or message. What stands in a withheld blob is left out. */
export function decodeEvent(body: FieldScan, kind: number, blobAt: BlobLookup): AgentEvent {
  const event: JsonObject = {};
  const shared = body.has(BodyKey.context) ? blobAt(body.number[BodyKey.context] as number) : undefined;
  if (shared && context.scan(shared.bytes, shared.start, shared.end)) putFields(event, context, blobAt);
  putFields(event, body, blobAt);
  if (body.has(BodyKey.extra)) putExtra(event, valueAt(body, BodyKey.extra, blobAt), kind);
  if (kind === Kind.pending) event.pending = true;
  return event as unknown as AgentEvent;
}

export const decodeNote = (body: FieldScan): Json | undefined => valueAt(body, BodyKey.note, () => undefined);

function putFields(event: JsonObject, scan: FieldScan, blobAt: BlobLookup): void {
  for (let i = 0; i < scan.count; i++) {
    const field = scan.fields[scan.keys[i] as number];
    const value = field && valueAt(scan, field.key, blobAt);
    if (!field || value === undefined) continue;
    if (field.section) event[field.section] ??= {};
    ((field.section ? event[field.section] : event) as JsonObject)[field.name] = value;
  }
}

/** Extra keys never replace a field or change the kind, or a body could show one thing here and another in SQL. */
function putExtra(event: JsonObject, extra: Json | undefined, kind: number): void {
  if (!isObject(extra)) return;
  for (const [key, value] of Object.entries(extra)) {
    if ((key === "intent" && kind === Kind.message) || (key === "pending" && value === true)) continue;
    const section = Object.hasOwn(event, key) ? event[key] : undefined;
    if (section === undefined) setKey(event, key, value);
    else if (isObject(section) && isObject(value)) {
      for (const [name, item] of Object.entries(value)) if (!Object.hasOwn(section, name)) setKey(section, name, item);
    }
  }
}

function valueAt(scan: FieldScan, key: number, blobAt: BlobLookup): Json | undefined {
  const field = scan.fields[key];
  const number = scan.number[key] as number;
  switch (scan.form[key]) {
    case Form.text:
      return textAt(scan, key);
    case Form.json:
      return jsonOf(textAt(scan, key));
    case Form.number:
      return field?.type === "choice" ? field.values[number] : field?.type === "boolean" ? number === 1 : number;
    case Form.hashes:
      return (field as Field).type === "hash" ? hashesAt(scan, key)[0] : hashesAt(scan, key);
    case Form.blob: {
      const blob = blobAt(number);
      const text = blob && textOf(blob.bytes.subarray(blob.start, blob.end));
      return text !== undefined && blob?.form === "json" ? jsonOf(text) : text;
    }
    default:
      return undefined;
  }
}

/** Only a foreign writer can store JSON that does not parse. It is shown as the text that it is. */
function jsonOf(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

const textAt = ({ bytes, start, end }: FieldScan, key: number) => textOf(bytes.subarray(start[key], end[key]));

function hashesAt({ bytes: items, start, end }: FieldScan, key: number): string[] {
  reader.over(items, start[key], end[key]);
  const hashes: string[] = [];
  while (reader.at < reader.end) {
    if (reader.major === TEXT) hashes.push(textOf(items.subarray(reader.string(TEXT), reader.at)));
    else {
      const prefixed = reader.accept(TAG | PREFIXED_HASH_TAG);
      hashes.push(toHex(items.subarray(reader.fixed(HASH_SIZE), reader.at)).slice(prefixed ? 0 : 2));
    }
  }
  return hashes;
}
