import { Navigation2 } from "lucide-preact";
import { tool } from "../tools";
import { player } from "../work";

/** A button that points to the nearest cells while none is on the screen, and goes to them. It keeps out of an editor's way. */
export function Compass() {
  const { stage, camera, nearestCell } = player;
  const cell = nearestCell.value;
  if (!cell || tool.value !== "move") return null;
  const [x = 0, y = 0] = stage.viewport.cellOutline(cell);
  const angle = Math.atan2(x - stage.middle[0], stage.middle[1] - y);
  return (
    <button type="button" class="button card compass" onClick={() => camera.lookAt(cell)}>
      <Navigation2 size={16} aria-hidden style={{ rotate: `${angle}rad` }} />
      Go to the nearest cells
    </button>
  );
}
