// Takes the focus from controls that are done with it, so that the keys of the page work again.

import { player } from "./work";

/** Moves the focus from a control to its panel, or else to the canvas. */
export function releaseFocus(control: Element): void {
  (control.closest<HTMLElement>(".body") ?? player.stage.canvas).focus({ focusVisible: false, preventScroll: true });
}

/** Releases the focus after the mouse has used a control. Someone who uses the keyboard keeps their place. */
export function attachFocusRelease(): void {
  let keyedControl: EventTarget | null = null;
  addEventListener("keydown", ({ target }) => (keyedControl = target), { capture: true });
  addEventListener("pointerdown", () => (keyedControl = null));
  // A click that a key press made has a `detail` of 0.
  addEventListener("click", ({ detail }) => {
    if (detail > 0 && document.activeElement?.matches("button, summary")) releaseFocus(document.activeElement);
  });
  addEventListener("change", ({ target }) => {
    const isChoice = target instanceof Element && target.matches("select, [type=range], [type=radio], [type=checkbox]");
    if (isChoice && target !== keyedControl) releaseFocus(target);
  });
}
