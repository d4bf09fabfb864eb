/** The characters of a file's line that are shown before the place of a fault. They fit on a phone. */
const LEAD = 24;

/** Renders a message from the library. Backticks mark code, and any further lines point at a place in a file. */
export function Message({ text }: { text: string }) {
  const [first = "", ...others] = text.split("\n");
  const skipped = Math.max(0, (others.at(-1)?.indexOf("^") ?? 0) - LEAD);
  return (
    <span class="message">
      {first.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}
      {others.length > 0 && <samp>{others.map((line) => line.slice(skipped)).join("\n")}</samp>}
    </span>
  );
}
