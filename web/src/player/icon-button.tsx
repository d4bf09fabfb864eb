import type { LucideIcon } from "lucide-preact";

interface Props {
  icon: LucideIcon;
  label: string;
  /** Shown after the label in the tooltip. */
  shortcut?: string;
  isDisabled?: boolean;
  /** Only for a button that is on or off. */
  isPressed?: boolean;
  class?: string;
  onClick: (event: MouseEvent) => void;
}

/** A disabled one can still have the focus, so that the last undo does not throw it away. */
export function IconButton({ icon: Icon, label, shortcut, isDisabled, isPressed, onClick, ...rest }: Props) {
  return (
    <button
      type="button"
      class={`icon ${rest.class ?? ""}`}
      aria-label={label}
      aria-pressed={isPressed}
      aria-disabled={isDisabled}
      data-tip={shortcut ? `${label} · ${shortcut}` : label}
      onClick={isDisabled ? undefined : onClick}
    >
      <Icon size={18} aria-hidden />
    </button>
  );
}
