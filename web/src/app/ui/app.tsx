// The root component, which lays out the screen:
//
//   +------------------------------------+---------+---+
//   | status          notice             |         | r |     On a narrow screen the tools lie under the status,
//   |                                    |  panel  | a |     and the panel and the rail under the stage.
//   | tools                              |         | i |
//   |            tool's options     zoom |         | l |
//   | position      transport            |         |   |
//   +------------------------------------+---------+---+

import { useEffect, useRef } from "preact/hooks";
import { editing, viewing, tools } from "../commands";
import { isDropping, panel } from "../screen";
import { tool } from "../tools";
import { hasUnsavedEdits, player } from "../work";
import { CommandButton } from "./controls";
import { Compass } from "./compass";
import { NoticeBar } from "./notice-bar";
import { Panel, Rail } from "./rail";
import { Position, Status } from "./status";
import { ToolOptions } from "./tool-options";
import { Transport } from "./transport";

export function App() {
  return (
    <div class="app" data-panel={panel.value} data-tool={tool.value} data-kept={String(!hasUnsavedEdits.value)}>
      <main class="stage">
        <Canvas />
        <Status />
        <div class="bar tools" role="group" aria-label="Tools">
          {Object.values(tools).map((command) => (
            <CommandButton key={command.label} command={command} />
          ))}
          <hr />
          <CommandButton command={editing.undo} />
          <CommandButton command={editing.redo} />
        </div>
        <div class="foot">
          <div class="corners">
            <Position />
            <div class="bar zoom" role="group" aria-label="View">
              {[viewing.zoomIn, viewing.zoomOut, viewing.fit, viewing.follow].map((command) => (
                <CommandButton key={command.label} command={command} />
              ))}
            </div>
          </div>
          <ToolOptions />
          <Transport />
        </div>
        <Compass />
        <NoticeBar />
      </main>
      <Rail />
      <Panel />
      {isDropping.value && <div class="drop">Drop a pattern, a picture or a rule file</div>}
    </div>
  );
}

function Canvas() {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const { canvas } = player.stage;
    Object.assign(canvas, { tabIndex: 0, role: "application" });
    canvas.ariaLabel = "The pattern. Arrow keys move, space plays, and the question mark lists all keys.";
    holder.current?.append(canvas);
  }, []);
  return <div class="canvas" ref={holder} />;
}
