import { bisector } from "d3";
import { grouped, type Stint } from "./threads.ts";

interface Placed<Item> {
  item: Item;
  stint: Stint;
  /** The id at which it began. */
  began: number;
}

const byStart = bisector(({ began }: Placed<unknown>) => began);

/** From the closest kinship to none. */
const KINSHIPS: ((stint: Stint) => unknown)[] = [
  ({ thread, session }) => JSON.stringify([thread.logs[0], session]),
  ({ thread }) => thread.logs[0],
  ({ session }) => session,
  () => null,
];

/**
 * Things that go by one name or call id. Those repeat between runs, thousands of times in a fleet, so the one that is
 * meant is that of the same log and session which began last before.
 */
export class Namesakes<Item> {
  readonly #all: Placed<Item>[];
  readonly #byKinship: Map<unknown, Placed<Item>[]>[] = [];

  constructor(placed: Placed<Item>[]) {
    this.#all = placed.sort((a, b) => a.began - b.began);
  }

  nearest(to: Stint, eligible: (other: Stint) => boolean): Item | undefined {
    for (const [i, keyOf] of KINSHIPS.entries()) {
      this.#byKinship[i] ??= grouped(this.#all, ({ stint }) => keyOf(stint));
      const kin = this.#byKinship[i].get(keyOf(to)) ?? [];
      const later = byStart.left(kin, to.first);
      for (let step = 0; step < kin.length; step++) {
        const { item, stint } = kin[step < later ? later - 1 - step : step] as Placed<Item>;
        if (eligible(stint)) return item;
      }
    }
    return undefined;
  }
}

export function namesakesBy<Item, Key>(
  items: readonly Item[],
  keyOf: (item: Item) => Key,
  place: (item: Item) => Omit<Placed<Item>, "item">,
): Map<Key, Namesakes<Item>> {
  const namesakesOf = (same: Item[]) => new Namesakes(same.map((item) => ({ item, ...place(item) })));
  return new Map([...grouped(items, keyOf)].map(([key, same]) => [key, namesakesOf(same)]));
}
