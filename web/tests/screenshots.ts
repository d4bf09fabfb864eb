// Takes screenshots of every panel, in test-results/screenshots, for a person to look at.

import { onEachScreen, PANELS } from "./screens";
import { test } from "./site";

onEachScreen((screen) => {
  test("screenshots", async ({ site, page }) => {
    const shoot = async (name: string) => {
      // Wait for a frame of the new size, and for hover effects to fade.
      await page.waitForTimeout(300);
      await page.screenshot({ path: `test-results/screenshots/${screen}-${name.toLowerCase()}.png` });
    };
    await page.goto("./");
    await site.passes(5);
    await page.keyboard.type("]");
    await site.passes(100);
    await shoot("start");
    await site.button("Pause").click();
    for (const name of PANELS) {
      await site.button(name).click();
      if (name === "Patterns") await page.locator(".gallery img").first().waitFor();
      if (name === "Inspect")
        await site
          .button("Identify")
          .click()
          .then(() => page.locator(".answer").waitFor());
      if (name === "Search") await site.paste("block");
      if (name === "Search")
        await site
          .button("Hit it with")
          .click()
          .then(() => page.locator(".gallery img, .problem").first().waitFor());
      await shoot(name);
    }
    await site.open("x = 9, y = 2, rule = JvN29\nIJKLMNOPpA$QRSTUVWXC!");
    for (const tool of ["Draw", "Select", "Stamp"]) {
      await site.button(tool).click();
      await shoot(tool);
    }
    await page.keyboard.type("h");
    await site.goTo("900, 90");
    await shoot("lost");
    await page.locator(".speed").click();
    await shoot("speed");
    await site.open("random:24x24", { rule: "B2/S34H", gen: "4" });
    await page.keyboard.type("as");
    await page.keyboard.press("Control+a");
    await site.paste("x = 3, y = 1\n3?!");
    await site.goTo("soon");
    await shoot("errors");
    await site.open("r-pentomino", { rule: "B34/S234History" });
    await page.keyboard.type("d");
    await page.keyboard.press("Shift+F");
    await site.goTo("10^100");
    await page.getByRole("progressbar").waitFor();
    await site.passes(0);
    await shoot("jump");
  });
});
