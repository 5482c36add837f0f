import { type Call, type Classified, classify } from "./classify.ts";
import { type Effect, gravest } from "./operation.ts";
import { remembered } from "./remembered.ts";
import { shellOperations } from "./shell/operations.ts";
import { profileOf } from "./tool-names.ts";
import { toolOperations } from "./tool-targets.ts";

/** `classify` for many calls: it reads each distinct command once, and applies the user's corrections. */
export function classifier(corrections: ReadonlyMap<string, Effect> = new Map()): (call: Call) => Classified {
  const commands = new Map<string, ReturnType<typeof shellOperations>>();
  const shell: typeof shellOperations = (command, cwd) =>
    remembered(
      commands,
      typeof command === "string" ? `${cwd?.length} ${cwd}${command}` : JSON.stringify([cwd, command]),
      () => shellOperations(command, cwd),
    );
  return (call) => {
    const profile = profileOf(call.tool);
    const effect = corrections.get(call.tool);
    if (!effect) return classify(call, profile, shell);
    const own = classify(call, profile, shell).operations;
    if (gravest(own) === effect) return { effect, operations: own };
    const subject = { ...profile, noun: profile.noun || call.tool };
    return { effect, operations: toolOperations(subject, effect, effect, call.arguments, call.cwd) };
  };
}
