/** Renders a message from the library. Backticks mark code, and any further lines point at a place in a file. */
export function Message({ text }: { text: string }) {
  const [first = "", ...others] = text.split("\n");
  return (
    <span class="message">
      {first.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}
      {others.length > 0 && <samp>{others.join("\n")}</samp>}
    </span>
  );
}
