import { AfrError } from "../../format/error.ts";
import { defineCommand } from "../command.ts";
import { changeHooks, HOOK_OPTIONS } from "../hook-install.ts";
import { runHook } from "../run-hook.ts";

export default defineCommand({
  usage: "hook [install | uninstall] [options]",
  about:
    'Records Claude Code as it runs. "install" adds the hooks to its settings, with the options that you give, and\n"uninstall" removes them. With neither, it records the one hook event on standard input.',
  options: HOOK_OPTIONS,
  async run({ options, operands }) {
    const [action] = operands;
    if (operands.length === 1 && (action === "install" || action === "uninstall")) {
      changeHooks(action === "install", options);
      return 0;
    }
    if (action !== undefined) throw new AfrError(`"afr hook" takes install or uninstall, not "${operands.join(" ")}".`);

    return (await runHook(options)).exitCode;
  },
});
