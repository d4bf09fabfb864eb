import type { LucideIcon } from "lucide-preact";

interface Props {
  icon: LucideIcon;
  label: string;
  /** The key that is shown after the label in the tooltip. */
  shortcut?: string;
  /** A word for below the icon, where there is no pointer to show a tooltip. */
  caption?: string;
  isDisabled?: boolean;
  /** Whether a toggle button is on. Other buttons leave this undefined. */
  isPressed?: boolean;
  class?: string;
  onClick: (event: MouseEvent) => void;
}

/** A button with an icon and a tooltip. It stays focusable when disabled, so the last undo does not lose the focus. */
export function IconButton({ icon: Icon, label, shortcut, caption, isDisabled, isPressed, onClick, ...rest }: Props) {
  return (
    <button
      type="button"
      class={`icon ${rest.class ?? ""}`}
      aria-label={label}
      aria-pressed={isPressed}
      aria-disabled={isDisabled}
      data-tip={shortcut ? `${label} · ${shortcut}` : label}
      data-caption={caption}
      onClick={isDisabled ? undefined : onClick}
    >
      <Icon size={18} aria-hidden />
    </button>
  );
}
