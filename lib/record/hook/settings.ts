import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";
import { AfrError } from "../../format/error.ts";
import { isObject, type Json } from "../../format/json.ts";
import { listOf, objectOf } from "../../importers/values.ts";
import { HOOK_EVENTS, TOOL_EVENTS } from "./events.ts";

/** A command that ends in `afr hook` and its own options. A longer script that merely calls it is the user's. */
const OWN_COMMAND =
  /^[^;|&\n]*?(?<![\w.-])afr(?:-forensics(?:@\S+)?|\.c?js)?['"]? hook(?: --[a-z]+(?:=(?:[\w@%+=:,./-]+|'.*'))?)*$/;

export const isOwnCommand = (command: unknown): boolean => typeof command === "string" && OWN_COMMAND.test(command);

/** Claude Code's settings. Each change is an edit to the text, so that everything else stays as its owner wrote it. */
export class Settings {
  #text: string;

  constructor(
    text: string,
    private readonly path: string,
  ) {
    this.#text = text.trim() === "" ? "{}\n" : text;
    const { hooks = {} } = this.#parse();
    const misfit = isObject(hooks) ? HOOK_EVENTS.find((event) => !Array.isArray(hooks[event] ?? [])) : "";
    if (misfit !== undefined)
      throw new AfrError(`In ${path}, "hooks${misfit && `.${misfit}`}" has the wrong type. Nothing was changed.`);
  }

  get text(): string {
    return this.#text;
  }

  get installed(): boolean {
    return this.#own().length > 0;
  }

  install(command: string): void {
    const own = this.#own();
    const wanted =
      own.length === HOOK_EVENTS.length && HOOK_EVENTS.every((event) => own.some((hook) => hook.event === event));
    if (wanted) {
      for (const { event, group, index } of own) this.#set(["hooks", event, group, "hooks", index, "command"], command);
      return;
    }
    this.uninstall();
    for (const event of HOOK_EVENTS) {
      const matcher = TOOL_EVENTS.includes(event) && { matcher: "*" };
      this.#set(["hooks", event, -1], { ...matcher, hooks: [{ type: "command", command }] });
    }
  }

  /** Removes each of its hooks, and whatever that leaves empty. */
  uninstall(): void {
    for (const { event, group, index } of this.#own().reverse()) {
      const hooks = objectOf(this.#parse().hooks);
      const groups = listOf(hooks[event]);
      if (listOf(objectOf(groups[group]).hooks).length > 1) this.#removeItem(["hooks", event, group, "hooks"], index);
      else if (groups.length > 1) this.#removeItem(["hooks", event], group);
      else this.#set(Object.keys(hooks).length > 1 ? ["hooks", event] : ["hooks"]);
    }
  }

  #own() {
    return Object.entries(objectOf(this.#parse().hooks)).flatMap(([event, groups]) =>
      listOf(groups).flatMap((entry, group) =>
        listOf(objectOf(entry).hooks).flatMap((hook, index) =>
          isOwnCommand(objectOf(hook).command) ? [{ event, group, index }] : [],
        ),
      ),
    );
  }

  /** Of a list that has others. `modify` cuts a character short at the last item, if no space follows it. */
  #removeItem(list: JSONPath, index: number): void {
    const items = findNodeAtLocation(parseTree(this.#text) as Node, list)?.children ?? [];
    const [previous, item, next] = [items[index - 1] as Node, items[index] as Node, items[index + 1]];
    const [start, end] = next
      ? [item.offset, next.offset]
      : [previous.offset + previous.length, item.offset + item.length];
    this.#text = this.#text.slice(0, start) + this.#text.slice(end);
  }

  /** With no value, it removes. */
  #set(path: JSONPath, value?: Json): void {
    const indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent[0] === " " ? indent.length : 4 };
    this.#text = applyEdits(this.#text, modify(this.#text, path, value, { formattingOptions }));
    this.#parse();
  }

  #parse() {
    const errors: ParseError[] = [];
    const settings: Json = parse(this.#text, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (!first && isObject(settings)) return settings;
    const line = this.#text.slice(0, first?.offset ?? 0).split("\n").length;
    const why = first ? printParseErrorCode(first.error) : "an object was expected";
    throw new AfrError(`${this.path} is not valid JSON at line ${line} (${why}). Nothing was changed.`);
  }
}
