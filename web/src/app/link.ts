// Links, whose fragment holds `pattern` or `data`, and may hold `rule`, `gen` and `view`. No server sees a fragment.

import { bring } from "./bring";
import { reported } from "./notices";
import { runJob } from "./thread";
import { copyOf, player } from "./work";

export const pageAddress = () => location.origin + location.pathname;

/** It holds the pattern as it was last edited, so that whoever follows it can reset it. */
export async function makeLink(stop?: AbortSignal): Promise<string> {
  const view = player.stage.viewpoint.value;
  const copy = await copyOf("start");
  const [key, value] = await runJob((services) => services.link(copy), stop);
  // The rule is in the pattern, and none of these has a character that needs escaping but the caret.
  return `${pageAddress()}#${key}=${value}&gen=${copy.generation}&view=${view.replace("^", "%5E")}`;
}

/** Returns whether the address had a link that opened. From then on a reload shows the work, and not the link. */
export async function followLink(): Promise<boolean> {
  // Rules have plus signs, and no value has a space that matters.
  const link = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const [text, data, generation, view] = ["pattern", "data", "gen", "view"].map((key) => link.get(key));
  const content = data ?? text;
  if (!content) return false;
  history.replaceState(null, "", location.pathname + location.search);
  const source = { kind: data ? "packed" : "text", content, rule: link.get("rule") ?? undefined } as const;
  if (!(await reported("Could not follow the link", () => bring(source, Boolean(data))))) return false;
  if (view) await reported("Could not show the link's view", () => player.setViewpoint(view));
  if (generation)
    await reported("Could not go to the link's generation", () => player.jump(generation, { fits: !view }));
  return true;
}
