// The side panel, and the navigation rail whose buttons open it.

import { X } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../../player/icon-button";
import { panels } from "../commands";
import { Help } from "../panels/help";
import { Inspect } from "../panels/inspect";
import { Patterns } from "../panels/patterns";
import { Rule } from "../panels/rule";
import { Search } from "../panels/search";
import { Settings } from "../panels/settings";
import { Share } from "../panels/share";
import { panel, type PanelName } from "../screen";
import { player } from "../work";

const CONTENTS: Record<PanelName, FunctionComponent> = {
  patterns: Patterns,
  rule: Rule,
  inspect: Inspect,
  search: Search,
  share: Share,
  settings: Settings,
  help: Help,
};

export function Rail() {
  return (
    <nav class="bar rail" aria-label="Panels">
      {Object.values(panels).map(({ label, icon: Icon, isOn, run, keys }) => (
        <button key={label} type="button" aria-expanded={isOn?.()} aria-keyshortcuts={keys?.[0]} onClick={run}>
          <Icon size={19} aria-hidden />
          {label}
        </button>
      ))}
    </nav>
  );
}

export function Panel() {
  const name = panel.value;
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const next = name ? body.current : player.stage.canvas;
    next?.focus({ focusVisible: false });
  }, [name]);
  if (!name) return null;
  const Content = CONTENTS[name];
  return (
    <aside class="panel" aria-labelledby="panel-title">
      <div class="heading">
        <h2 id="panel-title">{panels[name].label}</h2>
        <IconButton icon={X} label="Close" shortcut="Esc" onClick={() => (panel.value = undefined)} />
      </div>
      <div key={name} class="body" ref={body} tabIndex={0}>
        <Content />
      </div>
    </aside>
  );
}
