// The page's entry point. It loads the styles and the app, and shows a message if the app cannot start.

import "../player/base.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/panels.css";

// A browser that cannot run the engine fails within this import.
import("./start").catch((error: unknown) => {
  const message = document.createElement("p");
  message.className = "splash";
  message.role = "alert";
  message.textContent = `life could not start. It needs a recent browser, and a connection. (${String(error)})`;
  document.getElementById("page")?.replaceChildren(message);
});
