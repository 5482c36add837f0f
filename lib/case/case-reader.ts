import { AfrError } from "../format/error.ts";
import { inRanges } from "../verify/ranges.ts";
import { changedFile, type EventProof, EventReader, type StoredEvent } from "../verify/reread.ts";
import type { SealSummary } from "../verify/verdict.ts";
import type { Case, Exhibit } from "./case.ts";
import type { Locator } from "./locator.ts";

export interface CaseEvent extends StoredEvent {
  id: number;
  log: number;
  /** Where its frame starts in the exhibit's file. */
  offset: number;
}

/** Reads rows back from the evidence, and refuses what is no longer as it was verified. One caller at a time. */
export class CaseReader {
  readonly #readers = new Map<number, { exhibit: Exhibit; reader: EventReader }>();

  constructor(
    private readonly owner: Case,
    private readonly locator: Locator,
    private readonly bulk: boolean,
  ) {}

  /** The event that the row `id` shows. */
  async event(id: number): Promise<CaseEvent> {
    return this.#read(id, this.locator.shownBy(id));
  }

  /** The pending event with which the row began, if an action has since completed it. */
  async pending(id: number): Promise<CaseEvent | undefined> {
    return this.locator.shownBy(id) === id ? undefined : this.#read(id, id);
  }

  /** The Merkle proof of the row's event, if it stands before a seal in a whole log. */
  async proof(id: number): Promise<(EventProof & { seal: SealSummary }) | undefined> {
    const { exhibit, reader, offset } = this.#find(this.locator.shownBy(id));
    const seal =
      exhibit.verdict?.form === "log" &&
      exhibit.verdict.seals.find(({ start, end }) => start <= offset && offset < end);
    const proof = seal ? await reader.proof(offset, seal) : undefined;
    return proof && seal ? { ...proof, seal } : undefined;
  }

  async #read(id: number, entry: number): Promise<CaseEvent> {
    const { exhibit, reader, offset } = this.#find(entry);
    const stored = await reader.event(offset);
    const edited =
      (stored.actualBodyHash ?? stored.bodyHash) !== stored.bodyHash ||
      stored.blobs.some(({ state }) => state === "edited");
    const { verdict } = exhibit;
    if (
      !this.locator.hasHash(entry, stored.hash) ||
      (edited && verdict && !inRanges(verdict.quarantined, stored.seq))
    ) {
      throw changedFile(exhibit.evidence.file);
    }
    const event = stored as CaseEvent;
    [event.id, event.log, event.offset] = [id, exhibit.log, offset];
    return event;
  }

  #find(entry: number) {
    const place = this.locator.place(entry);
    if (!place) throw new AfrError("There is no such event in this case.");
    let open = this.#readers.get(place.log);
    if (!open) {
      const exhibit = this.owner.exhibit(place.log);
      const { contents } = exhibit.indexer;
      if (!contents) throw new AfrError("There is no such event in this case.");
      open = {
        exhibit,
        reader: new EventReader(exhibit.evidence.file, contents, this.owner.sha256, this.bulk ? 1 << 20 : undefined),
      };
      this.#readers.set(place.log, open);
    }
    return { exhibit: open.exhibit, reader: open.reader, offset: place.offset };
  }
}
