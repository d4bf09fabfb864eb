// Classifies errors by name, since an error from a worker keeps only its name and message.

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

/** Returns whether an error is about something that the engine lacks: a rule's file, or the code that reads pictures. */
export const isUnsupported = (error: unknown) => error instanceof Error && error.name === "Unsupported";
