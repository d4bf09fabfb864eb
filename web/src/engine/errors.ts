// Classifies errors by their names and messages, which are all that an error from a worker keeps.

/** Returns whether an error is a WebAssembly trap or the like, after which the engine's memory cannot be trusted. */
export function isCrash(error: unknown): boolean {
  return error instanceof Error && ["RuntimeError", "RangeError", "InternalError"].includes(error.name);
}

/** Returns whether an error is a cancellation. The user asked for that, so it needs no message. */
export const isAbort = (error: unknown) => error instanceof Error && error.name === "AbortError";

export const CRASH = "the engine has failed, most likely since the browser gave it less memory than its limit";

export function messageOf(error: unknown): string {
  if (isCrash(error)) return CRASH;
  return error instanceof Error ? error.message : String(error);
}

/** Returns whether an error is the refusal of a picture by the player's module, which has no code to read one. */
export const isAboutPicture = (error: unknown) => messageOf(error).includes("this is a picture");

/** Returns whether an error is the refusal of a pattern whose rule file is missing. */
export const lacksRuleFile = (error: unknown) => messageOf(error).includes("rule table whose file is missing");
