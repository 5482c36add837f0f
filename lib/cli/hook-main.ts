// The entry of dist/hook.cjs, which `bin.ts` runs once it has checked the arguments.
import { runHook } from "./run-hook.ts";

const args = process.argv.slice(3);
const ENVIRONMENT = "--environment=";

export const result = runHook({
  strict: args.includes("--strict"),
  encrypt: args.includes("--encrypt"),
  environment: args.findLast((arg) => arg.startsWith(ENVIRONMENT))?.slice(ENVIRONMENT.length),
});
