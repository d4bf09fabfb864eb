import type { Signal } from "@preact/signals";
import { CircleAlert, X } from "lucide-preact";
import { IconButton } from "../../player/icon-button";
import { Message } from "../../player/message";
import { type Notice, notice, storeWarning } from "../notices";
import { Button } from "./controls";

/** Shows the current notice and the warning about the store, if there are any. */
export function NoticeBar() {
  return (
    <div class="notices" role={notice.value?.isError ? "alert" : "status"}>
      <NoticeCard source={storeWarning} />
      <NoticeCard source={notice} />
    </div>
  );
}

function NoticeCard({ source }: { source: Signal<Notice | undefined> }) {
  const shown = source.value;
  if (!shown) return null;
  return (
    <div class={shown.isError ? "card notice error" : "card notice"}>
      {shown.isError && <CircleAlert size={18} aria-hidden />}
      <div>
        <strong>{shown.title.slice(0, 200)}</strong>
        {shown.details?.slice(0, 5).map((detail) => (
          <p key={detail}>
            <Message text={detail} />
          </p>
        ))}
      </div>
      {shown.action && <Button onClick={shown.action.run}>{shown.action.label}</Button>}
      <IconButton icon={X} label="Dismiss" onClick={() => (source.value = undefined)} />
    </div>
  );
}
