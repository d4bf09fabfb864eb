// Errors from a worker keep only their names and messages.

/** After such an error, nothing in the engine's memory can be trusted. */
export function isCrash(error: unknown): boolean {
  return error instanceof Error && ["RuntimeError", "RangeError", "InternalError"].includes(error.name);
}

/** The user asked for that, so it needs no message. */
export const isAbort = (error: unknown) => error instanceof Error && error.name === "AbortError";

export const CRASH = "the engine has failed, most likely since the browser gave it less memory than its limit";

export function messageOf(error: unknown): string {
  if (isCrash(error)) return CRASH;
  return error instanceof Error ? error.message : String(error);
}
