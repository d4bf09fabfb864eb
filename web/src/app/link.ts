// Links, whose fragment holds `pattern` or `data`, and may hold `rule`, `gen` and `view`. No server sees a fragment.

import { importPattern } from "./import";
import { reportErrors } from "./notices";
import { runInWorker } from "./workers";
import { copyOf, player } from "./work";

export const pageAddress = () => location.origin + location.pathname;

/** Returns a link to the current generation and view. It holds the pattern as last edited, so that Reset works. */
export async function makeLink(stop?: AbortSignal): Promise<string> {
  const view = player.stage.viewpoint.value;
  const copy = await copyOf("start");
  const [key, value] = await runInWorker((services) => services.link(copy.macrocell), stop);
  // The pattern includes its rule. The only character in these values that needs escaping is the caret.
  return `${pageAddress()}#${key}=${value}&gen=${copy.generation}&view=${view.replace("^", "%5E")}`;
}

/**
 * Opens the link in the address, if any, and returns whether it did. The fragment is removed, so that a reload restores
 * the tab's work instead of following the link again.
 */
export async function followLink(): Promise<boolean> {
  // Plus signs are kept, not read as spaces: rules contain them, and no value has a space that matters.
  const link = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const [text, data, generation, view] = ["pattern", "data", "gen", "view"].map((key) => link.get(key));
  const content = data ?? text;
  if (!content) return false;
  history.replaceState(null, "", location.pathname + location.search);
  const source = { kind: data ? "packed" : "text", content, rule: link.get("rule") ?? undefined } as const;
  if (!(await reportErrors("Could not follow the link", () => importPattern(source, { isOwn: Boolean(data) }))))
    return false;
  if (view) await reportErrors("Could not show the link's view", () => player.camera.setViewpoint(view));
  if (generation)
    await reportErrors("Could not go to the link's generation", () => player.jump(generation, { fits: !view }));
  return true;
}
