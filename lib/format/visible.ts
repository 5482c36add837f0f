// Controls, bidirectional overrides, and characters that take no room: all can make text read as something else.
// A function, since making the expression loads Unicode's tables, and a hook seldom prints.
const hidden = () => /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;

/** Shows hidden characters as `⟨U+202E⟩`. Line feeds and tabs stay as they are. */
export function visible(text: string): string {
  return text.replace(hidden(), (character) =>
    character === "\n" || character === "\t" ? character : label(character),
  );
}

/** The same, for places where a line feed in hostile text could pass for a line of our own. */
export function visibleLine(text: string): string {
  return text.replace(hidden(), (character) =>
    character === "\n" ? "↵" : character === "\t" ? "⇥" : label(character),
  );
}

function label(character: string): string {
  return `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/** "1 event", "12,000 events". `toLocaleString` would load locale data, which takes longer than checking a small log. */
export function counted(count: number | bigint, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/(?<=^-?\d+)(?=(?:\d{3})+(?:\.|$))/g, ",")} ${Number(count) === 1 ? noun : plural}`;
}
