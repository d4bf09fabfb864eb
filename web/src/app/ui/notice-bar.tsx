import { CircleAlert, X } from "lucide-preact";
import { IconButton } from "../../player/icon-button";
import { Message } from "../../player/message";
import { dismiss, notice } from "../notices";
import { Button } from "./controls";

/** Shows the current notice, if there is one. */
export function NoticeBar() {
  const shown = notice.value;
  return (
    <div class="notices" role={shown?.isError ? "alert" : "status"}>
      {shown && (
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
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
