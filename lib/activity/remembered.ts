/** Agents repeat a few names and commands very often. Forgetting all at once costs less than tracking which were used last. */
const MOST_REMEMBERED = 20_000;

export function remembered<Value>(memory: Map<string, Value>, key: string, make: (key: string) => Value): Value {
  let value = memory.get(key);
  if (value === undefined) {
    if (memory.size >= MOST_REMEMBERED) memory.clear();
    value = make(key);
    memory.set(key, value);
  }
  return value;
}
